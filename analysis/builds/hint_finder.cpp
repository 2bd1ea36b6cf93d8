#include "analysis/builds/hint_finder.h"

#include "analysis/builds/unreal_hints.h"
#include "analysis/files/paths.h"
#include "analysis/model/text.h"
#include "analysis/text/macros.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

/// The store keeps it. Empty if it cannot be read.
llvm::StringRef buildTextOf(const std::string& path, SourceStore& store) {
  try {
    return store.read(path)->text();
  } catch (const InputError&) {
    return {};
  }
}

/// Of a build script that we do not read: its flags, and strings in capitals, which may be macros.
BuildHints mentionsInScript(llvm::StringRef text) {
  const auto isInWord = [](char byte) {
    return !llvm::isSpace(byte) && !llvm::StringRef("\"',;{}[]").contains(byte);
  };
  BuildHints hints;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool isFlag = text[at] == '-' || text[at] == '/';
    if (!isFlag && text[at] != '"' && text[at] != '\'')
      continue;
    if (isFlag && at > 0 && llvm::isAlnum(text[at - 1]))
      continue;
    const std::string word = text.substr(at + (isFlag ? 0 : 1), 256).take_while(isInWord).str();
    if (isFlag && !word.starts_with("/D") && !word.starts_with("/U"))
      for (const std::string& flag : hintedFlags(word, ""))
        hints.addPossible(flag);
    else if (const std::string flag = "-D" + word;
             macroOfFlag(flag).size() > 1 && cpp::looksLikeMacro(macroOfFlag(flag)))
      hints.addPossible(flag);
  }
  // Premake's word for packing.
  for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(text, "structmemberalign")))
    hints.addPossible("-fpack-struct=" + rest.ltrim(" (\"").take_while(llvm::isDigit).str());
  return hints;
}

bool exportsNames(llvm::StringRef flag) {
  const llvm::StringRef value = flag.split('=').second;
  return (value.contains("dllexport") || value.contains("dllimport") ||
          value.contains("visibility")) &&
         !value.contains("align") && !value.contains("pack");
}

/// Settles each macro that builds do not agree on. One that exports names in some and is empty in
/// the others moves no byte; any other is not certain to have any value.
void settleMacros(BuildHints& hints) {
  std::map<std::string, std::vector<std::string>> definitions;
  for (const std::string& flag : hints.flags)
    hints.possibleFlags.erase(flag);
  for (const std::string& flag : hints.possibleFlags)
    definitions[macroOfFlag(flag).str()].push_back(flag);
  definitions.erase("");
  std::erase_if(hints.flags, [&](const std::string& flag) {
    const auto others = definitions.find(macroOfFlag(flag).str());
    if (others != definitions.end())
      others->second.push_back(flag);
    return others != definitions.end();
  });
  for (const auto& [macro, flags] : definitions) {
    const std::string empty = "-D" + macro + '=';
    if (llvm::all_of(flags, [&](const auto& one) { return one == empty || exportsNames(one); }) &&
        (cpp::isNamedAsExport(macro) || llvm::any_of(flags, exportsNames))) {
      for (const std::string& flag : flags)
        hints.possibleFlags.erase(flag);
      hints.flags.push_back(empty);
    }
  }
}

} // namespace

/// The nearest first.
FileTree::Files BuildHintFinder::filesAbove(const std::string& file, FileKinds wanted) const {
  FileTree::Files found;
  for (std::string folder = folderOf(file);
       !tree_.root().empty() && !folder.empty() && isInside(folder, tree_.root());
       folder = folderOf(folder))
    llvm::append_range(found, tree_.filesIn(folder, wanted));
  return found;
}

const VcxprojHints& BuildHintFinder::projectAt(const std::string& path, SourceStore& store) {
  return projects_.try_emplace(path, path, store).first->second;
}

/// Those of the nearest folder above it that has any.
BuildHintFinder::Projects BuildHintFinder::nearestProjectsWith(const std::string& file,
                                                               SourceStore& store) {
  Projects found;
  std::string folder;
  for (const ListedFile* project : filesAbove(file, {FileKind::MsBuildProject})) {
    if (!found.empty() && folderOf(project->path) != folder)
      break;
    folder = folderOf(project->path);
    const llvm::StringRef text = buildTextOf(project->path, store);
    if ((projects_.contains(project->path) || text.contains("*.") || text.contains(".vcxitems") ||
         text.contains_insensitive(llvm::sys::path::filename(file))) &&
        projectAt(project->path, store).lists(file))
      found.push_back(&projectAt(project->path, store));
  }
  return found;
}

