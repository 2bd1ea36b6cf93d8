#pragma once

#include "analysis/compare/mirror.h"
#include "analysis/layout/agreement.h"
#include "server/render/byte_map/byte_map_rows.h"

#include <llvm/ADT/DenseMap.h>

#include <string>
#include <vector>

namespace hlsl_layout::byte_map {

/// What to add to a member's measures to get those on the other target, modulo 2 to the 64.
struct Drift {
  std::uint64_t offset = 0;
  std::uint64_t arrayStride = 0;
  std::uint64_t matrixStride = 0;
};

/// A mismatch, as the member that it names has it.
struct MemberFault {
  Fault fault = Fault::None;
  std::string text;
  /// Of the first element that has it, in the arrays around the member.
  std::uint64_t outerShift = 0;
  /// Where it begins in the buffer, if those arrays had only that element.
  std::uint64_t byte = 0;
};

/// The differences that the findings report, looked up by the members that a map draws.
class Marks {
public:
  /// Serves the maps of both layouts.
  void add(llvm::ArrayRef<Difference> differences);
  /// For a buffer of bare matrices or arrays, whose strides are no member's.
  void addStrides(const Placed& first, const Placed& second);
  void add(const Mirror& mirror, const Placed& buffer);

  Drift driftOf(const Placed& member) const { return drifts_.lookup(&member); }
  /// Those that begin before the buffer's byte `end`, in the element at `outerShift`.
  std::vector<const MemberFault*> faultsOf(const Placed& member, std::uint64_t outerShift,
                                           std::uint64_t end) const;

private:
  llvm::DenseMap<const Placed*, Drift> drifts_;
  llvm::DenseMap<const Placed*, std::vector<MemberFault>> faults_;
};

/// The part of `buffer` that the mirror faces. Its own root may be laid out by other rules.
const Placed& rootWithin(const Placed& buffer, const Mirror& mirror);
/// "lights.color" for "lights[2].color".
std::string withoutSubscripts(std::string_view path);

inline Fault faultOf(const Mismatch& mismatch) {
  return mismatch.cause ? Fault::Displaced : Fault::Cause;
}
/// The host's members that the shader lacks, if those are what is wrong.
llvm::ArrayRef<const HostField*> strangersOf(const Mismatch& mismatch);

/// The problem, and its cause if that is another mismatch.
std::string explain(const Mismatch& mismatch, const Mirror& mirror);

} // namespace hlsl_layout::byte_map
