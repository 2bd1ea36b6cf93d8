#include "analysis/frontend/preprocess/legacy_types.h"

namespace hlsl_layout {
namespace {

constexpr auto legacyTypes = std::to_array<std::pair<const char*, const char*>>({
    {"Matrix", "matrix"},
    {"MATRIX", "matrix"},
    {"texture1D", "Texture1D"},
    {"texture2D", "Texture2D"},
    {"texture3D", "Texture3D"},
    {"textureCUBE", "TextureCube"},
});

/// Each use declares something of that type, casts to it, or is a template's argument.
bool isOnlyUsedAsType(SymbolId word, const Tokens& tokens) {
  for (TokenIndex at = 0; at < tokens.size(); ++at)
    if (tokens.symbol(at) == word &&
        (tokens.is(at - 1, "struct", "class", "typename") ||
         !(tokens.isName(at + 1) || tokens.is(at + 1, "<") ||
           (tokens.is(at - 1, "<", "(") && tokens.is(at + 1, ">", ")")))))
      return false;
  return true;
}

} // namespace

void respellLegacyTypes(clang::Preprocessor& preprocessor, SymbolInterner& symbols,
                        Tokens& tokens) {
  const clang::IdentifierTable& words = preprocessor.getIdentifierTable();
  for (const auto& [legacy, modern] : legacyTypes)
    if (const auto used = words.find(legacy); used != words.end())
      if (const SymbolId word = symbols.ofWord(*used->getValue()); isOnlyUsedAsType(word, tokens))
        tokens.replace(word, symbols.ofWord(*preprocessor.getIdentifierInfo(modern)));
}

} // namespace hlsl_layout
