#include "analysis/layout/agreement.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringMap.h>

namespace hlsl_layout {
namespace {

std::optional<Difference> compareMembers(const Placed& first, const Placed& second,
                                         const std::string& prefix) {
  llvm::StringMap<const Placed*> partners;
  for (const Placed& member : second.members)
    partners.try_emplace(member.name(), &member);
  for (const Placed& member : first.members) {
    const Placed* other = partners.lookup(member.name());
    if (!other || member.size == 0)
      continue;
    const std::string path = prefix + member.name();
    if (member.offset != other->offset)
      return Difference{Measure::Offset, path, &member, &first, member.offset, other->offset};
    if (auto inner = compareMembers(member, *other, path + "."))
      return inner;
    // Without a stride, a matrix's vectors follow each other.
    const auto strideOf = [](const Placed& matrix) {
      return matrix.matrixStride != 0 ? matrix.matrixStride
                                      : matrix.componentBytes * matrix.type().vectorLength();
    };
    if (member.type().vectorCount() > 1 && strideOf(member) != strideOf(*other))
      return Difference{Measure::MatrixStride, path, &member, &first, strideOf(member),
                        strideOf(*other)};
    if (member.type().elementCount() > 1 && member.arrayStride != other->arrayStride)
      return Difference{Measure::ArrayStride, path, &member, &first, member.arrayStride,
                        other->arrayStride};
  }
  return std::nullopt;
}

/// Fewer bytes first. A `float4` helps where only a new row is the same on both sides.
std::vector<std::vector<Type>> candidatePaddings(HalfStorage storage) {
  std::vector<std::vector<Type>> candidates;
  for (std::size_t floats = 0; floats < 8; ++floats) {
    if (floats > 0)
      candidates.emplace_back(floats, Type{});
    if (storage == HalfStorage::Native)
      candidates.emplace_back(floats + 1, Type{}).front().scalar = Scalar::Half;
    if (floats == 3)
      candidates.push_back({Type{.shape = Shape::Vector, .columns = 4}});
  }
  return candidates;
}

} // namespace

std::optional<Difference> firstDifference(const Placed& first, const Placed& second,
                                          bool isStrided) {
  if (auto difference = compareMembers(first, second, ""))
    return difference;
  if (isStrided && first.size != second.size)
    return Difference{Measure::ElementStride, "", &first, nullptr, first.size, second.size};
  return std::nullopt;
}

std::vector<Type> paddingThatAgrees(const Difference& difference, const Packing& first,
                                    const Packing& second) {
  const bool isStride = difference.measure != Measure::Offset;
  const Type& owner = (isStride ? difference.member : difference.parent)->type();
  if (owner.shape != Shape::Struct)
    return {};
  const std::vector<Field>& fields = owner.record->fields;
  const auto place = llvm::find_if(
      fields, [&](const Field& field) { return !isStride && &field == difference.member->field; });
  if (!isStride && (place == fields.end() || place->explicitOffset))
    return {};

  for (const std::vector<Type>& padding : candidatePaddings(first.halfStorage)) {
    Record record{.isBlock = owner.record->isBlock,
                  .bases = owner.record->bases,
                  .fields = {fields.begin(), place}};
    for (const Type& type : padding)
      record.fields.push_back({.name = "padding", .type = type});
    if (!isStride)
      record.fields.push_back(*place);
    const Field trial{.type = {.shape = Shape::Struct,
                               .dimensions = {2},
                               .record = std::make_shared<Record>(std::move(record))}};
    const Placed one = layOut(trial, first);
    const Placed other = layOut(trial, second);
    const bool agrees = isStride ? one.arrayStride == other.arrayStride
                                 : one.members.back().offset == other.members.back().offset;
    if (agrees && one.members.size() == other.members.size() &&
        llvm::all_of(
            llvm::zip(llvm::reverse(one.members), llvm::reverse(other.members),
                      llvm::seq(padding.size() + 1)),
            [](const auto& trio) { return std::get<0>(trio).offset == std::get<1>(trio).offset; }))
      return padding;
  }
  return {};
}

} // namespace hlsl_layout
