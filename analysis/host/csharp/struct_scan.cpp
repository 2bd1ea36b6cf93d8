#include "analysis/host/csharp/struct_scan.h"

#include "analysis/host/csharp/other_heads.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::csharp {
namespace {

using cpp::Token;
using cpp::Tokens;

constexpr std::size_t longestShaderName = 260;
/// In tokens, of a call's arguments and of what stands between a type's name and its brace.
constexpr std::size_t longestList = 128;
constexpr std::size_t deepestType = 48;

SourceRange spanOf(const Token& first, const Token& last) {
  return {first.file, first.offset, last.offset + static_cast<std::uint32_t>(last.text.size())};
}

bool speaksOfUpload(llvm::StringRef callee) {
  return llvm::any_of(
      std::array{"Buffer", "Constant", "Subresource", "Upload", "SetData", "SizeOf"},
      [&](std::string_view word) {
        return std::string_view(callee).find(word) != std::string_view::npos;
      });
}

/// Adds the fields of one declaration, which lacks its semicolon.
void addFieldsOf(Tokens declaration, HostStruct& found) {
  while (!declaration.empty() && declaration.front().is('['))
    declaration =
        declaration.drop_front(std::min(declaration.size(), cpp::afterGroup(declaration, 0)));
  declaration = declaration.drop_while([](const Token& token) {
    return llvm::is_contained(
        {"public", "private", "internal", "readonly", "fixed", "unsafe", "volatile"}, token.text);
  });
  const Tokens head = declaration.take_until(
      [](const Token& token) { return token.is('=') || token.text == "=>"; });
  if (head.size() < 2 ||
      llvm::is_contained({"static", "const", "event", "delegate"}, head.front().text) ||
      (head.size() < declaration.size() &&
       (!declaration[head.size()].is('=') ||
        (head.size() + 1 < declaration.size() && declaration[head.size() + 1].is('>')))) ||
      llvm::any_of(head, [](const Token& token) { return token.is('('); }))
    return;
  std::size_t name = 1;
  for (; name < head.size() && !head[name].isName(); name += head[name].is('.') ? 2 : 1)
    if (head[name].is('<'))
      name = std::max(name + 1, cpp::afterAngles(head, name)) - 1;
  if (name >= head.size())
    return;
  const std::string type = cpp::spelled(head.take_front(name));
  found.looksLikePlainData &=
      !type.ends_with(']') && type != "string" && type != "object" && !type.starts_with("List<");
  for (const Tokens declarator : cpp::splitAtCommas(head.drop_front(name)))
    if (!declarator.empty())
      found.members.push_back(
          {declarator.front().text.str(), llvm::join(llvm::split(type, '.'), "::")});
}

void addMembersOf(Tokens body, HostStruct& found) {
  std::size_t start = 0;
  for (std::size_t at = 0; at < body.size(); ++at) {
    const Token& token = body[at];
    if (token.is(';') || (token.is('{') && at + 2 < body.size() && body[at + 1].text == "get" &&
                          body[at + 2].is(';')))
      addFieldsOf(body.slice(start, at - start), found);
    found.hasMethods |= token.is('(') && at > start + 1 && body[at - 1].isName() &&
                        body[at - 2].isName() && body[at - 1].text != found.name &&
                        body[at - 2].text != "new";
    if (token.is('{') || token.is('(') || token.is('['))
      at = cpp::afterGroup(body, at) - 1;
    if (token.is(';') || token.is('{'))
      start = at + 1;
  }
}

class ScriptScanner {
public:
  explicit ScriptScanner(HostFile& file) : file_(file), tokens_(cpp::tokensOf(*file.source)) {
    const std::vector<SourceRange> heads = otherHeadsIn(*file.source);
    std::erase_if(tokens_, [&](const Token& token) {
      const auto head = std::ranges::upper_bound(heads, token.offset, {}, &SourceRange::end);
      return head != heads.end() && head->begin <= token.offset;
    });
  }

  void scan() {
    for (std::size_t at = 0; at + 2 < tokens_.size(); ++at) {
      while (!scopes_.empty() && scopes_.back().end <= at)
        scopes_.pop_back();
      const Token& token = tokens_[at];
      if (token.kind == cpp::TokenKind::String)
        addString(token);
      else if (!token.isName())
        continue;
      else if (llvm::is_contained({"namespace", "class", "struct"}, token.text) &&
               tokens_[at + 1].isName())
        enter(at);
      else if (token.text == "GenerateHLSL")
        generator_ = &token;
      else if (tokens_[at + 1].is('(') || tokens_[at + 1].is('<'))
        addCall(Tokens(tokens_).drop_front(at).take_front(longestList));
      else if (tokens_[at + 1].isName() && llvm::isUpper(token.text.front()) &&
               llvm::is_contained({";", ",", ")", "="}, tokens_[at + 2].text))
        file_.variables.push_back(
            {tokens_[at + 1].text.str(), {token.text.str()}, tokens_[at + 1].offset});
    }
  }

private:
  struct Scope {
    std::string name;
    /// The token after it.
    std::size_t end = 0;
  };

