#pragma once

#include "analysis/input/file_error.h"
#include "analysis/model/compile_options.h"
#include "analysis/project/settings.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace hlsl_layout {

class LockFile;
struct UnityProgram;

/// What tells a job from the others of its file: defines, and such keys as "-E" and "-T".
/// All jobs of a file have the same keys in the same order.
using Variant = std::vector<std::pair<std::string, std::string>>;

/// One file with one set of arguments: a unit before it is read.
struct Job {
  /// How sure it is that anybody builds the shader so.
  enum class Standing : std::uint8_t {
    Known,
    /// It has macros that were made up, as the shader stops at an `#error` without them.
    Guessed,
    /// Its macros were made up to bring out buffers that the file's other jobs lack.
    Extra,
  };

  /// Canonical.
  std::string file;
  /// Merged, as users would type them.
  std::vector<std::string> args;
  CompileOptions options;
  /// Empty for a file's only job.
  Variant variant;
  /// The same build for the other of D3D and Vulkan, where there is one.
  std::optional<CompileOptions> otherTarget;
  std::shared_ptr<const Settings> settings = std::make_shared<Settings>();
  /// The name that the project file gives the target, if any.
  std::string target;
  /// Null if there is none.
  std::shared_ptr<const LockFile> lock;
  /// The canonical folder whose host code belongs with the shader: the project file's, unless the
  /// program lies around that, or else the one that was searched for build files. Empty where that
  /// would be a home folder or a drive.
  std::string root;
  /// Only its suffix or its text says that this file is a shader, as with `.frag` and `.shader`.
  /// If it cannot be answered, it is counted and named, but fails no check.
  bool isOptional = false;
  /// The line of a project or build file that gave `-E`, if one did.
  std::optional<Origin> entryPointOrigin;
  /// Which part of the file is compiled, such as a pass; empty for all of it.
  std::string region;
  /// Null unless Unity compiles the shader.
  std::shared_ptr<const UnityProgram> unity;
  /// The same build of the same file for each other graphics stage, where it is plain which that
  /// is.
  std::vector<CompileOptions> otherStages;
  Standing standing = Standing::Known;
  /// The macros that were made up, or to which the program gives several values. Nothing tells
  /// which of the host's structs goes with this job's value.
  std::set<std::string> unsureMacros;
  /// Its text is a string literal of the host program's.
  bool isLiteral = false;
  /// What the user typed after `--`, for a command that is suggested.
  std::vector<std::string> typedArgs;

  /// Where its project file stands, or would be written.
  const std::string& projectFolder() const {
    return settings->folder.empty() ? root : settings->folder;
  }
};

} // namespace hlsl_layout
