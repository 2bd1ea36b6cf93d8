#pragma once

#include "analysis/host/index/shader_names.h"
#include "analysis/host/index/unsearched_files.h"
#include "analysis/host/model/host_program.h"

#include <llvm/ADT/ArrayRef.h>

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout {

struct HostFacts;

/// A place where a struct, or a variable of it, is handed to a call.
struct HostUse {
  const HostFile* file = nullptr;
  const HostCall* call = nullptr;
  const HostArgument* argument = nullptr;
};

/// The structs below one folder at one time. It never changes, so threads may share it. Folders of
/// other people's code are left out unless they hold shaders.
class HostIndex {
public:
  struct State;
  explicit HostIndex(std::unique_ptr<State> state);
  ~HostIndex();

  const std::string& root() const;
  /// By path. A file that has not changed is the same object in the next index.
  llvm::ArrayRef<std::shared_ptr<const HostFile>> files() const;
  /// Those of them that have `topics`.
  llvm::ArrayRef<const HostFile*> filesWithApi() const;
  /// By canonical path; or null.
  const HostFile* fileAt(const std::string& path) const;
  const UnsearchedFiles& unsearched() const;
  /// The ways by which the program's buffers are traced to one of `unit`, in any language.
  std::vector<HostBinding> bindingsOf(const Unit& unit, const Buffer& buffer) const;
  /// All such ways, without places. Edits that leave it equal change no binding.
  std::string tracedFacts() const;
  /// The files that include `file` directly.
  std::vector<const HostFile*> includersOf(const HostFile& file) const;
  /// In its own file and those that include it directly.
  std::vector<HostUse> usesOf(const HostStruct& host) const;
  /// Those that name the struct, or a member or global of it.
  const std::vector<const HostFile*>& usersOf(const HostStruct& host) const;
  const ShaderNames& shaderNames() const;

  /// Worked out when first asked for, in a few milliseconds. Null only if `mayParse` is false and
  /// it is not known yet. The thread needs `clangStackBytes` of stack.
  std::shared_ptr<const HostLayout> layoutOf(const HostStruct& host, const HostSettings& settings,
                                             SourceStore& store, bool mayParse = true) const;
  /// The same for a type that a user or a shared header names. Its file may lie anywhere.
  std::shared_ptr<const HostLayout> layoutOf(const HostTarget& target, const HostSettings& settings,
                                             SourceStore& store, bool mayParse = true) const;

  /// Of a constant expression in a function of one of `files`, as `layoutOf` works.
  std::optional<HostValue> valueOf(const SourceRange& expression, const HostSettings& settings,
                                   SourceStore& store, bool mayParse = true) const;
  /// What these files tell the graphics API, as `layoutOf` works.
  std::shared_ptr<const HostFacts> factsOf(llvm::ArrayRef<const HostFile*> files,
                                           const HostSettings& settings, SourceStore& store,
                                           bool mayParse = true) const;

private:
  friend class HostIndexes;
  std::unique_ptr<State> state_;
};

/// Told how many of the files are read. Returning false gives the build up.
using IndexProgress = std::function<bool(std::size_t done, std::size_t total)>;

/// The index of each root, for a run or the life of a server. Threads may share it.
class HostIndexes {
public:
  /// For a first build, which all units wait for. Call it before anything else.
  void scanOn(std::size_t threads) { scanningThreads_ = threads; }

  /// Builds it, or reads again what has changed, or waits for the thread that does. It is the same
  /// object for as long as no file of it changes. Null only if `progress` gave up. An
  /// empty root has no files, but lays out what is named.
  std::shared_ptr<const HostIndex> indexOf(const std::string& root, SourceStore& store,
                                           const IndexProgress& progress = {});
  /// The last one built, which may be out of date; or null. It never waits for a build.
  std::shared_ptr<const HostIndex> latest(const std::string& root) const;
  /// Whether `indexOf` has nothing to read.
  bool isCurrent(const std::string& root) const;

  /// The file at a canonical path was edited, made or deleted. Returns whether that may concern an
  /// index. From now on it is read from `unsaved`, or if that is null from the disk.
  bool noteChange(const std::string& path, std::shared_ptr<const SourceFile> unsaved = nullptr);
  /// Any file may have changed, so the next `indexOf` looks at all of them.
  void noteUnknownChanges();
  /// Takes over what `other` has read, so that a change can be tried without touching it.
  void startFrom(const HostIndexes& other);

private:
  struct Root {
    std::mutex building;
    /// The rest is guarded by `mutex_`.
    std::shared_ptr<const HostIndex> index;
    std::set<std::string> changed;
    bool needsListing = true;
    bool isBuilding = false;

    bool isCurrent() const { return index && changed.empty() && !needsListing && !isBuilding; }
  };

  std::size_t scanningThreads_ = 1;
  mutable std::mutex mutex_;
  std::map<std::string, Root> roots_;
  Overlays unsaved_;
  std::set<std::string> everNoted_;
};

} // namespace hlsl_layout
