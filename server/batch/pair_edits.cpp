#include "server/batch/pair_edits.h"

#include "analysis/files/file_io.h"
#include "analysis/host/index/host_index.h"
#include "analysis/input/glob.h"
#include "analysis/measure/pair_rejection.h"
#include "analysis/pairing/named_pairs.h"
#include "analysis/pairing/pair_entries.h"
#include "server/batch/terminal.h"

#include <llvm/ADT/STLExtras.h>

#include <mutex>
#include <set>

namespace hlsl_layout {
namespace {

using Digest = std::function<void(const Analysis&, const Context&, const HostIndex*)>;

/// `digest` runs on any thread.
void forEachUnit(UnitRunner& runner, std::span<const Plan::Entry> shaders, const Digest& digest) {
  const auto digestWithIndex = [&](const Analysis& analysis, const Context& context, UnitResult&) {
    if (!context.job.projectFolder().empty())
      digest(analysis, context, runner.analyzer().hostIndexes().latest(context.job.root).get());
  };
  runner.run(shaders, runner.plan().store(),
             {.digest = digestWithIndex, .consume = [](auto&&...) {}});
}

void writeEntries(const std::string& folder, std::string_view key,
                  llvm::ArrayRef<MirrorSetting> entries,
                  llvm::function_ref<std::string(const SourceFile&)> change) {
  const Style style = terminalStyle();
  const std::string path = joinPath(folder, projectFileName);
  updateSourceFile(path, change);
  for (const MirrorSetting& entry : entries)
    llvm::outs() << oneLine(format("{0}: '{1}' and '{2}' of {3}", style.path(entry.hlslFile),
                                   entry.hlslName, entry.cppType, style.path(entry.cppFile)))
                 << '\n';
  printNote(
      format("Added {0} to '{1}' in {2}.", counted(entries.size(), "pair"), key, style.path(path)));
}

auto namesOf(const MirrorSetting& entry) {
  return std::tuple(entry.hlslFile, entry.hlslName, entry.cppFile, entry.cppType);
}
using EntryNames = decltype(namesOf(MirrorSetting()));

/// A named pair that is unknown, or that differs where the shader does not read, would fail
/// `check`.
bool isAcceptable(const Mirror& mirror) {
  return mirror.pairing == Pairing::Inferred && !mirror.unknown && !mirror.allocation &&
         !mirror.isHarmless && mirror.hostWhere;
}

/// An entry on trial, with where it binds as the pair was inferred and where otherwise.
struct TrialEntry {
  /// A buffer's name, and a shader.
  using Use = std::pair<std::string, std::string>;

  MirrorSetting entry;
  std::set<std::string> inferredBuffers;
  std::set<Use> right;
  std::set<Use> wrong;

  /// As wide as it can be, so that it also holds for the shaders that are yet to come.
  std::vector<MirrorSetting> narrowed() const {
    if (wrong.empty())
      return right.empty() ? std::vector<MirrorSetting>() : std::vector{entry};
    std::map<std::string, MirrorSetting> byBuffer;
    for (const auto& [buffer, shader] : right) {
      if (buffer.empty() || wrong.contains({buffer, shader}))
        continue;
      MirrorSetting& own = byBuffer.try_emplace(buffer, entry).first->second;
      own.buffers = {buffer};
      if (llvm::is_contained(llvm::make_first_range(wrong), buffer))
        own.shaders.push_back(shader);
    }
    const auto entries = llvm::make_second_range(byBuffer);
    return {entries.begin(), entries.end()};
  }
};

/// `named` is of the same unit as `inferred`, with the entries on trial.
bool bindsAsInferred(const Mirror& named, const Analysis& inferred, const TrialEntry& trial) {
  const auto isAt = [](const SourceRange& one, const SourceRange& other) {
    return one && other && one.begin == other.begin && one.file->path() == other.file->path();
  };
  bool hasOtherPartner = false;
  for (const Mirror& old : inferred.mirrors) {
    if (!named.buffer || !old.buffer ||
        !isAt(old.buffer->contents.site.name, named.buffer->contents.site.name) ||
        !isAt(old.hlslWhere, named.hlslWhere))
      continue;
    if (isAcceptable(old) && isAt(old.hostWhere, named.hostWhere))
      return old.verdict() == named.verdict();
    hasOtherPartner |= !old.unknown;
  }
  // A header's buffer may find its partner through only some of the shaders that include it.
  return named.verdict() == Verdict::Matches && !hasOtherPartner &&
         (!named.buffer || trial.inferredBuffers.contains(named.buffer->name()));
}

class Acceptance {
public:
  void propose(const Analysis& analysis, const Context& context, const HostIndex* index) {
    const std::scoped_lock lock(mutex_);
    for (const Mirror& mirror : analysis.mirrors) {
      if (!isAcceptable(mirror) && (mirror.pairing != Pairing::Inferred || !mirror.isHarmless))
        continue;
      const MirrorSetting entry = entryFor(mirror, index);
      TrialEntry& trial = projects_[context.job.projectFolder()]
                              .try_emplace(namesOf(entry), TrialEntry{entry})
                              .first->second;
      if (isAcceptable(mirror))
        trial.inferredBuffers.insert(mirror.buffer->name());
    }
  }

