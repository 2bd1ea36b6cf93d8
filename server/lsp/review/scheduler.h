#pragma once

#include "analysis/frontend/clang/worker_pool.h"
#include "protocol/transport.h"
#include "server/lsp/review/reviewer.h"

#include <atomic>
#include <chrono>
#include <functional>
#include <map>

namespace hlsl_layout::lsp {

/// Keeps a review of each open document's current text. Reviews run on the workers, one at a time
/// for each document, and are dropped when a change overtakes them. For the event loop's thread.
class Scheduler {
public:
  /// Gets null if the document is closed first.
  using Waiter = std::function<void(const std::shared_ptr<const Review>&)>;

  struct Hooks {
    std::function<ReviewOrder(const std::string& path)> orderFor;
    std::function<Relatives(const std::string& path)> relativesOf;
    /// True while a review of a header should rather wait for a shader that includes it.
    std::function<bool(const std::string& path)> mayFindHost;
    Waiter onReview;
  };

  Scheduler(protocol::Transport& loop, WorkerPool& workers, WorkerPool& groupWorker,
            Analyzer& analyzer, Hooks hooks)
      : loop_(loop), workers_(workers), groupWorker_(groupWorker), analyzer_(analyzer),
        hooks_(std::move(hooks)) {}

  /// Reviews a document, for the first time or again.
  void renew(const std::string& path);
  void renewAll();
  /// The same, for news from the background: requests are answered from the last review meanwhile.
  void improve(const std::string& path);
  /// From now on, requests wait for the reviews that `improve` has asked for.
  void awaitImprovements();
  /// Reviews again what rests on a file, but for the documents `spared`.
  void fileChanged(const std::string& path, const std::set<std::string>& spared = {});
  /// Improves the reviews of documents that now have a better host, or another partner.
  void offerRelatives();
  void forget(const std::string& path);

  /// Null while the latest review is out of date.
  std::shared_ptr<const Review> current(const std::string& path) const;
  /// Calls at once if there is a current review. With `needsGroups`, one that lacks nothing but the
  /// thread groups of the variant that it shows will not do.
  void withReview(const std::string& path, Waiter waiter, bool needsGroups = false);
  /// Each document has a review, though more of it may be to come.
  bool isIdle() const;
  bool isDone() const;

private:
  /// One attempt at a review.
  struct Run {
    Run(Analyzer& analyzer, ReviewOrder order)
        : path(order.document.path()), relatives(order.relatives),
          reviewer(analyzer, std::move(order)) {}

    const std::string path;
    const Relatives relatives;
    /// For the workers only.
    Reviewer reviewer;
    std::atomic<bool> isOvertaken = false;
  };

  struct Entry {
    std::shared_ptr<Run> run;
    /// One of `workers_` has `run`, or is about to get the next one.
    bool isBusy = false;
    /// Files that changed since `run` began, which it may turn out to have read.
    std::set<std::string> changedSince;
    /// The latest of `run`, which is held back while more is soon to come.
    std::shared_ptr<const Review> latest;
    bool isShown = false;
    /// The review that is being improved on.
    std::shared_ptr<const Review> standIn;
    bool isPatient = true;
    /// Each with `needsGroups`.
    std::vector<std::pair<Waiter, bool>> waiters;
  };

  void start(const std::string& path);
  void work(const std::shared_ptr<Run>& run, std::chrono::milliseconds slice);
  void take(const std::shared_ptr<Run>& run, const std::shared_ptr<const Review>& review);
  void showIfReady(const std::string& path);
  bool hasNewRelative(const Run& run, const Review& review) const;
  Entry* entryOf(const Run& run);

  protocol::Transport& loop_;
  WorkerPool& workers_;
  /// Runs thread groups. Nothing waits for it, not even the next review of the same document.
  WorkerPool& groupWorker_;
  Analyzer& analyzer_;
  Hooks hooks_;
  std::map<std::string, Entry> entries_;
};

} // namespace hlsl_layout::lsp
