#include "analysis/project/inferred/language_macros.h"

#include "analysis/files/include_search.h"
#include "analysis/files/paths.h"
#include "analysis/frontend/tokens/dialect.h"
#include "analysis/model/text.h"
#include "analysis/text/directive_tree.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

using cpp::Verb;

bool isCppHeader(const cpp::Include& include) {
  const std::string name = llvm::StringRef(include.name).lower();
  return name.starts_with("glm/") || name.starts_with("directx") || name.starts_with("d3d") ||
         (include.isAngled && name.find_first_of("./") == std::string::npos) ||
         llvm::is_contained({"stdint.h", "stddef.h", "windows.h", "stdafx.h", "pch.h"}, name);
}

/// No shader has such words.
bool holdsCppOnlyCode(cpp::Tokens tokens) {
  bool isInTypedef = false;
  for (const auto [token, next] : llvm::zip(tokens, llvm::drop_begin(tokens, !tokens.empty()))) {
    isInTypedef = token.text == "typedef" || (isInTypedef && !token.is(';'));
    if ((next.text == "::" && llvm::is_contained({"std", "glm", "DirectX"}, token.text)) ||
        (token.text == "namespace" && next.text == "DirectX") ||
        (token.text == "using" && next.text.starts_with("float4")) ||
        (isInTypedef && token.text == "float4" && next.is(';')))
      return true;
  }
  return false;
}

bool isNativeHalf(llvm::StringRef name) {
  const std::optional<NumericName> numeric = parseNumericName(name);
  return numeric && numeric->needsNativeHalves;
}

/// Most code lacks the words in question, and need not be lexed.
std::vector<cpp::Token> tokensIfAnyOf(const SourceRange& code,
                                      std::initializer_list<llvm::StringRef> words) {
  const llvm::StringRef text = code.text();
  return llvm::any_of(words, [&](llvm::StringRef word) { return text.contains(word); })
             ? cpp::allTokensIn(code)
             : std::vector<cpp::Token>();
}

/// A branch of a conditional that may choose between the languages.
struct LanguageBranch {
  /// The macro that the conditional asks for; empty unless that is plain.
  llvm::StringRef macro;
  bool asksForCpp = false;
  /// It is the branch for a defined macro.
  bool isDefined = true;
  bool holdsCpp = false;
  /// Only C++ reads it, by its own condition or one around it.
  bool isInCpp = false;
  /// No condition but include guards stands around its code.
  bool isAlwaysRead = false;
  /// From the conditionals inside. They count only if this one is no test of the language itself.
  std::set<std::string> asked;
};

LanguageBranch firstBranchOf(const cpp::DirectiveLine& line) {
  std::vector<llvm::StringRef> names;
  for (const cpp::Token& token : line.operand)
    if (token.isName() && token.text != "defined")
      names.push_back(token.text);
  LanguageBranch branch{.asksForCpp = llvm::is_contained(names, "__cplusplus"),
                        .isDefined = line.word != "ifndef" && line.name() != "!"};
  const auto isDxcs = [](llvm::StringRef name) {
    return name.starts_with("__HLSL_VERSION") || name == "__hlsl_dx_compiler";
  };
  const auto hlsl = llvm::find_if(names, [](llvm::StringRef one) { return one.contains("HLSL"); });
  if (!branch.asksForCpp && llvm::none_of(names, isDxcs) &&
      (hlsl != names.end() || names.size() == 1))
    branch.macro = hlsl != names.end() ? *hlsl : names.front();
  return branch;
}

class LanguageSurvey {
public:
  LanguageSurvey(const SourceFile& file, const CompileOptions& options, SourceStore& store)
      : tree_(file), folder_(folderOf(file.path())), options_(options), store_(store),
        isCHeader_(fileKindOf(file.path()) == FileKind::CppHeader) {}

  LanguageMacros::Summary run() {
    readCode(0, cpp::noLine);
    for (std::uint32_t index = 0; index < tree_.size(); ++index) {
      const cpp::DirectiveLine& line = tree_[index];
      if (line.opensBranch())
        open(index);
      else if (line.verb == Verb::Endif)
        close(line);
      else if (!branches_[line.parent].isInCpp)
        readDirective(line, branches_[line.parent]);
      readCode(index + 1, line.opensBranch() ? index : line.parent);
    }
    summary_.asked = std::move(branches_[cpp::noLine].asked);
    return std::move(summary_);
  }

private:
  void open(std::uint32_t index) {
    const cpp::DirectiveLine& line = tree_[index];
    LanguageBranch& branch = branches_[index];
    if (line.verb == Verb::If) {
      branch = firstBranchOf(line);
    } else {
      const LanguageBranch& before = branches_[line.previous];
      branch = {before.macro, before.asksForCpp, line.verb == Verb::Else && !before.isDefined};
    }
    const LanguageBranch& outer = branches_[line.parent];
    branch.isInCpp = outer.isInCpp || (branch.asksForCpp && branch.isDefined);
    const bool isGuard =
        tree_[index + 1].verb == Verb::Define && tree_[index + 1].name() == branch.macro;
    const bool isShadersSide =
        branch.asksForCpp && line.verb != Verb::Elif && line.operand.size() <= 1;
    branch.isAlwaysRead = outer.isAlwaysRead && !branch.isDefined && (isGuard || isShadersSide);
  }

