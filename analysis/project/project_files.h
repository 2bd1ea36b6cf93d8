#pragma once

#include "analysis/builds/shader_tools_config.h"
#include "analysis/project/inferred/inferred_build.h"
#include "analysis/project/inferred/root_finder.h"
#include "analysis/project/lock.h"
#include "analysis/project/project.h"
#include "analysis/project/unity/unity_compiler.h"

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout {

/// Reads each file once, and repeats what it threw.
template <typename Value>
class ReadOnce {
public:
  const Value& get(const std::string& path, llvm::function_ref<Value()> read) {
    const auto [place, isNew] = entries_.try_emplace(path);
    auto& [value, error] = place->second;
    try {
      if (isNew)
        value = read();
    } catch (const FileError& failure) {
      error = failure;
    } catch (const InputError& failure) {
      error.emplace(Origin{path}, failure.what());
    }
    if (error)
      throw FileError(*error);
    return value;
  }

private:
  std::map<std::string, std::pair<Value, std::optional<FileError>>> entries_;
};

/// The files that say how shaders are compiled, and what is worked out where none does. Paths are
/// canonical. What reads a file throws `InputError`.
class ProjectFiles {
public:
  ProjectFiles(SourceStore& store, Arguments overrides, std::vector<std::string> workingFolders)
      : store_(store), overrides_(std::move(overrides)), roots_(std::move(workingFolders)) {}

  SourceStore& store() { return store_; }
  const Arguments& overrides() const { return overrides_; }
  RootFinder& roots() { return roots_; }
  UnityCompiler& unity() { return unity_; }

  const Project& projectAt(const std::string& path);
  /// The nearest; or null.
  const Project* projectAbove(const std::string& folder);
  /// `project` is the shader's, or null.
  std::string rootFor(const std::string& shader, const Project* project);
  std::shared_ptr<const LockFile> lockFor(const std::string& shader, const Project* project);
  /// One for each variant that `shadertoolsconfig.json` files give the shader, and at least one.
  std::vector<ShaderToolsLayer> toolLayersFor(const std::string& shader, bool wantsVariants);
  InferredBuild& inferredFor(const std::string& root);

  /// Each text is taken only once.
  void note(std::string text);
  std::vector<std::string> takeNotes() { return std::exchange(notes_, {}); }

private:
  SourceStore& store_;
  Arguments overrides_;
  RootFinder roots_;
  std::map<std::string, InferredBuild> inferred_;
  UnityCompiler unity_{store_, std::bind_front(&ProjectFiles::note, this)};
  std::set<std::string> noted_;
  std::vector<std::string> notes_;
  ReadOnce<Project> projects_;
  ReadOnce<ShaderToolsConfig> toolConfigs_;
  ReadOnce<std::shared_ptr<const LockFile>> locks_;
};

} // namespace hlsl_layout
