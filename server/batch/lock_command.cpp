#include "analysis/builds/build_files.h"
#include "analysis/files/file_io.h"
#include "analysis/measure/locked_layouts.h"
#include "server/batch/terminal.h"
#include "server/batch/unit_runner.h"
#include "server/render/check_report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <set>

namespace hlsl_layout {
namespace {

using SharedLayout = std::shared_ptr<const LockedLayout>;

/// Of the lock file that the job is checked against, or will be.
std::string lockPathFor(const Job& job, SourceStore& store) {
  const std::string folder = folderOf(job.file);
  if (!job.settings->folder.empty())
    return joinPath(job.settings->folder, lockFileName);
  return findAbove(store, folder, lockFileName)
      .value_or(
          joinPath(isInside(folder, currentFolder()) ? currentFolder() : folder, lockFileName));
}

/// Keeps only the keys that decide, so that a new variant of another kind is locked already.
LockedBuffer condense(std::span<const Job> jobs, const std::vector<SharedLayout>& layouts) {
  const auto tabulate = [&](const std::vector<std::size_t>& keys) -> std::optional<LockedBuffer> {
    LockedBuffer buffer;
    for (const std::size_t key : keys)
      buffer.keys.push_back(jobs.front().variant[key].first);
    for (const auto [job, layout] : llvm::zip_equal(jobs, layouts)) {
      std::vector<std::string> values;
      values.reserve(keys.size());
      for (const std::size_t key : keys)
        values.push_back(job.variant[key].second);
      if (buffer.layouts.try_emplace(std::move(values), layout).first->second != layout)
        return std::nullopt;
    }
    return buffer;
  };
  if (auto uniform = tabulate({}))
    return *uniform;
  std::vector<std::size_t> keys;
  llvm::append_range(keys, llvm::seq(jobs.front().variant.size()));
  for (std::size_t key = keys.size(); key-- > 0;) {
    std::vector<std::size_t> fewer = keys;
    std::erase(fewer, key);
    if (tabulate(fewer))
      keys = std::move(fewer);
  }
  return tabulate(keys).value();
}

class Locker {
public:
  explicit Locker(SourceStore& store) : store_(store) {}

  void digest(const Analysis& analysis, const Job& job, UnitResult& result) const {
    const std::string folder = folderOf(lockPathFor(job, store_));
    if (!analysis.unit.problems.empty())
      result.text = analysis.unit.problems.front().reason;
    for (const auto& [name, layout] : lockableBuffers(analysis)) {
      if (!layout->unknown)
        result.layouts[name] = lockedLayoutOf(*layout, folder);
      else if (result.text.empty())
        result.text = layout->unknown->reason;
    }
  }

  void add(std::span<const Job> jobs, std::size_t index, const UnitResult& result) {
    if (index == 0)
      buffers_.clear();
    hasFailed_ |= !result.text.empty() && !jobs[index].isOptional;
    if (!result.text.empty() && !refusals_.contains(jobs[index].file))
      refusals_[jobs[index].file] = {format("cannot lock {0}: a layout is unknown, because {1}",
                                            unitName(jobs[index], style_), result.text),
                                     jobs[index].isOptional};
    for (const auto& [name, layout] : result.layouts)
      buffers_.try_emplace(name, jobs.size()).first->second[index] =
          *layouts_.insert(std::make_shared<LockedLayout>(layout)).first;
    if (index + 1 < jobs.size() || refusals_.contains(jobs[index].file))
      return;

    const Job& job = jobs.front();
    const std::string path = lockPathFor(job, store_);
    const std::string name = relativePath(job.file, folderOf(path));
    LockedShader& shader = locks_[path].shaders[name];
    for (const auto& [buffer, layouts] : buffers_)
      shader[buffer] = condense(jobs, layouts);
  }

  /// Into each lock file as it is by now, since another run may have written it meanwhile.
  void write(const std::vector<std::string>& searched) {
    for (const auto& [path, added] : locks_) {
      const bool hasChanged = updateSourceFile(store_.canonical(path), [&](const SourceFile& old) {
        Lock lock = old.text().empty() ? Lock() : parseLock(old);
        dropShadersThatAreGone(lock, folderOf(path), searched);
        for (const auto& [name, shader] : added.shaders)
          lock.shaders[name] = shader;
        return printLock(lock, old.newline());
      });
      printNote(format("Locked {0} in {1}{2}.", counted(added.shaders.size(), "shader"),
                       style_.path(path), hasChanged ? "" : ", which was up to date"));
    }
  }

  void printRefusals() const {
    for (const auto& [message, isOptional] : llvm::make_second_range(refusals_))
      (isOptional ? printNote : printError)(message);
  }
  bool hasFailed() const { return hasFailed_; }

private:
  /// Only from the folders that were searched.
  void dropShadersThatAreGone(Lock& lock, const std::string& folder,
                              const std::vector<std::string>& searched) const {
    std::erase_if(lock.shaders, [&](const auto& entry) {
      const std::string shader = joinPath(folder, entry.first);
      return !store_.isFile(shader) && llvm::any_of(searched, [&](const std::string& one) {
        return isInside(shader, canonicalPath(one));
      });
    });
  }

  SourceStore& store_;
  Style style_ = terminalStyle();
  /// One copy of each, so that equal layouts are equal pointers.
  std::set<SharedLayout, llvm::deref<std::less<>>> layouts_;
  /// Of the present shader, by name and variant.
  std::map<std::string, std::vector<SharedLayout>> buffers_;
  /// What this run adds to each lock file.
  std::map<std::string, Lock> locks_;
  /// The message, and whether the shader is optional.
  std::map<std::string, std::pair<std::string, bool>> refusals_;
  bool hasFailed_ = false;
};

} // namespace

int runLock(Inputs inputs) {
  inputs.takesExtraVariants = false;
  Plan plan(inputs);
  plan.requireReadableLocks();
  Locker locker(plan.store());
  UnitRunner(plan, inputs.threads)
      .run({.digest = [&](const Analysis& analysis, const Context& context,
                          UnitResult& result) { locker.digest(analysis, context.job, result); },
            .consume = std::bind_front(&Locker::add, &locker),
            .cppParsing = HostParsing::Deferred});
  locker.printRefusals();
  locker.write(inputs.paths);
  if (!plan.errors().empty())
    return usageStatus;
  return locker.hasFailed() ? 1 : 0;
}

} // namespace hlsl_layout
