#include "server/lsp/review/scheduler.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace hlsl_layout::lsp {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// How long a partial review is held back, in the hope of the whole.
constexpr auto patience = 1500ms;
/// After this, a review with many variants lets other documents have the worker.
constexpr auto timeSlice = 500ms;
/// What the thread groups of some variants have shown is published after this.
constexpr auto groupSlice = 100ms;

} // namespace

void Scheduler::renew(const std::string& path) {
  Entry& entry = entries_[path];
  entry.latest = entry.standIn = nullptr;
  entry.isShown = false;
  if (entry.run)
    entry.run->isOvertaken = true;
  // Posted, so that edits which arrived together are reviewed together.
  if (!std::exchange(entry.isBusy, true)) {
    entry.run = nullptr;
    loop_.post([this, path] { start(path); });
  }
}

void Scheduler::renewAll() {
  for (const auto& [path, entry] : entries_)
    renew(path);
}

void Scheduler::improve(const std::string& path) {
  auto review = current(path);
  renew(path);
  entries_.at(path).standIn = std::move(review);
}

void Scheduler::awaitImprovements() {
  for (Entry& entry : llvm::make_second_range(entries_))
    entry.standIn = nullptr;
}

void Scheduler::fileChanged(const std::string& path, const std::set<std::string>& spared) {
  for (auto& [document, entry] : entries_) {
    if (spared.contains(document))
      continue;
    const auto readsIt = [&](const auto& review) {
      return review && review->dependencies.contains(path);
    };
    if (document == path || readsIt(entry.latest) || readsIt(entry.standIn))
      renew(document);
    else if (entry.isBusy)
      entry.changedSince.insert(path);
  }
}

void Scheduler::offerRelatives() {
  for (const auto& [path, entry] : entries_) {
    if (entry.latest && hasNewRelative(*entry.run, *entry.latest))
      improve(path);
    else
      showIfReady(path);
  }
}

void Scheduler::forget(const std::string& path) {
  const auto entry = entries_.extract(path);
  if (!entry)
    return;
  if (entry.mapped().run)
    entry.mapped().run->isOvertaken = true;
  for (const Waiter& waiter : llvm::make_first_range(entry.mapped().waiters))
    waiter(nullptr);
}

std::shared_ptr<const Review> Scheduler::current(const std::string& path) const {
  const auto entry = entries_.find(path);
  if (entry == entries_.end())
    return nullptr;
  return entry->second.isShown ? entry->second.latest : entry->second.standIn;
}

void Scheduler::withReview(const std::string& path, Waiter waiter, bool needsGroups) {
  const auto review = current(path);
  const bool lacksGroups =
      review && review->isComplete && review->awaitsGroups && review->analysis->awaitsGroups;
  if (review && !(needsGroups && lacksGroups))
    waiter(review);
  else
    entries_.at(path).waiters.emplace_back(std::move(waiter), needsGroups);
}

bool Scheduler::isIdle() const {
  return llvm::all_of(llvm::make_second_range(entries_), std::mem_fn(&Entry::isShown));
}

bool Scheduler::isDone() const {
  return llvm::all_of(llvm::make_second_range(entries_), [](const Entry& entry) {
    return entry.isShown && entry.latest->isComplete && !entry.latest->awaitsGroups;
  });
}

void Scheduler::start(const std::string& path) {
  const auto place = entries_.find(path);
  // It may have been closed, or closed and opened again, since this was posted.
  if (place == entries_.end() || place->second.run)
    return;
  Entry& entry = place->second;
  entry.run = std::make_shared<Run>(analyzer_, hooks_.orderFor(path));
  entry.changedSince.clear();
  entry.isPatient = true;
  workers_.post([this, run = entry.run] { work(run, 0ms); });
  loop_.postAfter(patience, [this, weakRun = std::weak_ptr(entry.run)] {
    const auto run = weakRun.lock();
    if (Entry* waiting = run ? entryOf(*run) : nullptr) {
      waiting->isPatient = false;
      showIfReady(run->path);
    }
  });
}

void Scheduler::work(const std::shared_ptr<Run>& run, std::chrono::milliseconds slice) {
  const auto end = Clock::now() + slice;
  const bool wasComplete = run->reviewer.isComplete();
  while (!run->isOvertaken && !run->reviewer.isDone()) {
    run->reviewer.step([own = run.get()] { return own->isOvertaken.load(); });
    if (Clock::now() >= end || run->reviewer.isComplete() != wasComplete)
      break;
  }
  loop_.post([this, run, review = run->isOvertaken ? nullptr : run->reviewer.soFar()] {
    take(run, review);
  });
}

void Scheduler::take(const std::shared_ptr<Run>& run, const std::shared_ptr<const Review>& review) {
  Entry* entry = entryOf(*run);
  if (!entry)
    return;
  entry->isBusy = false;
  const auto wasRead = [&](const std::string& path) { return review->dependencies.contains(path); };
  if (!run->isOvertaken && llvm::any_of(entry->changedSince, wasRead))
    return renew(run->path);
  if (run->isOvertaken || hasNewRelative(*run, *review))
    return improve(run->path);
  entry->latest = review;
  entry->isShown = false;
  if (!review->isComplete) {
    entry->isBusy = true;
    workers_.post([this, run] { work(run, timeSlice); });
  }
  showIfReady(run->path);
  // Only now, lest it take the core that sends the other findings.
  if (review->isComplete && review->awaitsGroups)
    groupWorker_.post([this, run] { work(run, groupSlice); });
}

void Scheduler::showIfReady(const std::string& path) {
  Entry& entry = entries_.at(path);
  const auto review = entry.latest;
  if (!review || entry.isShown)
    return;
  const bool awaitsHost = review->wantsHost && !review->hasHost() && hooks_.mayFindHost(path);
  if (entry.isPatient && (!review->isComplete || awaitsHost))
    return;
  entry.isShown = true;
  entry.standIn = nullptr;
  hooks_.onReview(review);
  for (auto& [waiter, needsGroups] : std::exchange(entry.waiters, {}))
    withReview(path, std::move(waiter), needsGroups);
}

bool Scheduler::hasNewRelative(const Run& run, const Review& review) const {
  const Relatives now = hooks_.relativesOf(run.path);
  const auto hasNews = [](llvm::ArrayRef<std::string> shaders, llvm::ArrayRef<std::string> known) {
    return llvm::any_of(shaders,
                        [&](const std::string& one) { return !llvm::is_contained(known, one); });
  };
  // A header that has a host leaves it only for a new favourite.
  const std::size_t considered = review.hasHost() ? 1 : SIZE_MAX;
  return hasNews(now.partners, run.relatives.partners) ||
         (review.wantsHost && hasNews(llvm::ArrayRef(now.hosts).take_front(considered),
                                      llvm::ArrayRef(run.relatives.hosts).take_front(considered)));
}

Scheduler::Entry* Scheduler::entryOf(const Run& run) {
  const auto place = entries_.find(run.path);
  return place != entries_.end() && place->second.run.get() == &run ? &place->second : nullptr;
}

} // namespace hlsl_layout::lsp
