#include "server/lsp/features/argument_fixes.h"

#include "analysis/engine/first_project_file.h"
#include "analysis/files/file_tree.h"
#include "analysis/files/paths.h"
#include "analysis/input/dxc_arguments.h"
#include "analysis/input/json_value.h"
#include "analysis/project/workspace.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::lsp {
namespace {

constexpr std::size_t foldersOffered = 3;
constexpr const char* toSetValue = ", to set its value there";

/// A flag, and its value. That of `-I` is an absolute folder.
struct Argument {
  std::string flag;
  std::string value;

  std::string valueFrom(const std::string& folder) const {
    return flag == "-I" ? relativePath(value, folder) : value;
  }
  std::string lineFrom(const std::string& folder) const {
    const std::string word = valueFrom(folder);
    return format(word.find(' ') == std::string::npos ? "{0} {1}" : "{0} \"{1}\"", flag, word);
  }
};

/// Those nearest to the shader first.
std::vector<Argument> includeArguments(const std::string& name, const Job& job) {
  const std::string ending = llvm::sys::path::convert_to_slash(
      llvm::sys::path::remove_leading_dotslash(name), llvm::sys::path::Style::windows);
  std::set<std::pair<std::size_t, std::string>> folders;
  const FileTree tree(job.root);
  for (const ListedFile* file : tree.endingIn(ending)) {
    const std::string& path = file->path;
    const std::string folder = path.substr(0, path.size() - ending.size() - 1);
    folders.emplace(llvm::count(relativePath(folder, folderOf(job.file)), '/'), folder);
  }
  std::vector<Argument> arguments;
  for (const auto& [distance, folder] : folders)
    if (arguments.size() < foldersOffered)
      arguments.push_back({"-I", folder});
  return arguments;
}

TextEdit projectEdit(const SourceFile& file, const Argument& argument) {
  const std::string folder = folderOf(file.path());
  const std::string items =
      format("{0}, {1}", jsonString(argument.flag), jsonString(argument.valueFrom(folder)));
  const auto insert = [&](std::uint32_t at, std::string text) {
    return TextEdit{{&file, at, at}, std::move(text)};
  };
  const JsonValue root = parseJson(file);
  const JsonValue* args = root.find("args");
  if (!args && root.items.empty())
    return insert(root.begin + 1, format("\"args\": [{0}]", items));
  if (!args) {
    const JsonValue& last = root.items.back();
    const std::string gap = last.line == root.line
                                ? " "
                                : format("{0}{1}", file.newline(), file.indentationAt(last.begin));
    return insert(last.end, format(",{0}\"args\": [{1}]", gap, items));
  }
  if (args->kind == JsonValue::Kind::String)
    return {{&file, args->begin, args->end},
            jsonString(args->text + " " + argument.lineFrom(folder))};
  return args->array().empty() ? insert(args->begin + 1, items)
                               : insert(args->items.back().end, ", " + items);
}

TextEdit firstLineEdit(const SourceFile& shader, const Argument& argument) {
  const std::string words = argument.lineFrom(folderOf(shader.path()));
  if (argumentsInFirstLine(shader).empty())
    return {{&shader, 0, 0}, format("// dxc: {0}{1}", words, shader.newline())};
  const auto end = static_cast<std::uint32_t>(llvm::StringRef(shader.line(0)).rtrim().size());
  return {{&shader, end, end}, " " + words};
}

} // namespace

std::string madeUpDefinitionIn(llvm::StringRef title) {
  return title.consume_back(toSetValue) ? title.split("-D ").second.split(' ').first.str() : "";
}

ArgumentFixes argumentFixesFor(const Missing& missing, const Review& review, SourceStore& store) {
  ArgumentFixes all;
  std::vector<Fix>& fixes = all.edits;
  const Job& job = review.job();
  const bool isMacro = missing.kind == Missing::Kind::Macro;
  if (!isMacro && missing.kind != Missing::Kind::Include)
    return all;
  // Nothing tells what the value should be.
  const char* rest = isMacro ? toSetValue : "";
  try {
    const std::vector<Argument> arguments = isMacro
                                                ? std::vector<Argument>{{"-D", missing.name + "=1"}}
                                                : includeArguments(missing.name, job);
    const std::string& folder = job.settings->folder;
    if (const std::string project = joinPath(folder, projectFileName);
        !folder.empty() && store.isFile(project))
      for (const Argument& argument : arguments)
        fixes.push_back(
            {.title = format("Add {0} to {1}{2}", argument.lineFrom(folder), projectFileName, rest),
             .edits = {projectEdit(*store.read(project), argument)}});
    for (const Argument& argument : arguments)
      fixes.push_back(
          {.title = format(
               "Add {0} to the first line of {1}{2}", argument.lineFrom(folderOf(job.file)),
               job.file == review.text->path() ? "this file" : llvm::sys::path::filename(job.file),
               rest),
           .edits = {firstLineEdit(*store.read(job.file), argument)}});
    if (folder.empty() && !job.root.empty() && !arguments.empty())
      all.projectFile =
          NewFile{.title = format("Create {0} with {1}{2}", projectFileName,
                                  arguments.front().lineFrom(job.root), rest),
                  .path = joinPath(job.root, projectFileName),
                  .text = [root = job.root, argument = arguments.front(), &store] {
                    const std::string draft = firstProjectFile(root, store).text;
                    const SourceFile file(joinPath(root, projectFileName),
                                          draft.empty() ? "{\"version\": 1}\n" : draft);
                    return applyEdits(file, {projectEdit(file, argument)});
                  }};
  } catch (const InputError&) {
    // A file has changed since the review, and the next one says what is wrong with it.
    return {};
  }
  return all;
}

} // namespace hlsl_layout::lsp
