#pragma once

#include "analysis/files/source_store.h"
#include "analysis/project/keywords/words.h"

#include <llvm/ADT/SparseBitVector.h>

#include <map>
#include <string>
#include <vector>

namespace hlsl_layout {

/// What a shader's text does with names that its build may define, in all branches. Only the names
/// in `tested` and those without small letters are followed.
struct MacroUses {
  using Names = llvm::SparseBitVector<>;

  /// In a condition.
  Names tested;
  /// In one of the shader's own file.
  Names testedByMainFile;
  /// In code or in the body of a macro.
  Names used;
  /// In code outside all conditions.
  Names usedAlways;
  /// By a declaration, or by a `#define` outside all conditions.
  Names defined;
  /// By a `#define` under a condition on other macros.
  Names derived;
  /// By `#ifndef NAME`, `#define NAME value`.
  Names defaulted;
  /// By a `#define` that is reached with no macro set.
  Names definedAnyway;
  /// For each of the others, the names in the condition around its `#define`.
  std::map<WordId, Names> definers;
  /// In a condition around a buffer or an include, around an `#error`, and around a member.
  Names gates;
  Names stops;
  Names shapes;
  /// For each name, the values that would make one of its comparisons hold.
  std::multimap<WordId, std::string> compared;
  /// What the numbers stand for.
  Words* words = nullptr;

  void add(const MacroUses& other);
};

/// Reads each included file once.
class MacroUseIndex {
public:
  explicit MacroUseIndex(SourceStore& store) : store_(store) {}

  /// Of a shader together with the files at these canonical paths.
  MacroUses of(const SourceFile& shader, const std::vector<std::string>& includes);

private:
  SourceStore& store_;
  Words words_;
  std::map<std::string, MacroUses> files_;
};

} // namespace hlsl_layout
