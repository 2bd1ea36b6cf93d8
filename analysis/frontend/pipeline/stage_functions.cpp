#include "analysis/frontend/pipeline/stage_functions.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

/// No API has more.
constexpr std::size_t mostInputs = 64;
constexpr std::size_t deepestInput = 4;

/// The name after the first colon behind `name`, or `noToken`.
TokenIndex semanticAfter(const Tokens& tokens, TokenIndex name) {
  TokenIndex at = name + 1;
  while (tokens.is(at, "["))
    at = tokens.after(at);
  return tokens.is(at, ":") && tokens.isName(at + 1) && !tokens.is(at + 2, "(") ? at + 1 : noToken;
}

class StageFunctionReader {
public:
  StageFunctionReader(const Outline& outline, const NameLookup& lookup)
      : outline_(outline), tokens_(outline.tokens()), lookup_(lookup) {}

  std::optional<StageFunction> read(DeclarationId id) {
    const Declaration& declaration = outline_[id];
    const bool hasGroup = findAttribute(tokens_, declaration, "numthreads").has_value();
    outputs_.clear();
    if (tokens_.is(declaration.suffix.end + 1, ":"))
      outputs_.push_back(declaration.suffix.end + 2);
    else if (!hasGroup && !tokens_.is(declaration.type.begin, "void") &&
             !addOutputs(declaration.type))
      return std::nullopt;
    if (!hasGroup && outputs_.empty() && !mayHaveSemantics(declaration.suffix))
      return std::nullopt;
    function_ = {};
    nextLocation_ = 0;
    if (!hasGroup && !llvm::all_of(tokens_.splitList(declaration.suffix),
                                   [&](TokenSpan parameter) { return readParameter(parameter); }))
      return std::nullopt;
    function_.name = outline_.qualifiedName(id);
    function_.where = outline_.siteOf(id).name;
    function_.inputsMayVary |=
        hasDirective({declaration.suffix.begin - 1, declaration.suffix.end + 1});
    if (hasGroup)
      function_.stage =
          findAttribute(tokens_, declaration, "outputtopology") ? Stage::Mesh : Stage::Compute;
    else if (gives("SV_Target") || gives("SV_Depth"))
      function_.stage = Stage::Pixel;
    // One that feeds a geometry or hull shader need give no position.
    else if ((gives("SV_Position") && !findAttribute(tokens_, declaration, "domain")) ||
             function_.name.starts_with("VS") || function_.name.ends_with("VS"))
      function_.stage = Stage::Vertex;
    return std::move(function_);
  }

private:
  bool gives(llvm::StringRef semantic) const {
    return llvm::any_of(outputs_, [&](TokenIndex at) {
      return llvm::StringRef(tokens_.text(at)).starts_with_insensitive(semantic);
    });
  }

  bool hasDirective(TokenSpan span) const {
    const SourceRange range = tokens_.rangeOf(span);
    return !range || range.text().find('#') != std::string_view::npos;
  }

  bool mayHaveSemantics(TokenSpan parameters) const {
    for (TokenIndex at = parameters.begin; at < parameters.end; ++at)
      if (tokens_.is(at, ":") ||
          (tokens_.is(at, "out") && hasSemantics(typeNamed({at + 1, tokens_.afterType(at + 1)}))))
        return true;
    return false;
  }

  /// The one struct or alias of that name.
  DeclarationId typeNamed(TokenSpan type) const {
    const SymbolId symbol = tokens_.symbol(tokens_.lastNameOf(type));
    if (!lookup_.isDeclared(symbol))
      return noDeclaration;
    const Declarations all = lookup_.named(symbol);
    return all.size() == 1 && outline_.isType(all[0]) ? all[0] : noDeclaration;
  }

  bool hasSemantics(DeclarationId type) const {
    return outline_.is(type, DeclarationKind::Record) && outline_.isField(type + 1) &&
           semanticAfter(tokens_, outline_[type + 1].name) != noToken;
  }

  /// Returns whether it is a struct with semantics.
  bool addOutputs(TokenSpan type) {
    const DeclarationId record = typeNamed(type);
    if (!hasSemantics(record))
      return false;
    outline_.forEachChild(record, [&](DeclarationId field) {
      outputs_.push_back(semanticAfter(tokens_, outline_[field].name));
    });
    return true;
  }

