#include "analysis/project/workspace.h"

#include "analysis/files/paths.h"
#include "analysis/input/dxc_arguments.h"
#include "analysis/model/limits.h"
#include "analysis/project/literals/literal_source.h"
#include "analysis/project/shader_search.h"
#include "analysis/project/variant.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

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
      : store_(store), defaults_(std::move(defaults)),
        files_(store, std::move(overrides), std::move(workingFolders)) {}

  SourceStore& store() { return store_; }
  ProjectFiles& files() { return files_; }
  ShaderSearch& search() { return search_; }

  std::vector<Job> jobsFor(const SourceFile& file) {
    std::vector<Job> jobs;
    if (findShaderLiterals(file).empty()) {
      jobs = jobsOfText(file, files_.unity().compiles(file));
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

private:
  std::vector<Job> jobsOfText(const SourceFile& file, bool isUnitys) {
    const auto [project, recipes] = search_.listingOf(file.path());
    const Arguments firstLine{argumentsInFirstLine(file), folderOf(file.path()), {file.path()}};
    const std::string root = files_.rootFor(file.path(), project);
    InferredBuild& tree = files_.inferredFor(root);
    InferredBuild* const build = project && project->saysHowToCompile ? nullptr : &tree;
    Job blank{.file = file.path(),
              .lock = files_.lockFor(file.path(), project),
              .root = root,
              .isOptional = search_.hasMerelyFound(file.path())};
    if (project)
      blank.settings = project->settings;
    else if (files_.unity().isInUnityTree(file.path()) &&
             store_.find(joinPath(files_.unity().rootOf(file.path()), "Assets")))
      blank.root = files_.unity().rootOf(file.path());
    Job bare;
    addArguments(bare, firstLine);
    addArguments(bare, files_.overrides());
    // Nobody has chosen this shader's macros, so its program may.
    bool areMacrosOpen = !isUnitys && bare.options.defines.empty();

    std::vector<Job> jobs;
    for (const ShaderToolsLayer& tools : files_.toolLayersFor(file.path(), recipes.empty())) {
      // What the user has stated, over what was worked out.
      const auto jobsOver = [&](const std::vector<Arguments>& inferred) {
        Job base = blank;
        addArguments(base, defaults_);
        for (const Arguments& arguments : inferred)
          addArguments(base, arguments);
        std::vector<Job> made = statedJobs(std::move(base), tools, project, recipes);
        for (Job& job : made) {
          addArguments(job, firstLine);
          addArguments(job, files_.overrides());
        }
        return made;
      };
      std::vector<Job> stated = jobsOver({});
      if (isUnitys) {
        for (const Job& job : stated)
          llvm::append_range(jobs, files_.unity().jobsFor(file, job, tree.includes()));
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

  SourceStore& store_;
  Arguments defaults_;
  ProjectFiles files_;
  ShaderSearch search_{files_};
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
  return !state_->search().listingOf(path).second.empty();
}

ShaderListing Workspace::shadersUnder(const std::string& folder) {
  return state_->search().shadersUnder(folder);
}

std::vector<FileError> Workspace::problemsOf(const std::string& projectFile) {
  return state_->search().problemsOf(projectFile);
}

std::vector<std::string> Workspace::takeNotes() {
  return state_->files().takeNotes();
}

bool affectsWorkspace(std::string_view path) {
  return isOfKind(path, kinds::shaderBuilds);
}

} // namespace hlsl_layout
