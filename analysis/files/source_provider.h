#pragma once

#include "analysis/files/source_store.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hlsl_layout {

/// Stands for what a build does with sources beyond its DXC arguments. Threads share it.
class SourceProvider {
public:
  SourceProvider() = default;
  SourceProvider(const SourceProvider&) = delete;
  SourceProvider& operator=(const SourceProvider&) = delete;
  virtual ~SourceProvider() = default;

  /// Asked when DXC's own search fails. `name` has forward slashes. `includerFolders` runs from the
  /// main file's folder to that of the file with the directive.
  virtual std::optional<std::string> findInclude(std::string_view name,
                                                 std::span<const std::string> includerFolders,
                                                 SourceStore& store) const = 0;

  /// Directives and constants that go before the main file.
  virtual std::string prelude() const { return {}; }
  struct Region {
    SourceRange range;
    /// What the compiler gets for it, with every byte in its place. Empty for its own text.
    std::string spelling;
  };
  /// The parts of the main file that are compiled, in their order. Unset for all of it.
  virtual std::optional<std::vector<Region>> regionsOf(const SourceFile&) const {
    return std::nullopt;
  }
  /// The text as the compiler gets it, with every byte in its place. Unset if it is unchanged.
  virtual std::optional<std::string> respelled(std::string_view) const { return std::nullopt; }

  struct StandIn {
    /// Directives alone, in storage that lasts.
    std::string_view macros;
    /// The header is known to hold nothing that counts unless the shader names it.
    bool isHarmless = false;
  };
  /// What takes the place of an include that is not found.
  virtual std::optional<StandIn> standInFor(std::string_view) const { return std::nullopt; }
  /// Whether an include that is not found could have defined this macro.
  virtual bool mayLack(std::string_view /*include*/, std::string_view /*macro*/) const {
    return true;
  }

  /// A file that users do not edit, so that nothing is reported in it.
  virtual bool isReadOnly(std::string_view) const { return false; }
  /// Why HLSL cannot simply be written at this place; empty if it can.
  virtual std::string_view obstacleToEdit(const SourceRange& place) const {
    return isReadOnly(place.file->path()) ? "the file is not the project's own" : "";
  }
};

} // namespace hlsl_layout
