#include "analysis/host/cpp/calls/call_tracer.h"

#include "analysis/host/cpp/calls/linker.h"
#include "analysis/host/cpp/calls/run.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

/// For one question.
constexpr std::size_t mostTracedFiles = 96;
constexpr std::chrono::seconds longestWait{2};

template <typename Files>
bool areUnchanged(const Files& files, SourceStore& store) {
  return llvm::all_of(files, [&](const auto& file) { return isUnchanged(*file, store); });
}

} // namespace

const calls::ApiOutline& CallTracer::outline() {
  std::call_once(outlined_, [&] { outline_.emplace(files_, includersOf_); });
  return *outline_;
}

std::vector<const HostFile*> CallTracer::filesWith(const std::string& word, const HostFile& home) {
  std::unique_lock lock(mutex_);
  if (const auto known = mentions_.find({word, &home}); known != mentions_.end())
    return known->second;
  lock.unlock();
  std::vector<const HostFile*> files = outline().filesWith(word, home);
  lock.lock();
  return mentions_[{word, &home}] = std::move(files);
}

CallTracer::Known& CallTracer::knownFor(const HostSettings& settings) {
  const std::scoped_lock lock(mutex_);
  const auto found = llvm::find_if(known_, [&](const Known& known) {
    return known.settings.cpp == settings.cpp && known.settings.folder == settings.folder;
  });
  return found == known_.end() ? known_.emplace_back(Known{settings}) : *found;
}

/// The store may be a fix on trial, or newer than the index.
std::shared_ptr<const HostFacts> CallTracer::knownFacts(Known& known, const Paths& paths,
                                                        SourceStore& store) {
  std::unique_lock lock(mutex_);
  const auto found = known.facts.find(paths);
  const std::shared_ptr<const HostFacts> facts =
      found == known.facts.end() ? nullptr : found->second;
  lock.unlock();
  return facts && areUnchanged(facts->files, store) ? facts : nullptr;
}

std::shared_ptr<const calls::Trace> CallTracer::traceOf(Known& known, const std::string& path,
                                                        SourceStore& store) {
  std::unique_lock lock(mutex_);
  std::timed_mutex& turn = known.tracing[path];
  lock.unlock();
  // Not for ever, as a thread that has crashed never lets go.
  const std::unique_lock tracing(turn, longestWait);
  lock.lock();
  std::shared_ptr<const calls::Trace> trace = known.traces[path];
  lock.unlock();
  if (trace && areUnchanged(trace->filesFollowed, store))
    return trace;
  calls::Declarations declarations(outline(), [&](const std::string& file) {
    return layouts_.contextOf(file, known.settings, store);
  });
  trace = std::make_shared<const calls::Trace>(calls::traceFile(path, declarations));
  lock.lock();
  return known.traces[path] = trace;
}

CallTracer::Linked CallTracer::link(Known& known, const Paths& paths, SourceStore& store) {
  std::unique_lock lock(mutex_);
  Linked linked = known.linked[paths];
  lock.unlock();
  if (linked.facts && areUnchanged(linked.facts->files, store))
    return linked;
  std::vector<std::shared_ptr<const calls::Trace>> kept;
  std::vector<const calls::Trace*> traces;
  std::set<std::shared_ptr<const SourceFile>> files;
  for (const std::string& path : paths) {
    traces.push_back(kept.emplace_back(traceOf(known, path, store)).get());
    files.insert(traces.back()->filesFollowed.begin(), traces.back()->filesFollowed.end());
  }
  calls::Stores stores(traces, [&](const SourceRange& keyword) -> const HostStruct* {
    if (const HostFile* file = fileAt_(keyword.file->path()))
      for (const HostStruct& host : file->structs)
        if (host.extent.begin == keyword.begin)
          return &host;
    return nullptr;
  });
  HostFacts facts = calls::Linker(traces, stores).link();
  facts.files.assign(files.begin(), files.end());
  linked.wanted = paths;
  for (const std::string& key : stores.wanted()) {
    const calls::StoredName stored = calls::StoredName::in(key);
    if (const HostFile* home = fileAt_(stored.file.str()))
      for (const HostFile* user : filesWith(stored.name.str(), *home))
        if (outline().leadsToApi(*user))
          linked.wanted.insert(user->source->path());
  }
  facts.isWhole = linked.wanted.size() == paths.size();
  linked.facts = std::make_shared<const HostFacts>(std::move(facts));
  lock.lock();
  return known.linked[paths] = linked;
}

/// Most questions about one renderer come to the same files, which are then linked only once.
std::shared_ptr<const HostFacts> CallTracer::linkAround(Known& known, Paths paths,
                                                        SourceStore& store) {
  for (Paths seen;;) {
    for (std::vector<std::string> next(paths.begin(), paths.end()); !next.empty();) {
      const std::string path = std::move(next.back());
      next.pop_back();
      if (!seen.insert(path).second)
        continue;
      for (const std::string& other : link(known, {path}, store).wanted)
        if (paths.size() < mostTracedFiles && paths.insert(other).second)
          next.push_back(other);
    }
    Linked linked = link(known, paths, store);
    if (linked.facts->isWhole || linked.wanted.size() > mostTracedFiles)
      return linked.facts;
    paths = std::move(linked.wanted);
  }
}

std::shared_ptr<const HostFacts> CallTracer::factsOf(llvm::ArrayRef<const HostFile*> files,
                                                     const HostSettings& settings,
                                                     SourceStore& store, bool mayParse) {
  Paths asked;
  for (const HostFile* file : files)
    asked.insert(file->source->path());
  Known& known = knownFor(settings);
  std::shared_ptr<const HostFacts> facts = knownFacts(known, asked, store);
  if (facts || !mayParse)
    return facts;
  Paths paths;
  for (const HostFile* file : files)
    if (outline().leadsToApi(*file))
      paths.insert(file->source->path());
  const bool isCut = paths.size() > mostTracedFiles;
  if (isCut)
    paths.erase(std::next(paths.begin(), mostTracedFiles), paths.end());
  facts = linkAround(known, std::move(paths), store);
  if (isCut) {
    HostFacts part = *facts;
    part.isWhole = false;
    facts = std::make_shared<const HostFacts>(std::move(part));
  }
  const std::scoped_lock lock(mutex_);
  return known.facts[asked] = facts;
}

void CallTracer::inherit(CallTracer& earlier, const std::set<std::string>& changed) {
  const std::scoped_lock lock(earlier.mutex_);
  for (const Known& theirs : earlier.known_) {
    Known& own = known_.emplace_back(Known{theirs.settings});
    for (const auto& [path, trace] : theirs.traces)
      if (trace && llvm::none_of(trace->filesRead,
                                 [&](const auto& file) { return changed.contains(file->path()); }))
        own.traces.emplace(path, trace);
  }
}

} // namespace hlsl_layout
