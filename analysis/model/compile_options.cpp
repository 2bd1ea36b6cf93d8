#include "analysis/model/compile_options.h"

#include <llvm/ADT/StringRef.h>

#include <array>

namespace hlsl_layout {
namespace {

constexpr std::array<std::string_view, 16> stageNames{
    "pixel",    "vertex",        "geometry",      "hull",   "domain",     "compute",
    "library",  "raygeneration", "intersection",  "anyhit", "closesthit", "miss",
    "callable", "mesh",          "amplification", "node"};

} // namespace

std::string_view spelling(Stage stage) {
  return stageNames.at(static_cast<std::size_t>(stage));
}

std::optional<Stage> stageNamed(std::string_view name) {
  for (std::size_t index = 0; index < stageNames.size(); ++index)
    if (llvm::StringRef(name).equals_insensitive(stageNames[index]))
      return static_cast<Stage>(index);
  return std::nullopt;
}

} // namespace hlsl_layout
