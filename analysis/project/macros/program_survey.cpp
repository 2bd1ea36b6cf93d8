#include "analysis/project/macros/program_survey.h"

#include "analysis/files/file_io.h"
#include "analysis/files/paths.h"
#include "analysis/model/text.h"
#include "analysis/project/inferred/graphics_api.h"
#include "analysis/project/literals/shader_literals.h"
#include "analysis/text/token.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

/// Larger sources are generated.
constexpr std::uint64_t largestSurveyedFile = 2U << 20;
constexpr std::size_t longestQuotedWord = 256;
constexpr llvm::StringLiteral macroBytes = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// Null if it cannot be read, which the index of the host's structs reports.
std::shared_ptr<const SourceFile> readForSurvey(const std::string& path) {
  std::uint64_t size = 0;
  try {
    return llvm::sys::fs::file_size(path, size) || size > largestSurveyedFile
               ? nullptr
               : readSourceFile(path);
  } catch (const InputError&) {
    return nullptr;
  }
}

void addMacroLikeWords(llvm::StringRef text, std::set<std::string>& words) {
  const auto isInWord = [](char byte) { return llvm::isAlnum(byte) || byte == '_'; };
  while (!(text = text.drop_until(isInWord)).empty()) {
    const llvm::StringRef word = text.take_while(isInWord);
    text = text.drop_front(word.size());
    if (word.size() > 1 && !llvm::isDigit(word.front()) && cpp::looksLikeMacro(word))
      words.insert(word.str());
  }
}

/// The longest end of the written path that names any file counts, as the rest is the program's.
FileTree::Files filesMeantBy(llvm::StringRef written, const std::string& caller,
                             const FileTree& tree) {
  for (; !written.empty(); written = written.split('/').second)
    if (FileTree::Files files = tree.nearest(written, {caller}); !files.empty())
      return files;
  return {};
}

} // namespace

ProgramSurvey::Skim ProgramSurvey::skimOf(const std::string& path) {
  const auto file = readForSurvey(path);
  if (!file)
    return {};
  Skim skim{.holdsShader = !findShaderLiterals(*file).empty()};
  const llvm::StringRef text = file->text();
  // Which of two quotes opens a string does not matter, as code between strings passes no test.
  for (const llvm::StringRef quoted : llvm::split(text, '"')) {
    if (quoted.size() > longestQuotedWord || quoted.contains('\n'))
      continue;
    llvm::StringRef word = quoted;
    if (namesShader(quoted))
      skim.shaders.insert(llvm::sys::path::filename(quoted, PathStyle::windows).lower());
    else if (word.consume_front("-D") || word.consume_front("/D") || word.contains(" -D"))
      for (const llvm::StringRef option : llvm::split(word, "-D"))
        addMacroLikeWords(option, skim.quotedMacros);
    else if (word = word.split('=').first; word.find_first_not_of(macroBytes) == word.npos)
      addMacroLikeWords(word, skim.quotedMacros);
  }
  for (llvm::StringRef directive : llvm::drop_begin(llvm::split(text, '#')))
    if (directive = directive.ltrim(" \t");
        directive.starts_with("if") || directive.starts_with("elif"))
      addMacroLikeWords(directive.split('\n').first, skim.testedMacros);
  return skim;
}

bool ProgramSurvey::covers(const std::string& path) const {
  const FileTree& tree = tree_->tree();
  return isOfKind(path, kinds::cpp | FileKinds{FileKind::CSharp}) && !tree.root().empty() &&
         isInside(path, tree.root()) && !tree.isForeign(path) &&
         !isVendored(llvm::StringRef(folderOf(path)).substr(tree.root().size()));
}

void ProgramSurvey::skimAll() {
  if (std::exchange(isSkimmed_, true))
    return;
  for (const ListedFile& listed : tree_->tree().files()) {
    if (listed.isIgnored || !covers(listed.path))
      continue;
    Skim skim = skimOf(listed.canonical());
    if (skim == Skim())
      continue;
    auto& file = *files_.try_emplace(listed.canonical(), File{std::move(skim)}).first;
    for (const std::string& name : file.second.skim.shaders)
      byShader_[name].push_back(&file);
    for (const std::string& name : file.second.skim.quotedMacros)
      byMacro_[name].push_back(&file);
    tested_.insert_range(file.second.skim.testedMacros);
  }
}

const CompileCalls& ProgramSurvey::callsIn(Files::value_type& file) {
  std::optional<CompileCalls>& calls = file.second.calls;
  if (!calls) {
    const auto text = readForSurvey(file.first);
    calls = text ? readCompileCalls(*text) : CompileCalls();
  }
  return *calls;
}

std::vector<std::string> ProgramSurvey::filesWithShaders() {
  skimAll();
  std::vector<std::string> paths;
  for (const auto& [path, file] : files_)
    if (file.skim.holdsShader)
      paths.push_back(path);
  return paths;
}

void ProgramSurvey::resolveCallsOf(const std::string& name) {
  std::vector<std::pair<const std::string*, const CompileCall*>> calls;
  for (Files::value_type* file : byShader_.lookup(name))
    for (const CompileCall& call : callsIn(*file).calls)
      if (llvm::sys::path::filename(call.shader).equals_insensitive(name))
        calls.emplace_back(&file->first, &call);
  byShader_.erase(name);
  if (llvm::all_of(calls, [](const auto& one) { return one.second->macros.empty(); }))
    return;
  for (const auto& [caller, call] : calls)
    for (const ListedFile* shader : filesMeantBy(call->shader, *caller, tree_->tree()))
      calls_[shader->canonical()].push_back(call->macros);
}

std::vector<std::vector<MacroSetting>> ProgramSurvey::callsOf(const std::string& shader) {
  skimAll();
  resolveCallsOf(llvm::sys::path::filename(shader).lower());
  return calls_.lookup(shader);
}

std::set<std::string> ProgramSurvey::looseValuesOf(llvm::StringRef macro) {
  skimAll();
  std::set<std::string> values;
  for (Files::value_type* file : byMacro_.lookup(macro))
    for (const MacroSetting& setting : callsIn(*file).others)
      if (setting.name == macro)
        values.insert(setting.isLone ? "" : setting.value);
  return values;
}

bool ProgramSurvey::names(llvm::StringRef macro) {
  skimAll();
  return byMacro_.contains(macro);
}

bool ProgramSurvey::tests(llvm::StringRef macro) {
  skimAll();
  return tested_.contains(macro);
}

} // namespace hlsl_layout
