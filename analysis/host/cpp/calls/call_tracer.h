#pragma once

#include "analysis/host/cpp/calls/outline.h"
#include "analysis/host/cpp/cpp_layouts.h"
#include "analysis/host/model/host_facts.h"

#include <list>
#include <map>
#include <mutex>

namespace hlsl_layout {

namespace calls {
struct Trace;
} // namespace calls

/// Follows the calls of one index's C++, a file at a time and only when asked. Threads may share
/// it.
class CallTracer {
public:
  CallTracer(llvm::ArrayRef<std::shared_ptr<const HostFile>> files, CppLayouts& layouts,
             CppLayouts::FileFinder fileAt, calls::ApiOutline::IncluderFinder includersOf)
      : files_(files), layouts_(layouts), fileAt_(std::move(fileAt)),
        includersOf_(std::move(includersOf)) {}

  /// Of these files, and of those that use the same members and globals. Null only if `mayParse` is
  /// false and they are not known yet.
  std::shared_ptr<const HostFacts> factsOf(llvm::ArrayRef<const HostFile*> files,
                                           const HostSettings& settings, SourceStore& store,
                                           bool mayParse);
  /// Those of `home` and its includers that have the word.
  std::vector<const HostFile*> filesWith(const std::string& word, const HostFile& home);

  /// Takes over the traces that rest on none of `changed`.
  void inherit(CallTracer& earlier, const std::set<std::string>& changed);

private:
  using Paths = std::set<std::string>;
  struct Linked {
    std::shared_ptr<const HostFacts> facts;
    /// Its own files, and those that use the same members and globals.
    Paths wanted;
  };
  /// What is known under one project's settings.
  struct Known {
    HostSettings settings;
    std::map<std::string, std::shared_ptr<const calls::Trace>> traces;
    /// Held while a file is followed, lest two threads both do it.
    std::map<std::string, std::timed_mutex> tracing;
    std::map<Paths, Linked> linked;
    /// By the files that were asked for.
    std::map<Paths, std::shared_ptr<const HostFacts>> facts;
  };

  const calls::ApiOutline& outline();
  Known& knownFor(const HostSettings& settings);
  std::shared_ptr<const HostFacts> knownFacts(Known& known, const Paths& paths, SourceStore& store);
  std::shared_ptr<const calls::Trace> traceOf(Known& known, const std::string& path,
                                              SourceStore& store);
  Linked link(Known& known, const Paths& paths, SourceStore& store);
  std::shared_ptr<const HostFacts> linkAround(Known& known, Paths paths, SourceStore& store);

  llvm::ArrayRef<std::shared_ptr<const HostFile>> files_;
  CppLayouts& layouts_;
  CppLayouts::FileFinder fileAt_;
  calls::ApiOutline::IncluderFinder includersOf_;
  std::once_flag outlined_;
  std::optional<calls::ApiOutline> outline_;

  std::mutex mutex_;
  std::list<Known> known_;
  std::map<std::pair<std::string, const HostFile*>, std::vector<const HostFile*>> mentions_;
};

} // namespace hlsl_layout
