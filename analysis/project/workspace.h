#pragma once

#include "analysis/files/source_store.h"
#include "analysis/input/arguments.h"
#include "analysis/project/job.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace hlsl_layout {

inline constexpr std::string_view projectFileName = "hlsl-layout.json";
inline constexpr std::string_view lockFileName = "hlsl-layout.lock";

/// What a search of a folder found. Paths are canonical and sorted.
struct ShaderListing {
  std::vector<std::string> shaders;
  /// Shaders that their project neither lists nor excludes.
  std::vector<std::string> unlisted;
  /// Those with the suffix of a shader's header, whether or not any includes them.
  std::vector<std::string> headers;
  /// Files that look like shaders, in a language or a format that we do not read.
  std::vector<std::string> unread;
  /// Broken project and build files, and what they list in vain.
  std::vector<FileError> problems;
  /// What project files say to no effect. It fails nothing.
  std::vector<FileError> idleArguments;
};

/// Knows how each shader is compiled. It reads each project and build file once, through a store
/// that must outlive it, so make both anew when a file that `affectsWorkspace` changes.
/// For one thread at a time.
class Workspace {
public:
  /// `defaults` lose to the project file; `overrides` win over the first-line comment too.
  /// `workingFolders` are where the user stands: the current folder, or those that an editor has
  /// open. They guide the choice of `Job::root` for shaders without a project file.
  Workspace(SourceStore& store, Arguments defaults, Arguments overrides,
            std::vector<std::string> workingFolders = {});
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// At least one, for any file, and always in the same order. `path` is canonical.
  /// Throws `InputError`, which is a `FileError` if a line of some file is to blame.
  std::vector<Job> jobsFor(const std::string& path);
  /// The same, for a text that is newer than the store's.
  std::vector<Job> jobsFor(const SourceFile& file);
  /// Whether a project or build file names this file as a shader. Throws as `jobsFor` does.
  bool isListed(const std::string& path);

  /// The shaders of all projects in and above a canonical folder, as far as they lie in it, and
  /// those that belong to no project. It never throws.
  ShaderListing shadersUnder(const std::string& folder);
  /// All that a search of its folder would hold against one project file and its build files.
  std::vector<FileError> problemsOf(const std::string& projectFile);
  /// What the user should hear once about the shaders met so far, though it fails nothing: a build
  /// file that was left out, or a package that is missing. Each is returned only once.
  std::vector<std::string> takeNotes();

private:
  class State;
  std::unique_ptr<State> state_;
};

/// By its name, a `Workspace` may read it to learn how shaders are compiled.
bool affectsWorkspace(std::string_view path);

} // namespace hlsl_layout
