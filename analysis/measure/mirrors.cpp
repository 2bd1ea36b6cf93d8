#include "analysis/measure/mirrors.h"

#include "analysis/measure/calls/traced_bindings.h"
#include "analysis/measure/mirror_caches.h"
#include "analysis/pairing/host_macros.h"
#include "analysis/pairing/named_pairs.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

/// Finds the C++ sides of one analysis, and keeps account of the files that this took.
class MirrorFinder {
public:
  MirrorFinder(Analysis& analysis, const Shader& shader, const Job& job, SourceStore& store,
               MirrorCaches& caches, HostParsing parsing)
      : analysis_(analysis), job_(job), store_(store), caches_(caches), parsing_(parsing),
        reads_(analysis.unit, shader) {}

  void run() {
    const Settings& settings = *job_.settings;
    const std::vector<LaidOutBuffer> buffers = analysis_.laidOutBuffers();
    const bool wantsUnnamed = parsing_ != HostParsing::NamedPairs;
    const bool infers =
        wantsUnnamed && settings.infersMirrors && !job_.root.empty() && hasAnythingToPair(buffers);
    if (infers)
      findIndex();
    SharedHeaders shared(analysis_.unit, settings, caches_.languageTests, index_.get());
    if (job_.isLiteral)
      shared.exclude(analysis_.unit.mainFile());
    std::vector<Pair> pairs =
        findPairs(analysis_.unit, buffers, settings, wantsUnnamed ? &shared : nullptr);
    shared.grade(pairs);
    if (!infers && !pairs.empty())
      findIndex();
    for (Pair& pair : pairs)
      add(std::move(pair));
    if (infers)
      analysis_.hostSearchRoot = job_.root;
    // A pair that still awaits its layout must not be guessed at meanwhile.
    if (infers && index_ && index_->root() == job_.root && !lacksLayout_) {
      BindingFinder traced(analysis_, job_, store_, candidates().catalog(),
                           parsing_ != HostParsing::Deferred);
      Inference inferred =
          inferPairs(analysis_.unit, buffers, analysis_.mirrors, settings, candidates(), traced);
      analysis_.contests = std::move(inferred.contests);
      for (Pair& pair : inferred.pairs)
        add(std::move(pair));
    }
    analysis_.awaitsHost |= lacksLayout_;
    llvm::sort(analysis_.hostPaths);
    analysis_.hostPaths.erase(llvm::unique(analysis_.hostPaths), analysis_.hostPaths.end());
  }

private:
  /// Until a root's index is built, one of no files serves the pairs that need no search.
  void findIndex() {
    HostIndexes& indexes = caches_.indexes;
    const bool mayBuild = parsing_ == HostParsing::All || parsing_ == HostParsing::NamedPairs;
    const std::string root = mayBuild || indexes.latest(job_.root) ? job_.root : "";
    if (parsing_ != HostParsing::Deferred) {
      index_ = indexes.indexOf(root, store_);
      return;
    }
    index_ = indexes.latest(root);
    analysis_.awaitsHost = index_ && !indexes.isCurrent(root);
  }

  void addTraced(Pair pair) {
    for (const auto& file : llvm::concat<const std::shared_ptr<const SourceFile>>(
             llvm::ArrayRef(pair.binding->file), pair.binding->buffer->files)) {
      keep(file);
      analysis_.hostPaths.push_back(file->path());
    }
    analysis_.mirrors.push_back(completeTraced(std::move(pair), reads_));
  }

  CandidateCache& candidates() {
    if (!candidates_)
      candidates_ = caches_.candidatesIn(index_);
    return *candidates_;
  }

  /// Null for a named pair, which takes no search, and until the root's index is built.
  const Catalog* catalogFor(const Mirror& mirror) {
    return mirror.pairing != Pairing::Named && index_->root() == job_.root ? &candidates().catalog()
                                                                           : nullptr;
  }

  using Macros = std::map<std::string, std::string>;

  Macros assumedMacrosFor(const Mirror& mirror) {
    const Catalog* catalog = job_.options.defines.empty() ? nullptr : catalogFor(mirror);
    return catalog ? macrosFromHost(*mirror.root, job_, *catalog) : Macros();
  }

