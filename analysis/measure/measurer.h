#pragma once

#include "analysis/files/source_store.h"
#include "analysis/frontend/types/meanings_cache.h"
#include "analysis/measure/analysis.h"
#include "analysis/project/job.h"

namespace hlsl_layout {

struct MirrorCaches;

/// Works out a unit's numbers, and judges none of them. Threads may share it.
class Measurer {
public:
  Measurer();
  Measurer(const Measurer&) = delete;
  Measurer& operator=(const Measurer&) = delete;
  ~Measurer();

  /// Layouts and budgets without findings: for another target, or to try out a fix.
  std::unique_ptr<Analysis> measure(const std::string& file, const CompileOptions& options,
                                    SourceStore& store);
  /// The same, with `Analysis::groups`.
  std::unique_ptr<Analysis> measureGroups(const std::string& file, const CompileOptions& options,
                                          const Settings& settings, SourceStore& store);
  /// Layouts, and the `Analysis::mirrors` that are named. Unlike a search for partners, this sees
  /// the host's files as `store` has them.
  std::unique_ptr<Analysis> measureNamedPairs(const Job& job, SourceStore& store);

protected:
  MeaningsCache meanings_;
  std::unique_ptr<MirrorCaches> mirrorCaches_;
};

/// Whose fixes a caller is going to ask for.
enum class FixScope : std::uint8_t {
  Finding,
  /// Those of every finding. They are then tried together, and a long fix that several findings
  /// share goes only to the first that asks.
  Unit,
};

/// One job, with what it takes to read more about it.
struct Context {
  Measurer& measurer;
  SourceStore& store;
  const Job& job;
  FixScope fixScope = FixScope::Finding;
};

/// The same options for the other of D3D and Vulkan.
CompileOptions forOtherTarget(CompileOptions options);

} // namespace hlsl_layout
