#include "analysis/host/cpp/cpp_contexts.h"

#include "analysis/builds/cpp_flags.h"
#include "analysis/files/paths.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

/// Each has a table of all the names that its file sees.
constexpr std::size_t mostRecentContexts = 64;

/// Flags, sorted by who reads them.
struct SortedFlags {
  std::string directives;
  std::vector<std::string> forcedIncludes;
  std::vector<std::string> forSema;
  bool hasTarget = false;
};

SortedFlags sorted(llvm::ArrayRef<std::string> flags) {
  SortedFlags result;
  for (llvm::StringRef flag : flags) {
    result.hasTarget = result.hasTarget || flag.starts_with("--target=");
    if (flag.consume_front("-D"))
      result.directives += format("#define {0} {1}\n", flag.split('=').first,
                                  flag.contains('=') ? flag.split('=').second : "1");
    else if (flag.consume_front("-U"))
      result.directives += format("#undef {0}\n", flag);
    else if (flag.consume_front("--include="))
      result.forcedIncludes.push_back(flag.str());
    else if (!flag.starts_with("-I") && !flag.starts_with("-i") && !flag.starts_with("--sysroot"))
      result.forSema.push_back(flag.str());
  }
  return result;
}

/// What the settings and the compilation database, if any, say of a file. Throws `InputError`.
CompileCommands::Command statedCommandFor(const std::string& file, const HostSettings& settings,
                                          CompileCommands& commands, SourceStore& store) {
  const CppSettings& cpp = settings.cpp;
  CompileCommands::Command stated = cpp.compileCommands.empty()
                                        ? commands.nearestCommand(file, store)
                                        : commands.commandIn(cpp.compileCommands, file, store);
  if (cpp.layout == CppLayout::Msvc)
    stated.flags.emplace_back(msvcTargetFlag);
  llvm::append_range(stated.flags, layoutFlags(cpp.args, settings.folder));
  findForcedIncludes(stated.flags, {settings.folder}, store);
  return stated;
}

/// The user has said how it is, whatever the builds may pass.
bool isSettledBy(llvm::ArrayRef<std::string> stated, llvm::StringRef possible) {
  return llvm::any_of(stated, [&](llvm::StringRef flag) {
    return changesLayouts(possible) ? flag.split('=').first == possible.split('=').first
                                    : macroOfFlag(flag) == macroOfFlag(possible);
  });
}

/// The `#define`s of those assumed macros to which the program gives no value of its own.
std::string assumedDefinitions(const CppSettings& settings, llvm::ArrayRef<std::string> flags,
                               const cpp::Translation& translation,
                               const cpp::Translator& translator) {
  std::string text;
  for (const auto& [name, value] : settings.assumedMacros) {
    const auto definesIt = [&](const SourceFile* file) {
      return llvm::any_of(translator.directivesOf(*file).lines(),
                          [&](const cpp::DirectiveLine& line) {
                            return line.verb == cpp::Verb::Define && line.name() == name;
                          });
    };
    if (!llvm::is_contained(llvm::map_range(flags, macroOfFlag), name) &&
        llvm::none_of(llvm::make_first_range(translation.files), definesIt))
      text += format("#define {0} {1}\n", name, value);
  }
  return text;
}

bool isStillRight(const CppContext& context, SourceStore& store) {
  return (!context.database || isUnchanged(*context.database, store)) &&
         llvm::all_of(context.translation.files,
                      [&](const auto& file) { return isUnchanged(*file.first, store); }) &&
         llvm::none_of(context.translation.missingPaths,
                       [&](const std::string& path) { return store.isFile(path); });
}

std::vector<std::string> pathsOf(const CppContext& context) {
  std::vector<std::string> paths = context.translation.missingPaths;
  for (const auto& [source, file] : context.translation.files)
    if (!file.isStandIn)
      paths.push_back(source->path());
  if (context.database)
    paths.push_back(context.database->path());
  llvm::sort(paths);
  return paths;
}

} // namespace

const std::string& CppContexts::predefinedFor(const std::vector<std::string>& flags) {
  if (const auto known = memory_.predefined.find(flags); known != memory_.predefined.end())
    return known->second;
  std::string text = predefinedMacros(flags);
  if (text.find("#define _MSC_VER") != std::string::npos)
    text += "\n#undef __clang__\n";
  return memory_.predefined[flags] = text;
}

