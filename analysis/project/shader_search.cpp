#include "analysis/project/shader_search.h"

#include "analysis/builds/build_files.h"
#include "analysis/files/include_search.h"
#include "analysis/files/paths.h"
#include "analysis/input/dxc_arguments.h"
#include "analysis/project/idle_arguments.h"
#include "analysis/project/inferred/shader_kind.h"
#include "analysis/project/inferred/unread_shaders.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

void collectProblem(ShaderListing& listing, const std::string& path,
                    llvm::function_ref<void()> work) {
  try {
    work();
  } catch (const FileError& error) {
    if (llvm::none_of(listing.problems, [&](const FileError& known) {
          return std::string_view(known.what()) == error.what();
        }))
      listing.problems.push_back(error);
  } catch (const InputError& error) {
    listing.problems.emplace_back(Origin{path}, error.what());
  }
}

} // namespace

std::pair<const Project*, std::vector<const Recipe*>>
ShaderSearch::listingOf(const std::string& path) {
  const Project* nearest = files_.projectAbove(folderOf(path));
  auto recipes = nearest ? nearest->recipesFor(path) : std::vector<const Recipe*>();
  const auto adopted = adopted_.find(path);
  if (!recipes.empty() || adopted == adopted_.end())
    return {nearest, std::move(recipes)};
  const auto& [project, name] = adopted->second;
  return {project, project->recipesFor(name)};
}

ShaderListing ShaderSearch::shadersUnder(const std::string& folder) {
  files_.roots().addSearched(folder);
  ShaderListing listing;
  std::set<std::string> projects;
  std::vector<std::string> found;
  std::vector<std::string> unityHeaders;
  if (const auto above = findAbove(store_, folder, projectFileName))
    projects.insert(*above);
  const FileListing files = listFiles(folder, ListingReach::Sources);
  for (const UnreadablePath& unreadable : files.unreadable)
    collectProblem(listing, folder, [&] { passOver(unreadable, folder); });
  for (const ListedFile& file : files.files) {
    if (kinds::possibleShaders.contains(file.kind) && isHlslShader(file.path, store_))
      found.push_back(file.path);
    else if (file.kind == FileKind::ShaderHeader && extensionOf(file.path) == ".cginc")
      unityHeaders.push_back(file.path);
    else if (llvm::sys::path::filename(file.path).equals_insensitive(projectFileName))
      projects.insert(file.path);
  }
  for (const std::string& path : projects)
    collectProblem(listing, path, [&] { addListed(files_.projectAt(path), folder, listing); });
  const std::set<std::string> listed(listing.shaders.begin(), listing.shaders.end());
  llvm::StringSet<> foundNames;
  for (const std::string& path : found)
    foundNames.insert(llvm::sys::path::filename(path).lower());
  std::set<std::string> included;
  for (const std::string& path : llvm::concat<std::string>(found, unityHeaders))
    if (files_.unity().isInUnityTree(path))
      collectProblem(listing, path, [&] { addIncluded(path, foundNames, included); });
  for (const std::string& path : found) {
    collectProblem(listing, path, [&] {
      const Project* project = files_.projectAbove(folderOf(path));
      const std::string canonical = canonicalPath(path);
      const auto lock = files_.lockFor(canonical, project);
      const bool isLocked = lock && lock->find(canonical);
      // Unity compiles no `.hlsl` by itself, though a Shader Graph may include one.
      if (extensionOf(path) == ".hlsl" && included.contains(canonical) && !isLocked)
        return;
      if (!listed.contains(canonical) && !isLocked)
        merelyFound_.insert(canonical);
      if (!project ||
          !(listed.contains(canonical) || project->excludes(path) || leftOut_.contains(path)))
        (project && project->listsShaders ? listing.unlisted : listing.shaders)
            .push_back(canonical);
    });
  }
  collectProblem(listing, folder, [&] { addLiterals(folder, listing); });
  addOthers(files, listing);
  for (auto* paths : {&listing.shaders, &listing.unlisted}) {
    llvm::sort(*paths);
    paths->erase(llvm::unique(*paths), paths->end());
  }
  return listing;
}

std::vector<FileError> ShaderSearch::problemsOf(const std::string& path) {
  ShaderListing listing;
  collectProblem(listing, path,
                 [&] { addListed(files_.projectAt(path), folderOf(path), listing); });
  return listing.problems;
}

