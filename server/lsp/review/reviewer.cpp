#include "server/lsp/review/reviewer.h"

#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"
#include "analysis/host/index/host_index.h"
#include "analysis/input/dxc_arguments.h"
#include "analysis/model/limits.h"
#include "analysis/project/inferred/shader_kind.h"
#include "analysis/project/variant.h"
#include "server/lsp/review/cpp_members.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::lsp {
namespace {

constexpr std::size_t recentAnalyses = 32;
/// Variants of a host that are tried in search of one that includes a header.
constexpr std::size_t hostVariantsTried = 64;
constexpr std::size_t partnerVariantsTried = 8;
constexpr std::size_t regionsShown = 32;
/// Spread over all of a shader's variants, since an `#include` may be conditional.
constexpr std::size_t variantsSampled = 4;

bool searchesCpp(const Job& job) {
  return !job.root.empty() && job.settings->infersMirrors &&
         job.settings->severityOf(Rule::MirrorMismatch) != Severity::Off;
}

std::set<std::string> cppFilesOf(const Mirror& mirror) {
  if (!isDeclaredApart(mirror))
    return {};
  std::set<std::string> paths{mirror.hostWhere.file->path()};
  for (const Counterpart& member : counterpartsIn(mirror))
    if (member.field->where)
      paths.insert(member.field->where.file->path());
  return paths;
}

} // namespace

Reviewer::Reviewer(Analyzer& analyzer, ReviewOrder order)
    : analyzer_(analyzer), order_(std::move(order)) {
  review_.text = order_.document.text;
  review_.store = order_.store;
  if (const auto earlier = std::exchange(order_.earlierStore, nullptr))
    review_.store->reuse(*earlier);
  review_.isComplete = false;
  if (order_.depth == ReviewDepth::Editor)
    focus_ = review_.text->path();
}

void Reviewer::step(std::function<bool()> isCancelled) {
  isCancelled_ = std::move(isCancelled);
  try {
    if (!std::exchange(hasBegun_, true))
      begin();
    else if (review_.isComplete)
      runNextGroups();
    else if (partnersTried_ < order_.relatives.partners.size())
      addNextPartner();
    else
      addNextJob();
  } catch (const FileError& error) {
    review_.failure = error;
  } catch (const std::exception& error) {
    review_.failure.emplace(Origin{review_.text->path()}, error.what());
  }
  if (review_.failure) {
    review_.analysis = nullptr;
    merger_.reset();
    groupJobs_.clear();
  }
  review_.awaitsGroups = !groupJobs_.empty();
  review_.isComplete =
      review_.failure || (partnersTried_ == order_.relatives.partners.size() && !hasJobsLeft());
}

GroupRuns Reviewer::groupRuns() const {
  return {order_.depth != ReviewDepth::Editor || review_.isComplete, isCancelled_};
}

bool Reviewer::hasJobsLeft() const {
  return review_.analysis && (review_.analysis->awaitsHost || review_.analyzedJobs < plannedJobs());
}

std::size_t Reviewer::plannedJobs() const {
  return std::min(review_.jobs->size(),
                  order_.depth == ReviewDepth::Sample ? variantsSampled : SIZE_MAX);
}

void Reviewer::begin() {
  const std::string& path = review_.text->path();
  if (llvm::sys::path::filename(path).equals_insensitive(projectFileName)) {
    review_.projectProblems = order_.projects->problemsOf(path);
  } else if (order_.document.isForeign && !isHlslShader(*review_.text)) {
    review_.wantsHost = true;
    tryHosts();
  } else {
    findOwnShader();
  }
  if (!review_.analysis)
    return;
  merger_.emplace(*review_.jobs);
  add(review_.active, *review_.analysis);
}

void Reviewer::findOwnShader() {
  const SourceFile& text = *review_.text;
  if (text.text().size() > limits::fileBytes)
    throw InputError(format("the file is larger than the limit of {0:N} bytes", limits::fileBytes));
  review_.isListed = order_.projects->isListed(text.path());
  const bool standsAlone = review_.isListed || !argumentsInFirstLine(text).empty();
  review_.wantsHost = !standsAlone && isShaderHeaderPath(text.path());
  if (review_.wantsHost && tryHosts())
    return;
  tryShader(text.path());
  // Some engines name their headers like shaders.
  if (!standsAlone && !review_.wantsHost && review_.analysis->unit.entryPoints.empty() &&
      !review_.analysis->unanswered.empty()) {
    review_.wantsHost = true;
    tryHosts();
  }
}

