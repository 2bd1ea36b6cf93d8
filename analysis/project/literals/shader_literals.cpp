#include "analysis/project/literals/shader_literals.h"

#include "analysis/files/file_kinds.h"
#include "analysis/host/csharp/script.h"
#include "analysis/model/text.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace hlsl_layout {
namespace {

enum class Escapes : std::uint8_t { None, Backslash, DoubledQuote };

struct LiteralPiece {
  /// With its prefix and its quotes.
  SourceRange whole;
  SourceRange content;
  Escapes escapes = Escapes::Backslash;
};

/// The content starts after `opening` bytes, and ends `closing` bytes before the end.
void addPiece(std::vector<LiteralPiece>& pieces, const SourceRange& whole, std::size_t opening,
              std::size_t closing, Escapes escapes) {
  if (const std::size_t size = whole.end - whole.begin;
      opening <= size && closing <= size - opening)
    pieces.push_back({whole,
                      {whole.file, whole.begin + static_cast<std::uint32_t>(opening),
                       whole.end - static_cast<std::uint32_t>(closing)},
                      escapes});
}

std::vector<LiteralPiece> piecesOfCpp(const SourceFile& file) {
  std::vector<LiteralPiece> pieces;
  for (cpp::RawLexer lexer(file); !lexer.isDone();) {
    const cpp::Token token = lexer.take();
    if (token.kind != cpp::TokenKind::String)
      continue;
    const llvm::StringRef text = token.text;
    const std::size_t quote = text.find('"');
    if (text.take_front(quote).ends_with("R"))
      addPiece(pieces, token.where(), text.find('(') + 1, text.size() - text.rfind(')'),
               Escapes::None);
    else
      addPiece(pieces, token.where(), quote + 1, text.size() - text.rfind('"'), Escapes::Backslash);
  }
  return pieces;
}

std::vector<LiteralPiece> piecesOfCSharp(const SourceFile& file) {
  std::vector<LiteralPiece> pieces;
  const csharp::Script script(std::make_shared<SourceFile>(file.path(), file.text()));
  for (const csharp::Node& node : script.syntax().nodes) {
    if (!node.isAny({"string_literal", "verbatim_string_literal", "raw_string_literal"}))
      continue;
    const SourceRange whole{&file, node.begin, node.end};
    const llvm::StringRef text = whole.text();
    const std::size_t suffix = text.size() - text.rtrim("uU8").size();
    if (const std::size_t quotes = text.find_first_not_of('"'); node.kind == "raw_string_literal")
      addPiece(pieces, whole, quotes, quotes + suffix, Escapes::None);
    else if (text.starts_with("@"))
      addPiece(pieces, whole, 2, 1 + suffix, Escapes::DoubledQuote);
    else
      addPiece(pieces, whole, 1, 1 + suffix, Escapes::Backslash);
  }
  return pieces;
}

bool areJoined(const LiteralPiece& first, const LiteralPiece& second) {
  cpp::RawLexer between({first.whole.file, first.whole.end, second.whole.begin});
  if (between.peek().is('+'))
    between.take();
  return first.whole.end <= second.whole.begin && between.isDone();
}

/// Each escape becomes its character and a blank, which must not get inside a quoted name.
void appendUnescaped(const LiteralPiece& piece, bool& isInQuotes, std::string& text) {
  const char mark = piece.escapes == Escapes::Backslash ? '\\' : '"';
  const std::string_view content = piece.content.text();
  for (std::size_t at = 0; at < content.size(); ++at) {
    if (piece.escapes == Escapes::None || content[at] != mark || at + 1 == content.size()) {
      text += content[at];
      continue;
    }
    switch (const char escaped = content[++at]) {
    case '"': text += std::exchange(isInQuotes, !isInQuotes) ? "\" " : " \""; break;
    case 'n': text += " \n"; break;
    case '\\': text += isInQuotes ? "//" : " \\"; break;
    case '\'': text += " '"; break;
    case 't':
    case 'r':
    case '0': text += "  "; break;
    default: text += {mark, escaped}; break;
    }
  }
}

bool isWordByte(char byte) {
  return llvm::isAlnum(byte) || byte == '_';
}

std::string textOf(llvm::ArrayRef<LiteralPiece> pieces) {
  std::string text;
  bool isInQuotes = false;
  for (const LiteralPiece& piece : pieces) {
    const std::size_t gap = piece.content.begin - pieces.front().content.begin - text.size();
    const bool splitsWord = !text.empty() && isWordByte(text.back()) &&
                            isWordByte(piece.content.file->text()[piece.content.begin]);
    // A joint has two quotes at least, which is room for a spliced line.
    text +=
        splitsWord && gap >= 2 ? '\\' + std::string(gap - 2, ' ') + '\n' : std::string(gap, ' ');
    appendUnescaped(piece, isInQuotes, text);
  }
  return text;
}

/// Prose and messages name these words too, but not in these places.
bool startsHlsl(cpp::Tokens code) {
  if (code.size() < 4)
    return false;
  const llvm::StringRef word = code[0].text;
  if (word == "cbuffer")
    return code[1].isName() && (code[2].is('{') || code[3].text == "register");
  if (word == "groupshared")
    return code[1].isName() && code[2].isName() && (code[3].is('[') || code[3].is(';'));
  if (word == "ConstantBuffer" || word.ends_with("StructuredBuffer"))
    return code[1].is('<') && code[2].isName() && code[3].is('>');
  return (code[0].is('[') && code[1].text == "numthreads") ||
         (code[0].is(')') && code[1].is(':') && code[2].text.starts_with_insensitive("SV_")) ||
         (code[0].isName() && code[1].is(':') && code[2].text.starts_with_insensitive("SV_") &&
          code[3].kind == cpp::TokenKind::Sign);
}

bool anyStartsHlsl(cpp::Tokens code) {
  for (; !code.empty(); code = code.drop_front())
    if (startsHlsl(code))
      return true;
  return false;
}

bool isWholeShader(const std::string& text) {
  const SourceFile file("", text);
  const std::vector<cpp::Token> code = cpp::tokensOf(file);
  bool hasBraces = false;
  std::int64_t depth = 0;
  for (std::size_t at = 0; at < code.size() && depth >= 0; ++at) {
    hasBraces |= code[at].is('{');
    depth += code[at].is('{') ? 1 : code[at].is('}') ? -1 : 0;
  }
  return hasBraces && depth == 0 && anyStartsHlsl(code);
}

/// The name in `name[] =` or `#define name` before a literal; or empty.
llvm::StringRef variableBefore(const SourceRange& literal) {
  llvm::StringRef before = llvm::StringRef(literal.file->text()).take_front(literal.begin);
  before = before.rtrim(" \t\r\n\\");
  const bool isAssigned = before.consume_back("=");
  before = before.rtrim(" \t\r\n[]");
  const llvm::StringRef name = before.take_back(
      llvm::find_if_not(llvm::reverse(before), isWordByte) - llvm::reverse(before).begin());
  return isAssigned || before.drop_back(name.size()).rtrim().ends_with("define") ? name : "";
}

} // namespace

