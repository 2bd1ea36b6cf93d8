#pragma once

#include "protocol/connection.h"
#include "server/lsp/background/project_check.h"
#include "server/lsp/features/places.h"
#include "server/lsp/review/fix_finder.h"
#include "server/lsp/review/scheduler.h"
#include "server/lsp/state/disk_watch.h"
#include "server/lsp/state/progress.h"
#include "server/lsp/state/tree_watch.h"

namespace hlsl_layout::lsp {

/// The state of an initialised server: it takes in what changes, in the editor and on the disk, and
/// keeps the reviews and the diagnostics up to date. For the event loop's thread.
class Session {
public:
  Session(protocol::Transport& loop, protocol::Connection& connection, Client client);

  /// Each of these takes the parameters of the notification of its name.
  void initialized(const Json& params);
  void didOpen(const Json& params);
  void didChange(const Json& params);
  void didSave(const Json& params);
  void didClose(const Json& params);
  void didChangeWatchedFiles(const Json& params);
  void didChangeWorkspaceFolders(const Json& params);
  void didChangeConfiguration(const Json& params);

  /// Takes the section `hlslLayout`, and tells the user if it is wrong.
  void configure(const Json& section);
  /// For the shader and its headers.
  void selectVariant(const VariantChoice& choice);
  /// Takes in now what has changed in the files that open documents rest on.
  void catchUpWithDisk() { filesChanged(disk_.changedFiles()); }
  /// The same for all of the project, which takes a while.
  void lookAtDisk();
  /// Calls once all that is known of has been checked and published.
  void whenSettled(const std::function<void()>& then);
  void showError(const std::string& message);
  /// What has been typed since the document's current review, if that still serves; or null.
  const TextChange* changeSinceReview(const std::string& path) const;
  /// Has a review of the very text made, in place of such a one.
  void catchUpWithText(const std::string& path);
  /// Made when first asked for; one for each of `Review::regions`.
  const std::deque<Places>& placesOf(const std::shared_ptr<const Review>& review);
  /// Of the shaders that include a file: all, or only the open ones and a few more.
  Bystanders bystandersOf(const Review& review, bool wantsAll) const;

  const Client& client() const { return client_; }
  const EditorSettings& settings() const { return settings_; }
  const Documents& documents() const { return documents_; }
  const ProjectCheck& projectCheck() const { return check_; }
  Scheduler& scheduler() { return scheduler_; }
  Analyzer& analyzer() { return analyzer_; }
  WorkerPool& workers() { return workers_; }

private:
  /// What is kept for an open document.
  struct View {
    llvm::sys::TimePoint<> orderedAt;
    std::shared_ptr<const Review> review;
    std::deque<Places> places;
    /// Set while the review rests on an earlier text: of the document, or of one other file.
    std::optional<TextChange> change;
    /// The files and folders whose change may outdate the review.
    std::set<std::string> watched;
  };

  ReviewOrder orderFor(const std::string& path);
  ReviewOrder commonOrderFor(const std::string& path) const;
  Relatives relativesOf(const std::string& path) const;
  void onReview(const std::shared_ptr<const Review>& review);
  std::set<std::string> carryReviewsOver(const std::string& edited);
  bool carryReview(const std::string& path, const TextChange& change);
  void catchUpWithFacts(const std::string& edited);
  void announceReview(const Review& review);
  void onListing(const ShaderListing& listing, const std::set<std::string>& listedDocuments);
  void onFootprint(const std::string& shader, const Footprint& footprint,
                   llvm::sys::TimePoint<> since);
  void onIndex(const std::string& root, bool mayPairDifferently);
  void onProgress(std::size_t done, std::size_t total, std::string message);
  void reportFilesRead(const std::vector<std::string>& paths);
  void refreshAnnotations();
  void coverFolderOf(const Document& document);
  /// Another text stands for the file now, or the same one from another source. `before` is null if
  /// it is not known.
  void textChanged(const std::string& path, bool isOtherText,
                   std::shared_ptr<const SourceFile> before = nullptr);
  void filesChanged(const std::vector<std::string>& paths);
  void treeChanged(const TreeWatch::Changes& changes);
  bool bearsOnProject(const std::string& path) const;
  std::shared_ptr<Projects> readProjects() const;
  void reloadProjects();
  void watchFolders();
  void scanFolders();
  void pollDisk();

  protocol::Transport& loop_;
  protocol::Connection& connection_;
  Client client_;
  EditorSettings settings_;
  Documents documents_;
  std::map<std::string, View> views_;
  std::shared_ptr<Projects> projects_;
  llvm::sys::TimePoint<> projectsReadAfter_;
  /// Checked besides the workspace's, for documents that lie outside it.
  std::set<std::string> extraFolders_;
  /// Where host code has been searched for, which may lie around the workspace.
  std::set<std::string> indexedFolders_;
  std::set<std::string> loggedNotes_;
  VariantChoices choices_;
  ReaderIndex readers_;
  bool isInitialized_ = false;
  bool isRefreshDue_ = false;
  bool hasFreedMemory_ = false;
  Analyzer analyzer_;
  /// What the open documents rest on, and what the rest of the project does.
  DiskWatch disk_;
  DiskWatch projectDisk_;
  TreeWatch tree_;
  Publisher publisher_;
  Progress progress_;
  Scheduler scheduler_;
  ProjectCheck check_;
  /// Last, so that their threads end before what they use. Two, so that one slow document or fix
  /// holds up no other.
  WorkerPool workers_{2};
  WorkerPool groupWorker_{1};
  WorkerPool backgroundWorker_{1};
};

} // namespace hlsl_layout::lsp