  void addString(const Token& token) {
    const llvm::StringRef text = token.text.split('"').second.rtrim('"');
    if (text.size() < 2 || text.size() > longestShaderName || text.contains(' '))
      return;
    HostString& string = file_.strings.emplace_back(HostString{.where = spanOf(token, token)});
    for (const char byte : text)
      if (byte != '\\' || !string.text.ends_with('/'))
        string.text += byte == '\\' ? '/' : byte;
  }

  void enter(std::size_t keyword) {
    const Tokens head =
        Tokens(tokens_)
            .drop_front(keyword + 1)
            .take_front(longestList)
            .take_until([](const Token& token) { return token.is('{') || token.is(';'); });
    const std::size_t open = keyword + 1 + head.size();
    const bool isNamespace = tokens_[keyword].text == "namespace";
    // In `where T : struct`, the keyword declares nothing.
    if (open >= tokens_.size() || scopes_.size() > deepestType ||
        (keyword > 0 && (tokens_[keyword - 1].is(':') || tokens_[keyword - 1].is(','))) ||
        !(tokens_[open].is('{') || isNamespace))
      return;
    const std::size_t end = tokens_[open].is('{')
                                ? std::min(tokens_.size(), cpp::afterGroup(tokens_, open))
                                : tokens_.size();
    const std::string name = (scopes_.empty() ? "" : scopes_.back().name + ".") +
                             cpp::spelled(isNamespace ? head : head.take_front());
    const Token* generator = std::exchange(generator_, nullptr);
    scopes_.push_back({name, end});
    if (tokens_[keyword].text != "struct" || end <= open + 1 ||
        (head.size() > 1 && head[1].is('<')))
      return;
    HostStruct& found = file_.structs.emplace_back(
        HostStruct{.name = head.front().text.str(),
                   .qualifiedName = name,
                   .spelling = name,
                   .where = spanOf(head.front(), head.front()),
                   .extent = spanOf(tokens_[keyword], tokens_[end - 1])});
    addMembersOf(Tokens(tokens_).slice(open + 1, end - open - 2), found);
    found.isGenerating = generator != nullptr;
    if (generator)
      file_.calls.push_back(
          {generator->text.str(), spanOf(*generator, *generator), "", {{found.where, found.name}}});
  }

  void addCall(Tokens tokens) {
    if (!speaksOfUpload(tokens.front().text))
      return;
    const std::size_t open = tokens[1].is('<') ? cpp::afterAngles(tokens, 1) : 1;
    const bool isCalled = open < tokens.size() && tokens[open].is('(');
    HostCall call{tokens.front().text.str(), spanOf(tokens.front(), tokens.front())};
    std::vector<Tokens> arguments;
    if (const std::size_t end = isCalled ? cpp::afterGroup(tokens, open) : 0;
        isCalled && end <= tokens.size())
      arguments = cpp::splitAtCommas(tokens.slice(open + 1, end - open - 2));
    if (open > 2)
      llvm::append_range(arguments, cpp::splitAtCommas(tokens.slice(2, open - 3)));
    for (const Tokens argument : arguments) {
      if (argument.empty())
        continue;
      // `Fog.SizeInBytes` stands for its type, and `ref fog` or `sizeof(Fog)` for their last name.
      const auto last = llvm::find_if(llvm::reverse(argument), [](const Token& token) {
        return token.isName() && !token.text.starts_with("Size");
      });
      const std::optional<std::uint64_t> value =
          argument.size() == 1 ? cpp::valueOf(argument.front()) : std::nullopt;
      call.arguments.push_back({spanOf(argument.front(), argument.back()),
                                last == argument.rend() ? "" : last->text.str(), value});
    }
    file_.calls.push_back(std::move(call));
  }

  HostFile& file_;
  std::vector<Token> tokens_;
  std::vector<Scope> scopes_;
  /// The attribute `GenerateHLSL`, until the type that it belongs to.
  const Token* generator_ = nullptr;
};

} // namespace

HostFile scanScript(std::shared_ptr<const SourceFile> source) {
  HostFile file{.source = std::move(source)};
  const std::string_view text = file.source->text();
  if (llvm::any_of(
          std::array{"struct", "Buffer", ".hlsl", ".fx", ".cso"},
          [&](std::string_view word) { return text.find(word) != std::string_view::npos; }))
    ScriptScanner(file).scan();
  return file;
}

} // namespace hlsl_layout::csharp
