#include "server/batch/fixer.h"

#include "analysis/engine/fix_judge.h"
#include "analysis/engine/rule_table.h"
#include "analysis/files/file_io.h"
#include "analysis/files/file_kinds.h"
#include "analysis/fixes/fix_trial.h"
#include "analysis/host/index/host_index.h"
#include "server/batch/finding_collector.h"
#include "server/batch/terminal.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace hlsl_layout {
namespace {

/// One fix can make room for another, but never this often.
constexpr int mostRounds = 64;
/// A fix that is refused makes room for those that it overlaps.
constexpr int mostAttempts = 4;

/// In the order in which they run: padding that is written out first would be repacked too.
enum class Phase : std::uint8_t { Repack, OtherUnsafe, Safe, Host };

bool concerns(Phase phase, const Finding& finding) {
  if (finding.rule == Rule::MirrorMismatch || finding.correction)
    return phase == Phase::Host && finding.severity >= Severity::Warning;
  if (phase == Phase::Host)
    return false;
  if (finding.rule != Rule::CbufferPadding)
    return phase != Phase::Repack;
  return phase == Phase::Repack || (phase == Phase::Safe && finding.severity >= Severity::Warning);
}

/// Fixes need the whole analysis, which a run does not keep.
void attachDrafts(std::vector<ReportedFinding>& findings, UnitRunner& runner, SourceStore& store) {
  std::map<std::string, std::map<std::uint32_t, std::vector<ReportedFinding*>>> units;
  for (ReportedFinding& reported : findings)
    if (!reported.finding.isUnanswered && !reported.shader.empty() &&
        (reported.finding.correction ||
         allChecks()[static_cast<std::size_t>(reported.finding.rule)].fixes))
      units[reported.shader][reported.variant].push_back(&reported);
  for (const auto& [shader, variants] : units) {
    const std::vector<Job> jobs = runner.plan().jobsFor(shader);
    for (const auto& [variant, group] : variants) {
      const auto analysis = runner.analyzer().analyze(jobs[variant], store);
      for (ReportedFinding* reported : group)
        reported->fixes = runner.analyzer().fixesFor(reported->finding, *analysis, jobs[variant],
                                                     store, FixScope::Unit);
    }
  }
}

/// Who reads each file, among the shaders of the run and the others of their projects.
class Readership {
public:
  explicit Readership(UnitRunner& runner) : runner_(runner) {}

  FixJudge judgeFor(SourceStore& store) {
    return {
        runner_.analyzer(),
        store,
        {.shadersReading = std::bind_front(&Readership::shadersReading, this, std::ref(store)),
         .jobsFor = [this](const std::string& shader) { return runner_.plan().jobsFor(shader); }},
        runner_.threads()};
  }

private:
  /// No fix changes an `#include`, so one run serves all.
  std::vector<std::string> shadersReading(SourceStore& store, const std::string& path) {
    if (shaders_.empty()) {
      shaders_ = runner_.plan().bystanders(Plan::Unlisted::Taken);
      llvm::append_range(shaders_, runner_.plan().shaders());
    }
    if (fileKindOf(path) == FileKind::CSharp) {
      const auto paths = llvm::map_range(shaders_, std::mem_fn(&Plan::Entry::path));
      return {paths.begin(), paths.end()};
    }
    const HostParsing parsing =
        isOfKind(path, kinds::hostProgram) ? HostParsing::All : HostParsing::Deferred;
    if (readers_.empty() || (parsing == HostParsing::All && !knowsHost_)) {
      readers_.clear();
      knowsHost_ = parsing == HostParsing::All;
      const auto note = [&](std::span<const Job> jobs, std::size_t index, const UnitResult& unit) {
        for (const auto& file : *unit.files)
          if (auto& known = readers_[file->path()];
              known.empty() || known.back() != jobs[index].file)
            known.push_back(jobs[index].file);
      };
      runner_.run(shaders_, store, {.consume = note, .cppParsing = parsing});
    }
    return readers_[path];
  }

