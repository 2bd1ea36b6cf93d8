#include "analysis/frontend/reads/reads.h"

#include "analysis/files/file_kinds.h"
#include "analysis/frontend/frontend.h"
#include "analysis/frontend/reads/component_flow.h"
#include "analysis/model/pipeline.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <map>
#include <set>

namespace hlsl_layout {
namespace {

/// The same in each reading of a shader.
using Spot = std::pair<std::string, std::uint32_t>;

Spot spotAt(const SourceRange& name) {
  return name ? Spot(name.file->path(), name.begin) : Spot();
}

/// Of a name between these two tokens.
bool isBeingDeclared(llvm::StringRef before, llvm::StringRef after) {
  return !before.empty() && (llvm::isAlnum(before.back()) || before.back() == '_') &&
         !llvm::is_contained({"return", "else", "do", "case"}, before) &&
         llvm::is_contained({";", ",", "[", ":"}, after);
}

/// The variables that a node may name.
Declarations namedBy(const Body& body, NodeId node, Calls& calls) {
  const Program& program = calls.program();
  if (body.is(node, NodeKind::Name))
    return program.meaningsOf(body, node);
  if (!body.is(node, NodeKind::Member))
    return {};
  const SymbolId name = program.tokens().symbol(body[node].token);
  const RoughType object = calls.types().ofObject(body, body.child(node));
  if (object.is(RoughType::Kind::Struct))
    if (auto members = calls.types().membersOf(object.declaration, name))
      return *members;
  return object.isBuiltIn() ? Declarations{} : program.lookup().named(name);
}

/// The nodes that name each variable, in all code that some functions reach.
class Mentions {
public:
  Mentions(const Declarations& functions, Calls& calls) : calls_(calls), flow_(calls) {
    const Outline& outline = calls.program().outline();
    llvm::SetVector<DeclarationId> code(functions.begin(), functions.end());
    for (std::size_t next = 0; next < code.size(); ++next) {
      const Body& body = calls.program().bodyOf(code[next]);
      for (NodeId node = 0; node < body.size(); ++node) {
        for (const DeclarationId callee : calls.calleesOf(body, node).functions) {
          code.insert(callee);
          flow_.noteCall(body, node, callee);
        }
        for (const DeclarationId id : namedBy(body, node, calls)) {
          if (!outline.is(id, DeclarationKind::Variable))
            continue;
          nodes_[id].emplace_back(&body, node);
          if (outline[id].isStatic() && !outline[id].initializer.empty())
            code.insert(id);
        }
      }
    }
    for (const DeclarationId id : llvm::make_first_range(nodes_))
      declared_.emplace(spotAt(outline.siteOf(id).name), id);
  }

  bool has(const SourceRange& declaration) const { return declared_.contains(spotAt(declaration)); }

  Access accessOf(const Field& member) {
    Access access;
    const Outline& outline = calls_.program().outline();
    // One call of a macro may declare several.
    for (const auto& [spot, id] : llvm::make_range(declared_.equal_range(spotAt(member.site.name))))
      if (outline.nameOf(id) == unqualified(member.name))
        for (const auto& [body, node] : nodes_[id])
          access.merge(flow_.accessOf(*body, node,
                                      static_cast<std::uint32_t>(member.type.dimensions.size())));
    if (member.type.shape != Shape::Vector)
      for (Components* some :
           {&access.read, &access.indexed, &access.written, &access.reinterpreted})
        *some = *some != 0 ? allComponents : 0;
    return access;
  }

  static std::string_view unqualified(std::string_view name) {
    return name.substr(name.rfind(':') + 1);
  }

private:
  Calls& calls_;
  ComponentFlow flow_;
  llvm::DenseMap<DeclarationId, std::vector<std::pair<const Body*, NodeId>>> nodes_;
  std::multimap<Spot, DeclarationId> declared_;
};

/// A unit's functions, parsed on demand.
struct Code {
  explicit Code(const Tokens& tokens)
      : outline(tokens), lookup(outline), program(outline, lookup), calls(program) {}

  Outline outline;
  NameLookup lookup;
  Program program;
  Calls calls;
};

} // namespace

struct Reads::State {
  const Unit& unit;
  const Shader* shader = nullptr;
  SourceStore* store = nullptr;
  std::unique_ptr<Shader> ownShader;
  /// Whether each may be read, and not just stored into.
  std::optional<llvm::DenseMap<llvm::StringRef, bool>> wordsInUse;
  std::optional<Code> code;
  /// By entry point, and for all of them under no place.
  std::map<Spot, Mentions> mentions;
  std::optional<Mentions> anywhere;
  llvm::DenseMap<const Field*, Access> accesses;
  std::map<const SourceFile*, llvm::StringMap<Components>> leftOut;

  const Tokens& tokens() {
    if (!shader) {
      ownShader = std::make_unique<Shader>(unit.files.front(), unit.options, *store);
      shader = ownShader.get();
    }
    return shader->tokens();
  }

  /// False proves that no code names it, for the price of one look at each token.
  bool mayBeNamed(std::string_view name) { return usedWords().contains(name); }

  const llvm::DenseMap<llvm::StringRef, bool>& usedWords() {
    if (wordsInUse)
      return *wordsInUse;
    const Tokens& all = tokens();
    std::vector<bool> isRead(all.symbolCount());
    wordsInUse.emplace(all.symbolCount() / 2);
    for (TokenIndex at = 0; at < all.size(); ++at)
      if (!isRead[all.symbol(at)] && all.isWord(at) &&
          !isBeingDeclared(all.text(at - 1), all.text(at + 1)))
        (*wordsInUse)[all.text(at)] = isRead[all.symbol(at)] = !all.is(at + 1, "=");
    return *wordsInUse;
  }

