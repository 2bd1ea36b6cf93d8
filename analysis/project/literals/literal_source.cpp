#include "analysis/project/literals/literal_source.h"

namespace hlsl_layout {

std::optional<ShaderLiteral> LiteralSource::literalIn(const SourceFile& file) const {
  if (known_->file.text() == file.text()) {
    ShaderLiteral literal = known_->literals[index_];
    literal.range.file = &file;
    return literal;
  }
  std::vector<ShaderLiteral> literals = findShaderLiterals(file);
  return index_ < literals.size() ? std::optional(std::move(literals[index_])) : std::nullopt;
}

std::optional<std::vector<SourceProvider::Region>>
LiteralSource::regionsOf(const SourceFile& file) const {
  std::vector<Region> regions;
  if (std::optional<ShaderLiteral> literal = literalIn(file))
    regions.push_back({literal->range, std::move(literal->text)});
  return regions;
}

std::string_view LiteralSource::obstacleToEdit(const SourceRange& place) const {
  const auto literal =
      place.file->path() == known_->file.path() ? literalIn(*place.file) : std::nullopt;
  return literal && !literal->isRaw && literal->range.touches(place)
             ? "the shader stands in a string literal that is not raw"
             : "";
}

} // namespace hlsl_layout
