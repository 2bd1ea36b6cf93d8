#pragma once

#include "analysis/files/source_store.h"
#include "analysis/model/unit.h"

#include <cstdint>
#include <memory>

namespace hlsl_layout {

class Shader;

/// A bit for each of a vector's components. Anything else has all or none.
using Components = std::uint8_t;
inline constexpr Components allComponents = 0xF;

/// What code does with a global or a member.
struct Access {
  Components read = 0;
  /// Those that it may read, where a run-time index picks one.
  Components indexed = 0;
  Components written = 0;
  /// Their bits reach `asfloat`, `asuint` or the like, which gives them their kind.
  Components reinterpreted = 0;

  Components touched() const { return read | indexed | written; }
  void merge(const Access& other) {
    read |= other.read;
    indexed |= other.indexed;
    written |= other.written;
    reinterpreted |= other.reinterpreted;
  }
};

/// Which globals and members a unit's entry points use, with all that they call. It goes by
/// declarations, and parses bodies only when first asked about a name that some code holds.
class Reads {
public:
  /// `unit` was read from `shader`.
  Reads(const Unit& unit, const Shader& shader);
  /// Preprocesses the unit again when first asked.
  Reads(const Unit& unit, SourceStore& store);
  ~Reads();

  /// `declaration` is a `Site::name`, and `user` that of an entry point; unset, any will do.
  bool names(const SourceRange& declaration, const SourceRange& user = {});
  Access accessOf(const Field& member);
  /// The same as asking that for `read`, but quick for a name that is only stored into, as padding
  /// is.
  bool isRead(const Field& member);
  /// `Access::reinterpreted` in any function, since that says what the member holds even in a
  /// shader that only copies it.
  Components reinterpreted(const Field& member);
  /// The components that code may use which is not part of this unit: what an `#if` leaves out, and
  /// the includers of a header. It goes by names, so it can only speak against "never used".
  Components usedElsewhere(const Field& member);
  /// Another member or global of the unit has its name, and may be what such code means.
  bool hasNamesake(const Field& member);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace hlsl_layout
