#pragma once

#include "analysis/fixes/raw_text.h"
#include "analysis/model/unit.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <cstdint>
#include <map>
#include <vector>

namespace hlsl_layout {

enum class ArrayLengths : std::uint8_t {
  /// Elements take whole rows, so a length changes no gap.
  MayVary,
  MustBeFixed,
};

/// What a unit's files say in all branches of their `#if`s. A fix edits text that other variants
/// read too, so what this variant's preprocessor saw is not enough.
class SourceIndex {
public:
  explicit SourceIndex(const Unit& unit);

  llvm::ArrayRef<RawToken> tokensOf(const SourceFile& file) const { return tokens_.at(&file); }
  /// Those that start in `range`.
  llvm::ArrayRef<RawToken> tokensIn(const SourceRange& range) const;
  bool mentions(llvm::StringRef word) const { return words_.contains(word); }
  /// The name stands somewhere other than where something is declared by it.
  bool mayUse(llvm::StringRef name) const;
  /// Code may count on the order or number of the members of the struct with that name.
  bool isPositional(llvm::StringRef name) const { return positional_.contains(name); }

  /// Every variant gives the record the same members of the same types, and no code counts on their
  /// order or number.
  bool mayRearrange(const Record& record, ArrayLengths lengths) const;

private:
  using Tokens = llvm::ArrayRef<RawToken>;
  struct Definition {
    Tokens body;
    bool isMacro = false;
  };

  void readDirective(Tokens rest);
  void readCode(Tokens rest);
  void markPositional(llvm::StringRef name);
  bool isSteady(const Record& record, ArrayLengths lengths, llvm::StringSet<>& seen) const;
  bool isSteady(Tokens tokens, ArrayLengths lengths, llvm::StringSet<>& seen) const;

  std::map<const SourceFile*, std::vector<RawToken>> tokens_;
  llvm::StringSet<> words_;
  /// Of macros, aliases, structs and enums.
  llvm::StringMap<std::vector<Definition>> definitions_;
  /// Named in a condition or an `#undef`.
  llvm::StringSet<> tested_;
  llvm::StringSet<> commandLineMacros_;
  /// What `positionalTypesIn` finds, and the types in those.
  llvm::StringSet<> positional_;
};

} // namespace hlsl_layout
