#pragma once

#include "analysis/project/unity/unity_tree.h"

#include <memory>
#include <set>

namespace hlsl_layout {

/// Hands the compiler one program as Unity would.
class UnitySources final : public SourceProvider {
public:
  struct Parts {
    std::shared_ptr<const UnityTree> tree;
    std::string prelude;
    /// Which of a ShaderLab file's programs; unset for a file of plain code.
    std::optional<std::size_t> program;
    /// Its regions in the version of the file that was read, which saves reading that again.
    std::shared_ptr<const SourceFile> version;
    std::vector<SourceRange> regions;
    /// Keywords and the macros of kernels, which no header defines.
    std::set<std::string, std::less<>> ownMacros;
  };
  explicit UnitySources(Parts parts) : parts_(std::move(parts)) {}

  std::optional<std::string> findInclude(std::string_view name,
                                         std::span<const std::string> includerFolders,
                                         SourceStore& store) const override {
    return parts_.tree->findInclude(name, includerFolders, store);
  }
  std::string prelude() const override { return parts_.prelude; }
  std::optional<std::vector<Region>> regionsOf(const SourceFile& file) const override;
  std::optional<std::string> respelled(std::string_view text) const override;
  std::optional<StandIn> standInFor(std::string_view name) const override;
  bool mayLack(std::string_view include, std::string_view macro) const override;
  bool isReadOnly(std::string_view path) const override { return isInPackageCache(path); }

private:
  Parts parts_;
};

} // namespace hlsl_layout
