#include "analysis/fixes/source_index.h"

#include "analysis/fixes/positional_types.h"
#include "analysis/model/limits.h"
#include "analysis/text/condition.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace hlsl_layout {
namespace {

using Kind = RawToken::Kind;

/// No declaration's head is longer, and unfinished ones must not cost a scan of the file each.
constexpr std::size_t longestHead = 64;

/// The index of the first of `texts` near the start, or `tokens.size()`.
std::size_t findNear(llvm::ArrayRef<RawToken> tokens, llvm::ArrayRef<llvm::StringRef> texts) {
  for (std::size_t index = 0; index < std::min(tokens.size(), longestHead); ++index)
    if (llvm::is_contained(texts, tokens[index].text))
      return index;
  return tokens.size();
}

/// Through the brace that closes the first one.
llvm::ArrayRef<RawToken> throughBody(llvm::ArrayRef<RawToken> tokens) {
  std::size_t depth = 0;
  for (const auto& [index, token] : llvm::enumerate(tokens)) {
    depth += token.text == "{" ? 1 : 0;
    depth -= token.text == "}" ? 1 : 0;
    if (depth > limits::nesting || (token.text == "}" && depth == 0))
      return tokens.take_front(index + 1);
  }
  return tokens;
}

/// From the first member, or the brace before it, to the end of the declaration.
SourceRange bodyOf(const Record& record) {
  const SourceRange first = record.fields.front().site.statement;
  const SourceRange last = record.fields.back().site.statement;
  if (!first || first.file != last.file || first.begin > last.end)
    return {};
  const SourceRange whole = record.site.statement;
  if (!whole)
    return {first.file, first.begin, last.end};
  return whole.file == first.file ? whole : SourceRange{};
}

/// Whether no shader compiles the text at an offset, as in the C++ half of a shared header.
class HostOnlyText {
public:
  explicit HostOnlyText(const SourceFile& file)
      : tree_(file), isDead_(cpp::deadCodeAfter(tree_, cpp::macroInHlsl)) {}

  bool holds(std::uint32_t offset) const {
    const auto lines = llvm::seq<std::uint32_t>(0, tree_.size());
    const auto before = llvm::partition_point(
                            lines, [&](std::uint32_t line) { return tree_[line].begin < offset; }) -
                        lines.begin();
    return before > 0 && isDead_[before - 1];
  }

private:
  cpp::DirectiveTree tree_;
  std::vector<bool> isDead_;
};

} // namespace

SourceIndex::SourceIndex(const Unit& unit) {
  for (const auto& [name, value] : unit.options.defines) {
    commandLineMacros_.insert(llvm::StringRef(name).split('(').first);
    words_.insert(name);
  }
  std::vector<RawToken> code;
  for (const auto& file : unit.files) {
    const auto [entry, isNew] = tokens_.try_emplace(file.get(), rawTokensOf(*file));
    std::optional<HostOnlyText> hostOnly;
    // What the host counts on is judged with the host's code.
    const auto isHostsSize = [&](const RawToken& token) {
      return token.text == "sizeof" &&
             (hostOnly ? *hostOnly : hostOnly.emplace(*file)).holds(token.begin);
    };
    for (Tokens rest = entry->second; isNew && !rest.empty(); rest = rest.drop_front()) {
      if (!rest.front().isComment() && !isHostsSize(rest.front()))
        code.push_back(rest.front());
      if (rest.front().kind == Kind::Word)
        words_.insert(rest.front().text);
      if (rest.front().opensDirective)
        readDirective(rest.drop_front().take_while(
            [](const RawToken& token) { return token.isInDirective && !token.opensDirective; }));
      else if (rest.front().kind == Kind::Word)
        readCode(rest);
    }
  }
  positional_ = positionalTypesIn(code);
  for (const llvm::StringRef name : llvm::to_vector(positional_.keys()))
    markPositional(name);
}

void SourceIndex::readDirective(Tokens rest) {
  if (rest.size() < 2)
    return;
  const llvm::StringRef keyword = rest.front().text;
  if (keyword == "define")
    definitions_[rest[1].text].push_back({rest.drop_front(2), true});
  else if (keyword.starts_with("if") || keyword.starts_with("elif") || keyword == "undef")
    for (const RawToken& token : rest.drop_front())
      tested_.insert(token.text);
}