bool Reviewer::tryHosts() {
  return llvm::any_of(order_.relatives.hosts, [&](const std::string& host) {
    try {
      return tryShader(host);
    } catch (const InputError&) {
      return false;
    }
  });
}

bool Reviewer::tryShader(const std::string& path) {
  const std::string& document = review_.text->path();
  ShownShader shown = showShader(
      path, hostVariantsTried, focus_,
      focus_.empty() ? HostParsing::Indexed : HostParsing::Deferred,
      [&](const Analysis& analysis) { return path == document || analysis.unit.fileAt(document); });
  if (!shown.analysis)
    return false;
  static_cast<ShownShader&>(review_) = std::move(shown);
  return true;
}

ShownShader Reviewer::showShader(const std::string& path, std::size_t variantsTried,
                                 const std::string& focus, HostParsing parsing,
                                 llvm::function_ref<bool(const Analysis&)> suits) {
  std::vector<Job> jobs = order_.projects->jobsFor(*review_.store->read(path));
  for (Job& job : jobs)
    if (order_.isPortable && !job.otherTarget)
      job.otherTarget = forOtherTarget(job.options);
  if (searchesCpp(jobs.front()) && !analyzer_.hostIndexes().latest(jobs.front().root))
    review_.awaitedIndex = jobs.front().root;

  const auto choice = std::ranges::find(order_.choices, path, &VariantChoice::shader);
  const auto chosen =
      choice == order_.choices.end() ? jobs.end() : llvm::find_if(jobs, [&](const Job& job) {
        return describe(job.variant) == choice->label;
      });
  const std::size_t first = chosen == jobs.end() ? 0 : chosen - jobs.begin();
  for (std::size_t tried = 0; tried < std::min(jobs.size(), variantsTried); ++tried) {
    const std::size_t index = (first + tried) % jobs.size();
    auto analysis = analyzer_.analyze(jobs[index], *review_.store, focus, parsing, groupRuns());
    if (suits(*analysis))
      return {std::make_shared<std::vector<Job>>(std::move(jobs)), index, std::move(analysis)};
  }
  return {};
}

void Reviewer::addNextPartner() {
  const std::string& shader = order_.relatives.partners[partnersTried_++];
  const auto hasMirrorHere = [&](const Analysis& analysis) {
    // Also where it has none, since an edit to one of its files may bring the pair back.
    review_.dependencies.insert(analysis.hostPaths.begin(), analysis.hostPaths.end());
    for (const auto& file : analysis.unit.files)
      review_.dependencies.insert(file->path());
    return llvm::any_of(analysis.mirrors, [&](const Mirror& mirror) {
      return cppFilesOf(mirror).contains(review_.text->path());
    });
  };
  try {
    ShownShader partner =
        showShader(shader, partnerVariantsTried, {}, HostParsing::Indexed, hasMirrorHere);
    if (partner.analysis)
      review_.partners.push_back(std::move(partner));
    else if (review_.awaitedIndex.empty() && differsFromDisk(*review_.text) &&
             order_.projects->jobsFor(*review_.store->read(shader)).size() <= partnerVariantsTried)
      review_.lostPartners.push_back(shader);
  } catch (const InputError&) {
    // The shader is gone or its project is broken, which is no news about the C++.
    return;
  }
}

void Reviewer::addNextJob() {
  // The active variant was added without its mirrors, and is now analysed again.
  if (review_.analysis->awaitsHost) {
    merger_.emplace(*review_.jobs);
    review_.spread = {};
    review_.analyzedJobs = 0;
    groupJobs_.clear();
  }
  const std::size_t count = review_.jobs->size();
  const std::size_t ahead =
      review_.analyzedJobs * (count - 1) / std::max<std::size_t>(1, plannedJobs() - 1);
  const std::size_t index = (review_.active + ahead) % count;
  const Job& job = (*review_.jobs)[index];
  if (index == review_.active)
    review_.analysis =
        analyzer_.analyze(job, *review_.store, focus_, HostParsing::Indexed, groupRuns());
  const auto hasItsRegion = [&](const ShownShader* shown) {
    return shown->job().region == job.region;
  };
  if (job.file != focus_ || review_.otherRegions.size() == regionsShown ||
      llvm::any_of(review_.regions(), hasItsRegion))
    return add(index, index == review_.active ? *review_.analysis : *analysisOf(job));
  auto analysis = analyzer_.analyze(job, *review_.store, focus_, HostParsing::Indexed, groupRuns());
  add(index, *analysis);
  review_.otherRegions.push_back({review_.jobs, index, std::move(analysis)});
}

