#pragma once

#include "analysis/host/cpp/calls/value.h"

#include <llvm/ADT/Twine.h>

#include <map>
#include <set>

namespace hlsl_layout::calls {

/// Something that a function was seen to do. Its values hold no pointers.
struct Event {
  enum class Kind : std::uint8_t {
    /// `value` is the call's `Object`.
    Call,
    /// `value` is a descriptor, or a list of vertex elements. `other` is the member or global that
    /// holds it, if one does.
    Descriptor,
    /// `value` has all that is set at a draw. `other` is null if it may bring its own vertices.
    Draw,
    /// The `Data` `other` is copied to `value`.
    Copy,
    /// `value` goes into code that was not followed, and may be bound there.
    Escape,
    /// A method of the member or global `value` uses the API, but was not followed.
    Skipped,
    /// One call takes the shaders `value` and the root signature `other`.
    Pipeline,
    /// The `SizeOf` `value` goes into a variable that is named for a stride.
    Stride,
  };

  Kind kind = Kind::Call;
  Value value;
  Value other;
  Site site;
};

/// A value that the program keeps in a member or a global.
struct Store {
  std::vector<std::string> path;
  Value value;
};

/// What following the functions of one file has shown.
struct Trace {
  std::vector<Event> events;
  /// By `Datum::text` of the `Stored`.
  std::map<std::string, std::vector<Store>> stores;
  /// All that was read for it, and those of them whose code was followed.
  std::set<std::shared_ptr<const SourceFile>> filesRead;
  std::set<std::shared_ptr<const SourceFile>> filesFollowed;
};

/// A member or a global is known by its name and by where it is first declared.
struct StoredName {
  llvm::StringRef name;
  llvm::StringRef file;

  static std::string keyOf(llvm::StringRef name, llvm::StringRef file, std::uint32_t offset) {
    return (name + "@" + llvm::Twine(offset) + "@" + file).str();
  }
  static StoredName in(llvm::StringRef key) {
    return {key.split('@').first, key.split('@').second.split('@').second};
  }
};

} // namespace hlsl_layout::calls
