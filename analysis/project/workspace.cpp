#include "analysis/project/workspace.h"

#include "analysis/files/paths.h"
#include "analysis/project/dxc_arguments.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace hlsl_layout {
namespace {

constexpr auto describingEndings = std::to_array<std::string_view>(
    {projectFileName, lockFileName, "shadertoolsconfig.json", "compile_commands.json", ".cfg",
     ".vcxproj", ".vcxitems", ".props", ".targets"});

} // namespace

class Workspace::State {
public:
  SourceStore& store;
  Arguments defaults;
  Arguments overrides;
};

Workspace::Workspace(SourceStore& store, Arguments defaults, Arguments overrides)
    : state_(std::make_unique<State>(State{store, std::move(defaults), std::move(overrides)})) {}

Workspace::~Workspace() = default;

std::vector<Job> Workspace::jobsFor(const std::string& path) {
  return jobsFor(*state_->store.read(path));
}

std::vector<Job> Workspace::jobsFor(const SourceFile& file) {
  Job job{.file = file.path()};
  for (const Arguments& layer :
       {state_->defaults, Arguments{argumentsInFirstLine(file), folderOf(file.path())},
        state_->overrides}) {
    applyDxcArguments(job.options, layer.words, layer.folder);
    llvm::append_range(job.args, layer.words);
  }
  return {job};
}

bool Workspace::isListed(const std::string& /*path*/) {
  return false;
}

ShaderListing Workspace::shadersUnder(const std::string& folder) {
  ShaderListing listing;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator item(folder, error, false), end;
       !error && item != end; item.increment(error))
    if (isShaderPath(item->path()))
      listing.shaders.push_back(canonicalPath(item->path()));
  llvm::sort(listing.shaders);
  return listing;
}

std::vector<std::string> workspaceFileGlobs() {
  std::vector<std::string> globs;
  for (const std::string_view ending : describingEndings)
    globs.push_back(format(ending.starts_with('.') ? "**/*{0}" : "**/{0}", ending));
  return globs;
}

bool affectsWorkspace(std::string_view path) {
  return llvm::any_of(describingEndings, [&](std::string_view ending) {
    return llvm::StringRef(path).ends_with_insensitive(ending);
  });
}

} // namespace hlsl_layout
