#include "server/render/byte_map/byte_map_marks.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::byte_map {
namespace {

/// 5 for "a[1][2]" of `float a[2][3]`.
std::uint64_t elementNamed(llvm::StringRef step, const Type& type) {
  std::uint64_t element = 0;
  for (const std::uint64_t dimension : type.dimensions) {
    std::uint64_t index = 0;
    step = step.split('[').second;
    element = (element * dimension) + (step.consumeInteger(10, index) ? 0 : index);
  }
  return element;
}

/// Null if there is none. Adds to `outerShift` how far the path's elements lie behind the first.
const Placed* memberAt(const Placed& root, llvm::StringRef path, std::uint64_t& outerShift) {
  const Placed* placed = &root;
  while (!path.empty()) {
    const auto [step, rest] = path.split('.');
    const auto member =
        llvm::find_if(placed->members, [name = step.split('[').first](const Placed& one) {
          return one.name() == name;
        });
    if (member == placed->members.end())
      return nullptr;
    placed = &*member;
    if (!rest.empty())
      outerShift += elementNamed(step, placed->type()) * placed->arrayStride;
    path = rest;
  }
  return placed;
}

} // namespace

void Marks::add(llvm::ArrayRef<Difference> differences) {
  for (const Difference& difference : differences) {
    if (difference.measure == Measure::ElementStride)
      continue;
    const auto measure = difference.measure == Measure::Offset        ? &Drift::offset
                         : difference.measure == Measure::ArrayStride ? &Drift::arrayStride
                                                                      : &Drift::matrixStride;
    drifts_[difference.member].*measure = difference.second - difference.first;
    drifts_[difference.counterpart].*measure = difference.first - difference.second;
  }
}

void Marks::addStrides(const Placed& first, const Placed& second) {
  for (const auto& [own, other] : {std::pair(&first, &second), std::pair(&second, &first)})
    drifts_[own] = {.arrayStride = other->arrayStride - own->arrayStride,
                    .matrixStride = other->matrixStride - own->matrixStride};
}

void Marks::add(const Mirror& mirror, const Placed& buffer) {
  const Placed& root = rootWithin(buffer, mirror);
  for (const Mismatch& mismatch : mirror.mismatches) {
    std::uint64_t outerShift = 0;
    const Placed* member = memberAt(root, mismatch.path, outerShift);
    // The stride of the whole is no member's fault.
    if (!member || (member == &root && !root.type().isNumeric()))
      continue;
    const std::uint64_t byte = root.offset + mismatch.byte;
    // Before a member that the shader lacks, the next one has merely moved.
    const bool isPushed = !strangersOf(mismatch).empty() && mismatch.hostMember &&
                          mismatch.hostMember->where == strangersOf(mismatch).front()->where;
    faults_[member].push_back({isPushed ? Fault::Displaced : faultOf(mismatch),
                               explain(mismatch, mirror), outerShift,
                               std::min(byte - std::min(byte, outerShift), member->end() - 1)});
  }
}

std::vector<const MemberFault*> Marks::faultsOf(const Placed& member, std::uint64_t outerShift,
                                                std::uint64_t end) const {
  std::vector<const MemberFault*> found;
  if (const auto faults = faults_.find(&member); faults != faults_.end())
    for (const MemberFault& fault : faults->second)
      if (fault.outerShift <= outerShift && fault.byte + outerShift < end)
        found.push_back(&fault);
  return found;
}

const Placed& rootWithin(const Placed& buffer, const Mirror& mirror) {
  if (!mirror.ownRoot)
    return *mirror.root;
  const Placed* root = nullptr;
  forEachMember(buffer, [&](const Placed& member, const std::string&) {
    if (!root && member.field == mirror.root->field)
      root = &member;
  });
  return *(root ? root : &buffer);
}

std::string withoutSubscripts(std::string_view path) {
  std::vector<llvm::StringRef> names;
  for (const llvm::StringRef step : llvm::split(path, '.'))
    names.push_back(step.split('[').first);
  return llvm::join(names, ".");
}

llvm::ArrayRef<const HostField*> strangersOf(const Mismatch& mismatch) {
  const auto* extra = std::get_if<remedy::RemoveMembers>(&mismatch.remedy.change);
  return extra && !mismatch.cause ? llvm::ArrayRef(extra->fields)
                                  : llvm::ArrayRef<const HostField*>();
}

std::string explain(const Mismatch& mismatch, const Mirror& mirror) {
  return mismatch.cause ? format("{0}, which follows from '{1}'", mismatch.problem,
                                 mirror.mismatches.at(*mismatch.cause).path)
                        : mismatch.problem;
}

} // namespace hlsl_layout::byte_map
