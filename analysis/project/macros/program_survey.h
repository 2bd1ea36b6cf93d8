#pragma once

#include "analysis/project/inferred/tree_includes.h"
#include "analysis/project/macros/compile_calls.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout {

/// What a tree's own C++ and C# show of its shaders. All files are skimmed when it is first asked
/// anything, and only those that may hold the answer are lexed.
class ProgramSurvey {
public:
  explicit ProgramSurvey(std::shared_ptr<const TreeIncludes> tree) : tree_(std::move(tree)) {}

  /// The canonical paths of the files that have a shader in a string literal.
  std::vector<std::string> filesWithShaders();
  /// The macros of each call that names the shader at this canonical path. None if none has any.
  std::vector<std::vector<MacroSetting>> callsOf(const std::string& shader);
  /// The literal values that the program gives a macro where it names no shader. An empty one
  /// stands for any that it computes.
  std::set<std::string> looseValuesOf(llvm::StringRef macro);
  /// The program has the macro's name in a string, so that it may set it.
  bool names(llvm::StringRef macro);
  /// In an `#if` of its own.
  bool tests(llvm::StringRef macro);

private:
  /// What shows without a lexer.
  struct Skim {
    /// File names in lower case.
    std::set<std::string> shaders;
    std::set<std::string> quotedMacros;
    std::set<std::string> testedMacros;
    bool holdsShader = false;

    bool operator==(const Skim&) const = default;
  };
  struct File {
    Skim skim;
    std::optional<CompileCalls> calls;
  };
  using Files = std::map<std::string, File>;
  using Entries = std::vector<Files::value_type*>;

  static Skim skimOf(const std::string& path);
  bool covers(const std::string& path) const;
  void skimAll();
  /// Moves the calls that name a shader of this file name from `byShader_` to `calls_`.
  void resolveCallsOf(const std::string& name);
  static const CompileCalls& callsIn(Files::value_type& file);

  std::shared_ptr<const TreeIncludes> tree_;
  bool isSkimmed_ = false;
  /// Only those whose skim has anything.
  Files files_;
  llvm::StringMap<Entries> byShader_;
  /// By the canonical path of the shader.
  llvm::StringMap<std::vector<std::vector<MacroSetting>>> calls_;
  llvm::StringMap<Entries> byMacro_;
  llvm::StringSet<> tested_;
};

} // namespace hlsl_layout
