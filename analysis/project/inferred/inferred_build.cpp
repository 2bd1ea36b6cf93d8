#include "analysis/project/inferred/inferred_build.h"

#include "analysis/files/paths.h"
#include "analysis/project/inferred/shader_kind.h"
#include "analysis/project/macros/macro_jobs.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

/// Visual Studio builds one entry point of a file, and engines that compile for themselves list
/// their shaders there with stages that nobody keeps true. So the stage counts only where the text
/// bears it out; otherwise entry points are found by their attributes.
Arguments withProvenStage(Arguments arguments, const SourceFile& shader) {
  std::vector<std::string>& words = arguments.words;
  const auto valueOf = [&](std::string_view option) {
    const auto at = llvm::find(words, option);
    return at == words.end() || at + 1 == words.end() ? std::string() : at[1];
  };
  const std::string entryPoint = valueOf("-E");
  if (entryPoint.empty() || isSoleEntryPoint(shader, entryPoint, valueOf("-T")))
    return arguments;
  for (const std::string_view option : {"-T", "-E"})
    if (const auto at = llvm::find(words, option); at != words.end() && at + 1 != words.end())
      words.erase(at, at + 2);
  return arguments;
}

} // namespace

InferredBuild::InferredBuild(std::string root, SourceStore& store,
                             std::function<void(std::string)> note)
    : store_(store), note_(std::move(note)),
      includes_(std::make_shared<TreeIncludes>(std::move(root))), languageMacros_(includes_, store),
      program_(includes_), macroUses_(store), digests_(store) {}

const FoundBuilds& InferredBuild::builds() {
  if (!builds_) {
    builds_ = findBuilds(*includes_, store_);
    for (const FileError& error : builds_->unreadable)
      note_(format("Left out a build file: {0}:{1}: {2}.",
                   relativePath(error.origin().path, includes_->root()), error.origin().line,
                   error.reason()));
  }
  return *builds_;
}

std::vector<Arguments> InferredBuild::runsOf(const SourceFile& shader) {
  const auto built = builds().runs.find(shader.path());
  if (built == builds().runs.end()) {
    Arguments arguments{stageBySuffix(shader)};
    llvm::append_range(arguments.words, targetOf(shader));
    return {arguments};
  }
  std::vector<Arguments> runs;
  for (const auto& [kind, arguments] : built->second)
    runs.push_back(kind == BuildFormat::MsBuild ? withProvenStage(arguments, shader) : arguments);
  // A configuration that nobody filled in says nothing.
  const auto isBlank = [](const Arguments& run) { return run.words.empty(); };
  if (!llvm::all_of(runs, isBlank))
    std::erase_if(runs, isBlank);
  return runs;
}

bool InferredBuild::isBuiltWithStage(const SourceFile& shader) {
  return builds().runs.contains(shader.path()) &&
         llvm::any_of(runsOf(shader),
                      [](const Arguments& run) { return llvm::is_contained(run.words, "-T"); });
}

Arguments InferredBuild::languageMacrosOf(const SourceFile& shader) {
  Arguments arguments;
  for (const std::string& macro : languageMacros_.neededBy(shader))
    arguments.words.insert(arguments.words.end(), {"-D", macro});
  return arguments;
}

std::vector<Job> InferredBuild::withProgramsMacros(const SourceFile& shader, const Job& job) {
  // Commands ask more than once.
  KnownJobs& known = knownJobs_[shader.path()];
  const std::uint64_t question =
      llvm::hash_combine(shader.text(), job.isOptional, llvm::hash_combine_range(job.args));
  if (known.jobs.empty() || known.question != question) {
    const MacroUses uses = macroUses_.of(shader, languageMacros_.filesReachedBy(shader));
    known = {question, jobsWithMacros(shader, job, uses, program_, digests_)};
  }
  return known.jobs;
}

const ApiEvidence& InferredBuild::api() {
  if (!api_)
    api_ = findApiEvidence(includes_->tree());
  return *api_;
}

std::vector<std::string> InferredBuild::targetOf(const SourceFile& shader) {
  const bool usesVulkan = !api().vulkanUser.empty();
  const bool isPlain =
      (usesVulkan && !api_->usesDirect3D) ||
      (hasKhronosSuffix(shader.path()) && llvm::StringRef(shader.text()).contains("vk::"));
  std::vector<std::string> words = isPlain ? api_->vulkanArguments : std::vector<std::string>();
  if (constexpr std::string_view halves = "-enable-16bit-types";
      !llvm::is_contained(words, halves) && languageMacros_.usesNativeHalves(shader))
    words.emplace_back(halves);
  if (!isPlain)
    return words;
  note_(format("Took shaders to be compiled with {0}, since {1}. A project file can say otherwise.",
               llvm::join(api_->vulkanArguments, " "),
               usesVulkan ? relativePath(api_->vulkanUser, includes_->root()) + " is for Vulkan"
                          : "they have Vulkan's suffixes and attributes"));
  return words;
}

std::vector<std::string> stageBySuffix(const SourceFile& shader) {
  const std::string_view profile = profileBySuffix(shader.path());
  if (profile.empty() || profile.starts_with("lib") || !isSoleEntryPoint(shader, "main", profile))
    return {};
  return {"-T", std::string(profile)};
}

} // namespace hlsl_layout
