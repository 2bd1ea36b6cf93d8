#include "server/batch/unit_runner.h"

#include "analysis/engine/unit_identity.h"
#include "analysis/frontend/clang/crash_guard.h"
#include "analysis/frontend/clang/worker_pool.h"
#include "analysis/frontend/shared_shaders.h"
#include "analysis/host/index/host_index.h"
#include "server/batch/terminal.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Threading.h>

#include <future>

namespace hlsl_layout {
namespace {

using SharedResult = std::shared_ptr<const UnitResult>;

/// Results that wait for their turn, for each thread: enough to work on behind one slow unit.
constexpr std::size_t resultsAhead = 32;
constexpr std::size_t mostKeptBytes = 64U << 20;

std::size_t roughBytes(const UnitResult& result) {
  constexpr std::size_t perItem = 512;
  std::size_t items = 1 + result.unanswered.size() + result.mirrored.size() + result.pairs.size() +
                      (result.files->size() / 32);
  for (const Finding& finding : result.findings)
    items += 1 + finding.related.size();
  for (const auto& [name, layout] : result.layouts)
    items += 1 + (layout.members.size() / 2);
  return result.text.size() + (items * perItem);
}

/// One file's jobs, with the latest results for its other variants to reuse.
class FileRun {
public:
  explicit FileRun(std::vector<Job> list) : jobs(std::move(list)) {}

  SharedResult once(UnitIdentity identity, llvm::function_ref<SharedResult()> compute) {
    std::unique_lock lock(mutex_);
    const auto [place, isNew] = results_.try_emplace(identity);
    if (!isNew) {
      const std::shared_future<SharedResult> known = place->second;
      lock.unlock();
      return known.get();
    }
    std::packaged_task<SharedResult()> task(compute);
    const std::shared_future<SharedResult> future = place->second = task.get_future();
    lock.unlock();
    task();
    SharedResult result = future.get();
    lock.lock();
    keptBytes_ += ages_.emplace_back(identity, roughBytes(*result)).second;
    for (; keptBytes_ > mostKeptBytes; ages_.pop_front()) {
      results_.erase(ages_.front().first);
      keptBytes_ -= ages_.front().second;
    }
    return result;
  }

  const std::vector<Job> jobs;
  SharedShaders shaders;

private:
  std::mutex mutex_;
  std::map<UnitIdentity, std::shared_future<SharedResult>> results_;
  std::deque<std::pair<UnitIdentity, std::size_t>> ages_;
  std::size_t keptBytes_ = 0;
};

SharedResult digestOf(const Analysis& analysis, const Context& context, const UnitWork& work) {
  auto result = std::make_shared<UnitResult>(
      UnitResult{analysis.findings, analysis.unanswered, filesOf(analysis)});
  for (const Mirror& mirror : analysis.mirrors)
    if (mirror.pairing == Pairing::Named)
      result->mirrored.push_back(mirror.hlslName);
  if (work.digest)
    work.digest(analysis, context, *result);
  return result;
}

/// A failure of any kind costs this unit alone, which then has no answers.
SharedResult guarded(const Context& context, const UnitWork& work,
                     llvm::function_ref<SharedResult()> compute) {
  SharedResult result;
  std::string reason;
  const std::optional<Unknown> crash = runGuarded([&] {
    try {
      result = compute();
    } catch (const std::exception& error) {
      reason = error.what();
    }
  });
  if (result)
    return result;
  const auto file = context.store.read(context.job.file);
  const Unknown problem{crash ? crash->reason : reason, {.file = file.get()}};
  Analysis analysis(Unit{.options = context.job.options, .files = {file}, .problems = {problem}});
  analysis.unanswered = {problem};
  analysis.findings = {{.severity = Severity::Error,
                        .where = problem.where,
                        .message = problem.reason,
                        .isUnanswered = true}};
  return digestOf(analysis, context, work);
}

SharedResult resultOf(Analyzer& analyzer, const Context& context, const UnitWork& work,
                      FileRun& run) {
  const Job& job = context.job;
  SourceStore& store = context.store;
  const auto resultFrom = [&](const Shader& shader) {
    const auto compute = [&] {
      return digestOf(*analyzer.analyze(shader, job, store, {}, work.cppParsing,
                                        {.areWanted = work.runsGroups}),
                      context, work);
    };
    if (run.jobs.size() == 1 || !work.sharesResults)
      return compute();
    // Other threads wait for this result, so a crash must not leap past its delivery.
    return run.once(identityOf(shader, job, store),
                    [&] { return guarded(context, work, compute); });
  };
  return guarded(context, work, [&] {
    SharedResult result;
    run.shaders.use(job.file, job.options, store,
                    [&](const Shader& shader) { result = resultFrom(shader); });
    return result;
  });
}

} // namespace

bool isAnswered(const UnitResult& result) {
  const auto namedPairs = llvm::count_if(result.findings, [](const Finding& finding) {
    return finding.isUnanswered && !finding.isBaselined && finding.rule == Rule::MirrorMismatch;
  });
  return std::cmp_greater_equal(namedPairs, result.unanswered.size());
}

bool isExcused(const UnitResult& result, const Job& job) {
  return job.isOptional && !isAnswered(result);
}

UnitRunner::UnitRunner(Plan& plan, std::size_t threads)
    : plan_(plan),
      threads_(threads != 0 ? threads : llvm::hardware_concurrency().compute_thread_count()),
      analyzer_(plan.baselines()) {
  analyzer_.hostIndexes().scanOn(threads_);
}

void UnitRunner::run(std::span<const Plan::Entry> shaders, SourceStore& store,
                     const UnitWork& work) {
  struct Pending {
    std::shared_ptr<FileRun> run;
    std::size_t index = 0;
    std::future<SharedResult> result;
  };
  std::size_t total = 0;
  for (const Plan::Entry& shader : shaders)
    total += shader.unitCount;
  ProgressBar progress(total, work.showsProgress);
  std::deque<Pending> pending;
  const std::size_t workers = threads_ > 1 && total > 1 ? std::min(threads_, total) : 0;
  WorkerPool pool(workers);
  const auto consumeDownTo = [&](std::size_t count) {
    for (; pending.size() > count; pending.pop_front()) {
      Pending& next = pending.front();
      work.consume(next.run->jobs, next.index, *next.result.get());
      progress.advance();
    }
  };

  for (const Plan::Entry& shader : shaders) {
    const auto run = std::make_shared<FileRun>(plan_.jobsFor(shader.path));
    for (std::size_t index = 0; index < run->jobs.size(); ++index) {
      const auto task = std::make_shared<std::packaged_task<SharedResult()>>([&, run, index] {
        return resultOf(analyzer_, {analyzer_, store, run->jobs[index]}, work, *run);
      });
      pending.push_back({run, index, task->get_future()});
      pool.post([task] { (*task)(); });
      consumeDownTo(workers * resultsAhead);
    }
  }
  consumeDownTo(0);
}

} // namespace hlsl_layout
