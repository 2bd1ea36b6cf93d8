#pragma once

#include "analysis/builds/cmake/cmake_project.h"
#include "analysis/builds/vcxproj_hints.h"
#include "analysis/files/file_tree.h"

#include <map>
#include <optional>

namespace hlsl_layout {

/// Finds the build files of each C++ file in a tree, and reads each once.
class BuildHintFinder {
public:
  explicit BuildHintFinder(const FileTree& tree) : tree_(tree), scripts_(tree) {}

  BuildHints hintsFor(const std::string& file, SourceStore& store);

private:
  using Projects = std::vector<const VcxprojHints*>;

  FileTree::Files filesAbove(const std::string& file, FileKinds wanted) const;
  const VcxprojHints& projectAt(const std::string& path, SourceStore& store);
  Projects nearestProjectsWith(const std::string& file, SourceStore& store);
  Projects distantProjectsWith(const std::string& file, SourceStore& store);
  void addMentions(BuildHints& hints, const std::string& file, SourceStore& store);

  const FileTree& tree_;
  CMakeScripts scripts_;
  std::map<std::string, VcxprojHints> projects_;
  /// By the folder of the topmost `CMakeLists.txt`.
  std::map<std::string, CMakeProject> cmakeProjects_;
  /// By the lower-case names of the files that they seem to list outside their folders.
  std::optional<llvm::StringMap<std::set<std::string>>> distantProjects_;
  /// By the nearest descriptor.
  std::map<const ListedFile*, std::vector<std::string>> unrealFlags_;
  /// The flags that each script mentions.
  std::optional<std::map<const ListedFile*, BuildHints>> mentions_;
};

} // namespace hlsl_layout
