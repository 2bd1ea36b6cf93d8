#pragma once

#include "analysis/project/keywords/diagrams.h"
#include "analysis/project/keywords/digest.h"
#include "analysis/text/operand.h"

namespace hlsl_layout {

/// The macros of all variants at once.
class VariantMacros {
public:
  VariantMacros(Diagrams& diagrams, Words& words) : diagrams_(diagrams), words_(words) {}

  /// Follows a `#define` or an `#undef`, which must outlive the table, in the variants `where`.
  void apply(const Digest::Step& directive, Varying where);
  /// Gives a name that is no macro a value in code, as `static const` does.
  void setConstant(WordId name, llvm::ArrayRef<WordId> expression, Varying where);

  /// What `make` gives for each variant's definition of the word, which is null if there is none.
  /// Inside `make`, the word itself is no macro.
  Varying expand(WordId word, llvm::function_ref<Varying(const Digest::Step*)> make);
  /// Visits each definition that the word has, with the variants that have it.
  void forEachDefinition(WordId word, llvm::function_ref<void(const Digest::Step&, Varying)> visit);
  /// What the macros in a piece of code make of its declaration, in any variant.
  Digest::Declaration::Role roleOf(const Digest::Step& code);

  struct Truth {
    Varying holds = Varying::Never;
    Varying isUnknown = Varying::Never;
  };
  /// Of the condition of an `#if`.
  Truth truthOf(llvm::ArrayRef<WordId> condition);
  /// The value of an integer expression in code, or 0 where that is unknown.
  Varying numberOf(llvm::ArrayRef<WordId> expression);

private:
  class Evaluation;

  Varying definitionsOf(WordId word) const;
  /// A diagram's numbers stand for operands: small signed ones for themselves.
  std::int64_t codeOf(cpp::Operand operand);
  cpp::Operand operandOf(std::int64_t code) const;
  Varying map(Varying operands, llvm::function_ref<std::int64_t(cpp::Operand)> change);

  Diagrams& diagrams_;
  Words& words_;
  /// By word, an index into `definitions_`.
  std::vector<Varying> macros_;
  std::vector<const Digest::Step*> definitions_{nullptr};
  /// For each value of `macros_` that was taken apart, its definitions and their variants.
  std::map<Varying, std::vector<std::pair<const Digest::Step*, Varying>>> parts_;
  llvm::DenseMap<WordId, Varying> constants_;
  std::vector<cpp::Operand> operands_;
  std::map<cpp::Operand, std::int64_t> codes_;
  std::size_t depth_ = 0;
};

} // namespace hlsl_layout
