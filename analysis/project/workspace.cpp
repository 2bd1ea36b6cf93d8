#include "analysis/project/workspace.h"

#include "analysis/files/paths.h"
#include "analysis/project/dxc_arguments.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace hlsl_layout {

std::vector<Job> Workspace::jobsFor(const std::string& path) {
  Job job{.file = path};
  for (const Arguments& layer :
       {defaults_, Arguments{argumentsInFirstLine(*store_.read(path)), folderOf(path)},
        overrides_}) {
    applyDxcArguments(job.options, layer.words, layer.folder);
    llvm::append_range(job.args, layer.words);
  }
  return {job};
}

std::vector<std::string> Workspace::shadersAt(const std::string& path) {
  if (!llvm::sys::fs::is_directory(path))
    return {store_.read(path)->path()};
  std::vector<std::string> shaders;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator item(path, error, false), end;
       !error && item != end; item.increment(error))
    if (isShaderPath(item->path()))
      shaders.push_back(canonicalPath(item->path()));
  llvm::sort(shaders);
  return shaders;
}

} // namespace hlsl_layout
