#include "analysis/frontend/types/faults.h"

#include "analysis/frontend/types/prelude.h"
#include "analysis/model/text.h"

#include <llvm/ADT/Sequence.h>

#include <deque>

namespace hlsl_layout {
namespace {

using Kind = DeclarationKind;

bool isAboutLength(const std::string& message) {
  return message.starts_with("variable length array") ||
         message.starts_with("fields must have a constant size");
}

class SpanSet {
public:
  explicit SpanSet(std::vector<TokenSpan> spans) : spans_(std::move(spans)) {
    std::ranges::sort(spans_, {}, &TokenSpan::begin);
    for (std::size_t index = 1; index < spans_.size(); ++index)
      spans_[index].end = std::max(spans_[index].end, spans_[index - 1].end);
  }

  /// An empty span does if it stands between two tokens of the other.
  bool overlaps(TokenSpan other) const {
    const auto after = std::ranges::lower_bound(spans_, other.end, {}, &TokenSpan::begin);
    return after != spans_.begin() && other.begin < std::prev(after)->end;
  }

private:
  /// By their starts, each with the furthest end so far.
  std::vector<TokenSpan> spans_;
};

class FaultFinder {
public:
  FaultFinder(const Outline& outline, const NameLookup& lookup, const Need& need)
      : outline_(outline), tokens_(outline.tokens()), lookup_(lookup), need_(need) {}

  void addUnreadable() {
    for (DeclarationId id = 0; id < outline_.size(); ++id) {
      const Declaration& declaration = outline_[id];
      if (declaration.brokenAt == noToken)
        continue;
      Unknown fault = unreadable(declaration);
      if (declaration.kind == Kind::Unreadable && isFileScope(declaration.parent)) {
        faults_.unreadableStatements.emplace_back(declaration.statement, fault);
        faults_.betweenDeclarations.push_back(std::move(fault));
      } else {
        add(id, std::move(fault));
      }
    }
  }

  void addTokenErrors(const std::vector<TokenError>& errors) {
    for (const TokenError& error : errors) {
      const DeclarationId owner = declarationAround(error.at);
      if (isFileScope(owner))
        faults_.betweenDeclarations.push_back(error.error);
      else
        add(owner, error.error);
    }
  }

  /// A buffer that may be left out as a whole has its layout all the same, and nothing rests on it.
  void addDoubts(const std::vector<DoubtedSpan>& doubts, const Unknown& loss) {
    std::vector<TokenSpan> all;
    std::vector<TokenSpan> ofBuffers;
    for (const auto& [span, isOfPresence] : doubts) {
      all.push_back(span);
      if (isOfPresence)
        ofBuffers.insert(ofBuffers.end(), {{span.begin, span.begin}, {span.end, span.end}});
      else
        ofBuffers.push_back(span);
    }
    const SpanSet anywhere(std::move(all));
    const SpanSet inBuffers(std::move(ofBuffers));
    for (DeclarationId id = 0; id < outline_.size(); ++id)
      if ((isBufferOrMember(id) ? inBuffers : anywhere).overlaps(outline_[id].statement))
        add(id, loss);
  }

  /// A length is often no constant only because one that it uses has a fault, which says more.
  void addSemaErrors(const Skeleton& skeleton, const Meanings& meanings) {
    for (const bool takesLengths : {false, true}) {
      for (const SemaError& error : meanings.errors) {
        const Skeleton::Piece& piece = skeleton.pieceAt(error.offset);
        if (isAboutLength(error.message) == takesLengths && piece.declaration != noDeclaration &&
            !faults_.byDeclaration.contains(piece.declaration))
          add(piece.declaration, faultOf(error.message, piece.token));
      }
      spread();
    }
  }

  Faults take() {
    spread();
    return std::move(faults_);
  }

private:
  void spread() {
    if (pending_.empty())
      return;
    llvm::DenseMap<DeclarationId, Declarations> users;
    for (DeclarationId id = 0; id < outline_.size(); ++id) {
      if (!need_.includes(id))
        continue;
      need_.forEachPartOf(id, [&](DeclarationId part) { users[part].push_back(id); });
      need_.forEachNameIn(id, [&](TokenIndex name) {
        for (const DeclarationId used : lookup_.resolve(name, id))
          if (isNameable(outline_, used))
            users[used].push_back(id);
      });
    }
    for (; !pending_.empty(); pending_.pop_front()) {
      const Unknown cause = faults_.byDeclaration[pending_.front()];
      for (const DeclarationId user : users.lookup(pending_.front()))
        add(user, cause);
    }
  }

