#include "analysis/project/workspace.h"

#include "analysis/builds/build_files.h"
#include "analysis/builds/shader_tools_config.h"
#include "analysis/files/include_search.h"
#include "analysis/files/paths.h"
#include "analysis/input/dxc_arguments.h"
#include "analysis/model/limits.h"
#include "analysis/project/idle_arguments.h"
#include "analysis/project/inferred/inferred_build.h"
#include "analysis/project/inferred/root_finder.h"
#include "analysis/project/inferred/shader_kind.h"
#include "analysis/project/inferred/unread_shaders.h"
#include "analysis/project/literals/literal_source.h"
#include "analysis/project/lock.h"
#include "analysis/project/project.h"
#include "analysis/project/unity/unity_compiler.h"
#include "analysis/project/variant.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace hlsl_layout {
namespace {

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

void addArguments(Job& job, const Arguments& arguments) {
  const std::optional<std::string> entryPoint = job.options.entryPoint;
  applyArguments(job.options, arguments);
  if (job.options.entryPoint != entryPoint)
    job.entryPointOrigin =
        arguments.origin.path.empty() ? std::nullopt : std::optional(arguments.origin);
  llvm::append_range(job.args, arguments.words);
}

void addVariants(const Job& base, const VariantMatrix& matrix, std::vector<Job>& jobs) {
  std::size_t count = 1;
  for (const VariantMatrix::Axis& axis : matrix.axes)
    count *= axis.values.size();
  if (jobs.size() + count > limits::variantsPerFile)
    throw FileError(matrix.origin,
                    format("'{0}' has more than the limit of {1:N} variants",
                           llvm::sys::path::filename(base.file), limits::variantsPerFile));
  const std::size_t before = jobs.size();
  for (std::size_t index = 0; index < count; ++index) {
    std::vector<std::optional<std::string>> values;
    std::size_t period = count;
    for (const VariantMatrix::Axis& axis : matrix.axes) {
      period /= axis.values.size();
      values.push_back(axis.values[index / period % axis.values.size()]);
    }
    if (llvm::any_of(matrix.exclusions, [&](const VariantMatrix::Exclusion& exclusion) {
          return llvm::all_of_zip(exclusion, values, [](const auto& excluded, const auto& value) {
            return excluded.empty() || llvm::is_contained(excluded, value);
          });
        }))
      continue;
    Job& job = jobs.emplace_back(base);
    for (const auto [axis, value] : llvm::zip(matrix.axes, values)) {
      if (value) {
        job.options.defines[axis.macro] = *value;
        job.args.insert(job.args.end(), {"-D", axis.macro + '=' + *value});
      } else {
        job.options.defines.erase(axis.macro);
      }
    }
  }
  if (jobs.size() == before)
    throw FileError(matrix.origin, "'excludeVariants' leaves no variant");
}

} // namespace

class Workspace::State {
public:
  State(SourceStore& store, Arguments defaults, Arguments overrides,
        std::vector<std::string> workingFolders)
      : store_(store), defaults_(std::move(defaults)), overrides_(std::move(overrides)),
        roots_(std::move(workingFolders)) {}

  SourceStore& store() { return store_; }

  std::vector<Job> jobsFor(const SourceFile& file) {
    std::vector<Job> jobs;
    if (findShaderLiterals(file).empty()) {
      jobs = jobsOfText(file, unity_.compiles(file));
    } else {
      const auto known = std::make_shared<FileLiterals>(file);
      for (const auto [index, literal] : llvm::enumerate(known->literals)) {
        for (Job& job : jobsOfText(SourceFile(file.path(), literal.text), false)) {
          job.region = literal.name;
          job.isLiteral = true;
          job.options.provider =
              std::make_shared<LiteralSource>(known, index, job.options.provider);
          jobs.push_back(std::move(job));
        }
      }
    }
    relateVariants(jobs);
    return jobs;
  }

  /// The nearest project, unless only another one that a search has met lists the file.
  std::pair<const Project*, std::vector<const Recipe*>> listingOf(const std::string& path) {
    const Project* nearest = projectAbove(folderOf(path));
    auto recipes = nearest ? nearest->recipesFor(path) : std::vector<const Recipe*>();
    const auto adopted = adopted_.find(path);
    if (!recipes.empty() || adopted == adopted_.end())
      return {nearest, std::move(recipes)};
    const auto& [project, name] = adopted->second;
    return {project, project->recipesFor(name)};
  }

