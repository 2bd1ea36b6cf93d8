#pragma once

#include "analysis/frontend/clang/worker_pool.h"
#include "protocol/transport.h"
#include "server/lsp/background/changed_files.h"
#include "server/lsp/background/project_problems.h"
#include "server/lsp/background/shader_check.h"
#include "server/lsp/publisher.h"

#include <array>

namespace hlsl_layout::lsp {

/// Finds the workspace's shaders, indexes its C++ and checks each shader, one step at a time on a
/// worker of its own, and again after changes. No request waits for it. For the event loop's
/// thread.
class ProjectCheck {
public:
  struct Hooks {
    /// Lacks the document and the store. For an empty path, it is what all orders share.
    std::function<ReviewOrder(const std::string& shader)> orderFor;
    /// As the disk has them now.
    std::function<std::shared_ptr<Projects>()> readProjects;
    /// Those are in use from now on, and differ at most in what is worked out from sources.
    std::function<void(std::shared_ptr<Projects>)> onProjects;
    std::function<bool(const std::string& path)> hasNamesake;
    /// A change of the file has turned out to alter what the host program says.
    std::function<void(const std::string& path)> onNewFacts;
    /// With the open documents that a project lists.
    std::function<void(const ShaderListing&, const std::set<std::string>& listedDocuments)>
        onListing;
    /// What the user should hear once, though it is no finding.
    std::function<void(const std::string&)> onNote;
    /// `since` is a time before any of the files was read.
    std::function<void(const std::string& shader, const Footprint&, llvm::sys::TimePoint<> since)>
        onFootprint;
    /// Folders in which an include that is missing would appear.
    std::function<void(const std::vector<std::string>&, llvm::sys::TimePoint<> since)> onMisses;
    /// The index of a folder's C++ is up to date.
    std::function<void(const std::string& root, bool mayPairDifferently)> onIndex;
    /// Last with `done == total`.
    std::function<void(std::size_t done, std::size_t total, std::string message)> onProgress;
  };

  ProjectCheck(protocol::Transport& loop, WorkerPool& worker, Analyzer& analyzer,
               const Documents& documents, ReaderIndex& readers, Publisher& publisher, Hooks hooks)
      : loop_(loop), worker_(worker), analyzer_(analyzer), documents_(documents), readers_(readers),
        publisher_(publisher), hooks_(std::move(hooks)) {}

  /// Starts over. Without `publishes`, it only learns which shaders read which files.
  void scan(std::shared_ptr<Projects> projects, std::vector<std::string> folders, bool publishes);
  /// The text that stands for a file is another now. `before` is null if it is not known.
  void fileChanged(const std::string& path, std::shared_ptr<const SourceFile> before);
  /// Its changes are on the disk, so that what they mean for shaders which do not read it is worth
  /// its time.
  void fileSaved(const std::string& path);
  /// An include that was missing may be there now.
  void filesAppeared();
  /// For a shader whose findings came from its document, until that was closed.
  void takeBack(const std::string& shader);
  void needIndex(const std::string& root);

  bool lists(const std::string& shader) const { return shaders_.contains(shader); }
  /// Some shader has not been read since the last `scan`.
  bool isScanning() const { return isScanning_; }
  bool isIdle() const { return !isBusy_ && !isPaused_; }
  /// What is wrong with the project and build files.
  const std::vector<FileError>& problems() const { return problems_; }

private:
  enum Queue : std::uint8_t { Urgent, Usual, InFull };

  void enqueue(const std::string& shader, Queue queue);
  void resumeAfterPause();
  void next();
  /// `work` runs on the worker, and what it returns on the loop.
  void run(std::function<std::function<void()>()> work);
  void weigh();
  void takeChanged(const ChangedFile& file);
  void takeSaved(const std::string& path);
  void renewIndexesOf(const std::string& path);
  void list();
  /// Only shaders that are new are checked.
  void takeListing(const ShaderListing& listing);
  void index(const std::string& root);
  void check(const std::string& shader, Queue queue);
  void takeChecked(const std::string& shader, Queue queue, CheckedShader checked,
                   llvm::sys::TimePoint<> since);
  void finish();
  void report(std::string message);
  std::shared_ptr<SourceStore> store();

  protocol::Transport& loop_;
  WorkerPool& worker_;
  Analyzer& analyzer_;
  const Documents& documents_;
  ReaderIndex& readers_;
  Publisher& publisher_;
  Hooks hooks_;

  std::shared_ptr<Projects> projects_;
  std::vector<std::string> folders_;
  bool publishes_ = false;
  std::map<std::string, ShaderOutcome> shaders_;
  std::vector<FileError> problems_;
  /// Null after a change, until it is needed.
  std::shared_ptr<SourceStore> store_;
  llvm::sys::TimePoint<> storeMadeAt_;
  /// As the shaders were last checked with.
  Indexes indexes_;
  /// What has yet to be weighed.
  EarlierTexts changed_;
  std::set<std::string> saved_;
  /// Files whose changes may, once they are saved, alter pairs or jobs of any shader, or the
  /// findings of their many includers.
  std::set<std::string> mayAlterPairs_;
  std::set<std::string> mayAlterJobs_;
  std::set<std::string> mayAlterIncluders_;
  /// Open documents may now get other partners.
  bool hasHostChanged_ = false;

  /// With `Again`, the projects are read anew, and only what differs is checked.
  enum class Listing : std::uint8_t { None, Again, Afresh };
  Listing neededListing_ = Listing::None;
  std::set<std::string> rootsToIndex_;
  std::array<std::set<std::string>, 3> queues_;
  bool isScanning_ = false;
  bool isBusy_ = false;
  /// Counts the pauses, of which only the latest ends in `next`.
  std::uint64_t pauses_ = 0;
  bool isPaused_ = false;
  /// Of the step that the worker has.
  std::atomic<bool> isOvertaken_ = false;
  /// It reads all variants of a shader, which may take long, and so gives way to any other.
  bool isInFull_ = false;
  std::set<std::string> changedSince_;
  std::size_t checkedCount_ = 0;
  bool showsProgress_ = false;
};

} // namespace hlsl_layout::lsp
