#pragma once

#include "analysis/fixes/host_code.h"

namespace hlsl_layout {

enum class Reshaping : std::uint8_t { AddsMembers, Reorders };

/// For each way in which C++ may count on the shape of a struct, the first place. Unset if none.
struct HostReliance {
  /// An initialiser or a structured binding, which takes members by their position.
  SourceRange onOrder;
  /// An assertion on a size or an offset.
  SourceRange onNumbers;
  /// Any use that is no declaration and picks no member by name, so that it may see the bytes.
  SourceRange onBytes;
  /// Too many names lead to the struct to follow them all.
  bool isIncomplete = false;
  /// The only way to `onOrder` is through the project's templates and macros, or through uses of
  /// structs that hold this one. Nearly any type leads so to a place such as `new T(…)`.
  bool isFarFetched = false;
};

/// Why the members of the struct with that name must keep their order; or empty.
std::string reasonToKeepOrder(const HostReliance& reliance, llvm::StringRef name);

/// Follows the name of a struct through all aliases, holders, variables, functions, macros and
/// templates. It goes by names alone, and whatever it does not know to be harmless counts.
/// `local` is the declaration of a struct in a function, beyond whose block the name is another's.
HostReliance relianceOn(llvm::StringRef type, const llvm::StringSet<>& members, Reshaping reshaping,
                        HostCode& code, const SourceRange& local = {});

} // namespace hlsl_layout
