#include "server/batch/baseline_tally.h"

#include "analysis/files/paths.h"
#include "analysis/measure/finding_key.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

constexpr const char* howToAccept = "; mend that, or accept it with 'hlsl-layout baseline'";

/// It has a partner, which could not be laid out or compared.
bool isUndecided(const PairRow& row) {
  return row.verdict == Verdict::Unknown && !row.hostName.empty() && row.grade != Grade::TooWeak;
}

} // namespace

void BaselineTally::add(const Job& job, const UnitResult& result) {
  const std::string shader = relativePath(job.file, folder_);
  today_.shaders.try_emplace(shader, true).first->second &=
      isAnswered(result) &&
      !llvm::is_contained(llvm::map_range(result.findings, std::mem_fn(&Finding::rule)),
                          Rule::Syntax);
  if (job.isOptional)
    optional_.insert(shader);
  settings_.insert(job.settings);
  if (comparesMirrors(*job.settings))
    for (const auto& file : *result.files)
      filesRead_.insert(file->path());

  for (const Finding& finding : result.findings) {
    // The shader's own entry stands for what it cannot answer.
    if (finding.rule == Rule::Syntax ||
        (finding.isUnanswered && (finding.rule != Rule::MirrorMismatch || isExcused(result, job))))
      continue;
    KnownFinding known{finding.severity, finding.magnitude};
    for (const FindingCause& cause : finding.causes)
      if (!cause.name.empty())
        known.causes.insert(cause.name);
    today_.findings[keyOf(finding, folder_)].widen(known);
  }
  for (const PairRow& row : result.pairs) {
    if (row.hlslWhere.path.empty())
      continue;
    const std::string file = relativePath(row.hlslWhere.path, folder_);
    if (row.verdict == Verdict::Matches || row.verdict == Verdict::Differs) {
      const std::string& home =
          row.hostWhere.path.empty() ? row.hlslWhere.path : row.hostWhere.path;
      today_.pairs.try_emplace(
          {file, row.hlslName, relativePath(home, folder_), bareHostName(row.hostName)}, shader);
    } else if (PairRow& known = uncompared_.try_emplace({file, row.hlslName}, row).first->second;
               !isUndecided(known) && !row.reason.empty()) {
      known = row;
    }
  }
}

std::string BaselineTally::absolute(const std::string& file) const {
  return joinPath(folder_, file);
}

bool BaselineTally::speaksFor(const std::string& file) const {
  return today_.shaders.contains(file) ||
         (!isSharded_ && (plan_.wasSearched(folder_) || (plan_.wasSearched(absolute(file)) &&
                                                         !plan_.store().isFile(absolute(file)))));
}

Baseline BaselineTally::updated(Baseline old) const {
  std::erase_if(old.shaders, [&](const auto& entry) {
    return speaksFor(entry.first) || plan_.wasSearched(absolute(entry.first));
  });
  std::erase_if(old.pairs, [&](const auto& entry) { return speaksFor(entry.second); });
  std::erase_if(old.findings, [&](const auto& entry) { return speaksFor(entry.first.file); });
  for (const auto& [shader, isKnown] : today_.shaders)
    if (isKnown || !optional_.contains(shader))
      old.shaders[shader] = isKnown;
  old.pairs.insert(today_.pairs.begin(), today_.pairs.end());
  for (const auto& [name, known] : today_.findings)
    old.findings[name].widen(known);
  return old;
}

bool BaselineTally::isRejected(const ComparedPair& pair) const {
  return llvm::any_of(settings_, [&](const auto& settings) {
    return llvm::any_of(settings->notMirrors, [&](const RejectedPair& rejected) {
      return bareHostName(rejected.hlslName) == bareHostName(pair.name) &&
             (rejected.hlslFile.empty() || rejected.hlslFile == absolute(pair.file)) &&
             (rejected.cppFile.empty() || rejected.cppFile == absolute(pair.partnerFile)) &&
             (rejected.cppType.empty() || bareHostName(rejected.cppType) == pair.partner);
    });
  });
}

