#include "server/lsp/features/pair_actions.h"

#include "analysis/files/paths.h"
#include "analysis/host/index/host_index.h"
#include "analysis/measure/pair_rejection.h"
#include "analysis/pairing/pair_entries.h"
#include "analysis/project/workspace.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::lsp {
namespace {

/// Of whole lines, so that it cuts no character in two.
TextEdit editTowards(llvm::StringRef text, const SourceFile& file) {
  llvm::StringRef old = file.text();
  const auto same = std::ranges::mismatch(old, text).in1 - old.begin();
  const std::uint32_t begin = file.lineStart(file.lineOf(static_cast<std::uint32_t>(same)));
  std::uint32_t line = file.lineCount();
  while (line > 0 && file.lineStart(line - 1) > begin &&
         text.substr(begin).ends_with(old.substr(file.lineStart(line - 1))))
    --line;
  const std::uint32_t end = file.lineStart(line);
  return {{&file, begin, end}, text.substr(begin).drop_back(old.size() - end).str()};
}

} // namespace

std::vector<const Mirror*> pairsAt(const SourceRange& range, const Analysis& analysis) {
  const auto isHere = [&](const SourceRange& place) {
    return place && place.file->path() == range.file->path() && place.line() >= range.line() &&
           place.line() <= range.file->lineOf(range.end);
  };
  std::vector<const Mirror*> found;
  for (const Mirror& mirror : analysis.mirrors) {
    const auto isItsFinding = [&](const Finding& finding) {
      return finding.rule == Rule::MirrorMismatch && !finding.causes.empty() &&
             (finding.otherOwner == mirror.hostWhere || finding.owner == mirror.hostWhere) &&
             (mirror.allocation || finding.owner == mirror.hlslWhere) &&
             (isHere(finding.where) || isHere(finding.causes.front().otherSide));
    };
    if (mirror.pairing != Pairing::SharedHeader && mirror.hostWhere &&
        (isHere(mirror.hlslWhere) || isHere(mirror.hostWhere) ||
         llvm::any_of(analysis.findings, isItsFinding)))
      found.push_back(&mirror);
  }
  return found;
}

PairActions pairActionsFor(const Mirror& mirror, const Review& review, FixFinder& fixes) {
  const Job& job = review.job();
  const std::string& folder = job.projectFolder();
  if (folder.empty())
    return {};
  PairActions actions;
  SourceStore& store = fixes.store();
  const std::string path = joinPath(folder, projectFileName);
  const auto index = fixes.analyzer().hostIndexes().latest(job.root);
  const auto add = [&](const char* verb,
                       llvm::function_ref<std::string(const SourceFile&)> change) {
    std::string title = format("{0} {1} '{2}' as the partner of '{3}'", verb,
                               spelling(mirror.language), mirror.hostName, mirror.hlslName);
    if (store.isFile(path)) {
      const SourceFile& file = *store.read(path);
      actions.edits.push_back(
          {.title = std::move(title), .edits = {editTowards(change(file), file)}});
    } else {
      actions.projectFiles.push_back(
          {.title = std::move(title), .path = path, .text = [text = change(SourceFile(path, ""))] {
             return text;
           }});
    }
  };
  try {
    if (mirror.pairing == Pairing::Inferred && !mirror.allocation && !mirror.unknown) {
      // Only as far as this shader has shown it.
      MirrorSetting entry = entryFor(mirror, index.get());
      if (mirror.buffer->name() != mirror.hlslName)
        entry.buffers = {mirror.buffer->name()};
      if (entry.hlslFile != job.file)
        entry.shaders = {job.file};
      add("Accept", [&](const SourceFile& old) { return withPairsAccepted(old, folder, entry); });
    }
    if (const auto rejection =
            rejectionOf(mirror, *review.analysis, {fixes.analyzer(), store, job}, index.get()))
      add("Reject", [&](const SourceFile& old) {
        return withPairsRejected(old, folder, rejection->entries, rejection->withdrawn);
      });
  } catch (const InputError&) {
    // The project file has changed since the review, and the next one says what is wrong with it.
    return {};
  }
  return actions;
}

} // namespace hlsl_layout::lsp
