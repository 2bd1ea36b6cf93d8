#pragma once

#include "analysis/files/source_store.h"
#include "analysis/frontend/shader_cache.h"
#include "analysis/measure/measurer.h"
#include "analysis/measure/mirrors.h"
#include "analysis/project/job.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace hlsl_layout {

class Baselines;
class HostIndexes;

/// Whether an analysis runs thread groups, which may take longer than all else about a shader.
struct GroupRuns {
  bool areWanted = true;
  /// May be empty. Once it is true, the analysis is of no use.
  std::function<bool()> isCancelled;
};

/// The one way from a job to its findings, for the commands and the server alike. It keeps what
/// stays true when files change, and threads may share it.
class Analyzer : public Measurer {
public:
  Analyzer();
  /// With null, it heeds no baseline.
  explicit Analyzer(std::shared_ptr<Baselines> baselines);

  /// `focus` is a file that an editor shows: its structs and its uses of names are read too.
  std::shared_ptr<const Analysis> analyze(const Job& job, SourceStore& store,
                                          const std::string& focus = {},
                                          HostParsing parsing = HostParsing::All,
                                          const GroupRuns& groups = {});
  /// The same, for a caller that has preprocessed `job` already.
  std::shared_ptr<const Analysis> analyze(const Shader& shader, const Job& job, SourceStore& store,
                                          const std::string& focus = {},
                                          HostParsing parsing = HostParsing::All,
                                          const GroupRuns& groups = {});
  /// The preferred one first. This is the costly part, so it runs only when asked.
  std::vector<Fix> fixesFor(const Finding& finding, const Analysis& analysis, const Job& job,
                            SourceStore& store, FixScope scope = FixScope::Finding);
  /// For a caller that builds them ahead of time, or knows of changes to C++ files.
  HostIndexes& hostIndexes();

private:
  ShaderCache edited_;
  std::shared_ptr<Baselines> baselines_;
};

} // namespace hlsl_layout
