#include "analysis/project/keywords/variant_macros.h"

#include "analysis/model/limits.h"
#include "analysis/model/text.h"
#include "analysis/text/condition_parser.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hlsl_layout {
namespace {

/// Codes below this are indices of operands, counted downwards.
constexpr std::int64_t leastPlainCode = INT32_MIN;

} // namespace

/// Of one expression. A macro that is a literal or undefined in each variant stays in it as an
/// operand. For any other that differs, the expression is expanded once for each definition.
class VariantMacros::Evaluation final : public cpp::MacroSource {
public:
  using Value = Varying;

  Evaluation(VariantMacros& macros, llvm::ArrayRef<WordId> expression, cpp::Expanding what)
      : macros_(macros), diagrams_(macros.diagrams_), written_(macros.words_.tokensOf(expression)),
        what_(what) {}

  Varying run() {
    differing_.reset();
    differingLiteral_.reset();
    callsMacro_ = false;
    std::vector<cpp::Token> tokens;
    try {
      MacroSource::expand(written_, what_, tokens);
    } catch (const InputError&) {
      throw TooIntricate();
    }
    diagrams_.spend(tokens.size() / written_.size());
    // A macro that takes arguments may paste a literal to something else.
    const std::optional<WordId> open = differing_ || !callsMacro_ ? differing_ : differingLiteral_;
    if (!open)
      return cpp::ConditionParser<Evaluation>::evaluate(tokens, *this);
    if (chosen_.size() >= limits::nesting)
      throw TooIntricate();
    return diagrams_.branch(macros_.definitionsOf(*open), [&](std::int64_t index) {
      chosen_[*open] = index;
      const Varying value = run();
      chosen_.erase(*open);
      return value;
    });
  }

  const cpp::Macro* find(llvm::StringRef name) override {
    const WordId word = macros_.words_.idOf(name);
    const Varying definitions = definitionsOf(word);
    if (const std::optional<std::int64_t> index = diagrams_.constantOf(definitions)) {
      const Digest::Step* definition = definitionAt(*index);
      callsMacro_ = callsMacro_ || (definition && definition->takesArguments);
      return definition ? &definition->asMacro(macros_.words_) : nullptr;
    }
    const bool isLiteral = llvm::all_of(diagrams_.outlineOf(definitions).numbers, [&](auto index) {
      return index == 0 || literalAt(index).isExact();
    });
    (isLiteral ? differingLiteral_ : differing_) = word;
    return nullptr;
  }

  Varying number(cpp::Operand operand) { return diagrams_.constant(macros_.codeOf(operand)); }

  Varying word(const cpp::Token& token) {
    if (!cpp::isMacroName(token))
      return number(cpp::Operand::ofLiteral(token));
    const WordId word = macros_.words_.idOf(token.text);
    const Varying definitions = definitionsOf(word);
    const Varying plain =
        what_ == cpp::Expanding::Code ? macros_.constants_.lookup(word) : Varying::Never;
    if (diagrams_.constantOf(definitions))
      return plain;
    return diagrams_.combine(definitions, plain, [&](std::int64_t index, std::int64_t otherwise) {
      return index == 0 ? otherwise : macros_.codeOf(literalAt(index));
    });
  }

  Varying defined(const cpp::Token& name) {
    return diagrams_.either(definitionsOf(macros_.words_.idOf(name.text)), Varying::Never);
  }

  Varying call(const cpp::Token&, cpp::Tokens) { return number(cpp::Operand::unknown()); }

  Varying apply(cpp::Operator operation, Varying left, Varying right) {
    return diagrams_.combine(left, right, [&](std::int64_t first, std::int64_t second) {
      return macros_.codeOf(
          cpp::applied(operation, macros_.operandOf(first), macros_.operandOf(second)));
    });
  }

  Varying select(Varying condition, Varying then, Varying otherwise) {
    return diagrams_.branch(condition, [&](std::int64_t code) {
      return diagrams_.combine(then, otherwise, [&](std::int64_t first, std::int64_t second) {
        return macros_.codeOf(cpp::selected(macros_.operandOf(code), macros_.operandOf(first),
                                            macros_.operandOf(second)));
      });
    });
  }

private:
  Varying definitionsOf(WordId word) const {
    const auto chosen = chosen_.find(word);
    return chosen == chosen_.end() ? macros_.definitionsOf(word)
                                   : diagrams_.constant(chosen->second);
  }

  const Digest::Step* definitionAt(std::int64_t index) const {
    return macros_.definitions_[static_cast<std::size_t>(index)];
  }

  cpp::Operand literalAt(std::int64_t index) const {
    const std::vector<WordId>& body = definitionAt(index)->words;
    return body.size() == 1 ? cpp::Operand::ofLiteral(macros_.words_.tokenOf(body.front()))
                            : cpp::Operand::unknown();
  }

