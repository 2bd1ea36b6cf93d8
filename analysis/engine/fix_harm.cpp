#include "analysis/engine/fix_harm.h"

#include "analysis/fixes/fix_notes.h"
#include "analysis/groupshared/flag_hazard.h"
#include "analysis/layout/agreement.h"
#include "analysis/measure/finding_key.h"
#include "analysis/measure/locked_layouts.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace hlsl_layout {
namespace {

bool keepsEveryByte(const BufferLayout& before, const BufferLayout& after) {
  const LockedLayout old = lockedLayoutOf(before, "");
  const LockedLayout now = lockedLayoutOf(after, "");
  const std::set members(now.members.begin(), now.members.end());
  return old.size == now.size && llvm::all_of(old.members, [&](const LockedMember& member) {
           return members.contains(member);
         });
}

/// `layout` is one of `own`'s.
bool targetsAgree(const Analysis& own, const Analysis& other, const BufferLayout& layout) {
  const BufferLayout* theirs = own.counterpartIn(other, layout);
  return !theirs || !firstDifference(layout.placed, theirs->placed,
                                     layout.buffer->kind == BufferKind::Structured);
}

/// What one unit says of the pairs of one name.
struct PairStanding {
  std::size_t matching = 0;
  std::size_t differing = 0;
  /// One that does not match.
  const Mirror* faulty = nullptr;
};

std::map<PairName, PairStanding> standingsIn(const Analysis& analysis) {
  std::map<PairName, PairStanding> standings;
  for (const Mirror& mirror : analysis.mirrors) {
    PairStanding& standing = standings[nameOf(mirror)];
    standing.matching += mirror.verdict() == Verdict::Matches ? 1 : 0;
    standing.differing += mirror.verdict() == Verdict::Differs ? 1 : 0;
    if (mirror.verdict() != Verdict::Matches)
      standing.faulty = &mirror;
  }
  return standings;
}

std::string fateOf(const PairName& name, const PairStanding& standing) {
  const std::string pair = format("'{0}' and '{1}'", name.hlslName, name.hostName);
  if (!standing.faulty)
    return pair + " would no longer be paired";
  if (const auto& unknown = standing.faulty->unknown)
    return format("whether {0} match would be unknown, because {1}", pair, unknown->reason);
  return format("{0} would differ: {1}", pair, standing.faulty->mismatches.front().problem);
}

const Finding* sameFindingIn(const Analysis& analysis, const Finding& finding) {
  const auto found = llvm::find_if(analysis.findings, [&](const Finding& other) {
    return other.rule == finding.rule && other.about == finding.about &&
           other.where.file->path() == finding.where.file->path();
  });
  return found == analysis.findings.end() ? nullptr : &*found;
}

/// A rule may report only the first of several wrong numbers, so that correcting one shows the
/// next.
bool isUncovered(const Finding& now, const Analysis& before, const Analysis& after) {
  return now.correction && llvm::any_of(before.findings, [&](const Finding& old) {
           return old.rule == now.rule && old.correction &&
                  old.correction->range.begin != now.correction->range.begin &&
                  !sameFindingIn(after, old);
         });
}

} // namespace

FixPromise promiseOf(Rule fixed, const Fix& fix) {
  if (fix.mends || fix.isCorrection)
    return FixPromise::Mends;
  if (fix.safety == Safety::Safe)
    return FixPromise::MovesNoByte;
  return fixed == Rule::CbufferPadding ? FixPromise::GrowsNoBuffer : FixPromise::None;
}

std::optional<std::string> harmToCode(const Fix& fix, const SourceIndex& index) {
  for (const std::string& name : fix.reshapedStructs)
    if (index.isPositional(name))
      return format("its code counts on the order of the members of '{0}'", name);
  for (const std::string& name : fix.droppedNames)
    if (index.mayUse(name))
      return format("its code may use '{0}'", name);
  for (const std::string& name : fix.newNames)
    if (index.mentions(name))
      return format("it already uses the name '{0}'", name);
  return std::nullopt;
}

