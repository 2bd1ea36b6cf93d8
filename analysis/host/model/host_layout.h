#pragma once

#include "analysis/host/model/host_type.h"
#include "analysis/model/unit.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hlsl_layout {

/// A type of the host program that someone wants.
struct HostTarget {
  /// Absolute.
  std::string file;
  /// Qualified as far as it takes to be unique.
  std::string type;
  /// After those of the project.
  std::vector<std::string> includeFirst;
  /// Only a declaration in `file` itself will do.
  bool isInFileItself = false;

  /// All that is read before `file`.
  std::vector<std::string> includesAfter(std::vector<std::string> ofProject) const {
    ofProject.insert(ofProject.end(), includeFirst.begin(), includeFirst.end());
    return ofProject;
  }
};

/// A struct or an alias. Exactly one of `type` and `unknown` is set.
struct HostDeclaration {
  /// With namespaces and classes, but without anonymous and inline ones.
  std::string qualifiedName;
  SourceRange where;
  std::shared_ptr<const HostType> type;
  std::optional<Unknown> unknown;
  /// With `unknown`: as much of a struct as does not rest on the cause. May be null.
  std::shared_ptr<const HostType> knownPart;
};

/// A struct's layout, or why it has none.
struct HostLayout {
  HostDeclaration declaration;
  /// C++ has no such type there, or an `#if` leaves it out.
  bool isAbsent = false;
  /// The few that declare its parts. They keep its `SourceRange`s alive.
  std::vector<std::shared_ptr<const SourceFile>> files;
  /// Never null, and sorted: all whose change may change it. The structs of a file share one.
  std::shared_ptr<const std::vector<std::string>> paths;
};

struct HostValue {
  /// Unless `basis` has an `unknown`.
  std::uint64_t number = 0;
  std::shared_ptr<const HostLayout> basis;
};

} // namespace hlsl_layout