/// Those in a folder of their own, such as "projects/vs2022".
BuildHintFinder::Projects BuildHintFinder::distantProjectsWith(const std::string& file,
                                                               SourceStore& store) {
  if (!distantProjects_) {
    distantProjects_.emplace();
    for (const ListedFile& project : tree_.files()) {
      if (project.kind != FileKind::MsBuildProject || tree_.isForeign(project.path))
        continue;
      for (const llvm::StringRef rest :
           llvm::split(buildTextOf(project.path, store), " Include=\""))
        if (rest.starts_with("..") || rest.starts_with("$("))
          (*distantProjects_)[llvm::sys::path::filename(rest.split('"').first, PathStyle::windows)
                                  .lower()]
              .insert(project.path);
    }
  }
  Projects found;
  for (const std::string& path : distantProjects_->lookup(llvm::sys::path::filename(file).lower()))
    if (projectAt(path, store).lists(file))
      found.push_back(&projectAt(path, store));
  return found;
}

/// A library may hand its definitions on to those that use it, in ways that we do not follow.
void BuildHintFinder::addMentions(BuildHints& hints, const std::string& file, SourceStore& store) {
  if (!mentions_) {
    mentions_.emplace();
    for (const ListedFile& script : tree_.files())
      if ((script.kind == FileKind::CMake || script.kind == FileKind::BuildScript) &&
          !script.isIgnored && !tree_.isForeign(script.path))
        (*mentions_)[&script] = script.kind == FileKind::CMake
                                    ? flagsMentionedIn(scripts_.scriptAt(script.path, store))
                                    : mentionsInScript(buildTextOf(script.path, store));
  }
  llvm::StringSet<> defined;
  for (const std::string& flag : hints.flags)
    defined.insert(macroOfFlag(flag));
  for (const auto& [script, mentioned] : *mentions_)
    for (const std::string& flag : mentioned.possibleFlags)
      if (!changesLayouts(flag) ? !defined.contains(macroOfFlag(flag))
          : script->kind == FileKind::CMake
              ? extensionOf(script->path) == ".cmake" && !scripts_.wasRun(script->path)
              : isInside(file, folderOf(script->path)))
        hints.possibleFlags.insert(flag);
}

BuildHints BuildHintFinder::hintsFor(const std::string& file, SourceStore& store) {
  FileTree::Files lists = filesAbove(file, {FileKind::CMake});
  std::erase_if(lists, [](const ListedFile* one) { return extensionOf(one->path) == ".cmake"; });
  Projects projects = nearestProjectsWith(file, store);
  if (projects.empty() && lists.empty())
    projects = distantProjectsWith(file, store);
  // Projects need not list their headers.
  if (const auto above = filesAbove(file, {FileKind::MsBuildProject});
      projects.empty() && lists.empty() && fileKindOf(file) != FileKind::CppSource)
    for (const ListedFile* project : above)
      if (folderOf(project->path) == folderOf(above.front()->path))
        projects.push_back(&projectAt(project->path, store));

  std::vector<BuildHints> builds;
  for (const VcxprojHints* project : projects)
    builds.push_back(project->hintsFor(file));
  if (projects.empty() && !lists.empty()) {
    CMakeProject& project =
        cmakeProjects_.try_emplace(folderOf(lists.back()->path), scripts_).first->second;
    for (const ListedFile* script : llvm::reverse(lists))
      project.read(script->path, store);
    builds.push_back(project.hintsFor(file));
  }
  BuildHints hints = agreedHints(builds);
  if (projects.empty())
    addMentions(hints, file, store);
  settleMacros(hints);
  if (const auto descriptors = filesAbove(file, {FileKind::UnrealProject}); !descriptors.empty()) {
    const auto [known, isNew] = unrealFlags_.try_emplace(descriptors.front());
    if (isNew)
      known->second = unrealFlags(descriptors, tree_, store);
    llvm::append_range(hints.flags, known->second);
  }
  return hints;
}

} // namespace hlsl_layout