CppContext CppContexts::translate(const std::string& file, const std::string& main,
                                  const std::vector<std::string>& includeFirst,
                                  const HostSettings& settings, SourceStore& store) {
  const auto stated = statedCommandFor(main, settings, memory_.cache.compileCommands(), store);
  CppContext context;
  BuildHints hints;
  if (stated.database.empty())
    hints = hints_.hintsFor(main, store);
  else
    context.database = store.read(stated.database);
  // What the user states comes last, where it wins, but its include folders are searched first.
  std::vector<std::string> folders = includeFoldersOf(stated.flags);
  llvm::append_range(folders, includeFoldersOf(hints.flags));
  // What the project file says of the compiler wins over any sign of another.
  const bool isForHost =
      settings.cpp.isLayoutStated && settings.cpp.layout == CppLayout::Host && !context.database;
  if (isForHost)
    std::erase(hints.flags, msvcTargetFlag);
  if (settings.cpp.isLayoutStated)
    std::erase(hints.flags, "-m32");
  llvm::append_range(hints.flags, stated.flags);
  SortedFlags flags = sorted(hints.flags);
  flags.hasTarget = flags.hasTarget || isForHost;
  for (const std::string& flag : hints.possibleFlags) {
    if (isSettledBy(stated.flags, flag))
      continue;
    if (changesLayouts(flag))
      context.possibleFlags.push_back(flag);
    else
      flags.directives += format("#pragma {0} {1}\n", cpp::doubtPragma, macroOfFlag(flag));
  }
  if (context.database || settings.cpp.isLayoutStated)
    flags.directives += "#define HLSL_LAYOUT_COMPILER_IS_STATED\n";

  cpp::TranslationRequest request{.files = flags.forcedIncludes, .focus = file};
  llvm::append_range(request.files, includeFirst);
  request.files.push_back(main);
  cpp::IncludeSearch& search = searches_.try_emplace(folders, tree_, folders).first->second;
  for (context.flags = flags.forSema;; context.flags.emplace_back(msvcTargetFlag)) {
    request.preludes = {predefinedFor(context.flags), flags.directives};
    context.translation = memory_.translator.translate(request, search, store);
    if (!context.translation.isForWindows || context.database ||
        std::exchange(flags.hasTarget, true))
      break;
  }
  if (const std::string assumed =
          assumedDefinitions(settings.cpp, hints.flags, context.translation, memory_.translator);
      !assumed.empty()) {
    request.preludes.back().insert(0, assumed);
    context.translation = memory_.translator.translate(request, search, store);
  }
  context.command = std::make_shared<const std::vector<std::string>>(std::move(hints.flags));
  context.paths = std::make_shared<const std::vector<std::string>>(pathsOf(context));
  return context;
}

std::shared_ptr<const CppContext>
CppContexts::contextOf(const std::string& file, const std::vector<std::string>& includeFirst,
                       const HostSettings& settings, SourceStore& store) {
  const auto known = llvm::find_if(recent_, [&](const Recent& other) {
    return other.file == file && other.includeFirst == includeFirst &&
           other.settings == settings.cpp && other.folder == settings.folder;
  });
  if (known != recent_.end() && isStillRight(*known->context, store)) {
    recent_.splice(recent_.begin(), recent_, known);
    return recent_.front().context;
  }
  for (const std::string& first : includeFirst)
    store.read(first);
  const std::string includer = includeFirst.empty() ? includerOf(file) : "";
  CppContext context;
  if (!includer.empty())
    context = translate(file, includer, includeFirst, settings, store);
  if (!context.translation.reachesFocus)
    context = translate(file, file, includeFirst, settings, store);
  recent_.push_front({file, includeFirst, settings.cpp, settings.folder,
                      std::make_shared<const CppContext>(std::move(context))});
  recent_.resize(std::min(recent_.size(), mostRecentContexts));
  return recent_.front().context;
}

std::string CppContexts::includerOf(const std::string& file) const {
  return fileKindOf(file) == FileKind::CppSource ? "" : findIncluder_(file);
}

std::string
CppContexts::homeOfType(llvm::StringRef name, cpp::Rivals rivals,
                        llvm::function_ref<const HostFile*(const std::string&)> fileAt) const {
  const std::scoped_lock lock(homing_);
  const auto [known, isNew] = homes_.try_emplace({name.str(), rivals});
  if (isNew)
    known->second = cpp::homeOfType(name, rivals, tree_, fileAt);
  return known->second;
}

std::string CppContexts::usualPrecompiledHeader(const std::string& file) const {
  std::string nearest;
  for (const char* name : {"pch.h", "pch.hpp", "stdafx.h", "precomp.h", "precompiled.h"})
    for (const ListedFile* header : tree_.endingIn(name))
      if (const std::string folder = folderOf(header->path);
          isInside(file, folder) && folder.size() > folderOf(nearest).size())
        nearest = header->path;
  return nearest;
}

} // namespace hlsl_layout
