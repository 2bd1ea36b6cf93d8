#include "analysis/layout/padded_types.h"
#include "analysis/layout/spans.h"
#include "analysis/model/text.h"

#include <gtest/gtest.h>
#include <llvm/IR/DerivedTypes.h>

#include <random>

namespace hlsl_layout::test {
namespace {

class RandomTypes {
public:
  explicit RandomTypes(unsigned seed) : random_(seed) {}

  Field buffer() { return {.name = "buffer", .type = structType(0)}; }

  Packing packing() {
    const auto rules = static_cast<PackingRules>(below(6));
    const bool isD3D = rules == PackingRules::Rows || rules == PackingRules::Natural;
    // DXC's dx layout lets matrices of wide vectors overlap the next member.
    return {.rules = rules,
            .spirv = !isD3D,
            .halfStorage = static_cast<HalfStorage>(below(2)),
            .defaultOrientation = static_cast<Orientation>(below(2)),
            .isStrided = below(2) == 0};
  }

private:
  std::uint16_t below(unsigned bound) { return static_cast<std::uint16_t>(random_() % bound); }

  Type structType(unsigned depth) {
    Record record{.name = "S", .isBlock = depth == 0 && below(2) == 0};
    if (!record.isBlock && depth < 2 && below(5) == 0)
      record.bases.push_back(structType(depth + 1));
    for (unsigned count = 1 + below(5); count > 0; --count)
      record.fields.push_back({.name = format("m{0}", ++names_), .type = memberType(depth)});
    return {.shape = Shape::Struct, .record = std::make_shared<Record>(std::move(record))};
  }

  Type memberType(unsigned depth) {
    Type type{.shape = static_cast<Shape>(below(depth < 2 ? 4 : 3)),
              .scalar = static_cast<Scalar>(below(13)),
              .orientation = static_cast<Orientation>(below(2))};
    if (type.shape == Shape::Struct)
      type = structType(depth + 1);
    if (type.shape == Shape::Vector || type.shape == Shape::Matrix)
      type.columns = 1 + below(4);
    if (type.shape == Shape::Matrix)
      type.rows = 1 + below(4);
    while (type.dimensions.size() < 2 && below(4) == 0)
      type.dimensions.push_back(1 + below(3));
    return type;
  }

  std::mt19937 random_;
  unsigned names_ = 0;
};

void forEachRandomLayout(llvm::function_ref<void(const Placed&, const Packing&)> check) {
  for (unsigned seed = 0; seed < 600 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(format("seed {0}", seed));
    RandomTypes random(seed);
    const Field buffer = random.buffer();
    const Packing packing = random.packing();
    check(layOut(buffer, packing), packing);
  }
}

TEST(LayoutProperties, EveryByteIsInOneMemberOrInOneGapWithAReason) {
  forEachRandomLayout([](const Placed& placed, const Packing&) {
    std::uint64_t end = 0;
    std::uint64_t used = 0;
    forEachSpan(placed, {}, [&](const Span& span) {
      ASSERT_EQ(span.offset, end) << span.path;
      end += span.size;
      if (span.gap)
        EXPECT_NE(describe(*span.gap, "name").find("'name'"), std::string::npos);
      else
        used += span.size;
    });
    EXPECT_EQ(end, placed.size);
    EXPECT_EQ(used, placed.usedBytes);
  });
}

TEST(LayoutProperties, NoVectorCrossesARowThatItCouldFitIn) {
  forEachRandomLayout([](const Placed& placed, const Packing& packing) {
    if (packing.rules == PackingRules::Natural)
      return;
    forEachSpan(placed, {}, [&](const Span& span) {
      if (span.gap || span.member->type().shape == Shape::Matrix)
        return;
      // These rules place a vector within its struct, which need not start a row.
      if (packing.rules == PackingRules::RelaxedStd430 && span.path.find('.') != std::string::npos)
        return;
      const std::uint64_t inRow = span.offset % rowBytes;
      EXPECT_TRUE(inRow == 0 || inRow + span.size <= rowBytes) << span.path;
      EXPECT_EQ(span.offset % span.member->componentBytes, 0U) << span.path;
    });
  });
}

TEST(LayoutProperties, AWindowShowsTheSpansThatTouchIt) {
  forEachRandomLayout([](const Placed& placed, const Packing&) {
    const ByteRange window{placed.size / 3, (placed.size / 2) + 1};
    std::vector<std::string> expected;
    forEachSpan(placed, {}, [&](const Span& span) {
      if (span.offset < window.end && span.offset + span.size > window.begin)
        expected.push_back(format("{0}@{1}", span.path, span.offset));
    });
    std::vector<std::string> actual;
    forEachSpan(placed, window, [&](const Span& span) {
      actual.push_back(format("{0}@{1}", span.path, span.offset));
    });
    EXPECT_EQ(actual, expected);
  });
}

void collectScalarOffsets(const llvm::DataLayout& layout, llvm::Type* type, std::uint64_t offset,
                          std::vector<std::uint64_t>& offsets) {
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned index = 0; index < record->getNumElements(); ++index)
      collectScalarOffsets(layout, record->getElementType(index),
                           offset + layout.getStructLayout(record)->getElementOffset(index),
                           offsets);
  } else if (type->isArrayTy()) {
    llvm::Type* element = type->getArrayElementType();
    for (std::uint64_t index = 0; index < type->getArrayNumElements(); ++index)
      collectScalarOffsets(layout, element, offset + (index * layout.getTypeAllocSize(element)),
                           offsets);
  } else if (!type->isTargetExtTy()) {
    offsets.push_back(offset);
  }
}

TEST(LayoutProperties, LlvmPutsEveryVectorWhereWeDo) {
  forEachRandomLayout([](const Placed& placed, const Packing& packing) {
    PaddedTypes types(packing.spirv);
    const auto type = types.typeOf(placed, packing);
    ASSERT_EQ(type.index(), 0U) << std::get<std::string>(type);
    std::vector<std::uint64_t> actual;
    collectScalarOffsets(types.dataLayout(), std::get<llvm::StructType*>(type), 0, actual);
    std::vector<std::uint64_t> expected;
    forEachSpan(placed, {}, [&](const Span& span) {
      if (!span.gap)
        expected.push_back(span.offset);
    });
    EXPECT_EQ(actual, expected);
  });
}

} // namespace
} // namespace hlsl_layout::test
