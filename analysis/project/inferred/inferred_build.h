#pragma once

#include "analysis/project/inferred/found_builds.h"
#include "analysis/project/inferred/graphics_api.h"
#include "analysis/project/inferred/language_macros.h"
#include "analysis/project/job.h"
#include "analysis/project/keywords/digest_walker.h"
#include "analysis/project/macros/macro_uses.h"
#include "analysis/project/macros/program_survey.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hlsl_layout {

/// How the shaders of a tree are compiled, as far as the tree shows it. Each part is worked out
/// when a shader first needs it.
class InferredBuild {
public:
  /// `note` hears what the user should know of the choices made.
  InferredBuild(std::string root, SourceStore& store, std::function<void(std::string)> note);

  /// The arguments of each run of the compiler on a shader; at least one.
  std::vector<Arguments> runsOf(const SourceFile& shader);
  /// A build file compiles it for a stage that its text bears out.
  bool isBuiltWithStage(const SourceFile& shader);
  /// `-D` for each macro that selects the HLSL side of its headers.
  Arguments languageMacrosOf(const SourceFile& shader);
  /// `-spirv` and its options if the shader is plainly for Vulkan, and 16-bit types if it cannot be
  /// built without them.
  std::vector<std::string> targetOf(const SourceFile& shader);
  /// What becomes of a job through the macros that the host program sets, or may set. At least one.
  std::vector<Job> withProgramsMacros(const SourceFile& shader, const Job& job);

  ProgramSurvey& program() { return program_; }
  const std::shared_ptr<const TreeIncludes>& includes() const { return includes_; }
  const FoundBuilds& builds();

private:
  struct KnownJobs {
    std::uint64_t question = 0;
    std::vector<Job> jobs;
  };

  const ApiEvidence& api();

  SourceStore& store_;
  std::function<void(std::string)> note_;
  std::shared_ptr<const TreeIncludes> includes_;
  LanguageMacros languageMacros_;
  ProgramSurvey program_;
  MacroUseIndex macroUses_;
  Digests digests_;
  /// The latest of each shader.
  std::map<std::string, KnownJobs> knownJobs_;
  std::optional<FoundBuilds> builds_;
  std::optional<ApiEvidence> api_;
};

/// `-T` for the stage that the file's suffix names, where `main` is all that there is to compile.
std::vector<std::string> stageBySuffix(const SourceFile& shader);

} // namespace hlsl_layout