std::optional<std::string> harmToAnswers(FixPromise promise, const Analysis& before,
                                         const Analysis& after) {
  const bool isSafe = promise == FixPromise::MovesNoByte;
  if (after.unanswered.size() > before.unanswered.size())
    return "an answer would be lost";
  for (const Rule rule : {Rule::BufferTooLarge, Rule::PackoffsetInvalid, Rule::MatrixMidRow,
                          Rule::VulkanLayoutDiffers})
    if (std::ranges::count(after.findings, rule, &Finding::rule) >
        std::ranges::count(before.findings, rule, &Finding::rule))
      return format("it would get a {0} finding", infoOf(rule).name);
  for (const auto& [old, now] : llvm::zip(before.budgets, after.budgets))
    if (!old.unknown && !now.unknown && now.bytes > old.bytes)
      return format("'{0}' would need more groupshared memory", old.entry->name);
  for (const BufferLayout& old : before.buffers) {
    if (old.unknown)
      continue;
    const BufferLayout* now = before.counterpartIn(after, old);
    // A fix may take its last member away.
    if (!now && promise == FixPromise::None && old.buffer->name() == "$Globals")
      continue;
    if (!now || now->unknown)
      return format("the layout of '{0}' would be unknown", old.buffer->name());
    if (promise == FixPromise::GrowsNoBuffer && now->placed.size > old.placed.size)
      return format("'{0}' would grow", old.buffer->name());
    if (isSafe && !keepsEveryByte(old, *now))
      return format("bytes of '{0}' would move", old.buffer->name());
  }
  return std::nullopt;
}

std::optional<std::string> harmToAgreement(const Analysis& before, const Analysis& otherBefore,
                                           const Analysis& after, const Analysis& otherAfter) {
  for (const BufferLayout& old : before.buffers)
    if (const BufferLayout* now = old.unknown ? nullptr : before.counterpartIn(after, old);
        now && targetsAgree(before, otherBefore, old) && !targetsAgree(after, otherAfter, *now))
      return format("D3D and Vulkan would part on '{0}'", old.buffer->name());
  return std::nullopt;
}

std::optional<std::string> harmToMirrors(llvm::ArrayRef<const Mirror*> mirrors,
                                         const Analysis& after) {
  const auto bufferOf = [](const Mirror& mirror) {
    return mirror.buffer ? mirror.buffer->name() : "";
  };
  for (const Mirror* old : mirrors) {
    const bool stays = llvm::any_of(after.mirrors, [&](const Mirror& now) {
      return now.hlslName == old->hlslName && now.hostName == old->hostName &&
             bufferOf(now) == bufferOf(*old) && now.verdict() == old->verdict();
    });
    if (!stays)
      return format(old->verdict() == Verdict::Matches
                        ? "'{0}' would no longer match {1} '{2}'"
                        : "the difference between '{0}' and {1} '{2}' would be hidden",
                    old->hlslName, spelling(old->language), old->hostName);
  }
  return std::nullopt;
}

std::optional<std::string> failureToMend(const Fix& fix, const Analysis& before,
                                         const Analysis& after) {
  if (fix.mends) {
    const PairStanding old = standingsIn(before)[*fix.mends];
    const PairStanding now = standingsIn(after)[*fix.mends];
    if (old.differing > 0 && now.matching <= old.matching)
      return fateOf(*fix.mends, now);
    return std::nullopt;
  }
  const SourceRange& edited = fix.edits.front().range;
  for (const Finding& old : before.findings)
    if (old.correction && old.correction->range.begin == edited.begin &&
        old.correction->range.file->path() == edited.file->path())
      if (const Finding* now = sameFindingIn(after, old))
        return now->message;
  return std::nullopt;
}

std::optional<std::string> harmByMending(const Analysis& before, const Analysis& after) {
  std::map<PairName, PairStanding> standings = standingsIn(after);
  for (const auto& [name, old] : standingsIn(before))
    if (const PairStanding& now = standings[name];
        now.matching < old.matching || now.matching + now.differing < old.matching + old.differing)
      return fateOf(name, now);
  for (const Finding& now : after.findings) {
    if (now.severity < Severity::Warning || now.rule == Rule::CbufferPadding)
      continue;
    const Finding* old = sameFindingIn(before, now);
    if ((!old || old->severity < Severity::Warning) && !isUncovered(now, before, after))
      return format("it would get a {0} finding: {1}", infoOf(now.rule).name, now.message);
  }
  return std::nullopt;
}

std::optional<std::string> riskToBehaviour(const Fix& fix, const Unit& unit) {
  for (const auto& [index, variable] : llvm::enumerate(unit.groupshared)) {
    const SourceRange keyword = variable.staticKeyword;
    const auto deletesKeyword = [&](const TextEdit& edit) {
      return edit.text.empty() && edit.range.begin == keyword.begin &&
             edit.range.file->path() == keyword.file->path();
    };
    if (keyword && llvm::any_of(fix.edits, deletesKeyword))
      if (auto risk = riskOfDeletingStatic(unit, index))
        return risk;
  }
  return std::nullopt;
}

} // namespace hlsl_layout
