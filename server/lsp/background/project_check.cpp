#include "server/lsp/background/project_check.h"

#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"
#include "analysis/host/index/host_index.h"
#include "server/lsp/background/host_facts.h"
#include "server/lsp/background/moved_diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::lsp {
namespace {

using namespace std::chrono_literals;

/// After a change, so that typing does not start the work over with each key.
constexpr auto pauseAfterChange = 300ms;
/// Fewer shaders are checked again without a progress bar.
constexpr std::size_t leastForProgress = 20;
/// A statement that is typed in a header with more includers is checked in them once it is
/// saved.
constexpr std::size_t mostIncludersPerEdit = 8;
constexpr std::size_t filesPerReport = 100;
/// Sources of diagnostics that are no shaders, and no paths either.
constexpr const char* listingSource = "listing";
constexpr const char* mirrorsSource = "mirrors";

} // namespace

void ProjectCheck::scan(std::shared_ptr<Projects> projects, std::vector<std::string> folders,
                        bool publishes) {
  const bool isFirst = !std::exchange(projects_, std::move(projects));
  folders_ = std::move(folders);
  publishes_ = publishes;
  neededListing_ = Listing::Afresh;
  isScanning_ = showsProgress_ = isOvertaken_ = true;
  changed_.clear();
  mayAlterIncluders_.clear();
  for (const std::string& path : std::exchange(saved_, {})) {
    mayAlterPairs_.erase(path);
    mayAlterJobs_.erase(path);
  }
  for (const auto& [root, index] : indexes_)
    if (index)
      rootsToIndex_.insert(root);
  checkedCount_ = 0;
  queues_ = {};
  store_ = nullptr;
  for (const char* source : {listingSource, mirrorsSource})
    publisher_.setChecked(source, {});
  if (!publishes)
    publisher_.clearChecked();
  if (isFirst)
    next();
  else
    resumeAfterPause();
}

void ProjectCheck::fileChanged(const std::string& path, std::shared_ptr<const SourceFile> before) {
  store_ = nullptr;
  if (isBusy_)
    changedSince_.insert(path);
  if (fileKindOf(path) == FileKind::Other && !readers_.isRead(path) && !lists(path))
    return;
  if (const auto [earlier, isNew] = changed_.try_emplace(path, before); !before)
    earlier->second = nullptr;
  resumeAfterPause();
}

void ProjectCheck::fileSaved(const std::string& path) {
  if (!changed_.contains(path) && !isBusy_ && !mayAlterPairs_.contains(path) &&
      !mayAlterJobs_.contains(path) && !mayAlterIncluders_.contains(path))
    return;
  saved_.insert(path);
  resumeAfterPause();
}

void ProjectCheck::filesAppeared() {
  store_ = nullptr;
  for (const std::string& shader : readers_.missingFiles())
    enqueue(shader, Usual);
  resumeAfterPause();
}

void ProjectCheck::takeBack(const std::string& shader) {
  enqueue(shader, Urgent);
  next();
}

void ProjectCheck::needIndex(const std::string& root) {
  if (const auto known = indexes_.find(root); known != indexes_.end() && !known->second)
    return;
  rootsToIndex_.insert(root);
  next();
}

void ProjectCheck::enqueue(const std::string& shader, Queue queue) {
  const auto holdsIt = [&](const std::set<std::string>& other) { return other.contains(shader); };
  if (!lists(shader) || llvm::any_of(llvm::ArrayRef(queues_).take_front(queue), holdsIt))
    return;
  for (std::set<std::string>& other : queues_)
    other.erase(shader);
  queues_[queue].insert(shader);
  if (isInFull_ && queue != InFull)
    isOvertaken_ = true;
}

void ProjectCheck::resumeAfterPause() {
  isPaused_ = true;
  loop_.postAfter(pauseAfterChange, [this, pause = ++pauses_] {
    isPaused_ = pause != pauses_ && isPaused_;
    next();
  });
}

void ProjectCheck::next() {
  if (!projects_ || isBusy_ || isPaused_)
    return;
  if (!changed_.empty())
    return weigh();
  for (const std::string& path : std::exchange(saved_, {}))
    takeSaved(path);
  if (neededListing_ != Listing::None)
    return list();
  if (!rootsToIndex_.empty())
    return index(rootsToIndex_.extract(rootsToIndex_.begin()).value());
  isScanning_ &= !queues_[Urgent].empty() || !queues_[Usual].empty();
  for (const Queue queue : {Urgent, Usual, InFull})
    if (!queues_[queue].empty())
      return check(queues_[queue].extract(queues_[queue].begin()).value(), queue);
  finish();
}

void ProjectCheck::run(std::function<std::function<void()>()> work) {
  isBusy_ = true;
  isOvertaken_ = false;
  changedSince_.clear();
  worker_.post([this, work = std::move(work), projects = projects_] {
    auto then = work();
    loop_.post([this, then = std::move(then), notes = projects->takeNotes()] {
      llvm::for_each(notes, hooks_.onNote);
      isInFull_ = false;
      then();
      isBusy_ = false;
      next();
    });
  });
}