  std::shared_ptr<const HostLayout> layoutOf(const Pair& pair, Macros assumed) {
    HostSettings settings = static_cast<const HostSettings&>(*job_.settings);
    settings.cpp.assumedMacros = std::move(assumed);
    const bool mayParse = parsing_ != HostParsing::Deferred;
    std::shared_ptr<const HostLayout> layout =
        pair.host ? index_->layoutOf(*pair.host, settings, store_, mayParse)
                  : index_->layoutOf(pair.target, settings, store_, mayParse);
    lacksLayout_ |= !layout;
    return layout;
  }

  /// Whether the host's struct is another with the macro than without.
  bool steersHost(const Pair& pair, const std::string& macro) {
    Macros macros = assumedMacrosFor(pair.mirror);
    macros[macro] = "1";
    const std::shared_ptr<const HostLayout> with = layoutOf(pair, macros);
    macros.erase(macro);
    const std::shared_ptr<const HostLayout> without = layoutOf(pair, macros);
    if (!with || !without || !with->declaration.type)
      return false;
    const HostType* other = without->declaration.type.get();
    return !other || other->size != with->declaration.type->size ||
           other->scalarCount != with->declaration.type->scalarCount;
  }

  void add(Pair pair) {
    if (pair.binding)
      return addTraced(std::move(pair));
    const HostStruct* host = pair.host;
    if (host) {
      pair.mirror.hostWhere = host->where;
      keep(index_->fileAt(host->where.file->path())->source);
    }
    if (pair.mirror.unknown) {
      analysis_.mirrors.push_back(std::move(pair.mirror));
      return;
    }
    // `syntax` has said why the buffer is unknown.
    if (!pair.mirror.root)
      return;
    const std::shared_ptr<const HostLayout> layout =
        index_ ? layoutOf(pair, assumedMacrosFor(pair.mirror)) : nullptr;
    if (!layout) {
      lacksLayout_ = true;
      return;
    }
    if (pathLists_.insert(layout->paths).second)
      llvm::append_range(analysis_.hostPaths, *layout->paths);
    // Half of a shared header may be the shader's alone.
    if (layout->isAbsent && pair.mirror.pairing != Pairing::Named &&
        (!host || analysis_.unit.fileAt(host->where.file->path())))
      return;
    for (const auto& file : layout->files)
      keep(file);
    Mirror& mirror = analysis_.mirrors.emplace_back(complete(pair, layout->declaration, reads_));
    if (const Catalog* catalog = mirror.mismatches.empty() ? nullptr : catalogFor(mirror))
      if (auto doubt =
              doubtByHostMacro(mirror, analysis_.unit, job_, *catalog,
                               [&](const std::string& macro) { return steersHost(pair, macro); }))
        mirror.withdraw(std::move(*doubt));
    if (host)
      mirror.hostWhere = host->where;
  }

  void keep(const std::shared_ptr<const SourceFile>& file) {
    if (kept_.insert(file.get()).second)
      analysis_.otherFiles.push_back(file);
  }

  Analysis& analysis_;
  const Job& job_;
  SourceStore& store_;
  MirrorCaches& caches_;
  HostParsing parsing_;
  Reads reads_;
  std::shared_ptr<const HostIndex> index_;
  std::shared_ptr<CandidateCache> candidates_;
  bool lacksLayout_ = false;
  std::set<std::shared_ptr<const std::vector<std::string>>> pathLists_;
  std::set<const SourceFile*> kept_;
};

} // namespace

void findMirrors(Analysis& analysis, const Shader& shader, const Job& job, SourceStore& store,
                 MirrorCaches& caches, HostParsing parsing) {
  MirrorFinder(analysis, shader, job, store, caches, parsing).run();
}

std::vector<const MirrorSetting*> unmetMirrors(const Settings& settings,
                                               const std::set<std::string>& hlslNames) {
  const auto unqualified = [](const std::string& name) { return name.substr(name.rfind(':') + 1); };
  std::set<std::string> met;
  for (const std::string& name : hlslNames)
    met.insert(unqualified(name));
  std::vector<const MirrorSetting*> unmet;
  if (settings.severityOf(Rule::MirrorMismatch) != Severity::Off)
    for (const MirrorSetting& mirror : settings.mirrors)
      if (!met.contains(unqualified(mirror.hlslName)))
        unmet.push_back(&mirror);
  return unmet;
}

} // namespace hlsl_layout
