#include "analysis/layout/layout.h"

#include "analysis/layout/member_placer.h"
#include "analysis/model/limits.h"
#include "analysis/model/text.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace hlsl_layout {
namespace {

std::uint64_t endOfMembers(const Placed& placed) {
  std::uint64_t end = placed.offset;
  for (const Placed& member : placed.members)
    end = std::max(end, member.end());
  return end;
}

void addMatrixGaps(const Placed& placed, llvm::SmallVectorImpl<Gap>& gaps) {
  const std::uint64_t stride = placed.matrixStride;
  const std::uint32_t vectors = stride == 0 ? 1 : placed.type().vectorCount();
  const std::uint64_t vectorBytes =
      std::uint64_t{placed.componentBytes} * placed.type().componentCount() / vectors;
  const bool padsLastVector = placed.elementSize == stride * vectors;
  if (stride > vectorBytes)
    gaps.push_back({.offset = placed.offset + vectorBytes,
                    .size = stride - vectorBytes,
                    .reason = GapReason::MatrixStride,
                    .step = stride,
                    .count = padsLastVector ? vectors : vectors - 1});
  const std::uint64_t dataEnd = (stride * (vectors - 1)) + vectorBytes;
  if (!padsLastVector && placed.elementSize > dataEnd)
    gaps.push_back({.offset = placed.offset + dataEnd,
                    .size = placed.elementSize - dataEnd,
                    .reason = GapReason::MatrixOversized});
}

void visitMembers(const Placed& parent, std::string& path,
                  llvm::function_ref<void(const Placed&, const std::string&)> visit) {
  const std::size_t length = path.size();
  for (const Placed& member : parent.members) {
    path += member.name();
    visit(member, path);
    path += '.';
    visitMembers(member, path, visit);
    path.resize(length);
  }
}

} // namespace

Placed layOut(const Field& contents, const Packing& packing) {
  Placed placed = measure(contents, packing);
  if (contents.type.isArray() || packing.rules == PackingRules::Rows)
    return placed;
  // A struct brings its own tail; a `float3` gets one only as the element of its buffer.
  const std::uint64_t stride = llvm::alignTo(placed.size, placed.alignment);
  if (packing.isStrided && contents.type.isNumeric() && stride != placed.size)
    placed.size = placed.arrayStride = stride;
  else if (!packing.isStrided && contents.type.shape == Shape::Struct)
    placed.size = placed.elementSize = endOfMembers(placed);
  return placed;
}

std::optional<Unknown> refusalOf(const Field& contents) {
  if (!contents.type.record || contents.type.record->flattenedCount <= limits::flattenedMembers)
    return std::nullopt;
  return Unknown{format("'{0}' has more than the limit of {1:N} members", contents.name,
                        limits::flattenedMembers),
                 contents.site.name};
}

Unknown tooLarge(const Field& contents) {
  return {format("'{0}' is larger than the limit of {1:N} bytes", contents.name, limits::typeBytes),
          contents.site.name};
}

llvm::SmallVector<Gap, 2> innerGaps(const Placed& placed) {
  llvm::SmallVector<Gap, 2> gaps;
  const std::uint64_t elementEnd = placed.offset + placed.elementSize;
  if (placed.type().shape == Shape::Matrix) {
    addMatrixGaps(placed, gaps);
  } else if (!placed.type().isNumeric()) {
    if (const std::uint64_t end = endOfMembers(placed); end < elementEnd)
      gaps.push_back({.offset = end,
                      .size = elementEnd - end,
                      .reason = placed.type().shape == Shape::Struct ? GapReason::StructTail
                                                                     : GapReason::ResourceSlot});
  }
  if (placed.arrayStride > placed.elementSize && placed.size >= placed.arrayStride)
    gaps.push_back({.offset = elementEnd,
                    .size = placed.arrayStride - placed.elementSize,
                    .reason = GapReason::ArrayStride,
                    .step = placed.arrayStride,
                    .count = placed.size / placed.arrayStride});
  return gaps;
}

std::vector<const Placed*> inMemoryOrder(const Placed& parent) {
  std::vector<const Placed*> members;
  members.reserve(parent.members.size());
  for (const Placed& member : parent.members)
    members.push_back(&member);
  std::ranges::stable_sort(members, {}, &Placed::offset);
  return members;
}

void forEachMember(const Placed& root,
                   llvm::function_ref<void(const Placed&, const std::string&)> visit) {
  std::string path;
  visitMembers(root, path, visit);
}

std::string registerAt(std::uint64_t offset) {
  const std::string component =
      "c" + std::to_string(offset / rowBytes) + '.' + "xyzw"[offset % rowBytes / 4];
  return offset % 4 == 0 ? component : format("{0}+{1}", component, offset % 4);
}

} // namespace hlsl_layout
