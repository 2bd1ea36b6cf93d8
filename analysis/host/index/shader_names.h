#pragma once

#include "analysis/files/file_tree.h"
#include "analysis/host/model/host_file.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

namespace hlsl_layout {

/// Which shaders of a tree a string of the host program means.
class ShaderNames {
public:
  struct Match {
    /// Canonical. Several are the same shader in several languages.
    std::vector<std::string> paths;
    /// What a compiled file's name has after the source's: "VSMain" of "sky_VSMain.cso".
    std::string suffix;
  };

  ShaderNames(const FileTree& tree, llvm::ArrayRef<std::shared_ptr<const HostFile>> files);

  /// `text` names a source or what a compiler makes of it, and stands in the file `from`.
  Match meaningOf(llvm::StringRef text, llvm::StringRef from) const;
  /// The files with a string or an include that means the shader.
  llvm::ArrayRef<const HostFile*> loadersOf(llvm::StringRef shader) const;
  bool loadsShaders(const HostFile& file) const { return loading_.contains(&file); }
  /// No file loads it, though some load most shaders of its folder.
  bool isLeftOut(llvm::StringRef shader) const;
  /// At any depth.
  std::size_t countIn(llvm::StringRef folder) const { return counts_.lookup(folder); }

private:
  /// By the name in lower case, with its suffix and without.
  llvm::StringMap<FileTree::Files> byName_;
  llvm::StringMap<std::vector<const HostFile*>> loaders_;
  llvm::DenseSet<const HostFile*> loading_;
  llvm::StringMap<std::size_t> counts_;
  /// Of the shaders in the folder itself.
  struct Tally {
    std::size_t all = 0;
    std::size_t loaded = 0;
  };
  llvm::StringMap<Tally> tallies_;
};

} // namespace hlsl_layout