  UnitRunner& runner_;
  std::vector<Plan::Entry> shaders_;
  std::map<std::string, std::vector<std::string>> readers_;
  bool knowsHost_ = false;
};

/// The files after some fixes, which are not on disk yet.
struct Draft {
  Overlays files;
  /// The path and title of each fix.
  std::vector<std::pair<std::string, std::string>> fixes;
};

/// Each round applies all fixes of one phase that keep clear of each other. The rest are drafted
/// anew for the text that this leaves.
class Fixer {
public:
  Fixer(UnitRunner& runner, Safety allowed)
      : runner_(runner), readership_(runner), allowed_(allowed),
        phases_(allowed == Safety::Safe
                    ? std::vector{Phase::Safe}
                    : std::vector{Phase::Repack, Phase::OtherUnsafe, Phase::Safe}) {}

  Draft run() {
    for (int round = 0; round < mostRounds; ++round) {
      refusals_.clear();
      SourceStore store(draft_.files, &runner_.plan().store());
      const std::vector<ReportedFinding> findings =
          survey(runner_.plan().shaders(), store, phases_);
      if (llvm::none_of(phases_, [&](Phase phase) { return applySome(phase, findings, store); }))
        break;
    }
    std::set<std::string> notes;
    for (const auto& [fix, note] : std::exchange(refusals_, {}))
      notes.insert(note);
    // Last, as the host follows the shaders.
    if (allowed_ == Safety::Unsafe)
      notes.merge(mendPairs());
    for (const std::string& note : notes)
      printNote(note);
    return draft_;
  }

private:
  /// It ends, since no fix may break a pair that matches. Returns why the rest are not mended.
  std::set<std::string> mendPairs() {
    std::vector<Plan::Entry> shaders = runner_.plan().shaders();
    std::set<std::string> notes;
    for (int round = 0; round < mostRounds && !shaders.empty(); ++round) {
      SourceStore store(draft_.files, &runner_.plan().store());
      const std::vector<ReportedFinding> findings = survey(shaders, store, Phase::Host);
      if (!applySome(Phase::Host, findings, store)) {
        for (const ReportedFinding& reported : findings)
          for (const Fix& fix : reported.fixes)
            if (!fix.obstacle.empty())
              notes.insert(format("{0}:{1}: not fixed, since {2}",
                                  style_.path(reported.finding.where.file->path()),
                                  reported.finding.where.line() + 1, fix.obstacle));
            else if (const auto refusal = refusals_.find(keyOf(fix)); refusal != refusals_.end())
              notes.insert(refusal->second);
        break;
      }
      std::set<std::string> faulty;
      for (const ReportedFinding& reported : findings)
        faulty.insert(reported.shaders.begin(), reported.shaders.end());
      std::erase_if(shaders, [&](const Plan::Entry& one) { return !faulty.contains(one.path); });
    }
    return notes;
  }

  /// Tells the fixes of one round apart.
  static std::string keyOf(const Fix& fix) {
    std::string key;
    for (const TextEdit& edit : fix.edits)
      key += format("{0}:{1}:{2}\n", edit.range.file->path(), edit.range.begin, edit.text);
    return key;
  }

  std::vector<ReportedFinding> survey(std::span<const Plan::Entry> shaders, SourceStore& store,
                                      llvm::ArrayRef<Phase> phases) {
    FindingCollector collector;
    runner_.run(shaders, store,
                {.consume = std::bind_front(&FindingCollector::add, &collector),
                 .cppParsing = llvm::is_contained(phases, Phase::Host) ? HostParsing::All
                                                                       : HostParsing::Deferred,
                 .runsGroups = !llvm::is_contained(phases, Phase::Host)});
    std::vector<ReportedFinding> findings = collector.take();
    std::erase_if(findings, [&](const ReportedFinding& reported) {
      return llvm::none_of(phases, [&](Phase phase) { return concerns(phase, reported.finding); });
    });
    attachDrafts(findings, runner_, store);
    return findings;
  }

  /// A pair has several ways to be mended, and takes the first that is not refused.
  const Fix* choose(Phase phase, const std::vector<Fix>& fixes) const {
    for (const Fix& fix : fixes) {
      if ((fix.safety == Safety::Safe) == (phase == Phase::Safe) && !fix.edits.empty() &&
          !refusals_.contains(keyOf(fix)))
        return &fix;
      if (phase == Phase::OtherUnsafe)
        break;
    }
    return nullptr;
  }

