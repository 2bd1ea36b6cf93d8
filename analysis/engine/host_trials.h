#pragma once

#include "analysis/engine/analyzer.h"

#include <list>
#include <mutex>

namespace hlsl_layout {

/// Analyzers that see the host's code as a fix would leave it. Threads may share it.
class HostTrials {
public:
  explicit HostTrials(Analyzer& analyzer) : analyzer_(analyzer) {}

  /// The one that it was made with, if none of `edited` is host code.
  std::shared_ptr<Analyzer> analyzerFor(const Overlays& edited);
  Analyzer& unedited() { return analyzer_; }

private:
  Analyzer& analyzer_;
  std::mutex mutex_;
  /// The latest first, as the shaders that read one file all try the same edits.
  std::list<std::pair<Overlays, std::shared_ptr<Analyzer>>> recent_;
};

} // namespace hlsl_layout
