#include "analysis/builds/unreal_hints.h"

#include "analysis/files/paths.h"
#include "analysis/input/json_value.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

#include <array>
#include <optional>

namespace hlsl_layout {
namespace {

/// Unset for an engine built from source, which a project names by a GUID.
std::optional<unsigned> statedEngineVersion(const std::string& descriptor, SourceStore& store) {
  try {
    const JsonValue json = parseJson(*store.read(descriptor));
    for (const char* key : {"EngineAssociation", "EngineVersion"})
      if (const JsonValue* value = json.find(key))
        if (unsigned major = 0;
            llvm::StringRef(value->text).contains('.') &&
            !llvm::StringRef(value->text).split('.').first.getAsInteger(10, major))
          return major;
  } catch (const InputError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

/// What the code below a descriptor uses that only version 4 compiles, or only later ones.
struct EngineSigns {
  bool ofFour = false;
  bool ofFive = false;
};

EngineSigns engineSignsBelow(const std::string& folder, const FileTree& tree, SourceStore& store) {
  constexpr std::array onlyInFour{"RHIParamRef",
                                  "FStructuredBufferRHIRef",
                                  "FVertexBufferRHIRef",
                                  "SHADER_PARAMETER(FVector,",
                                  "SHADER_PARAMETER(FVector2D,",
                                  "SHADER_PARAMETER(FVector4,",
                                  "SHADER_PARAMETER(FMatrix,"};
  constexpr std::array sinceFive{"FVector2f",  "FVector3f",  "FVector4f",
                                 "FMatrix44f", "TObjectPtr", "FBufferRHIRef"};
  EngineSigns signs;
  for (const ListedFile& file : tree.files()) {
    if (!kinds::cpp.contains(file.kind) || file.isIgnored || !isInside(file.path, folder))
      continue;
    try {
      const llvm::StringRef text = store.read(file.path)->text();
      const auto isInText = [&](const char* sign) { return text.contains(sign); };
      signs.ofFour = signs.ofFour || llvm::any_of(onlyInFour, isInText);
      signs.ofFive = signs.ofFive || llvm::any_of(sinceFive, isInText);
    } catch (const InputError&) {
      continue;
    }
  }
  return signs;
}

std::optional<unsigned> engineVersionOf(const FileTree::Files& descriptors, const FileTree& tree,
                                        SourceStore& store) {
  // A project builds its plugins with its own engine, whichever they were made for.
  for (const ListedFile* descriptor : llvm::reverse(descriptors))
    if (const std::optional<unsigned> stated = statedEngineVersion(descriptor->path, store))
      return stated;
  const std::string& outermost = descriptors.back()->path;
  const EngineSigns signs = engineSignsBelow(folderOf(outermost), tree, store);
  if (signs.ofFour != signs.ofFive)
    return signs.ofFour ? 4 : 5;
  // A plugin that names no engine offers itself to all, and so to the current one.
  if (!signs.ofFour && extensionOf(outermost) == ".uplugin")
    return 5;
  return std::nullopt;
}

} // namespace

std::vector<std::string> unrealFlags(const FileTree::Files& descriptors, const FileTree& tree,
                                     SourceStore& store) {
  std::vector<std::string> flags{"--include=CoreMinimal.h"};
  if (const std::optional<unsigned> version = engineVersionOf(descriptors, tree, store))
    flags.push_back(format("-DENGINE_MAJOR_VERSION={0}", *version));
  return flags;
}

} // namespace hlsl_layout