  Declarations allFunctions() const {
    Declarations all;
    for (DeclarationId id = 0; id < code->outline.size(); ++id)
      if (code->outline.is(id, DeclarationKind::Function) && code->outline[id].hasBody)
        all.push_back(id);
    return all;
  }

  Declarations functionsOf(const SourceRange& user) const {
    std::set<Spot> roots;
    for (const EntryPoint& entry : unit.entryPoints)
      roots.insert(spotAt(entry.site.name));
    for (const RootSignature& signature : unit.pipeline->rootSignatures)
      roots.insert(spotAt(signature.nameSite));
    const Declarations all = allFunctions();
    Declarations entries;
    for (const DeclarationId id : all)
      if (const Spot name = spotAt(code->outline.siteOf(id).name);
          user ? name == spotAt(user) : roots.contains(name))
        entries.push_back(id);
    // Without a profile, only some stages' entry points show themselves.
    const bool isOpen = entries.empty() || (!unit.options.profile && !unit.options.entryPoint);
    return !user && isOpen ? all : entries;
  }

  Code& parsed() { return code ? *code : code.emplace(tokens()); }

  Mentions& mentionsBy(const SourceRange& user) {
    Calls& calls = parsed().calls;
    auto known = mentions.find(spotAt(user));
    if (known == mentions.end())
      known = mentions.try_emplace(spotAt(user), functionsOf(user), calls).first;
    return known->second;
  }

  /// The names that the file's text uses where the preprocessor gave no token.
  const llvm::StringMap<Components>& leftOutOf(const SourceFile& file) {
    const auto [known, isNew] = leftOut.try_emplace(&file);
    if (!isNew)
      return known->second;
    llvm::DenseSet<std::uint32_t> compiled;
    const Tokens& all = tokens();
    for (TokenIndex at = 0; at < all.size(); ++at)
      if (all.isName(at))
        if (const SourceRange place = all.rangeOf(at); place && place.file->path() == file.path())
          compiled.insert(place.begin);
    std::vector<cpp::Token> raw;
    for (cpp::RawLexer lexer(file); !lexer.isDone();)
      raw.push_back(lexer.take());
    raw.resize(raw.size() + 2);
    for (std::size_t at = 1; at + 2 < raw.size(); ++at) {
      if (!raw[at].isName() || compiled.contains(raw[at].offset) ||
          isBeingDeclared(raw[at - 1].text, raw[at + 1].text))
        continue;
      const auto picked = componentsOfSwizzle(raw[at + 1].is('.') ? raw[at + 2].text : "");
      Components& used = known->second[raw[at].text];
      used |= picked.empty() ? allComponents : 0;
      for (const unsigned component : picked)
        used |= 1U << component;
    }
    return known->second;
  }

  bool hasCode() {
    if (isShaderHeaderPath(unit.mainFile().path()))
      return false;
    const Tokens& all = tokens();
    for (TokenIndex at = 0; at < all.size(); ++at)
      if (all.is(at, "return") ||
          (all.is(at, ")") && all.is(at + 1, "{") && !all.is(all.partner(at) - 1, "register")))
        return true;
    return !unit.entryPoints.empty();
  }
};

Reads::Reads(const Unit& unit, const Shader& shader)
    : state_(std::make_unique<State>(unit, &shader)) {}

Reads::Reads(const Unit& unit, SourceStore& store)
    : state_(std::make_unique<State>(unit, nullptr, &store)) {}

Reads::~Reads() = default;

bool Reads::names(const SourceRange& declaration, const SourceRange& user) {
  return declaration && state_->unit.pipeline && state_->mentionsBy(user).has(declaration);
}

Access Reads::accessOf(const Field& member) {
  if (!member.site.name)
    return {.indexed = allComponents};
  if (!state_->unit.pipeline || !state_->mayBeNamed(Mentions::unqualified(member.name)))
    return {};
  const auto [known, isNew] = state_->accesses.try_emplace(&member);
  if (isNew)
    known->second = state_->mentionsBy({}).accessOf(member);
  return known->second;
}

bool Reads::isRead(const Field& member) {
  return state_->usedWords().lookup(Mentions::unqualified(member.name)) &&
         accessOf(member).read != 0;
}

Components Reads::reinterpreted(const Field& member) {
  if (!state_->unit.pipeline || !state_->mayBeNamed(Mentions::unqualified(member.name)))
    return 0;
  Calls& calls = state_->parsed().calls;
  if (!state_->anywhere)
    state_->anywhere.emplace(state_->allFunctions(), calls);
  return state_->anywhere->accessOf(member).reinterpreted;
}

bool Reads::hasNamesake(const Field& member) {
  const std::string_view name = Mentions::unqualified(member.name);
  const Outline& outline = state_->parsed().outline;
  for (DeclarationId id = 0; id < outline.size(); ++id)
    if (outline.is(id, DeclarationKind::Variable) && outline.nameOf(id) == name &&
        spotAt(outline.siteOf(id).name) != spotAt(member.site.name))
      return true;
  return false;
}

Components Reads::usedElsewhere(const Field& member) {
  if (!state_->hasCode())
    return allComponents;
  const std::string_view name = Mentions::unqualified(member.name);
  Components used = 0;
  for (const auto& file : state_->unit.files)
    if (llvm::StringRef(file->text()).contains(name))
      used |= state_->leftOutOf(*file).lookup(name);
  return used != 0 && member.type.shape != Shape::Vector ? allComponents : used;
}

} // namespace hlsl_layout