  bool isBufferOrMember(DeclarationId id) const {
    const Declaration& declaration = outline_[id];
    return declaration.kind == Kind::Block ||
           (declaration.kind == Kind::Variable && !declaration.isStatic() &&
            !declaration.isGroupshared &&
            (outline_.is(declaration.parent, Kind::Block) ||
             tokens_.role(declaration.type.begin) == WordRole::BufferTemplate));
  }

  bool isFileScope(DeclarationId id) const {
    return id == noDeclaration ||
           (outline_.is(id, Kind::Namespace) && outline_.blockOf(id) == noDeclaration);
  }

  void add(DeclarationId id, Unknown fault) {
    if (need_.includes(id) && faults_.byDeclaration.try_emplace(id, std::move(fault)).second)
      pending_.push_back(id);
  }

  /// The innermost declaration that has tokens on both sides of the place before `token`.
  DeclarationId declarationAround(TokenIndex token) const {
    // Declarations start in source order, except that those inside a function follow it.
    const auto ids = llvm::seq(outline_.size());
    DeclarationId id = *std::partition_point(ids.begin(), ids.end(), [&](DeclarationId other) {
      return outline_[other].statement.begin < token;
    }) - 1;
    while (id != noDeclaration && outline_[id].statement.end <= token)
      id = outline_[id].kind == Kind::LocalScope || outline_[id].kind == Kind::GroupsharedLimit
               ? id - 1
               : outline_[id].parent;
    return id;
  }

  /// Clang speaks of the skeleton's C++; the commonest causes get HLSL's words.
  Unknown faultOf(const std::string& message, TokenIndex token) const {
    const std::string_view word = tokens_.text(token);
    const SourceRange where = tokens_.rangeOf(token);
    for (const TokenIndex near : {token, token - 1})
      if (isCppOnlyType(tokens_.text(near)))
        return {format("'{0}' is no HLSL type", tokens_.text(near)), where};
    if (isAboutLength(message))
      return {"an array's length is no compile-time constant", where};
    if (!tokens_.isName(token) || message.find(format("'{0}'", word)) == std::string::npos)
      return {inHlslTerms(message), where};
    if (const auto numeric = parseNumericName(word); numeric && numeric->needsNativeHalves)
      return {format("'{0}' needs -enable-16bit-types", word), where};
    if (lookup_.isDeclared(tokens_.symbol(token)))
      return {inHlslTerms(message), where};
    return undefinedName(token);
  }

  Unknown undefinedName(TokenIndex name) const {
    return {format("'{0}' is not defined", tokens_.text(name)), tokens_.rangeOf(name),
            Missing{Missing::Kind::Macro, std::string(tokens_.text(name))}};
  }

  Unknown unreadable(const Declaration& declaration) const {
    const TokenIndex culprit = declaration.brokenAt;
    if (tokens_.is(culprit, "{") && declaration.hasBody)
      return {"this '{' is never closed", tokens_.rangeOf(culprit)};
    // No declaration starts with a call, so the name is that of a macro.
    if (const TokenIndex first = declaration.statement.begin;
        declaration.kind == Kind::Unreadable && tokens_.role(first) == WordRole::Plain &&
        tokens_.isWord(first) && tokens_.is(first + 1, "(") &&
        !lookup_.isDeclared(tokens_.symbol(first)) && !parseNumericName(tokens_.text(first))) {
      Unknown fault = undefinedName(first);
      fault.reason = format("a declaration cannot be read, as '{0}' is not defined as a macro",
                            tokens_.text(first));
      return fault;
    }
    return {format("a declaration cannot be read at '{0}'", tokens_.text(culprit).substr(0, 40)),
            tokens_.rangeOf(culprit)};
  }

  const Outline& outline_;
  const Tokens& tokens_;
  const NameLookup& lookup_;
  const Need& need_;
  Faults faults_;
  std::deque<DeclarationId> pending_;
};

} // namespace

Faults findFaults(const Preprocessed& source, const Outline& outline, const NameLookup& lookup,
                  const Need& need, const Skeleton& skeleton, const Meanings& meanings) {
  FaultFinder finder(outline, lookup, need);
  finder.addTokenErrors(source.tokenErrors);
  finder.addUnreadable();
  finder.addSemaErrors(skeleton, meanings);
  if (!source.doubts.empty())
    finder.addDoubts(source.doubts, *source.causeOfDoubts);
  return finder.take();
}

} // namespace hlsl_layout
