#include "analysis/engine/first_project_file.h"
#include "analysis/files/file_io.h"
#include "analysis/project/workspace.h"
#include "server/batch/commands.h"
#include "server/batch/terminal.h"

#include <set>

namespace hlsl_layout {

int runInit() {
  SourceStore store;
  const std::string folder = currentFolder();
  const std::string path = joinPath(folder, projectFileName);
  const auto refuseIf = [](bool exists) {
    if (exists)
      throw InputError(format("{0} exists already; edit it, or delete it first", projectFileName));
  };
  refuseIf(store.find(path).has_value());
  const FirstProjectFile file = firstProjectFile(folder, store);
  for (const FileError& error : file.unreadable)
    printError("left out " + messageOf(error));
  std::set<std::string> printed;
  for (const InputError& error : file.errors)
    if (printed.insert(messageOf(error)).second)
      printError(messageOf(error));
  if (file.text.empty())
    throw InputError("found no shader and no build file for shaders in or below this folder");
  updateSourceFile(path, [&](const SourceFile& old) {
    refuseIf(!old.text().empty());
    return file.text;
  });
  llvm::outs() << file.text;
  printNote(format("Wrote {0}. Next, run: hlsl-layout check .", projectFileName));
  return 0;
}

} // namespace hlsl_layout