  bool readParameter(TokenSpan parameter) {
    Declaration declaration{.statement = parameter};
    bool isOutput = false;
    bool isUniform = false;
    TokenIndex at = parameter.begin;
    for (; tokens_.isModifier(at) || tokens_.is(at, "["); at = tokens_.after(at)) {
      isOutput |= tokens_.is(at, "out");
      isUniform |= tokens_.is(at, "uniform");
    }
    declaration.type = {at, tokens_.afterType(at)};
    declaration.name = declaration.type.end;
    if (!isOutput)
      return isUniform || parameter.empty() || tokens_.is(at, "void") || addInput(declaration, 0);
    if (!addOutputs(declaration.type))
      outputs_.push_back(semanticAfter(tokens_, declaration.name));
    return true;
  }

  /// Returns whether all of it has semantics.
  bool addInput(const Declaration& declaration, std::size_t depth) {
    const TokenIndex semantic = semanticAfter(tokens_, declaration.name);
    DeclarationId type = typeNamed(declaration.type);
    TokenSpan spelled = declaration.type;
    if (outline_.is(type, DeclarationKind::Alias) && outline_[type].suffix.empty()) {
      spelled = outline_[type].type;
      type = typeNamed(spelled);
    }
    if (findAttribute(tokens_, declaration, "builtin"))
      return true;
    if (semantic != noToken) {
      addVectors(declaration, spelled, tokens_.text(semantic), depth == 0);
      return true;
    }
    if (!outline_.is(type, DeclarationKind::Record) || depth == deepestInput)
      return false;
    // Those of a base come first.
    function_.inputsMayVary |=
        hasDirective(outline_[type].statement) || !outline_[type].suffix.empty();
    bool hasAll = true;
    outline_.forEachChild(type, [&](DeclarationId field) {
      hasAll = hasAll && function_.inputs.size() <= mostInputs &&
               (!outline_.isField(field) || addInput(outline_[field], depth + 1));
    });
    return hasAll;
  }

  void addVectors(const Declaration& declaration, TokenSpan type, llvm::StringRef semantic,
                  bool isParameter) {
    const llvm::StringRef word = semantic.rtrim("0123456789");
    // A vertex may bring its position under this name.
    if (word.starts_with_insensitive("SV_") && !word.equals_insensitive("SV_Position"))
      return;
    VertexInput input{.name = std::string(tokens_.text(declaration.name)),
                      .where = tokens_.rangeOf(declaration.name),
                      .semantic = word.upper(),
                      .isParameter = isParameter};
    semantic.substr(word.size()).getAsInteger(10, input.index);
    if (const auto location = findAttribute(tokens_, declaration, "location"))
      nextLocation_ = literalIn(tokens_, *location);
    std::optional<std::uint32_t> count =
        tokens_.is(declaration.name + 1, "[")
            ? literalIn(tokens_, tokens_.inside(declaration.name + 1))
            : 1U;
    const auto numeric = parseNumericName(
        tokens_.is(type.begin, "matrix") && type.end == type.begin + 1 ? "float4x4"
                                                                       : tokens_.text(type.begin));
    // Which way round a matrix goes hangs on its orientation.
    if (numeric && (numeric->shape != Shape::Matrix || numeric->rows == numeric->columns) &&
        count) {
      input.scalar = numeric->scalar;
      input.components = numeric->columns;
      *count *= numeric->rows;
    }
    for (std::uint32_t row = 0; row < count.value_or(1) && row < mostInputs; ++row, ++input.index) {
      input.location = nextLocation_;
      function_.inputs.push_back(input);
      nextLocation_ =
          nextLocation_ && input.components != 0 ? std::optional(*nextLocation_ + 1) : std::nullopt;
    }
  }

  const Outline& outline_;
  const Tokens& tokens_;
  const NameLookup& lookup_;
  StageFunction function_;
  std::vector<TokenIndex> outputs_;
  std::optional<std::uint32_t> nextLocation_;
};

} // namespace

std::optional<std::uint32_t> literalIn(const Tokens& tokens, TokenSpan span) {
  const auto number =
      span.end == span.begin + 1 ? parseIntegerLiteral(tokens.text(span.begin)) : std::nullopt;
  return number ? std::optional(static_cast<std::uint32_t>(*number)) : std::nullopt;
}

std::vector<StageFunction> findStageFunctions(const Outline& outline, const NameLookup& lookup) {
  std::vector<StageFunction> functions;
  StageFunctionReader reader(outline, lookup);
  outline.forEachChild(noDeclaration, [&](DeclarationId id) {
    if (outline.is(id, DeclarationKind::Function) && outline[id].hasBody)
      if (std::optional<StageFunction> function = reader.read(id))
        functions.push_back(std::move(*function));
  });
  return functions;
}

} // namespace hlsl_layout
