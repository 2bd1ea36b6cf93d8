#include "analysis/engine/fix_unit_trial.h"

#include "analysis/files/source_provider.h"
#include "analysis/fixes/fix_notes.h"
#include "analysis/fixes/fix_trial.h"
#include "analysis/host/index/host_index.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

#include <list>

namespace hlsl_layout {
namespace {

/// The edits of some proposals, as far as one unit reads them.
struct SeenFix {
  FixPromise promise = FixPromise::None;
  Fix fix;
  std::vector<std::size_t> proposals;
  /// This unit's shader proposes it.
  bool isOwn = false;
  bool mustKeepPairs = false;
};

/// Tries proposals in one unit.
class UnitTrial {
public:
  UnitTrial(HostTrials& trials, SourceStore& store, const Shader& shader, const Job& job)
      : trials_(trials), analyzer_(trials.unedited()), store_(store), job_(job),
        before_(analyzer_.analyze(shader, job, store, {}, HostParsing::All, {.areWanted = false})) {
    if (job.otherTarget)
      otherBefore_ = analyzer_.measure(job.file, *job.otherTarget, store);
  }

  std::vector<UnitRemark> run(std::span<const Proposal> all, const std::set<std::size_t>& chosen) {
    for (const std::size_t index : chosen)
      if (all[index].rule == Rule::MirrorMismatch)
        checkStrides(index, all[index].fix);
    const std::vector<SeenFix> fixes = seenFixes(all, chosen);
    struct Group {
      FixSet taken;
      std::vector<const SeenFix*> fixes;
    };
    std::map<FixPromise, std::list<Group>> groups;
    for (const SeenFix& seen : fixes) {
      if (!passesReading(seen))
        continue;
      std::list<Group>& alike = groups[seen.promise];
      auto group = llvm::find_if(alike, [&](Group& one) { return one.taken.add(seen.fix); });
      if (group == alike.end())
        (group = alike.emplace(alike.end()))->taken.add(seen.fix);
      group->fixes.push_back(&seen);
    }
    for (const auto& [promise, alike] : groups) {
      for (const Group& group : alike) {
        std::vector<const SeenFix*> accepted;
        tryOnTop(accepted, group.fixes);
      }
    }
    return std::move(remarks_);
  }

private:
  /// A buffer of the host may go to several shaders.
  void checkStrides(std::size_t proposal, const Fix& fix) {
    const auto index = analyzer_.hostIndexes().indexOf(job_.root, store_);
    for (const BufferLayout& layout : before_->buffers) {
      if (layout.buffer->kind != BufferKind::Structured || layout.buffer->isLocal)
        continue;
      for (const HostBinding& binding : index->bindingsOf(before_->unit, *layout.buffer)) {
        const HostBuffer& host = *binding.buffer;
        if (!host.where || llvm::none_of(fix.edits, [&](const TextEdit& edit) {
              return edit.range.begin == host.where.begin &&
                     edit.range.file->path() == host.where.file->path();
            }))
          continue;
        UnitRemark remark{proposal, &job_};
        const std::string& name = layout.buffer->name();
        if (!layout.unknown && host.stride == layout.placed.size)
          remark.harm = {format("'{0}' gets that buffer too, and its element takes {1}", name,
                                counted(layout.placed.size, "byte"))};
        else if (binding.certainty == Certainty::Possible ||
                 (layout.unknown && job_.standing == Job::Standing::Extra))
          continue;
        else
          remark.buffer = {layout.buffer->contents.site.name.file->path(), name};
        if (remark.buffer && !layout.unknown)
          remark.elementBytes = layout.placed.size;
        remarks_.push_back(std::move(remark));
      }
    }
  }

