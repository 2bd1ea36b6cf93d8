#pragma once

#include "analysis/project/project_files.h"
#include "analysis/project/workspace.h"

#include <llvm/ADT/StringSet.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout {

/// Finds the shaders of folders, and remembers how it came to each. `Workspace` tells the
/// contracts.
class ShaderSearch {
public:
  explicit ShaderSearch(ProjectFiles& files) : files_(files), store_(files.store()) {}

  ShaderListing shadersUnder(const std::string& folder);
  std::vector<FileError> problemsOf(const std::string& path);
  /// The nearest project, unless only another one that a search has met lists the file.
  std::pair<const Project*, std::vector<const Recipe*>> listingOf(const std::string& path);
  /// A search has found the shader, and no project or lock file lists it.
  bool hasMerelyFound(const std::string& path) const { return merelyFound_.contains(path); }

private:
  /// A search of a whole project takes in what it lists outside its folder.
  void addListed(const Project& project, const std::string& folder, ShaderListing& listing);
  /// Adds the canonical paths of what one of Unity's files includes, among the files of these
  /// names.
  void addIncluded(const std::string& path, const llvm::StringSet<>& names,
                   std::set<std::string>& included);
  /// A project that lists its shaders has named all that it wants.
  void addLiterals(const std::string& folder, ShaderListing& listing);
  void addOthers(const FileListing& files, ShaderListing& listing);
  /// What cannot be searched fails nothing, unless it is all that the user named.
  void passOver(const UnreadablePath& unreadable, const std::string& searched);

  ProjectFiles& files_;
  SourceStore& store_;
  std::set<std::string> merelyFound_;
  /// What searches found listed, with the project that lists it and its name there.
  std::map<std::string, std::pair<const Project*, std::string>> adopted_;
  /// What searches found left out by a group's own `exclude`.
  std::set<std::string> leftOut_;
};

} // namespace hlsl_layout
