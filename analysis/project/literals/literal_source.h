#pragma once

#include "analysis/files/source_provider.h"
#include "analysis/project/literals/shader_literals.h"

#include <memory>
#include <vector>

namespace hlsl_layout {

/// The shaders in the literals of one version of a file.
struct FileLiterals {
  explicit FileLiterals(const SourceFile& original)
      : file(original.path(), original.text()), literals(findShaderLiterals(file)) {}

  const SourceFile file;
  const std::vector<ShaderLiteral> literals;
};

/// Hands the compiler one of a file's string literals.
class LiteralSource final : public SourceProvider {
public:
  /// `includes` may be null.
  LiteralSource(std::shared_ptr<const FileLiterals> known, std::size_t index,
                std::shared_ptr<const SourceProvider> includes)
      : known_(std::move(known)), index_(index), includes_(std::move(includes)) {}

  std::optional<std::string> findInclude(std::string_view name,
                                         std::span<const std::string> includerFolders,
                                         SourceStore& store) const override {
    return includes_ ? includes_->findInclude(name, includerFolders, store) : std::nullopt;
  }
  std::optional<std::vector<Region>> regionsOf(const SourceFile& file) const override;
  std::string_view obstacleToEdit(const SourceRange& place) const override;

private:
  /// Its range is in `file`, which may be another version. Unset if that lacks it.
  std::optional<ShaderLiteral> literalIn(const SourceFile& file) const;

  std::shared_ptr<const FileLiterals> known_;
  std::size_t index_;
  std::shared_ptr<const SourceProvider> includes_;
};

} // namespace hlsl_layout