  std::vector<SeenFix> seenFixes(std::span<const Proposal> all,
                                 const std::set<std::size_t>& chosen) const {
    llvm::StringSet<> paths;
    for (const Analysis* analysis : {before_.get(), otherBefore_.get()})
      if (analysis)
        for (const auto& file : analysis->unit.files)
          paths.insert(file->path());
    llvm::StringSet<> withHost = paths;
    for (const auto& file : before_->otherFiles)
      withHost.insert(file->path());
    using Edit = std::tuple<const SourceFile*, std::uint32_t, std::uint32_t, std::string_view>;
    std::map<std::pair<FixPromise, std::vector<Edit>>, std::size_t> places;
    std::vector<SeenFix> fixes;
    for (const std::size_t index : chosen) {
      const Fix& fix = all[index].fix;
      const FixPromise promise = promiseOf(all[index].rule, fix);
      // What mends is tried whole, if the unit rests on any of it.
      const bool isSeenWhole =
          promise == FixPromise::Mends &&
          (all[index].shader == job_.file || llvm::any_of(fix.edits, [&](const TextEdit& edit) {
             return withHost.contains(edit.range.file->path());
           }));
      const auto isUnseen = [&](const TextEdit& edit) {
        return !isSeenWhole && !paths.contains(edit.range.file->path());
      };
      std::vector<Edit> edits;
      for (const TextEdit& edit : fix.edits)
        if (!isUnseen(edit))
          edits.emplace_back(edit.range.file, edit.range.begin, edit.range.end, edit.text);
      if (edits.empty())
        continue;
      const auto [place, isNew] = places.try_emplace({promise, std::move(edits)}, fixes.size());
      if (isNew)
        std::erase_if(fixes.emplace_back(SeenFix{promise, fix}).fix.edits, isUnseen);
      fixes[place->second].proposals.push_back(index);
      fixes[place->second].isOwn |= all[index].shader == job_.file;
      fixes[place->second].mustKeepPairs |= all[index].mustKeepPairs;
    }
    return fixes;
  }

  /// What can be told without applying the fix.
  bool passesReading(const SeenFix& seen) {
    if (const auto& provider = job_.options.provider)
      for (const TextEdit& edit : seen.fix.edits)
        if (const std::string_view obstacle = provider->obstacleToEdit(edit.range);
            !obstacle.empty()) {
          object(seen, std::string(obstacle), true);
          return false;
        }
    const bool editsShader = seen.promise != FixPromise::Mends ||
                             llvm::any_of(seen.fix.edits, [&](const TextEdit& edit) {
                               return before_->unit.fileAt(edit.range.file->path()) != nullptr;
                             });
    if (editsShader && (!seen.fix.reshapedStructs.empty() || !seen.fix.newNames.empty())) {
      if (!index_)
        index_.emplace(before_->unit);
      if (const auto harm = harmToCode(seen.fix, *index_)) {
        object(seen, *harm, true);
        return false;
      }
    }
    if (seen.promise == FixPromise::Mends)
      return true;
    if (seen.promise == FixPromise::MovesNoByte) {
      if (const auto risk = riskToBehaviour(seen.fix, before_->unit))
        object(seen, *risk, false);
    } else if (const auto mirrors = mirrorsThatFollow(seen.fix, *before_); !mirrors.empty()) {
      if (seen.mustKeepPairs && seen.promise == FixPromise::GrowsNoBuffer) {
        object(seen, mirrors.front() + " would have to follow", true);
        return false;
      }
      for (const std::size_t proposal : seen.proposals)
        remarks_.push_back({.proposal = proposal, .unit = &job_, .mirrors = mirrors});
    }
    return true;
  }

  /// All at once, and in halves where that does harm. `accepted` gains those that do none.
  void tryOnTop(std::vector<const SeenFix*>& accepted, llvm::ArrayRef<const SeenFix*> fixes) {
    const std::size_t known = accepted.size();
    llvm::append_range(accepted, fixes);
    const auto harm = harmOf(accepted);
    if (!harm)
      return;
    accepted.resize(known);
    if (fixes.size() == 1)
      return object(*fixes.front(), *harm, true);
    tryOnTop(accepted, fixes.take_front(fixes.size() / 2));
    tryOnTop(accepted, fixes.drop_front(fixes.size() / 2));
  }

