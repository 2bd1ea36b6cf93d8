#include "analysis/engine/fix_judge.h"

#include "analysis/engine/fix_host_harm.h"
#include "analysis/engine/fix_struct_harm.h"
#include "analysis/engine/fix_unit_trial.h"
#include "analysis/engine/unit_identity.h"
#include "analysis/files/file_kinds.h"
#include "analysis/fixes/fix_notes.h"
#include "analysis/frontend/clang/crash_guard.h"
#include "analysis/frontend/clang/worker_pool.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <future>

namespace hlsl_layout {
namespace {

/// Later shaders are spared the fixes that an earlier wave refused. The size is fixed, so that the
/// verdicts do not hang on the number of threads.
constexpr std::size_t shadersInWave = 32;

/// One shader, with the proposals that edit what it may read.
struct ShaderTrial {
  std::vector<Job> jobs;
  std::set<std::size_t> proposals;
  std::vector<UnitRemark> remarks;
};

/// Why the work did not finish, if so.
std::optional<std::string> failureOf(const FixReaders& readers, llvm::function_ref<void()> work) {
  if (readers.isCancelled && readers.isCancelled())
    return "the request was cancelled";
  std::optional<std::string> failure;
  const std::optional<Unknown> crash = runGuarded([&] {
    try {
      work();
    } catch (const std::exception& error) {
      failure = error.what();
    }
  });
  return crash ? crash->reason : failure;
}

void tryInShader(ShaderTrial& trial, std::span<const Proposal> all, HostTrials& trials,
                 SourceStore& store, const FixReaders& readers) {
  std::set<UnitIdentity> tried;
  for (const Job& job : trial.jobs) {
    const auto failure = failureOf(readers, [&] {
      const Shader shader(store.read(job.file), job.options, store);
      if (trial.jobs.size() > 1 && !tried.insert(identityOf(shader, job, store)).second)
        return;
      for (UnitRemark& remark : tryInUnit(all, trial.proposals, shader, job, trials, store)) {
        if (remark.harm && remark.harm->refuses)
          trial.proposals.erase(remark.proposal);
        trial.remarks.push_back(std::move(remark));
      }
    });
    if (failure)
      for (const std::size_t index : std::exchange(trial.proposals, {}))
        trial.remarks.push_back({index, &job, Harm{*failure}});
    if (trial.proposals.empty())
      return;
  }
}

/// `reader` is the name of the file or the language that would suffer.
void recordHarm(const Harm& harm, Objection objection, llvm::StringRef reader, Proposal& proposal) {
  if (proposal.objection)
    return;
  if (harm.refuses) {
    objection.reader = reader;
    objection.reason = harm.reason;
    proposal.objection = std::move(objection);
    return;
  }
  // One doubt is enough to read, also of a fix that is judged twice.
  constexpr llvm::StringRef opening = " (may change behaviour";
  proposal.fix.safety = Safety::Unsafe;
  if (!llvm::StringRef(proposal.fix.title).contains(opening))
    proposal.fix.title += format("{0} in {1}: {2})", opening, reader, harm.reason);
}

std::string_view hostLanguageOf(const Fix& fix) {
  return spelling(llvm::any_of(fix.edits,
                               [](const TextEdit& edit) {
                                 return fileKindOf(edit.range.file->path()) == FileKind::CSharp;
                               })
                      ? HostLanguage::CSharp
                      : HostLanguage::Cpp);
}

/// What the units that get the buffer of one stride's fix say of its element.
struct StrideWitnesses {
  /// In the first that knows it.
  std::optional<std::uint64_t> bytes;
  std::set<std::pair<std::string, std::string>> knownBuffers;
  std::map<std::pair<std::string, std::string>, Job> unknownBuffers;