void ProjectCheck::weigh() {
  run([this, earlier = std::exchange(changed_, {}), indexes = indexes_, store = store()]() mutable {
    std::vector<ChangedFile> files = weighChanges(earlier, indexes, analyzer_, *store);
    return [this, files = std::move(files), indexes] {
      indexes_ = indexes;
      for (const ChangedFile& file : files)
        takeChanged(file);
    };
  });
}

void ProjectCheck::takeChanged(const ChangedFile& file) {
  const std::string& path = file.path;
  const std::vector<std::string> includers = readers_.includersOf(path);
  if (file.altersHost) {
    hooks_.onNewFacts(path);
    // Where the user is likeliest to look for the outcome.
    for (const std::string& shader : readers_.partnersOf(path))
      enqueue(shader, Urgent);
    const auto holdsIt = [&](const auto& index) { return index && index->fileAt(path); };
    if (isOfKind(path, kinds::hostProgram | kinds::hostBuilds) ||
        llvm::any_of(llvm::make_second_range(indexes_), holdsIt)) {
      mayAlterPairs_.insert(path);
      hasHostChanged_ = true;
      renewIndexesOf(path);
    }
  }
  if (file.altersShaders) {
    enqueue(path, Urgent);
    const bool awaitsSave = publishes_ && file.reach() == TextChange::Reach::Body &&
                            !file.altersHost && includers.size() > mostIncludersPerEdit;
    if (awaitsSave)
      mayAlterIncluders_.insert(path);
    else if (!includers.empty())
      enqueue(includers.front(), Urgent);
    if (publishes_ && !awaitsSave)
      for (const std::string& shader : file.altersHost ? readers_.readersOf(path) : includers)
        enqueue(shader, Usual);
    if (!includers.empty() || file.reach() > TextChange::Reach::Body || !isShaderPath(path))
      mayAlterJobs_.insert(path);
  }
  if (file.altersHost)
    return;
  const DiagnosticMover mover(*file.change, documents_, hooks_.hasNamesake(path));
  for (const std::string& shader :
       publisher_.moveChecked(std::bind_front(&DiagnosticMover::move, &mover)))
    enqueue(shader, Usual);
}

void ProjectCheck::takeSaved(const std::string& path) {
  if (mayAlterPairs_.erase(path) != 0)
    for (const std::string& shader : readers_.searchingCpp())
      enqueue(shader, Usual);
  if (mayAlterIncluders_.erase(path) != 0)
    for (const std::string& shader : readers_.includersOf(path))
      enqueue(shader, Usual);
  if (mayAlterJobs_.erase(path) == 0)
    return;
  neededListing_ = std::max(neededListing_, Listing::Again);
  for (const std::string& shader : readers_.includersOf(path))
    if (publishes_ && shaders_.contains(shader) && shaders_.at(shader).isUnitys)
      enqueue(shader, Usual);
  // Which shaders declare a buffer tells where a script's goes.
  const auto tracesBuffers = [](const auto& index) {
    return index && !index->tracedFacts().empty();
  };
  if (!isIndexedPath(path) && llvm::any_of(llvm::make_second_range(indexes_), tracesBuffers)) {
    analyzer_.hostIndexes().noteUnknownChanges();
    renewIndexesOf(path);
  }
}

void ProjectCheck::renewIndexesOf(const std::string& path) {
  for (const auto& [root, index] : indexes_)
    if (index && isInside(path, root))
      rootsToIndex_.insert(root);
}

void ProjectCheck::list() {
  const bool isAfresh = std::exchange(neededListing_, Listing::None) == Listing::Afresh;
  if (isAfresh)
    report("looking for shaders");
  run([this, isAfresh, before = projects_, projects = isAfresh ? projects_ : hooks_.readProjects(),
       folders = folders_, store = store(), documents = documents_] {
    const ShaderListing listing = projects->searchForShaders(folders);
    std::set<std::string> listedDocuments;
    for (const auto& [path, text] : documents.overlays())
      if (llvm::is_contained(listing.shaders, path) && projects->isListed(path))
        listedDocuments.insert(path);
    const std::vector<std::string> due =
        isAfresh ? listing.shaders
                 : compiledDifferently(listing.shaders, *before, *projects, *store);
    return [=, this, diagnostics = listingDiagnostics(listing, *store, documents)] {
      if (neededListing_ == Listing::Afresh)
        return;
      if (std::exchange(projects_, projects) != projects)
        hooks_.onProjects(projects);
      takeListing(listing);
      for (const std::string& shader : due)
        enqueue(shader, publisher_.hasChecked(shader) ? Urgent : Usual);
      // Their headers are waiting to show the chosen variant.
      for (const VariantChoice& choice : hooks_.orderFor({}).choices)
        if (isAfresh)
          enqueue(choice.shader, Urgent);
      if (publishes_)
        publisher_.setChecked(listingSource, diagnostics);
      hooks_.onListing(listing, listedDocuments);
    };
  });
}