  std::vector<Proposal> propose(Phase phase, const std::vector<ReportedFinding>& findings) const {
    std::vector<Proposal> proposals;
    FixSet taken;
    for (const ReportedFinding& reported : findings)
      if (const Fix* fix = choose(phase, reported.fixes);
          fix && concerns(phase, reported.finding) && taken.add(*fix))
        proposals.push_back({reported.finding.rule, reported.shader, *fix, {}, true});
    return proposals;
  }

  /// Notes why, if it is.
  bool isRefused(const Proposal& proposal) {
    const Fix& fix = proposal.fix;
    const std::optional<Objection>& objection = proposal.objection;
    if (!objection && (fix.safety == Safety::Safe || allowed_ == Safety::Unsafe))
      return false;
    const std::string why =
        objection ? describe(*objection, unitName(objection->unit, style_)) : "it is not safe";
    refusals_[keyOf(fix)] =
        format("{0}: not fixed, since {1}: {2}", style_.path(fix.edits.front().range.file->path()),
               why, fix.title);
    return true;
  }

  bool applySome(Phase phase, const std::vector<ReportedFinding>& findings, SourceStore& store) {
    FixJudge judge = readership_.judgeFor(store);
    std::vector<Proposal> proposals;
    for (int attempt = 0; attempt < mostAttempts && proposals.empty(); ++attempt) {
      proposals = propose(phase, findings);
      // What is applied must have been tried in just that company.
      do
        judge.judge(proposals);
      while (std::erase_if(proposals, std::bind_front(&Fixer::isRefused, this)) > 0);
    }
    Fix all;
    for (const Proposal& proposal : proposals) {
      const Fix& fix = proposal.fix;
      llvm::append_range(all.edits, fix.edits);
      draft_.fixes.emplace_back(fix.edits.front().range.file->path(), fix.title);
    }
    const Overlays edited = withFix({}, all);
    for (const auto& [path, file] : edited) {
      draft_.files[path] = file;
      runner_.analyzer().hostIndexes().noteChange(path, file);
    }
    return !proposals.empty();
  }

  UnitRunner& runner_;
  Readership readership_;
  Safety allowed_;
  std::vector<Phase> phases_;
  Style style_ = terminalStyle();
  Draft draft_;
  /// By `keyOf`.
  std::map<std::string, std::string> refusals_;
};

} // namespace

bool fixShaders(UnitRunner& runner, Safety allowed) {
  const Draft draft = Fixer(runner, allowed).run();
  std::set<std::string> written;
  for (const auto& [path, file] : draft.files) {
    try {
      updateSourceFile(path, [&](const SourceFile& old) {
        if (old.text() != runner.plan().store().read(path)->text() && old.text() != file->text())
          throw InputError(format("cannot write '{0}': it changed meanwhile", path));
        return file->text();
      });
      written.insert(path);
    } catch (const InputError& error) {
      printError(error.what());
    }
    runner.analyzer().hostIndexes().noteChange(path);
  }
  const Style style = terminalStyle();
  for (const auto& [path, title] : draft.fixes)
    if (written.contains(path))
      printNote(format("{0}: fixed: {1}", style.path(path), title));
  return written.size() == draft.files.size();
}

void offerFixes(std::vector<ReportedFinding>& findings, UnitRunner& runner, SourceStore& store) {
  attachDrafts(findings, runner, store);
  std::vector<Proposal> proposals;
  std::vector<ReportedFinding*> owners;
  for (ReportedFinding& reported : findings) {
    for (Fix& fix : std::exchange(reported.fixes, {})) {
      if (fix.edits.empty())
        continue;
      proposals.push_back({reported.finding.rule, reported.shader, std::move(fix)});
      owners.push_back(&reported);
    }
  }
  Readership readership(runner);
  readership.judgeFor(store).judge(proposals);
  for (auto [proposal, owner] : llvm::zip_equal(proposals, owners))
    if (!proposal.objection)
      owner->fixes.push_back(std::move(proposal.fix));
}

} // namespace hlsl_layout