  /// A declaration that another unit has answered is most likely the same in this one.
  void recordUnknowns(Proposal& proposal) const {
    for (const auto& [buffer, unit] : unknownBuffers)
      recordHarm({format("'{0}' gets that buffer too, and its element is unknown", buffer.second),
                  !knownBuffers.contains(buffer)},
                 {unit}, llvm::sys::path::filename(unit.file), proposal);
  }
};

void recordRemark(const UnitRemark& remark, Proposal& proposal, StrideWitnesses& stride) {
  std::optional<Harm> harm = remark.harm;
  if (const auto bytes = remark.elementBytes) {
    stride.knownBuffers.insert(*remark.buffer);
    stride.bytes = stride.bytes.value_or(*bytes);
    if (stride.bytes != bytes)
      harm = {format("the buffer's element takes {0}, but {1:N} in another unit that gets it",
                     counted(*bytes, "byte"), *stride.bytes)};
  } else if (remark.buffer) {
    stride.unknownBuffers.try_emplace(*remark.buffer, *remark.unit);
  }
  nameMirrorsThatFollow(proposal.fix, remark.mirrors);
  if (harm)
    recordHarm(*harm, {*remark.unit}, llvm::sys::path::filename(remark.unit->file), proposal);
}

} // namespace

std::string describe(const Objection& objection, std::string_view unit) {
  return format("it would harm {0}, where {1}",
                objection.isOfHostCode ? std::string_view(objection.reader) : unit,
                objection.reason);
}

FixJudge::FixJudge(Analyzer& analyzer, SourceStore& store, FixReaders readers, std::size_t threads)
    : analyzer_(analyzer), store_(store), readers_(std::move(readers)), threads_(threads),
      trials_(analyzer) {}

FixJudge::~FixJudge() = default;

void FixJudge::judge(std::span<Proposal> proposals) {
  std::map<std::string, Job> jobs;
  const auto judgeInHost = [&](Proposal& proposal) {
    const Fix& fix = proposal.fix;
    if (proposal.objection ||
        (fix.reshapedStructs.empty() && fix.newNames.empty() && !fix.hostChange))
      return;
    const auto [job, isNew] = jobs.try_emplace(proposal.shader);
    if (isNew)
      job->second = readers_.jobsFor(proposal.shader).front();
    if (const std::optional<Harm> harm = harmToHost(fix, job->second))
      recordHarm(*harm, {.unit = job->second, .isOfHostCode = true}, hostLanguageOf(fix), proposal);
  };
  // The host is the quicker to ask, but a doubt of its would lift a safe fix's promise.
  for (Proposal& proposal : proposals)
    if (proposal.fix.mends)
      judgeInHost(proposal);
  judgeInShaders(proposals);
  for (Proposal& proposal : proposals)
    if (!proposal.fix.mends)
      judgeInHost(proposal);
}

std::optional<Harm> FixJudge::harmToHost(const Fix& fix, const Job& job) {
  const auto known = llvm::find_if(hostVerdicts_, [&](const HostVerdict& verdict) {
    return verdict.edits == fix.edits && verdict.root == job.root;
  });
  if (known != hostVerdicts_.end())
    return known->harm;
  std::optional<Harm> harm;
  const auto failure = failureOf(readers_, [&] {
    const auto index = analyzer_.hostIndexes().indexOf(job.root, store_);
    std::unique_ptr<HostCode>& code = hostCode_[job.root];
    if (!code)
      code = std::make_unique<HostCode>(index, store_);
    if (!fix.reshapedStructs.empty() || !fix.newNames.empty())
      harm = harmToHostCode(fix, job, *code, store_);
    if (fix.hostChange && !(harm && harm->refuses))
      if (std::optional<Harm> own = harmToStructUsers(fix, *code))
        harm = std::move(own);
  });
  return hostVerdicts_
      .emplace_back(HostVerdict{fix.edits, job.root, failure ? Harm{*failure} : harm})
      .harm;
}

void FixJudge::judgeInShaders(std::span<Proposal> proposals) {
  std::map<std::string, std::set<std::size_t>> editors;
  // Of each shader, the edited files that it may read.
  std::map<std::string, std::set<std::string>> reads;
  for (std::size_t index = 0; index < proposals.size(); ++index) {
    if (proposals[index].objection)
      continue;
    for (const TextEdit& edit : proposals[index].fix.edits) {
      editors[edit.range.file->path()].insert(index);
      reads[proposals[index].shader].insert(edit.range.file->path());
    }
  }
  for (const auto& [path, indices] : editors)
    for (const std::string& shader : readers_.shadersReading(path))
      reads[shader].insert(path);

  std::map<std::size_t, StrideWitnesses> strides;
  WorkerPool pool(threads_ > 1 && reads.size() > 1 ? std::min(threads_, shadersInWave) : 0);
  for (auto next = reads.begin(); next != reads.end();) {
    std::vector<ShaderTrial> wave;
    for (; next != reads.end() && wave.size() < shadersInWave; ++next) {
      ShaderTrial trial;
      for (const std::string& path : next->second)
        for (const std::size_t index : editors[path])
          if (!proposals[index].objection)
            trial.proposals.insert(index);
      try {
        if (!trial.proposals.empty())
          trial.jobs = readers_.jobsFor(next->first);
      } catch (const InputError&) {
        continue;
      }
      wave.push_back(std::move(trial));
    }
    std::vector<std::future<void>> pending;
    for (ShaderTrial& trial : wave) {
      const auto task = std::make_shared<std::packaged_task<void()>>(
          [&] { tryInShader(trial, proposals, trials_, store_, readers_); });
      pending.push_back(task->get_future());
      pool.post([task] { (*task)(); });
    }
    llvm::for_each(pending, std::mem_fn(&std::future<void>::wait));
    llvm::for_each(pending, std::mem_fn(&std::future<void>::get));
    for (const ShaderTrial& trial : wave)
      for (const UnitRemark& remark : trial.remarks)
        recordRemark(remark, proposals[remark.proposal], strides[remark.proposal]);
  }
  for (const auto& [proposal, stride] : strides)
    stride.recordUnknowns(proposals[proposal]);
}

std::vector<Fix> FixJudge::fixesFor(const Finding& finding, const Analysis& analysis,
                                    const Job& job) {
  const std::size_t known = judged_.size();
  std::vector<std::size_t> own;
  for (Fix& fix : analyzer_.fixesFor(finding, analysis, job, store_)) {
    if (!fix.obstacle.empty())
      continue;
    const auto same =
        llvm::find_if(judged_, [&](const Proposal& old) { return old.fix.edits == fix.edits; });
    own.push_back(static_cast<std::size_t>(same - judged_.begin()));
    if (same == judged_.end())
      judged_.push_back({finding.rule, job.file, std::move(fix)});
  }
  judge(std::span(judged_).subspan(known));
  std::vector<Fix> fixes;
  for (const std::size_t index : own)
    if (!judged_[index].objection)
      fixes.push_back(judged_[index].fix);
  return fixes;
}

} // namespace hlsl_layout