void Reviewer::runNextGroups() {
  const std::size_t index = groupJobs_.front();
  groupJobs_.pop_front();
  const Job& job = (*review_.jobs)[index];
  ShownShader* shown = index == review_.active ? &review_ : nullptr;
  for (ShownShader& region : review_.otherRegions)
    shown = region.active == index ? &region : shown;
  SourceStore& store = *review_.store;
  // With a shader of its own, so that the one which is kept for the next edit stays at hand.
  if (shown)
    shown->analysis = analyzer_.analyze(Shader(store.read(job.file), job.options, store), job,
                                        store, focus_, HostParsing::Indexed, groupRuns());
  const auto analysis = shown ? shown->analysis : analysisOf(job);
  std::vector<Finding> hazards;
  llvm::copy_if(analysis->findings, std::back_inserter(hazards), std::mem_fn(&Finding::hasWitness));
  merger_->add(index, hazards, filesOf(*analysis));
}

std::shared_ptr<const Analysis> Reviewer::analysisOf(const Job& job) {
  SourceStore& store = *review_.store;
  std::shared_ptr<const Analysis> analysis;
  shaders_->use(job.file, job.options, store,
                [&](const Shader& shader) { analysis = analysisOf(shader, job); });
  return analysis;
}

std::shared_ptr<const Analysis> Reviewer::analysisOf(const Shader& shader, const Job& job) {
  SourceStore& store = *review_.store;
  const UnitIdentity identity = identityOf(shader, job, store);
  for (const auto& [known, analysis] : recent_)
    if (known == identity && (!analysis->awaitsGroups || !groupRuns().areWanted))
      return analysis;
  recent_.emplace_front(
      identity, analyzer_.analyze(shader, job, store, {}, HostParsing::Indexed, groupRuns()));
  if (recent_.size() > recentAnalyses)
    recent_.pop_back();
  return recent_.front().second;
}

void Reviewer::add(std::size_t job, const Analysis& analysis) {
  ++review_.analyzedJobs;
  merger_->add(job, analysis);
  if (analysis.awaitsGroups)
    groupJobs_.push_back(job);
  if (review_.jobs->size() > 1 && order_.depth == ReviewDepth::Editor)
    review_.spread.add(job, analysis);
  review_.hasUnknownAnswer |= !analysis.unanswered.empty();
  if (!review_.settings().mirrors.empty())
    for (const Mirror& mirror : analysis.mirrors)
      review_.mirrored.insert(mirror.hlslName);
  addFootprint(analysis);
  const SourceFile* document = review_.text.get();
  reached_.try_emplace(document);
  for (const auto& [file, directive] : analysis.unit.inclusions)
    if (const auto includer = reached_.find(directive.file); includer != reached_.end())
      reached_.try_emplace(file, directive.file == document ? directive : includer->second);
}

void Reviewer::addFootprint(const Analysis& analysis) {
  Footprint& footprint = review_.footprint;
  for (const auto& file : analysis.unit.files) {
    if (shaderFiles_.insert(file.get()).second) {
      footprint.included.insert(file->path());
      footprint.read.insert(file->path());
    }
  }
  footprint.read.insert(analysis.hostPaths.begin(), analysis.hostPaths.end());
  for (const Mirror& mirror : analysis.mirrors) {
    for (const std::string& path : cppFilesOf(mirror)) {
      footprint.read.insert(path);
      footprint.pairs[path].insert(format("{0} {1} {2}", mirror.hostName, mirror.hlslName,
                                          mirror.hlslWhere ? mirror.hlslWhere.file->path() : ""));
    }
  }
  footprint.missesFile |= !analysis.unit.problems.empty();
  for (const Unknown& problem : analysis.unit.problems)
    if (problem.missing && problem.missing->kind == Missing::Kind::Include)
      footprint.missedNames.insert(
          llvm::sys::path::filename(problem.missing->name, llvm::sys::path::Style::windows)
              .lower());
  footprint.searchesCpp |= !analysis.hostSearchRoot.empty();
}

std::shared_ptr<const Review> Reviewer::soFar() const {
  auto review = std::make_shared<Review>(review_);
  if (!merger_)
    return review;
  review->dependencies.insert(review_.footprint.read.begin(), review_.footprint.read.end());
  for (MergedFinding& merged : merger_->merged()) {
    const SourceFile* file = merged.finding.where.file;
    // A header is not blamed for the rest of its host.
    if (const auto place = reached_.find(file); place != reached_.end())
      review->findings.push_back({std::move(merged), place->second});
    else if (!review->hasHost() || !shaderFiles_.contains(file))
      review->findings.push_back({std::move(merged)});
  }
  return review;
}

} // namespace hlsl_layout::lsp