void ProjectCheck::takeListing(const ShaderListing& listing) {
  auto earlier = std::exchange(shaders_, {});
  for (const std::string& shader : listing.shaders) {
    if (auto known = earlier.extract(shader))
      shaders_.insert(std::move(known));
    else if (shaders_.try_emplace(shader).second)
      enqueue(shader, Usual);
  }
  for (const std::string& shader : llvm::make_first_range(earlier)) {
    for (std::set<std::string>& queue : queues_)
      queue.erase(shader);
    publisher_.setChecked(shader, {});
    if (!documents_.at(shader))
      readers_.forget(shader);
  }
  problems_ = listing.problems;
}

void ProjectCheck::index(const std::string& root) {
  const auto known = indexes_.find(root);
  const auto before = known == indexes_.end() ? nullptr : known->second;
  showsProgress_ |= !before;
  run([this, root, before, store = store()] {
    std::shared_ptr<const HostIndex> after;
    try {
      after =
          analyzer_.hostIndexes().indexOf(root, *store, [&](std::size_t done, std::size_t total) {
            if (!before && done % filesPerReport == 0)
              loop_.post([=, this] { report(format("{0:N} of {1:N} C++ files", done, total)); });
            return true;
          });
    } catch (const std::exception&) {
      after = before;
    }
    const bool isTracedOtherwise =
        before && after != before && before->tracedFacts() != after->tracedFacts();
    return [this, root, after, isTracedOtherwise] {
      indexes_[root] = after;
      // No saved script is to blame, but a shader that now declares a buffer or no longer does.
      if (isTracedOtherwise && mayAlterPairs_.empty())
        for (const std::string& shader : readers_.searchingCpp())
          enqueue(shader, Usual);
      if (after)
        hooks_.onIndex(root, isTracedOtherwise || hasHostChanged_);
      hasHostChanged_ &= !rootsToIndex_.empty();
    };
  });
}

void ProjectCheck::check(const std::string& shader, Queue queue) {
  ReviewOrder order = hooks_.orderFor(shader);
  order.store = store();
  order.depth = queue == InFull ? ReviewDepth::Findings : ReviewDepth::Sample;
  order.choices.clear();
  order.relatives.partners.clear();
  if (queue != InFull)
    order.relatives.hosts.clear();
  isInFull_ = queue == InFull;
  report({});
  run([this, shader, queue, order = std::move(order), documents = documents_,
       since = storeMadeAt_] {
    auto checked = std::make_shared<CheckedShader>(
        checkShader(shader, order, analyzer_, documents, isOvertaken_));
    return [=, this] { takeChecked(shader, queue, std::move(*checked), since); };
  });
}

void ProjectCheck::takeChecked(const std::string& shader, Queue queue, CheckedShader checked,
                               llvm::sys::TimePoint<> since) {
  if (neededListing_ == Listing::Afresh)
    return;
  const auto wasRead = [&](const std::string& path) { return checked.dependencies.contains(path); };
  if (isOvertaken_ || llvm::any_of(changedSince_, wasRead))
    return enqueue(shader, queue);
  if (checked.footprint)
    hooks_.onFootprint(shader, *checked.footprint, since);
  hooks_.onMisses(checked.searchedFolders, since);
  if (!checked.awaitedIndex.empty() && !indexes_.contains(checked.awaitedIndex)) {
    rootsToIndex_.insert(checked.awaitedIndex);
    return enqueue(shader, Urgent);
  }
  ++checkedCount_;
  shaders_.at(shader) = {checked.settings, std::move(checked.mirrored),
                         checked.diagnostics && !checked.hasUnknownAnswer, checked.isUnitys};
  if (publishes_ && checked.diagnostics)
    publisher_.setChecked(shader, std::move(*checked.diagnostics));
  else if (publishes_ && !documents_.at(shader))
    enqueue(shader, InFull);
}

void ProjectCheck::finish() {
  if (std::exchange(checkedCount_, 0) > 0 && publishes_)
    publisher_.setChecked(mirrorsSource,
                          unmetMirrorDiagnostics(shaders_, folders_, *store(), documents_));
  if (std::exchange(showsProgress_, false))
    hooks_.onProgress(0, 0, {});
}

void ProjectCheck::report(std::string message) {
  std::size_t total = checkedCount_ + 1;
  for (const std::set<std::string>& queue : queues_)
    total += queue.size();
  showsProgress_ |= total >= leastForProgress;
  if (showsProgress_)
    hooks_.onProgress(checkedCount_, total,
                      message.empty() ? format("{0:N} of {1:N}", checkedCount_, total)
                                      : std::move(message));
}

std::shared_ptr<SourceStore> ProjectCheck::store() {
  if (!store_) {
    storeMadeAt_ = std::chrono::system_clock::now();
    store_ = std::make_shared<SourceStore>(documents_.overlays());
  }
  return store_;
}

} // namespace hlsl_layout::lsp
