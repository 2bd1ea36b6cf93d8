#include "analysis/project/unity/unity_sources.h"

#include "analysis/project/unity/shader_lab.h"
#include "analysis/project/unity/stand_ins.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {

std::optional<std::vector<SourceProvider::Region>>
UnitySources::regionsOf(const SourceFile& file) const {
  if (!parts_.program)
    return std::nullopt;
  std::vector<Region> regions;
  const auto addAll = [&](const std::vector<SourceRange>& ranges) {
    for (const SourceRange& range : ranges)
      regions.push_back({{&file, range.begin, range.end}});
  };
  if (parts_.version && parts_.version->text() == file.text())
    addAll(parts_.regions);
  else if (const ShaderLab lab = readShaderLab(file); *parts_.program < lab.programs.size())
    addAll(lab.programs[*parts_.program].regions);
  return regions;
}

std::optional<std::string> UnitySources::respelled(std::string_view text) const {
  constexpr llvm::StringRef own = "include_with_pragmas";
  constexpr llvm::StringRef plain = "include             ";
  std::optional<std::string> changed;
  for (std::size_t at = 0; (at = llvm::StringRef(text).find(own, at)) != llvm::StringRef::npos;
       ++at)
    (changed ? *changed : changed.emplace(text)).replace(at, own.size(), plain);
  return changed;
}

std::optional<SourceProvider::StandIn> UnitySources::standInFor(std::string_view name) const {
  return unityStandInFor(name);
}

bool UnitySources::mayLack(std::string_view include, std::string_view macro) const {
  // The compiler's own, and those that the stand-ins follow.
  const auto decided = {"SHADER_API_",
                        "SHADER_STAGE_",
                        "SHADER_TARGET",
                        "UNITY_COMPILER_",
                        "UNITY_INSTANCING_ENABLED",
                        "UNITY_PROCEDURAL_INSTANCING_ENABLED"};
  if (parts_.ownMacros.contains(macro) || macro.ends_with("_KEYWORD_DECLARED") ||
      llvm::any_of(decided, [&](std::string_view prefix) { return macro.starts_with(prefix); }))
    return false;
  if (isImplicitInclude(include))
    return false;
  return !isEditorInclude(include) || macro.starts_with("UNITY_");
}

} // namespace hlsl_layout