  ShaderListing shadersUnder(const std::string& folder) {
    roots_.addSearched(folder);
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
      collectProblem(listing, path, [&] { addListed(projectAt(path), folder, listing); });
    const std::set<std::string> listed(listing.shaders.begin(), listing.shaders.end());
    llvm::StringSet<> foundNames;
    for (const std::string& path : found)
      foundNames.insert(llvm::sys::path::filename(path).lower());
    std::set<std::string> included;
    for (const std::string& path : llvm::concat<std::string>(found, unityHeaders))
      if (!listed.contains(path) || unity_.isInUnityTree(path))
        collectProblem(listing, path, [&] { addIncluded(path, foundNames, included); });
    for (const std::string& path : found) {
      collectProblem(listing, path, [&] {
        const Project* project = projectAbove(folderOf(path));
        const std::string canonical = canonicalPath(path);
        // Unity compiles no `.hlsl` by itself, though a Shader Graph may include one.
        const bool isUnityHeader = extensionOf(path) == ".hlsl" && unity_.isInUnityTree(canonical);
        // It may count on what its includers declare before it.
        const bool mayBePart = included.contains(canonical) && !isLocked(canonical, project);
        if (isUnityHeader && mayBePart)
          return;
        if ((!isShaderPath(path) || isUnityHeader || mayBePart) && !listed.contains(canonical))
          optional_.insert(canonical);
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

  std::vector<FileError> problemsOf(const std::string& path) {
    ShaderListing listing;
    collectProblem(listing, path, [&] { addListed(projectAt(path), folderOf(path), listing); });
    return listing.problems;
  }

  std::vector<std::string> takeNotes() { return std::exchange(notes_, {}); }

private:
  std::vector<Job> jobsOfText(const SourceFile& file, bool isUnitys) {
    const auto [project, recipes] = listingOf(file.path());
    const Arguments firstLine{argumentsInFirstLine(file), folderOf(file.path()), {file.path()}};
    const std::string root = rootFor(file.path(), project);
    InferredBuild& tree = inferredFor(root);
    InferredBuild* const build = project && project->saysHowToCompile ? nullptr : &tree;
    Job blank{.file = file.path(),
              .lock = lockFor(file.path(), project),
              .root = root,
              .isOptional = optional_.contains(file.path())};
    if (project)
      blank.settings = project->settings;
    else if (unity_.isInUnityTree(file.path()) &&
             store_.find(joinPath(unity_.rootOf(file.path()), "Assets")))
      blank.root = unity_.rootOf(file.path());
    Job bare;
    addArguments(bare, firstLine);
    addArguments(bare, overrides_);
    // Nobody has chosen this shader's macros, so its program may.
    bool areMacrosOpen = !isUnitys && bare.options.defines.empty();

    std::vector<Job> jobs;
    for (const ShaderToolsLayer& tools : toolLayersFor(file.path(), recipes.empty())) {
      // What the user has stated, over what was worked out.
      const auto jobsOver = [&](const std::vector<Arguments>& inferred) {
        Job base = blank;
        addArguments(base, defaults_);
        for (const Arguments& arguments : inferred)
          addArguments(base, arguments);
        std::vector<Job> made = statedJobs(std::move(base), tools, project, recipes);
        for (Job& job : made) {
          addArguments(job, firstLine);
          addArguments(job, overrides_);
        }
        return made;
      };
      std::vector<Job> stated = jobsOver({});
      if (isUnitys) {
        for (const Job& job : stated)
          llvm::append_range(jobs, unity_.jobsFor(file, job, tree.includes()));
        continue;
      }
      // Whoever names a profile or an entry point has written out a command line.
      const bool isComplete = llvm::any_of(
          stated, [](const Job& job) { return job.options.profile || job.options.entryPoint; });
      const Arguments macros = build ? build->languageMacrosOf(file) : Arguments{};
      const std::vector<Arguments> runs = isComplete ? std::vector<Arguments>(1)
                                          : build    ? build->runsOf(file)
                                                     : std::vector{Arguments{stageBySuffix(file)}};
      for (const Arguments& run : runs) {
        const bool addsNothing = run.words.empty() && macros.words.empty();
        std::vector<Job> made = addsNothing ? stated : jobsOver({macros, run});
        for (Job& job : made) {
          job.options.provider = build ? build->includes() : nullptr;
          jobs.push_back(std::move(job));
        }
      }
      areMacrosOpen &= !isComplete && !(build && build->isBuiltWithStage(file));
    }
    return areMacrosOpen && jobs.size() == 1 ? tree.withProgramsMacros(file, jobs.front()) : jobs;
  }

  static std::vector<Job> statedJobs(Job base, const ShaderToolsLayer& tools,
                                     const Project* project,
                                     const std::vector<const Recipe*>& recipes) {
    for (const Arguments& arguments : tools.arguments())
      addArguments(base, arguments);
    base.options.virtualFolders = tools.virtualFolders;
    if (project) {
      addArguments(base, project->arguments);
      for (const auto& [prefix, folder] : project->virtualFolders)
        base.options.virtualFolders[prefix] = folder;
    }
    std::vector<Job> jobs;
    if (recipes.empty())
      jobs.push_back(base);
    for (const Recipe* recipe : recipes) {
      Job job = base;
      job.target = recipe->target;
      for (const auto& layer : recipe->layers)
        addArguments(job, *layer);
      addVariants(job, *recipe->matrix, jobs);
    }
    return jobs;
  }

  std::string rootFor(const std::string& shader, const Project* project) {
    return project ? roots_.rootOfProject(project->folder()) : roots_.rootOf(folderOf(shader));
  }

  /// Adds the canonical paths of what a shader or header includes, among the files of these names.
  void addIncluded(const std::string& path, const llvm::StringSet<>& names,
                   std::set<std::string>& included) {
    std::vector<cpp::Include> includes = includesOfShader(path, store_);
    std::erase_if(includes, [&](const cpp::Include& include) {
      return !names.contains(llvm::sys::path::filename(include.name).lower());
    });
    if (includes.empty())
      return;
    const std::string folder = folderOf(path);
    const Project* project = projectAbove(folder);
    const auto& tree = inferredFor(rootFor(path, project)).includes();
    CompileOptions options;
    if (project) {
      applyArguments(options, project->arguments);
      options.virtualFolders = project->virtualFolders;
    }
    applyArguments(options, overrides_);
    options.provider = unity_.isInUnityTree(path) ? unity_.includesFor(path, tree) : tree;
    for (const cpp::Include& include : includes) {
      if (const auto found =
              findInclude(include.name, IncludeStyle::Quoted, {&folder, 1}, options, store_)) {
        included.insert(store_.canonical(*found));
      } else if (!unity_.isInUnityTree(path)) {
        // An engine may map the name's folders to others.
        for (const ListedFile* file :
             tree->tree().nearest(llvm::sys::path::filename(include.name), {path}))
          included.insert(file->canonical());
      }
    }
  }

  /// A project that lists its shaders has named all that it wants.
  void addLiterals(const std::string& folder, ShaderListing& listing) {
    const Project* const outer = projectAbove(folder);
    if (outer && outer->listsShaders)
      return;
    const std::string root = outer ? roots_.rootOfProject(outer->folder()) : roots_.rootOf(folder);
    for (const std::string& path : inferredFor(root).program().filesWithShaders()) {
      const Project* project = isInside(path, folder) ? projectAbove(folderOf(path)) : nullptr;
      if (isInside(path, folder) &&
          !(project && (project->listsShaders || project->excludes(path)))) {
        listing.shaders.push_back(path);
        optional_.insert(path);
      }
    }
  }

  void addOthers(const FileListing& files, ShaderListing& listing) {
    const auto addUnlessExcluded = [&](const std::string& path, std::vector<std::string>& paths) {
      collectProblem(listing, path, [&] {
        if (const Project* project = projectAbove(folderOf(path));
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

  /// What cannot be searched fails nothing, unless it is all that the user named.
  void passOver(const UnreadablePath& unreadable, const std::string& searched) {
    const std::string& path = unreadable.path;
    if (path == searched)
      throw InputError(format("cannot search '{0}': {1}", path, unreadable.cause));
    const Project* project = projectAbove(folderOf(path));
    if ((llvm::sys::fs::is_directory(path) || isShaderPath(path)) &&
        !(project && project->excludes(path)))
      note(format("Passed over {0}, which cannot be read: {1}.", relativePath(path, searched),
                  unreadable.cause));
  }

  bool isLocked(const std::string& shader, const Project* project) {
    const auto lock = lockFor(shader, project);
    return lock && lock->find(shader);
  }

  InferredBuild& inferredFor(const std::string& root) {
    return inferred_.try_emplace(root, root, store_, std::bind_front(&State::note, this))
        .first->second;
  }

  void note(std::string text) {
    if (noted_.insert(text).second)
      notes_.push_back(std::move(text));
  }

  static void collectProblem(ShaderListing& listing, const std::string& path,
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

  /// A search of a whole project takes in what it lists outside its folder.
  void addListed(const Project& project, const std::string& folder, ShaderListing& listing) {
    const bool isWhole = isInside(project.folder(), folder);
    for (const FileError& idle :
         isWhole ? idleArgumentsOf(project, store_) : std::vector<FileError>()) {
      note(format("{0}:{1}: {2}.", relativePath(idle.origin().path, folder), idle.origin().line,
                  idle.reason()));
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

  const Project& projectAt(const std::string& path) {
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

  const Project* projectAbove(const std::string& folder) {
    const auto path = findAbove(store_, folder, projectFileName);
    return path ? &projectAt(*path) : nullptr;
  }

  std::shared_ptr<const LockFile> lockFor(const std::string& shader, const Project* project) {
    const std::string path = project
                                 ? joinPath(project->folder(), lockFileName)
                                 : findAbove(store_, folderOf(shader), lockFileName).value_or("");
    if (path.empty() || !store_.isFile(path))
      return nullptr;
    return locks_.get(path, [&] { return std::make_shared<LockFile>(store_.read(path)); });
  }

  /// One for each variant that `shadertoolsconfig.json` files give the shader, and at least one.
  std::vector<ShaderToolsLayer> toolLayersFor(const std::string& shader, bool wantsVariants) {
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

  SourceStore& store_;
  Arguments defaults_;
  Arguments overrides_;
  RootFinder roots_;
  std::map<std::string, InferredBuild> inferred_;
  /// What searches took for shaders by their text.
  std::set<std::string> optional_;
  std::set<std::string> noted_;
  UnityCompiler unity_{store_, std::bind_front(&State::note, this)};
  std::vector<std::string> notes_;
  ReadOnce<Project> projects_;
  ReadOnce<ShaderToolsConfig> toolConfigs_;
  ReadOnce<std::shared_ptr<const LockFile>> locks_;
  /// What searches found listed, with the project that lists it and its name there.
  std::map<std::string, std::pair<const Project*, std::string>> adopted_;
  /// What searches found left out by a group's own `exclude`.
  std::set<std::string> leftOut_;
};

Workspace::Workspace(SourceStore& store, Arguments defaults, Arguments overrides,
                     std::vector<std::string> workingFolders)
    : state_(std::make_unique<State>(store, std::move(defaults), std::move(overrides),
                                     std::move(workingFolders))) {}

Workspace::~Workspace() = default;

std::vector<Job> Workspace::jobsFor(const std::string& path) {
  return jobsFor(*state_->store().read(path));
}

std::vector<Job> Workspace::jobsFor(const SourceFile& file) {
  return state_->jobsFor(file);
}

bool Workspace::isListed(const std::string& path) {
  return !state_->listingOf(path).second.empty();
}

ShaderListing Workspace::shadersUnder(const std::string& folder) {
  return state_->shadersUnder(folder);
}

std::vector<FileError> Workspace::problemsOf(const std::string& projectFile) {
  return state_->problemsOf(projectFile);
}

std::vector<std::string> Workspace::takeNotes() {
  return state_->takeNotes();
}

bool affectsWorkspace(std::string_view path) {
  return isOfKind(path, kinds::shaderBuilds);
}

} // namespace hlsl_layout
