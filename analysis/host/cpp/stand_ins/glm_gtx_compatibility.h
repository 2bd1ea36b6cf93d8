// Stands in for glm/gtx/compatibility.hpp, which has HLSL's names for types that are never aligned.
#pragma once

#include "./glm.h"

#define HLSL_LAYOUT_GLM_AS_HLSL(part, count)                                                       \
  typedef vec<count, part, highp> part##count;                                                     \
  typedef mat<count, 2, part, highp> part##count##x2;                                              \
  typedef mat<count, 3, part, highp> part##count##x3;                                              \
  typedef mat<count, 4, part, highp> part##count##x4;
#define HLSL_LAYOUT_GLM_ALL_AS_HLSL(part)                                                          \
  typedef part part##1, part##1x1;                                                                 \
  HLSL_LAYOUT_GLM_AS_HLSL(part, 2) HLSL_LAYOUT_GLM_AS_HLSL(part, 3) HLSL_LAYOUT_GLM_AS_HLSL(part, 4)

namespace glm {
// clang-format off
HLSL_LAYOUT_GLM_ALL_AS_HLSL(bool)
HLSL_LAYOUT_GLM_ALL_AS_HLSL(int)
HLSL_LAYOUT_GLM_ALL_AS_HLSL(float)
HLSL_LAYOUT_GLM_ALL_AS_HLSL(double)
// clang-format on
} // namespace glm