bool mayHoldHlsl(llvm::StringRef text) {
  // Unlike LLVM's, the library's search is quick for short words.
  const std::string_view view = text;
  return llvm::any_of(
      std::array{"SV_", "cbuffer", "groupshared", "numthreads", "StructuredBuffer<"},
      [&](const char* word) { return view.find(word) != std::string_view::npos; });
}

bool showsHlsl(const SourceFile& text) {
  return anyStartsHlsl(cpp::tokensOf(text));
}

std::vector<ShaderLiteral> findShaderLiterals(const SourceFile& file) {
  const FileKind kind = fileKindOf(file.path());
  if ((!kinds::cpp.contains(kind) && kind != FileKind::CSharp) || !mayHoldHlsl(file.text()))
    return {};
  const std::vector<LiteralPiece> pieces =
      kind == FileKind::CSharp ? piecesOfCSharp(file) : piecesOfCpp(file);
  std::vector<ShaderLiteral> literals;
  llvm::StringMap<std::size_t> counts;
  for (llvm::ArrayRef<LiteralPiece> rest = pieces; !rest.empty();) {
    std::size_t count = 1;
    while (count < rest.size() && areJoined(rest[count - 1], rest[count]))
      ++count;
    const llvm::ArrayRef<LiteralPiece> joined = rest.take_front(count);
    rest = rest.drop_front(count);
    std::string text = textOf(joined);
    if (!mayHoldHlsl(text) || !isWholeShader(text))
      continue;
    const llvm::StringRef variable = variableBefore(joined.front().whole);
    const std::size_t number = ++counts[variable];
    literals.push_back({.name = variable.empty() ? format("string {0}", number)
                                : number > 1     ? format("{0} {1}", variable, number)
                                                 : variable.str(),
                        .range = {&file, joined.front().content.begin, joined.back().content.end},
                        .text = std::move(text),
                        .isRaw = count == 1 && joined.front().escapes != Escapes::Backslash});
  }
  return literals;
}

} // namespace hlsl_layout
