#include "analysis/builds/build_files.h"
#include "analysis/files/paths.h"
#include "analysis/project/baseline.h"
#include "analysis/project/lock.h"
#include "analysis/project/workspace.h"

#include <array>

namespace hlsl_layout {
namespace {

/// Only overlays stand in it.
const std::string folder = canonicalPath("/hlsl-layout-fuzz/a/b/c");

/// Reads `text` as the file of that name, in a project of one shader.
void readAs(std::string_view name, std::string_view text) {
  Overlays files;
  const auto add = [&](std::string_view file, std::string_view contents) {
    const std::string path = joinPath(folder, file);
    files[path] = std::make_shared<SourceFile>(path, std::string(contents));
  };
  add("a.hlsl", "");
  if (name != "shadertoolsconfig.json" && buildFormatOf(name))
    add(projectFileName, R"({"builds": [{"path": ")" + std::string(name) + "\"}]}");
  add(name, text);
  SourceStore store(std::move(files));
  const Job job = Workspace(store, {}, {}).jobsFor(joinPath(folder, "a.hlsl")).at(0);
  if (job.lock)
    printLock(job.lock->contents(), "\n");
  if (const auto baseline = Baselines().of(job, store))
    printBaseline(baseline->contents, "\n");
}

} // namespace
} // namespace hlsl_layout

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hlsl_layout;
  for (const std::string_view name : std::to_array<std::string_view>(
           {projectFileName, lockFileName, baselineFileName, "shadertoolsconfig.json",
            "compile_commands.json", "shaders.cfg", "game.vcxproj"})) {
    try {
      readAs(name, {reinterpret_cast<const char*>(data), size});
    } catch (const InputError&) {
      continue;
    }
  }
  return 0;
}