void SourceIndex::readCode(Tokens rest) {
  if (rest.size() < 4)
    return;
  const llvm::StringRef word = rest.front().text;
  const auto isAt = [&](std::size_t index, llvm::StringRef text) {
    return index < rest.size() && rest[index].text == text;
  };
  if (word == "typedef") {
    const std::size_t end = findNear(rest, {";", "[", "{"});
    const std::size_t name = isAt(end, "{") ? throughBody(rest).size() : end - 1;
    if (name < rest.size() && !(isAt(1, "struct") && isAt(2, rest[name].text)))
      definitions_[rest[name].text].push_back({rest.take_front(name)});
  } else if (word == "using" && isAt(2, "=")) {
    definitions_[rest[1].text].push_back({rest.take_front(findNear(rest, {";"}))});
  } else if (word == "struct" || word == "class" || (word == "enum" && !isAt(1, "class"))) {
    const std::size_t name = isAt(1, "alignas") ? findNear(rest, {")"}) + 1 : 1;
    if (name < rest.size() && rest[name].kind == Kind::Word &&
        isAt(findNear(rest, {"{", ";", ">"}), "{"))
      definitions_[rest[name].text].push_back({throughBody(rest.drop_front(name + 1))});
  }
}

void SourceIndex::markPositional(llvm::StringRef name) {
  for (std::vector<llvm::StringRef> pending{name}; !pending.empty();) {
    const auto found = definitions_.find(pending.back());
    pending.pop_back();
    if (found == definitions_.end())
      continue;
    for (const Definition& definition : found->second)
      for (const RawToken& token : definition.body)
        if (token.kind == Kind::Word && positional_.insert(token.text).second)
          pending.push_back(token.text);
  }
}

llvm::ArrayRef<RawToken> SourceIndex::tokensIn(const SourceRange& range) const {
  return hlsl_layout::tokensIn(range, tokensOf(*range.file));
}

bool SourceIndex::isSteady(Tokens tokens, ArrayLengths lengths, llvm::StringSet<>& seen) const {
  for (std::vector<Tokens> pending{tokens}; !pending.empty();) {
    const Tokens part = pending.back();
    pending.pop_back();
    int brackets = 0;
    for (const RawToken& token : part) {
      if (token.text.starts_with("#"))
        return false;
      brackets += token.text == "[" ? 1 : token.text == "]" ? -1 : 0;
      if (token.kind != Kind::Word || (brackets > 0 && lengths == ArrayLengths::MayVary))
        continue;
      const auto found = definitions_.find(token.text);
      // Constants are not indexed, so a length that names one may be anything.
      if (commandLineMacros_.contains(token.text) || (brackets > 0 && found == definitions_.end()))
        return false;
      if (found == definitions_.end() || !seen.insert(token.text).second)
        continue;
      const Definition& definition = found->second.front();
      if (found->second.size() > 1 || (definition.isMacro && tested_.contains(token.text)))
        return false;
      pending.push_back(definition.body);
    }
  }
  return true;
}

bool SourceIndex::isSteady(const Record& record, ArrayLengths lengths,
                           llvm::StringSet<>& seen) const {
  const SourceRange body = bodyOf(record);
  if (!body)
    return false;
  const Tokens tokens = tokensIn(body);
  if (llvm::any_of(tokens, std::mem_fn(&RawToken::isInDirective)))
    return false;
  // Loose globals have other code between them.
  if (!record.site.statement)
    return llvm::all_of(record.fields, [&](const Field& field) {
      return field.site.statement.file == body.file &&
             isSteady(tokensIn(field.site.statement), lengths, seen);
    });
  // The macros that open and close a cbuffer differ by platform, and declare no members.
  const std::uint32_t first = record.fields.front().site.statement.begin;
  const auto* brace = llvm::find_if(
      tokens, [&](const RawToken& token) { return token.text == "{" || token.begin >= first; });
  const std::uint32_t begin = !record.bases.empty()   ? record.site.name.end
                              : brace == tokens.end() ? first
                                                      : brace->begin;
  return isSteady(tokensIn({body.file, begin, record.fields.back().site.statement.end}), lengths,
                  seen);
}

bool SourceIndex::mayUse(llvm::StringRef name) const {
  // Only a declaration has a type before the name, or else a keyword does. A string may be code.
  for (const std::vector<RawToken>& tokens : llvm::make_second_range(tokens_))
    for (const auto& [before, token] : llvm::zip(tokens, llvm::drop_begin(tokens)))
      if (token.text == name ? before.kind != Kind::Word || before.isInDirective ||
                                   llvm::is_contained({"return", "else", "do"}, before.text)
                             : token.kind == Kind::Other && token.text.contains(name))
        return true;
  return false;
}

bool SourceIndex::mayRearrange(const Record& record, ArrayLengths lengths) const {
  if (record.fields.empty() || record.isTemplateInstance)
    return false;
  if (!record.isBlock && record.site.name && isPositional(record.site.name.text()))
    return false;
  llvm::StringSet<> seen;
  return isSteady(record, lengths, seen);
}

} // namespace hlsl_layout
