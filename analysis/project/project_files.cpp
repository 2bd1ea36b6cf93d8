#include "analysis/project/project_files.h"

#include "analysis/builds/build_files.h"
#include "analysis/files/paths.h"
#include "analysis/project/workspace.h"

namespace hlsl_layout {

const Project& ProjectFiles::projectAt(const std::string& path) {
  return projects_.get(path, [&] {
    // Paths count from where the file stands, even if it is a link.
    const auto read = store_.read(path);
    Project project = readProject(SourceFile(path, read->text()), overrides_, store_);
    for (const FileError& warning : project.warnings)
      note(format("Went on without an import: {0}:{1}: {2}. If it says how shaders are compiled, "
                  "set its 'properties' in the project file.",
                  relativePath(warning.origin().path, project.folder()), warning.origin().line,
                  warning.reason()));
    return project;
  });
}

const Project* ProjectFiles::projectAbove(const std::string& folder) {
  const auto path = findAbove(store_, folder, projectFileName);
  return path ? &projectAt(*path) : nullptr;
}

std::shared_ptr<const LockFile> ProjectFiles::lockFor(const std::string& shader,
                                                      const Project* project) {
  const std::string path = project ? joinPath(project->folder(), lockFileName)
                                   : findAbove(store_, folderOf(shader), lockFileName).value_or("");
  if (path.empty() || !store_.isFile(path))
    return nullptr;
  return locks_.get(path, [&] { return std::make_shared<LockFile>(store_.read(path)); });
}

std::vector<ShaderToolsLayer> ProjectFiles::toolLayersFor(const std::string& shader,
                                                          bool wantsVariants) {
  std::vector<const ShaderToolsConfig*> configs;
  for (auto path = findAbove(store_, folderOf(shader), shaderToolsConfigName); path;
       path = findAbove(store_, folderOf(folderOf(*path)), shaderToolsConfigName)) {
    configs.insert(configs.begin(), &toolConfigs_.get(*path, [&] {
      return readShaderToolsConfig(*store_.read(*path), store_);
    }));
    if (configs.front()->isRoot)
      break;
  }
  ShaderToolsLayer merged;
  for (const ShaderToolsConfig* config : configs)
    config->common.applyOver(merged);
  for (const ShaderToolsConfig* config : configs)
    for (const auto& group : config->groups)
      if (group.appliesTo(shader))
        group.layer.applyOver(merged);
  std::vector<ShaderToolsLayer> layers;
  for (const ShaderToolsConfig* config : configs)
    for (const auto& variant : config->variants)
      if (wantsVariants && variant.appliesTo(shader))
        variant.layer.applyOver(layers.emplace_back(merged));
  return layers.empty() ? std::vector{merged} : layers;
}

std::string ProjectFiles::rootFor(const std::string& shader, const Project* project) {
  return project ? roots_.rootOfProject(project->folder()) : roots_.rootOf(folderOf(shader));
}

InferredBuild& ProjectFiles::inferredFor(const std::string& root) {
  return inferred_.try_emplace(root, root, store_, std::bind_front(&ProjectFiles::note, this))
      .first->second;
}

void ProjectFiles::note(std::string text) {
  if (noted_.insert(text).second)
    notes_.push_back(std::move(text));
}

} // namespace hlsl_layout
