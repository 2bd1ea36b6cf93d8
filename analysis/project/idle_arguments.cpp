#include "analysis/project/idle_arguments.h"

#include "analysis/files/include_search.h"
#include "analysis/files/paths.h"
#include "analysis/input/dxc_arguments.h"
#include "analysis/text/directive_tree.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace hlsl_layout {
namespace {

/// Looks for macros in shaders and all that they include, in any branch.
class MentionSearch {
public:
  MentionSearch(const CompileOptions& options, SourceStore& store)
      : options_(options), store_(store) {}

  /// None, if a file that could not be read may hold them.
  std::set<std::string> unmentioned(std::set<std::string> macros,
                                    const std::vector<std::string>& shaders) {
    macros_ = std::move(macros);
    for (const auto& [name, value] : options_.defines)
      macros_.erase(value);
    for (const std::string& shader : shaders)
      search(shader, {});
    return std::move(macros_);
  }

private:
  void search(const std::string& path, std::vector<std::string> folders) {
    if (macros_.empty() || !seen_.insert(store_.canonical(path)).second)
      return;
    const auto file = store_.read(path);
    std::vector<cpp::Token> code;
    const cpp::DirectiveTree tree(*file, &code);
    strikeOut(code);
    for (const cpp::DirectiveLine& line : tree.lines())
      strikeOut(line.operand);
    folders.push_back(folderOf(file->path()));
    for (const cpp::DirectiveLine& line : tree.lines()) {
      if (line.verb != cpp::Verb::Include)
        continue;
      const auto include = line.include();
      if (const auto found =
              include ? findInclude(include->name, IncludeStyle::Quoted, folders, options_, store_)
                      : std::nullopt)
        search(*found, folders);
      else if (!include || !include->isAngled)
        macros_.clear();
    }
  }

  /// A name may also be pasted together from parts.
  void strikeOut(cpp::Tokens tokens) {
    for (const auto [index, token] : llvm::enumerate(tokens)) {
      const bool isHead = index + 1 < tokens.size() && tokens[index + 1].text == "##";
      const bool isTail = index > 0 && tokens[index - 1].text == "##";
      std::erase_if(macros_, [&](llvm::StringRef macro) {
        return macro == token.text || (isHead && macro.starts_with(token.text)) ||
               (isTail && macro.ends_with(token.text));
      });
    }
  }

  const CompileOptions& options_;
  SourceStore& store_;
  std::set<std::string> macros_;
  std::set<std::string> seen_;
};

std::set<std::string> unusedMacrosOf(const ShaderGroup& group, const Project& project,
                                     SourceStore& store) {
  std::set<std::string> macros;
  for (const VariantMatrix::Axis& axis : group.recipes.front().matrix->axes)
    macros.insert(axis.macro);
  if (macros.empty())
    return macros;
  std::vector<std::string> shaders;
  for (const Glob& glob : group.files)
    llvm::append_range(shaders, glob.findShaders());
  try {
    CompileOptions options;
    options.virtualFolders = project.virtualFolders;
    applyArguments(options, project.arguments);
    for (const Recipe& recipe : group.recipes)
      for (const auto& layer : recipe.layers)
        applyArguments(options, *layer);
    return shaders.empty() ? std::set<std::string>()
                           : MentionSearch(options, store).unmentioned(macros, shaders);
  } catch (const InputError&) {
    return {};
  }
}

} // namespace

std::vector<FileError> absentIncludeFolders(const Arguments& arguments, SourceStore& store) {
  CompileOptions options;
  try {
    applyArguments(options, arguments);
  } catch (const InputError&) {
    return {};
  }
  std::vector<FileError> absent;
  for (const std::string& folder : options.includeFolders)
    if (!store.find(folder))
      absent.emplace_back(arguments.origin, format("-I names '{0}', which does not exist",
                                                   relativePath(folder, arguments.folder)));
  return absent;
}

std::vector<FileError> idleArgumentsOf(const Project& project, SourceStore& store) {
  std::vector<FileError> idle = absentIncludeFolders(project.arguments, store);
  std::set<const Arguments*> seen;
  for (const ShaderGroup& group : project.groups) {
    for (const Recipe& recipe : group.recipes)
      for (const auto& layer : recipe.layers)
        if (seen.insert(layer.get()).second)
          llvm::append_range(idle, absentIncludeFolders(*layer, store));
    if (!group.recipes.empty())
      for (const std::string& macro : unusedMacrosOf(group, project, store))
        idle.emplace_back(group.recipes.front().matrix->origin,
                          format("no file of these shaders uses the macro '{0}', so its variants "
                                 "are all the same",
                                 macro));
  }
  return idle;
}

} // namespace hlsl_layout
