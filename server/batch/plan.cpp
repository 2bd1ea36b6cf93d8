#include "server/batch/plan.h"

#include "analysis/engine/analyzer.h"
#include "analysis/input/glob.h"
#include "analysis/project/inferred/shader_kind.h"
#include "analysis/project/lock.h"
#include "server/batch/dependents.h"
#include "server/batch/reach_tally.h"
#include "server/batch/terminal.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>

namespace hlsl_layout {

Plan::Plan(const Inputs& inputs)
    : workspace_(store_, {}, {inputs.dxcArguments, currentFolder()}, {currentFolder()}),
      typedArgs_(inputs.dxcArguments), isPortable_(inputs.portable),
      takesExtraVariants_(inputs.takesExtraVariants),
      followsDependents_(inputs.followsDependents && inputs.dxcArguments.empty()),
      baselines_(inputs.heedsBaselines ? std::make_shared<Baselines>() : nullptr) {
  std::vector<std::string> paths;
  for (const std::string& path : inputs.paths)
    llvm::append_range(paths, shadersAt(path));
  for (const std::string& path : paths)
    addShader(path);
  std::set<std::string> trees;
  for (const std::string& path : dependencies_)
    trees.insert(workspace_.jobsFor(SourceFile(path, "")).front().root);
  for (const std::string& tree : trees)
    for (const std::string& path : tree.empty() ? std::vector<std::string>() : shadersIn(tree))
      if (!planned_.contains(path))
        addShader(*suspects_.insert(path).first);
  llvm::StringSet<> seen;
  std::erase_if(unlisted_, [&](const std::string& path) {
    return planned_.contains(path) || !wasSearched(path) || !seen.insert(path).second;
  });

  for (const std::string& note : workspace_.takeNotes())
    printNote(note);
  const bool hasNothing = shaders_.empty() && (dependencies_.empty() || !errors_.empty());
  if (hasNothing && errors_.empty())
    throw InputError(unreadable_.empty() ? "none of these files is HLSL"
                                         : unreadable_.begin()->second);
  for (const std::string& error : llvm::ArrayRef(errors_).drop_back(hasNothing ? 1 : 0))
    printError(error);
  if (hasNothing)
    throw InputError(errors_.back());
}

std::vector<std::string> Plan::shadersAt(const std::string& path) {
  const std::string resolved = resolvePath(store_, currentFolder(), path);
  if (isOtherLanguage(resolved, store_)) {
    printNote(format("Passed over {0}, which is not HLSL.", path));
    return {};
  }
  if (!llvm::sys::fs::is_directory(resolved)) {
    const auto file = store_.read(resolved);
    if (followsDependents_ && mayBeDependency(*file) && !workspace_.isListed(file->path())) {
      dependencies_.insert(file->path());
      return {};
    }
    return {*named_.insert(file->path()).first};
  }
  searched_.push_back(canonicalPath(resolved));
  std::vector<std::string> shaders = shadersIn(resolved);
  if (shaders.empty() && errors_.empty())
    throw InputError(format(
        "'{0}' holds no shader{1}", path,
        unread_.empty() ? "" : " that can be read. " + describeUnread(unread_, terminalStyle())));
  return shaders;
}

std::vector<std::string> Plan::shadersIn(const std::string& folder) {
  ShaderListing listing = workspace_.shadersUnder(folder);
  for (const FileError& problem : listing.problems)
    addError(problem);
  // Whoever names a folder that the project does not cover means the shaders in it.
  if (listing.shaders.empty() && listing.problems.empty())
    std::swap(listing.shaders, listing.unlisted);
  llvm::append_range(unlisted_, listing.unlisted);
  if (wasSearched(folder) && listing.unlisted.empty())
    llvm::append_range(headers_, listing.headers);
  if (wasSearched(folder))
    llvm::append_range(unread_, listing.unread);
  return listing.shaders;
}

void Plan::addShader(const std::string& path) {
  if (!planned_.insert(path).second)
    return;
  try {
    try {
      store_.read(path);
    } catch (const InputError& error) {
      if (mustAnswer(workspace_.jobsFor(SourceFile(path, "")).front()))
        throw;
      unreadable_[path] = error.what();
      return;
    }
    const std::vector<Job> jobs = wantedJobsOf(path);
    shaders_.push_back({path, jobs.size()});
    if (const std::string& folder = jobs.front().projectFolder(); !folder.empty())
      projectFolders_.insert(folder);
    if (const auto& lock = jobs.front().lock)
      locks_[lock->file().path()] = lock;
  } catch (const InputError& error) {
    addError(error);
  }
}

std::vector<Job> Plan::wantedJobsOf(const std::string& shader) {
  std::vector<Job> jobs = workspace_.jobsFor(shader);
  if (!takesExtraVariants_)
    std::erase_if(jobs, [](const Job& job) { return job.standing == Job::Standing::Extra; });
  return jobs;
}

/// Someone has said that it is a shader, and no baseline excuses it.
bool Plan::mustAnswer(const Job& job) {
  if (named_.contains(job.file))
    return true;
  if (const auto baseline = baselines_ ? baselines_->of(job, store_) : nullptr)
    if (const std::optional<bool> wasAnswered = baseline->answers(job.file))
      return *wasAnswered;
  return (job.lock && job.lock->find(job.file)) || workspace_.isListed(job.file);
}

bool Plan::wasSearched(const std::string& path) const {
  return llvm::any_of(searched_, [&](const std::string& folder) { return isInside(path, folder); });
}

void Plan::keepDependents(const std::set<std::string>& dependents) {
  for (const std::string& path : std::exchange(suspects_, {}))
    if (!dependents.contains(path)) {
      planned_.erase(path);
      unreadable_.erase(path);
    }
  std::erase_if(shaders_, [&](const Entry& entry) { return !planned_.contains(entry.path); });
}

void Plan::addAsShader(const std::string& path) {
  const std::size_t knownErrors = errors_.size();
  addShader(*named_.insert(path).first);
  for (const std::string& error : llvm::drop_begin(errors_, knownErrors))
    printError(error);
}

void Plan::addError(const InputError& error) {
  if (std::string message = messageOf(error); !llvm::is_contained(errors_, message))
    errors_.push_back(std::move(message));
}

void Plan::keepShard(Shard shard) {
  if (shard.count > 1) {
    headers_.clear();
    unread_.clear();
  }
  std::vector<Entry> largestFirst = shaders_;
  std::ranges::sort(largestFirst, [](const Entry& first, const Entry& second) {
    return std::tie(second.unitCount, first.path) < std::tie(first.unitCount, second.path);
  });
  // Each shard's units so far, with its index.
  std::set<std::pair<std::size_t, std::size_t>> loads;
  for (std::size_t index = 1; index <= std::min(shard.count, shaders_.size()); ++index)
    loads.emplace(0, index);
  llvm::StringSet<> kept;
  for (const Entry& entry : largestFirst) {
    const auto [load, index] = loads.extract(loads.begin()).value();
    loads.emplace(load + entry.unitCount, index);
    if (index == shard.index)
      kept.insert(entry.path);
  }
  std::erase_if(shaders_, [&](const Entry& entry) { return !kept.contains(entry.path); });
}

void Plan::requireReadableLocks() const {
  for (const auto& [path, lock] : locks_)
    if (lock->error())
      throw FileError(*lock->error());
}

std::vector<Plan::Entry> Plan::bystanders(Unlisted unlisted) {
  llvm::StringSet<> seen;
  for (const Entry& entry : shaders_)
    seen.insert(entry.path);
  std::vector<Entry> others;
  for (const std::string& folder : projectFolders_) {
    ShaderListing listing = workspace_.shadersUnder(folder);
    if (unlisted == Unlisted::Taken)
      llvm::append_range(listing.shaders, listing.unlisted);
    for (const std::string& path : listing.shaders) {
      try {
        if (seen.insert(path).second)
          others.push_back({path, wantedJobsOf(path).size()});
      } catch (const InputError&) {
        continue;
      }
    }
  }
  return others;
}

std::size_t Plan::unitCount() const {
  std::size_t count = 0;
  for (const Entry& entry : shaders_)
    count += entry.unitCount;
  return count;
}

std::vector<Job> Plan::jobsFor(const std::string& shader) {
  std::vector<Job> jobs = wantedJobsOf(shader);
  const bool isOptional = !mustAnswer(jobs.front());
  for (Job& job : jobs) {
    job.isOptional = isOptional;
    job.typedArgs = typedArgs_;
    if (isPortable_ && !job.otherTarget)
      job.otherTarget = forOtherTarget(job.options);
  }
  return jobs;
}

} // namespace hlsl_layout