  void close(const cpp::DirectiveLine& endif) {
    std::set<std::string> asked;
    bool cppIfDefined = false;
    bool cppIfUndefined = false;
    for (std::uint32_t at = endif.previous; at != cpp::noLine; at = tree_[at].previous) {
      LanguageBranch& branch = branches_[at];
      (branch.isDefined ? cppIfDefined : cppIfUndefined) |= branch.holdsCpp;
      asked.merge(branch.asked);
    }
    // An include guard reads like a test of the language, but the file defines its macro.
    if (const std::string macro = branches_[endif.previous].macro.str();
        !macro.empty() && cppIfUndefined && !cppIfDefined && !summary_.defined.contains(macro))
      asked = {macro};
    branches_[endif.parent].asked.merge(asked);
  }

  void readCode(std::uint32_t before, std::uint32_t within) {
    LanguageBranch& branch = branches_[within];
    const SourceRange code = tree_.textBefore(before);
    if (branch.isInCpp)
      return;
    const std::vector<cpp::Token> tokens = tokensIfAnyOf(code, {"t16_t"});
    for (const auto [token, next] : llvm::zip(tokens, llvm::drop_begin(tokens, !tokens.empty()))) {
      if (!isNativeHalf(token.text))
        continue;
      const bool isAlias = next.is(';') || next.is('=');
      summary_.definesNativeHalves |= isAlias;
      summary_.usesNativeHalves |= !isAlias && branch.isAlwaysRead;
    }
    if (!branch.isAlwaysRead && !branch.macro.empty())
      branch.holdsCpp |=
          holdsCppOnlyCode(tokensIfAnyOf(code, {"std::", "glm::", "DirectX", "using", "float4;"}));
  }

  void readDirective(const cpp::DirectiveLine& line, LanguageBranch& branch) {
    if (line.verb == Verb::Define) {
      summary_.defined.insert(line.name().str());
      summary_.definesNativeHalves |= isNativeHalf(line.name());
      branch.holdsCpp |= line.name() == "float4" || holdsCppOnlyCode(line.operand);
    }
    const std::optional<cpp::Include> include = line.include();
    if (!include)
      return;
    const bool isOtherSide = isCHeader_ && !branch.isDefined && branch.macro.contains("HLSL");
    branch.holdsCpp |= isOtherSide || isCppHeader(*include);
    if (isCppHeader(*include) || (isOtherSide && !summary_.defined.contains(branch.macro.str())))
      return;
    if (const auto path =
            findInclude(include->name, IncludeStyle::Quoted, {&folder_, 1}, options_, store_))
      summary_.includes.push_back(store_.canonical(*path));
  }

  const cpp::DirectiveTree tree_;
  const std::string folder_;
  const CompileOptions& options_;
  SourceStore& store_;
  bool isCHeader_;
  /// By the line that opens each, and the whole file at `noLine`.
  std::map<std::uint32_t, LanguageBranch> branches_{{cpp::noLine, {.isAlwaysRead = true}}};
  LanguageMacros::Summary summary_;
};

} // namespace

const LanguageMacros::Summary& LanguageMacros::summaryOf(const std::string& path) {
  const auto [summary, isNew] = summaries_.try_emplace(path);
  try {
    if (isNew)
      summary->second = LanguageSurvey(*store_.read(path), options_, store_).run();
  } catch (const InputError&) {
    // The preprocessor will say why, if it comes to this file.
    summary->second = {};
  }
  return summary->second;
}

const LanguageMacros::Reached& LanguageMacros::reachedBy(const SourceFile& shader) {
  if (latest_.path == shader.path() && latest_.text == shader.text())
    return latest_;
  latest_ = {shader.path(), shader.text(), LanguageSurvey(shader, options_, store_).run()};
  latest_.summaries = {&latest_.own};
  std::set<const Summary*> seen;
  for (std::size_t next = 0; next < latest_.summaries.size(); ++next) {
    for (const std::string& path : latest_.summaries[next]->includes) {
      if (const Summary& summary = summaryOf(path); seen.insert(&summary).second) {
        latest_.summaries.push_back(&summary);
        latest_.includes.push_back(path);
      }
    }
  }
  return latest_;
}

std::vector<std::string> LanguageMacros::filesReachedBy(const SourceFile& shader) {
  return reachedBy(shader).includes;
}

bool LanguageMacros::usesNativeHalves(const SourceFile& shader) {
  const std::vector<const Summary*>& reached = reachedBy(shader).summaries;
  return llvm::any_of(reached, std::mem_fn(&Summary::usesNativeHalves)) &&
         llvm::none_of(reached, std::mem_fn(&Summary::definesNativeHalves));
}

std::set<std::string> LanguageMacros::neededBy(const SourceFile& shader) {
  const std::vector<const Summary*>& reached = reachedBy(shader).summaries;
  std::set<std::string> macros;
  for (const Summary* summary : reached)
    macros.insert(summary->asked.begin(), summary->asked.end());
  std::erase_if(macros, [&](const std::string& macro) {
    return llvm::any_of(reached, [&](const Summary* one) { return one->defined.contains(macro); });
  });
  return macros;
}

} // namespace hlsl_layout