void ShaderSearch::addListed(const Project& project, const std::string& folder,
                             ShaderListing& listing) {
  const bool isWhole = isInside(project.folder(), folder);
  for (const FileError& idle :
       isWhole ? idleArgumentsOf(project, store_) : std::vector<FileError>()) {
    files_.note(format("{0}:{1}: {2}.", relativePath(idle.origin().path, folder),
                       idle.origin().line, idle.reason()));
    listing.idleArguments.push_back(idle);
  }
  const auto isWanted = [&](const std::string& path) {
    return (isWhole || isInside(path, folder)) && !project.excludes(path);
  };
  const auto add = [&](const std::string& path) {
    listing.shaders.push_back(canonicalPath(path));
    adopted_.try_emplace(listing.shaders.back(), &project, path);
  };
  for (const auto& [path, built] : project.built) {
    if (isWanted(path) && store_.isFile(path))
      add(path);
    else if (isWanted(path))
      listing.problems.emplace_back(built.origin, format("the shader '{0}' does not exist",
                                                         relativePath(path, project.folder())));
  }
  for (const ShaderGroup& group : project.groups) {
    for (const Glob& glob : group.files) {
      const std::vector<std::string> paths = glob.findShaders();
      if (paths.empty() && (isWhole || isInside(glob.base(), folder)))
        listing.problems.emplace_back(glob.origin(),
                                      format("'{0}' matches no shader", glob.pattern()));
      for (const std::string& path : paths) {
        if (llvm::any_of(group.exclude, [&](const Glob& one) { return one.covers(path); }))
          leftOut_.insert(path);
        // GLSL stands beside HLSL under the same suffixes.
        else if (isWanted(path) && (glob.isFile() || !isOtherLanguage(path, store_)))
          add(path);
      }
    }
  }
}

void ShaderSearch::addIncluded(const std::string& path, const llvm::StringSet<>& names,
                               std::set<std::string>& included) {
  std::vector<cpp::Include> includes = includesOfShader(path, store_);
  std::erase_if(includes, [&](const cpp::Include& include) {
    return !names.contains(llvm::sys::path::filename(include.name).lower());
  });
  if (includes.empty())
    return;
  const std::string folder = folderOf(path);
  const Project* project = files_.projectAbove(folder);
  const auto& tree = files_.inferredFor(files_.rootFor(path, project)).includes();
  CompileOptions options;
  if (project) {
    applyArguments(options, project->arguments);
    options.virtualFolders = project->virtualFolders;
  }
  applyArguments(options, files_.overrides());
  options.provider = files_.unity().includesFor(path, tree);
  for (const cpp::Include& include : includes)
    if (const auto found =
            findInclude(include.name, IncludeStyle::Quoted, {&folder, 1}, options, store_))
      included.insert(store_.canonical(*found));
}

void ShaderSearch::addLiterals(const std::string& folder, ShaderListing& listing) {
  const Project* const outer = files_.projectAbove(folder);
  if (outer && outer->listsShaders)
    return;
  const std::string root =
      outer ? files_.roots().rootOfProject(outer->folder()) : files_.roots().rootOf(folder);
  for (const std::string& path : files_.inferredFor(root).program().filesWithShaders()) {
    const Project* project = isInside(path, folder) ? files_.projectAbove(folderOf(path)) : nullptr;
    if (isInside(path, folder) &&
        !(project && (project->listsShaders || project->excludes(path)))) {
      listing.shaders.push_back(path);
      merelyFound_.insert(path);
    }
  }
}

void ShaderSearch::addOthers(const FileListing& files, ShaderListing& listing) {
  const auto addUnlessExcluded = [&](const std::string& path, std::vector<std::string>& paths) {
    collectProblem(listing, path, [&] {
      if (const Project* project = files_.projectAbove(folderOf(path));
          !(project && project->excludes(path)) && !leftOut_.contains(path))
        paths.push_back(store_.canonical(path));
    });
  };
  for (const ListedFile& file : files.files)
    if (file.kind == FileKind::ShaderHeader)
      addUnlessExcluded(file.path, listing.headers);
  for (const std::string& path : findUnreadShaders(files.files, store_))
    addUnlessExcluded(path, listing.unread);
}

void ShaderSearch::passOver(const UnreadablePath& unreadable, const std::string& searched) {
  const std::string& path = unreadable.path;
  if (path == searched)
    throw InputError(format("cannot search '{0}': {1}", path, unreadable.cause));
  const Project* project = files_.projectAbove(folderOf(path));
  if ((llvm::sys::fs::is_directory(path) || isShaderPath(path)) &&
      !(project && project->excludes(path)))
    files_.note(format("Passed over {0}, which cannot be read: {1}.", relativePath(path, searched),
                       unreadable.cause));
}

} // namespace hlsl_layout
