#include "analysis/measure/measurer.h"

#include "analysis/frontend/frontend.h"
#include "analysis/measure/mirror_caches.h"
#include "analysis/measure/mirrors.h"
#include "analysis/measure/thread_groups.h"
#include "analysis/pairing/named_pairs.h"

namespace hlsl_layout {

Measurer::Measurer() : mirrorCaches_(std::make_unique<MirrorCaches>()) {}

Measurer::~Measurer() = default;

std::unique_ptr<Analysis> Measurer::measure(const std::string& file, const CompileOptions& options,
                                            SourceStore& store) {
  return std::make_unique<Analysis>(Shader(store.read(file), options, store).read(meanings_));
}

std::unique_ptr<Analysis> Measurer::measureGroups(const std::string& file,
                                                  const CompileOptions& options,
                                                  const Settings& settings, SourceStore& store) {
  const Shader shader(store.read(file), options, store);
  return analysisWithGroups(shader.read(meanings_, {.wantsKernels = true}), settings);
}

std::unique_ptr<Analysis> Measurer::measureNamedPairs(const Job& job, SourceStore& store) {
  const Shader shader(store.read(job.file), job.options, store);
  const auto isNamed = [&](const SourceRange& name) {
    return isNamedAsMirror(name, *job.settings);
  };
  auto analysis = std::make_unique<Analysis>(shader.read(meanings_, {.wantsStruct = isNamed}));
  findMirrors(*analysis, shader, job, store, *mirrorCaches_, HostParsing::NamedPairs);
  return analysis;
}

CompileOptions forOtherTarget(CompileOptions options) {
  options.spirv = !options.spirv;
  return options;
}

} // namespace hlsl_layout
