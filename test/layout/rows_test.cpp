#include "test/support/analyzed.h"

namespace hlsl_layout::test {
namespace {

TEST(Rows, VectorsDoNotCrossARow) {
  EXPECT_EQ(layoutOf("cbuffer C { float a; float2 b; float2 c; float3 d; bool e; };"),
            "a@0 b@4 c@16 d@32 e@44 =48");
}

} // namespace
} // namespace hlsl_layout::test