  VariantMacros& macros_;
  Diagrams& diagrams_;
  const std::vector<cpp::Token> written_;
  cpp::Expanding what_;
  /// The definitions that the expansion at hand assumes.
  std::map<WordId, std::int64_t> chosen_;
  /// What that expansion has met and left as it is.
  std::optional<WordId> differing_;
  std::optional<WordId> differingLiteral_;
  bool callsMacro_ = false;
};

Varying VariantMacros::definitionsOf(WordId word) const {
  return word < macros_.size() ? macros_[word] : Varying::Never;
}

std::int64_t VariantMacros::codeOf(cpp::Operand operand) {
  if (const auto number = static_cast<std::int64_t>(operand.bits);
      operand.isExact() && !operand.isUnsigned && number >= leastPlainCode)
    return number;
  const auto [known, isNew] =
      codes_.try_emplace(operand, leastPlainCode - 1 - std::ssize(operands_));
  if (isNew)
    operands_.push_back(operand);
  return known->second;
}

cpp::Operand VariantMacros::operandOf(std::int64_t code) const {
  return code >= leastPlainCode ? cpp::Operand{static_cast<std::uint64_t>(code)}
                                : operands_[static_cast<std::size_t>(leastPlainCode - 1 - code)];
}

Varying VariantMacros::map(Varying operands,
                           llvm::function_ref<std::int64_t(cpp::Operand)> change) {
  return diagrams_.combine(operands, Varying::Never, [&](std::int64_t code, std::int64_t) {
    return change(operandOf(code));
  });
}

void VariantMacros::apply(const Digest::Step& directive, Varying where) {
  Varying definition = Varying::Never;
  if (directive.kind == Digest::Step::Kind::Define) {
    definition = diagrams_.constant(std::ssize(definitions_));
    definitions_.push_back(&directive);
  }
  macros_.resize(words_.size());
  macros_[directive.macro] = diagrams_.select(where, definition, macros_[directive.macro]);
}

void VariantMacros::setConstant(WordId name, llvm::ArrayRef<WordId> expression, Varying where) {
  if (expression.empty())
    return;
  const Varying value = Evaluation(*this, expression, cpp::Expanding::Code).run();
  constants_[name] = diagrams_.select(where, value, constants_.lookup(name));
}

Varying VariantMacros::expand(WordId word, llvm::function_ref<Varying(const Digest::Step*)> make) {
  const Varying definitions = definitionsOf(word);
  if (definitions == Varying::Never)
    return make(nullptr);
  const llvm::SaveAndRestore depth(depth_, depth_ + 1);
  if (depth_ > limits::nesting)
    throw TooIntricate();
  const llvm::SaveAndRestore hidden(macros_[word], Varying::Never);
  return diagrams_.branch(definitions, [&](std::int64_t index) {
    return make(definitions_[static_cast<std::size_t>(index)]);
  });
}

void VariantMacros::forEachDefinition(
    WordId word, llvm::function_ref<void(const Digest::Step&, Varying)> visit) {
  const Varying definitions = definitionsOf(word);
  if (definitions == Varying::Never)
    return;
  const llvm::SaveAndRestore depth(depth_, depth_ + 1);
  if (depth_ > limits::nesting)
    throw TooIntricate();
  diagrams_.spend();
  const llvm::SaveAndRestore hidden(macros_[word], Varying::Never);
  if (const std::optional<std::int64_t> index = diagrams_.constantOf(definitions))
    return visit(*definitions_[static_cast<std::size_t>(*index)], Varying::Always);
  const auto [parts, isNew] = parts_.try_emplace(definitions);
  if (isNew)
    for (const std::int64_t index : diagrams_.outlineOf(definitions).numbers)
      if (index != 0)
        parts->second.emplace_back(definitions_[static_cast<std::size_t>(index)],
                                   diagrams_.equals(definitions, index));
  for (const auto& [definition, where] : parts->second)
    visit(*definition, where);
}

Digest::Declaration::Role VariantMacros::roleOf(const Digest::Step& code) {
  auto role = Digest::Declaration::Role::Variable;
  for (const WordId name : code.names)
    forEachDefinition(name, [&](const Digest::Step& definition, Varying) {
      for (const WordId word : definition.names)
        role = std::max(role, roleBy(words_[word]));
    });
  return role;
}

VariantMacros::Truth VariantMacros::truthOf(llvm::ArrayRef<WordId> condition) {
  if (condition.empty())
    return {.isUnknown = Varying::Always};
  const Varying value = Evaluation(*this, condition, cpp::Expanding::Condition).run();
  // With only plain numbers about, each is its own truth.
  if (operands_.empty() || value == Varying::Never || value == Varying::Always)
    return {value};
  return {map(value, [](cpp::Operand one) { return one.truth() == true ? 1 : 0; }),
          map(value, [](cpp::Operand one) { return one.truth() ? 0 : 1; })};
}

Varying VariantMacros::numberOf(llvm::ArrayRef<WordId> expression) {
  if (expression.empty())
    return Varying::Never;
  return map(Evaluation(*this, expression, cpp::Expanding::Code).run(),
             [](cpp::Operand one) { return static_cast<std::int64_t>(one.bits); });
}

} // namespace hlsl_layout