  /// A header that C++ shares must go on matching, which only the shader that proposes the fix
  /// spends the time to see. The title of an unsafe fix says which other structs must follow.
  static bool mustKeepVerdict(const Mirror& mirror, const SeenFix& seen) {
    const Verdict verdict = mirror.verdict();
    if (seen.mustKeepPairs && seen.promise == FixPromise::None && verdict == Verdict::Matches &&
        !isOneText(mirror))
      return true;
    return (isOneText(mirror)
                ? seen.isOwn && verdict == Verdict::Matches
                : seen.promise == FixPromise::MovesNoByte && verdict != Verdict::Unknown) &&
           isReshapedBy(mirror, seen.fix);
  }

  std::optional<std::string> harmOf(llvm::ArrayRef<const SeenFix*> fixes) {
    Fix all;
    for (const SeenFix* seen : fixes)
      llvm::append_range(all.edits, seen->fix.edits);
    if (fixes.front()->promise == FixPromise::Mends)
      return harmOfMending(fixes, withFix({}, all));
    std::vector<const Mirror*> kept;
    for (const Mirror& mirror : before_->mirrors)
      if (llvm::any_of(fixes, [&](const SeenFix* seen) { return mustKeepVerdict(mirror, *seen); }))
        kept.push_back(&mirror);
    const bool areNamed =
        llvm::all_of(kept, [](const Mirror* mirror) { return mirror->pairing == Pairing::Named; });

    SourceStore fixed(withFix({}, all), &store_);
    const FixPromise promise = fixes.front()->promise;
    const auto after =
        analyzer_.analyze(job_, fixed, {}, areNamed ? HostParsing::NamedPairs : HostParsing::All,
                          {.areWanted = false});
    auto harm = harmToAnswers(promise, *before_, *after);
    harm = harm ? harm : harmToMirrors(kept, *after);
    if (harm || !otherBefore_)
      return harm;
    const auto otherAfter = analyzer_.measure(job_.file, *job_.otherTarget, fixed);
    harm = harmToAnswers(promise, *otherBefore_, *otherAfter);
    return harm ? harm : harmToAgreement(*before_, *otherBefore_, *after, *otherAfter);
  }

  /// The unit is analysed as a check would after the fixes, its search for partners included.
  std::optional<std::string> harmOfMending(llvm::ArrayRef<const SeenFix*> fixes,
                                           const Overlays& edited) {
    SourceStore fixed(edited, &store_);
    const auto after = trials_.analyzerFor(edited)->analyze(job_, fixed, {}, HostParsing::All,
                                                            {.areWanted = false});
    for (const SeenFix* seen : fixes)
      if (auto failure = failureToMend(seen->fix, *before_, *after))
        return failure;
    auto harm = harmByMending(*before_, *after);
    return harm ? harm : harmToAnswers(FixPromise::Mends, *before_, *after);
  }

  void object(const SeenFix& seen, const std::string& reason, bool refuses) {
    for (const std::size_t proposal : seen.proposals)
      remarks_.push_back({proposal, &job_, Harm{reason, refuses}});
  }

  HostTrials& trials_;
  Analyzer& analyzer_;
  SourceStore& store_;
  const Job& job_;
  std::shared_ptr<const Analysis> before_;
  std::shared_ptr<const Analysis> otherBefore_;
  std::optional<SourceIndex> index_;
  std::vector<UnitRemark> remarks_;
};

} // namespace

std::vector<UnitRemark> tryInUnit(std::span<const Proposal> all,
                                  const std::set<std::size_t>& chosen, const Shader& shader,
                                  const Job& job, HostTrials& trials, SourceStore& store) {
  return UnitTrial(trials, store, shader, job).run(all, chosen);
}

} // namespace hlsl_layout