SourceRange BaselineTally::placeOfName(const std::string& file, const std::string& name) const {
  try {
    for (const cpp::Token& token : cpp::tokensOf(*plan_.store().read(absolute(file))))
      if (token.text == name)
        return token.where();
  } catch (const InputError&) {
    return {};
  }
  return {};
}

std::optional<Finding> BaselineTally::lossOf(const ComparedPair& pair, const Baseline& old) const {
  if (!filesRead_.contains(absolute(pair.file)) || !plan_.store().isFile(absolute(pair.file)) ||
      isRejected(pair))
    return std::nullopt;
  const auto found = uncompared_.find({pair.file, pair.name});
  const PairRow* row = found == uncompared_.end() ? nullptr : &found->second;
  SourceRange where = placeOfName(pair.file, bareHostName(pair.name));
  if (row) {
    const SourceFile& file = *plan_.store().read(absolute(pair.file));
    const std::uint32_t at =
        file.offsetOf({row->hlslWhere.line - 1, row->hlslWhere.column - 1}, ColumnUnit::CodePoint);
    where = {&file, at, at};
  }
  const SourceRange partner = placeOfName(pair.partnerFile, pair.partner);
  bool hasSuccessor = false;
  for (auto next = today_.pairs.lower_bound({pair.file, pair.name});
       next != today_.pairs.end() && next->first.file == pair.file && next->first.name == pair.name;
       ++next)
    hasSuccessor |= !old.pairs.contains(next->first);
  if (!where || (!(row && isUndecided(*row)) && (hasSuccessor || !partner)))
    return std::nullopt;
  Finding finding{
      .rule = Rule::MirrorMismatch,
      .severity = Severity::Error,
      .where = where,
      .message = format("'{0}' is no longer compared with '{1}', as it was for the baseline, "
                        "because {2}{3}",
                        pair.name, pair.partner,
                        row && !row->reason.empty() ? row->reason : "the two are no longer paired",
                        howToAccept),
      .about = format("{0}!{1}", pair.name, pair.partner)};
  if (partner) {
    finding.related = {{partner, format("'{0}' was its partner", pair.partner)}};
    finding.causes = {{.where = where, .otherSide = partner}};
  }
  return finding;
}

BaselineTally::Changes BaselineTally::changesFrom(const Baseline& old) const {
  Changes changes;
  const auto addStale = [&](const std::string& file, std::string what) {
    changes.stale.emplace_back(absolute(file), std::move(what));
  };
  for (const auto& [shader, wasAnswered] : old.shaders) {
    const std::string path = absolute(shader);
    if (const auto now = today_.shaders.find(shader); now != today_.shaders.end()) {
      if (now->second && !wasAnswered)
        addStale(shader, "the shader is answered now");
    } else if (!plan_.wasSearched(path) || plan_.isPlanned(path)) {
      continue;
    } else if (!wasAnswered || !plan_.store().isFile(path) || filesRead_.contains(path)) {
      addStale(shader, "the shader is gone");
    } else {
      changes.losses.push_back(
          {.severity = Severity::Error,
           .where = {plan_.store().read(path).get()},
           .message = format("this shader is no longer checked, as it was for the baseline, "
                             "because it is excluded, ignored or not listed{0}",
                             howToAccept),
           .about = "!"});
    }
  }
  for (const auto& [pair, shader] : old.pairs) {
    if (today_.pairs.contains(pair) || !speaksFor(shader))
      continue;
    if (std::optional<Finding> loss = lossOf(pair, old))
      changes.losses.push_back(std::move(*loss));
    else if (speaksFor(pair.file))
      addStale(pair.file, format("the pair of '{0}' and '{1}' is gone", pair.name, pair.partner));
  }
  for (const FindingName& name : llvm::make_first_range(old.findings))
    if (!today_.findings.contains(name) && speaksFor(name.file))
      addStale(name.file, format("the {0} finding '{1}' is gone", name.rule, name.about));
  return changes;
}

} // namespace hlsl_layout