  void tryIn(const Analysis& analysis, const Context& context) {
    const auto project = projects_.find(context.job.projectFolder());
    if (project == projects_.end())
      return;
    const auto settings = std::make_shared<Settings>(*context.job.settings);
    settings->mirrors.clear();
    for (const TrialEntry& trial : llvm::make_second_range(project->second))
      if (analysis.unit.fileAt(trial.entry.hlslFile) && !trial.inferredBuffers.empty())
        settings->mirrors.push_back(trial.entry);
    if (settings->mirrors.empty())
      return;
    Job job = context.job;
    job.settings = settings;
    const auto named = context.measurer.measureNamedPairs(job, context.store);
    const std::scoped_lock lock(mutex_);
    for (const Mirror& mirror : named->mirrors)
      for (const MirrorSetting* entry : settingsNaming(mirror, named->unit, *settings)) {
        TrialEntry& trial = project->second.at(namesOf(*entry));
        (bindsAsInferred(mirror, analysis, trial) ? trial.right : trial.wrong)
            .emplace(mirror.buffer ? mirror.buffer->name() : "", job.file);
      }
  }

  bool isEmpty() const { return projects_.empty(); }

  void write() const {
    std::size_t left = 0;
    for (const auto& [folder, trials] : projects_) {
      std::vector<MirrorSetting> entries;
      for (const TrialEntry& trial : llvm::make_second_range(trials)) {
        const std::vector<MirrorSetting> own = trial.narrowed();
        llvm::append_range(entries, own);
        left += own.empty() ? 1 : 0;
      }
      if (!entries.empty())
        writeEntries(folder, "mirrors", entries, [&](const SourceFile& old) {
          return withPairsAccepted(old, folder, entries);
        });
    }
    if (left > 0)
      printNote(format("Left {0} inferred, since naming would fail the check for no bug.",
                       counted(left, "pair")));
  }

private:
  std::mutex mutex_;
  /// By the folder of their project file, or of the one to be made.
  std::map<std::string, std::map<EntryNames, TrialEntry>> projects_;
};

/// Of "FILE:LINE".
std::pair<std::string, std::uint32_t> placeNamedBy(llvm::StringRef partner, SourceStore& store) {
  const auto [file, number] = partner.rsplit(':');
  std::uint32_t line = 0;
  if (number.getAsInteger(10, line))
    throw InputError(format("--partner takes FILE:LINE, not '{0}'", partner));
  return {store.canonical(resolvePath(store, currentFolder(), file.str())), line};
}

} // namespace

void acceptPairs(UnitRunner& runner) {
  Acceptance acceptance;
  forEachUnit(runner, runner.plan().shaders(), std::bind_front(&Acceptance::propose, &acceptance));
  if (acceptance.isEmpty())
    return printNote("There is no inferred pair to name.");
  std::vector<Plan::Entry> all = runner.plan().bystanders();
  llvm::append_range(all, runner.plan().shaders());
  forEachUnit(runner, all, [&](const Analysis& analysis, const Context& context, const HostIndex*) {
    acceptance.tryIn(analysis, context);
  });
  acceptance.write();
}

void rejectPair(UnitRunner& runner, const std::string& name, const std::string& partner) {
  const auto place =
      partner.empty() ? std::nullopt : std::optional(placeNamedBy(partner, runner.plan().store()));
  std::mutex mutex;
  std::map<std::string, PairRejection> projects;
  std::set<std::string> files;
  std::set<std::string> stated;
  const auto digest = [&](const Analysis& analysis, const Context& context,
                          const HostIndex* index) {
    const std::scoped_lock lock(mutex);
    for (const Mirror& mirror : analysis.mirrors) {
      const SourceRange& host = mirror.hostWhere;
      if ((mirror.hlslName != name && !(mirror.buffer && mirror.buffer->name() == name)) ||
          (place && !(host && *place == std::pair(host.file->path(), host.line() + 1))))
        continue;
      if (const auto rejection = rejectionOf(mirror, analysis, context, index)) {
        PairRejection& all = projects[context.job.projectFolder()];
        llvm::append_range(all.entries, rejection->entries);
        llvm::append_range(all.withdrawn, rejection->withdrawn);
        files.insert(mirror.hlslWhere.file->path());
      } else if (mirror.pairing != Pairing::Inferred) {
        stated.insert(shortLocation(mirror.origin));
      }
    }
  };
  forEachUnit(runner, runner.plan().shaders(), digest);
  if (files.empty())
    throw InputError(
        stated.empty()
            ? format("no buffer or struct '{0}' has {1}", name,
                     place ? "that partner" : "an inferred partner, or an accepted one")
            : format("'{0}' is paired by the text at {1}, so change that", name, *stated.begin()));
  if (files.size() > 1 && runner.plan().shaders().size() > 1)
    throw InputError(format("{0} declare a '{1}', such as {2}; name the shader that you mean",
                            counted(files.size(), "file"), name,
                            terminalStyle().path(*files.begin())));
  for (auto& [folder, all] : projects) {
    std::ranges::sort(all.entries, {}, namesOf);
    all.entries.erase(std::ranges::unique(all.entries, {}, namesOf).begin(), all.entries.end());
    writeEntries(folder, "notMirrors", all.entries, [&](const SourceFile& old) {
      return withPairsRejected(old, folder, all.entries, all.withdrawn);
    });
    if (!all.withdrawn.empty())
      printNote(format("Took '{0}' out of 'mirrors'.", name));
  }
}

} // namespace hlsl_layout
