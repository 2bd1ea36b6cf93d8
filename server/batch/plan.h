#pragma once

#include "analysis/project/baseline.h"
#include "analysis/project/workspace.h"
#include "server/batch/commands.h"

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout {

/// The shaders that a command works on. Their jobs are made again when needed, so that memory
/// grows with one file's variants and not with the project's.
class Plan {
public:
  struct Entry {
    std::string path;
    std::size_t unitCount = 0;
  };

  /// Prints what is wrong with some inputs, and goes on with the rest. Throws `InputError` if a
  /// path matches no shader or nothing is left.
  explicit Plan(const Inputs& inputs);

  /// The headers and host files that were named. For these, `shaders` starts with their whole tree.
  const std::set<std::string>& dependencies() const { return dependencies_; }
  /// Of that tree, keeps only `dependents`.
  void keepDependents(const std::set<std::string>& dependents);
  /// Takes one of `dependencies` for a shader after all.
  void addAsShader(const std::string& path);

  /// Keeps whole files, so that each finding counts all variants. Shards get about as many units.
  void keepShard(Shard shard);

  /// Throws `FileError` for a broken lock file of any of the shaders.
  void requireReadableLocks() const;

  const std::vector<Entry>& shaders() const { return shaders_; }
  enum class Unlisted : std::uint8_t { Left, Taken };
  /// The other shaders under the same `Job::root`s, as far as they can be read.
  std::vector<Entry> bystanders(Unlisted unlisted = Unlisted::Left);
  std::size_t unitCount() const;
  std::vector<Job> jobsFor(const std::string& shader);
  /// Found in folders, but left out since their project does not list them.
  const std::vector<std::string>& unlisted() const { return unlisted_; }
  /// Of the folders that were named, as in `ShaderListing`. A shard has none.
  const std::vector<std::string>& headers() const { return headers_; }
  const std::vector<std::string>& unread() const { return unread_; }
  const std::vector<std::string>& errors() const { return errors_; }
  /// Files that a search found and that cannot be read, with the reason.
  const std::map<std::string, std::string>& unreadable() const { return unreadable_; }
  /// The path lies in a folder that was named.
  bool wasSearched(const std::string& path) const;
  /// It is a shader of this run, or of another shard.
  bool isPlanned(const std::string& path) const { return planned_.contains(path); }
  const std::vector<std::string>& searchedFolders() const { return searched_; }
  /// Null if they are not heeded.
  const std::shared_ptr<Baselines>& baselines() const { return baselines_; }
  SourceStore& store() { return store_; }

private:
  std::vector<std::string> shadersAt(const std::string& path);
  std::vector<std::string> shadersIn(const std::string& folder);
  void addShader(const std::string& path);
  std::vector<Job> wantedJobsOf(const std::string& shader);
  bool mustAnswer(const Job& job);
  void addError(const InputError& error);

  SourceStore store_;
  Workspace workspace_;
  std::vector<std::string> typedArgs_;
  bool isPortable_;
  bool takesExtraVariants_;
  bool followsDependents_;
  std::shared_ptr<Baselines> baselines_;
  std::set<std::string> named_;
  std::vector<std::string> searched_;
  std::set<std::string> dependencies_;
  /// The shaders that are there only as they may depend on those.
  std::set<std::string> suspects_;
  std::set<std::string> planned_;
  std::map<std::string, std::string> unreadable_;
  std::vector<Entry> shaders_;
  std::vector<std::string> unlisted_;
  std::vector<std::string> headers_;
  std::vector<std::string> unread_;
  std::vector<std::string> errors_;
  std::set<std::string> projectFolders_;
  std::map<std::string, std::shared_ptr<const LockFile>> locks_;
};

} // namespace hlsl_layout
