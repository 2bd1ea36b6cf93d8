#pragma once

#include "analysis/files/source_store.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout::csharp {

/// What an asset, a `.meta` file or a shader says, as far as it ties scripts to shaders.
struct AssetFacts {
  struct Reference {
    /// The GUID of the script whose object has the field, or empty.
    std::string script;
    std::string field;
    std::string guid;

    auto operator<=>(const Reference&) const = default;
  };

  bool exists = false;
  std::optional<FileStamp> stamp;
  std::string guid;
  std::set<Reference> references;
  std::string shaderName;
  std::set<std::string> kernels;
  /// The names of its buffers, and their `slotKey`s.
  std::set<std::string> buffers;
};

AssetFacts assetFactsIn(llvm::StringRef text);
/// By the text alone, without macros.
AssetFacts shaderFactsIn(const SourceFile& file);
/// For `register(u1)`. No buffer can have that name.
std::string slotKey(std::int64_t slot);

using Paths = std::set<std::string>;

/// Finds the shaders that a Unity project's assets give to its scripts. It reads from the disk what
/// a question needs. Only its `const` functions are for several threads.
class UnityAssets {
public:
  /// `earlier` may be null. What it has read is taken over, unless the file has changed.
  UnityAssets(const Paths& paths, const UnityAssets* earlier);

  /// Some file that was read is no longer the same.
  bool hasChanged() const;

  /// Those in a field of the scripts' objects, directly or by a material. Unset if no asset fills
  /// the field.
  std::optional<Paths> shadersIn(const Paths& scripts, const std::string& field);
  /// Those that the scenes and prefabs with these scripts use.
  Paths shadersBeside(const Paths& scripts);
  Paths shadersNamed(const std::string& name);
  Paths shadersOfResource(const std::string& name);
  /// The shaders and headers that declare a buffer of this name or `slotKey`.
  const Paths& declarersOf(const std::string& key);
  const AssetFacts& factsOf(const std::string& path);

private:
  struct Use {
    const std::string* asset = nullptr;
    const AssetFacts::Reference* reference = nullptr;
  };

  void readAssets();
  void addShaderOf(const std::string& path, Paths& shaders);
  void addShaderOfGuid(const std::string& guid, Paths& shaders);
  llvm::ArrayRef<Use> usesOf(const std::string& script);

  std::vector<std::string> assets_;
  std::vector<std::string> shaders_;
  std::map<std::string, std::shared_ptr<const AssetFacts>> facts_;
  bool areAssetsRead_ = false;
  /// Of shaders and materials.
  llvm::StringMap<std::string> pathsByGuid_;
  llvm::StringMap<std::vector<Use>> usesByScript_;
  std::optional<llvm::StringMap<Paths>> declarers_;
};

} // namespace hlsl_layout::csharp
