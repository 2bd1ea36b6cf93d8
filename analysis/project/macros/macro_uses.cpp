#include "analysis/project/macros/macro_uses.h"

#include "analysis/model/limits.h"
#include "analysis/model/text.h"
#include "analysis/project/keywords/digest.h"
#include "analysis/text/condition.h"
#include "analysis/text/condition_parser.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

class MacroUseReader {
public:
  MacroUseReader(const SourceFile& file, Words& words)
      : tree_(file, &code_), words_(words), branches_(tree_.size()),
        isDead_(cpp::deadCodeAfter(tree_, cpp::macroInHlsl)),
        isOffByDefault_(cpp::deadCodeAfter(tree_, [](llvm::StringRef) { return false; })) {}

  MacroUses read() {
    readCode(0, cpp::noLine);
    for (std::uint32_t index = 0; index < tree_.size(); ++index) {
      const cpp::DirectiveLine& line = tree_[index];
      if (line.opensBranch())
        open(index);
      if (isDead_[index])
        continue;
      if (line.verb == cpp::Verb::Define)
        readDefine(line, isOffByDefault_[index]);
      else if (line.verb == cpp::Verb::Include)
        mark(line.parent, &MacroUses::gates);
      else if (line.verb == cpp::Verb::Error && !isOffByDefault_[index])
        mark(line.parent, &MacroUses::stops);
      readCode(index + 1, line.opensBranch() ? index : line.parent);
    }
    return std::move(uses_);
  }

private:
  struct Branch {
    /// Those in its condition.
    MacroUses::Names names;
    /// Each branch starts from the same braces, since two may open the same function.
    std::vector<bool> braces;
    llvm::SmallVector<MacroUses::Names MacroUses::*, 2> marks;
  };

  /// Such names as `__cplusplus` belong to compilers.
  static bool isSettable(const cpp::Token& token) {
    return cpp::isMacroName(token) && token.text != "defined" && !token.text.starts_with("__");
  }

  void open(std::uint32_t index) {
    const cpp::DirectiveLine& line = tree_[index];
    Branch& branch = branches_[index];
    if (line.previous != cpp::noLine)
      holdsMembers_ = branches_[line.previous].braces;
    branch.braces = holdsMembers_;
    if (line.parent != cpp::noLine && isDead_[line.parent])
      return;
    const cpp::Tokens condition = line.verb == cpp::Verb::Else ? cpp::Tokens() : line.operand;
    for (const auto [at, token] : llvm::enumerate(condition)) {
      if (!isSettable(token))
        continue;
      branch.names.set(words_.idOf(token.text));
      addComparison(condition.drop_front(at));
    }
    uses_.tested |= branch.names;
    if (!holdsMembers_.empty() && holdsMembers_.back())
      uses_.shapes |= branch.names;
  }

  void addComparison(cpp::Tokens from) {
    if (from.size() < 3 || from[2].kind == cpp::TokenKind::Sign)
      return;
    const std::optional<std::uint64_t> number = cpp::valueOf(from[2]);
    if (llvm::is_contained({"==", ">=", "!="}, from[1].text))
      uses_.compared.emplace(words_.idOf(from[0].text), from[2].text.str());
    else if (from[1].is('>') && number)
      uses_.compared.emplace(words_.idOf(from[0].text), std::to_string(*number + 1));
  }

  /// Adds the names of all the conditions that decide whether a branch is taken.
  void mark(std::uint32_t branch, MacroUses::Names MacroUses::* set) {
    for (; branch != cpp::noLine; branch = tree_[branch].parent) {
      for (std::uint32_t at = branch; at != cpp::noLine; at = tree_[at].previous) {
        if (llvm::is_contained(branches_[at].marks, set))
          break;
        branches_[at].marks.push_back(set);
        uses_.*set |= branches_[at].names;
      }
    }
  }

  void readDefine(const cpp::DirectiveLine& line, bool isOffByDefault) {
    if (line.operand.empty())
      return;
    const WordId name = words_.idOf(line.name());
    if (line.parent != cpp::noLine && line.operand.size() > 1 &&
        branches_[line.parent].names.test(name))
      uses_.defaulted.set(name);
    else if (line.parent == cpp::noLine || tree_.isIncludeGuard(line.parent))
      uses_.defined.set(name);
    else
      uses_.derived.set(name);
    if (!isOffByDefault || line.parent == cpp::noLine)
      uses_.definedAnyway.set(name);
    else if (tree_[line.parent].previous == cpp::noLine)
      uses_.definers[name] |= branches_[line.parent].names;
    for (const cpp::Token& token : line.operand.drop_front())
      if (token.isName() && cpp::looksLikeMacro(token.text))
        uses_.used.set(words_.idOf(token.text));
  }

  void readCode(std::uint32_t before, std::uint32_t within) {
    const std::size_t end = before < tree_.size() ? tree_[before].codeBefore : code_.size();
    for (std::size_t at = before == 0 ? 0 : tree_[before - 1].codeBefore; at < end; ++at) {
      const cpp::Token& token = code_[at];
      if (token.is('{')) {
        if (holdsMembers_.size() < limits::nesting)
          holdsMembers_.push_back(opensRecord_);
      } else if (token.is('}') && !holdsMembers_.empty()) {
        holdsMembers_.pop_back();
      } else if (token.isName()) {
        readName(at, within);
      }
      opensRecord_ = token.text == "struct" || token.text == "cbuffer" ||
                     (opensRecord_ && !token.is('{') && !token.is(';'));
    }
  }

  void readName(std::size_t at, std::uint32_t within) {
    const llvm::StringRef name = code_[at].text;
    const llvm::StringRef before = at > 0 ? code_[at - 1].text : ";";
    const llvm::StringRef after = at + 1 < code_.size() ? code_[at + 1].text : ";";
    const bool isMacroLike = cpp::looksLikeMacro(name);
    // A macro that is called outside all braces may declare a buffer.
    if (within != cpp::noLine && (roleBy(name) == Digest::Declaration::Role::Buffer ||
                                  (isMacroLike && after == "(" && holdsMembers_.empty())))
      mark(within, &MacroUses::gates);
    if (!isMacroLike || before == ".")
      return;
    const bool followsType = at > 0 && code_[at - 1].isName() &&
                             !llvm::is_contained({"return", "case", "else"}, before) &&
                             (at + 1 == code_.size() || !code_[at + 1].isName());
    const bool isSemantic =
        before == ":" && at > 1 && (code_[at - 2].is(')') || (at > 2 && code_[at - 3].isName()));
    if (followsType || after == "=") {
      uses_.defined.set(words_.idOf(name));
    } else if (!isSemantic) {
      uses_.used.set(words_.idOf(name));
      if (within == cpp::noLine || tree_.isIncludeGuard(within))
        uses_.usedAlways.set(words_.idOf(name));
    }
  }

  std::vector<cpp::Token> code_;
  const cpp::DirectiveTree tree_;
  Words& words_;
  /// By the line that opens each.
  std::vector<Branch> branches_;
  const std::vector<bool> isDead_;
  const std::vector<bool> isOffByDefault_;
  /// For each brace that is open, whether it is a struct's or a buffer's.
  std::vector<bool> holdsMembers_;
  bool opensRecord_ = false;
  MacroUses uses_;
};

} // namespace

void MacroUses::add(const MacroUses& other) {
  for (const auto set :
       {&MacroUses::tested, &MacroUses::used, &MacroUses::usedAlways, &MacroUses::definedAnyway,
        &MacroUses::defined, &MacroUses::derived, &MacroUses::defaulted, &MacroUses::gates,
        &MacroUses::stops, &MacroUses::shapes})
    this->*set |= other.*set;
  for (const auto& [name, conditions] : other.definers)
    definers[name] |= conditions;
  compared.insert(other.compared.begin(), other.compared.end());
}

MacroUses MacroUseIndex::of(const SourceFile& shader, const std::vector<std::string>& includes) {
  MacroUses uses = MacroUseReader(shader, words_).read();
  uses.testedByMainFile = uses.tested;
  uses.words = &words_;
  for (const std::string& path : includes) {
    const auto [known, isNew] = files_.try_emplace(path);
    try {
      if (isNew)
        known->second = MacroUseReader(*store_.read(path), words_).read();
    } catch (const InputError&) {
      // The preprocessor will say why, if it comes to this file.
      continue;
    }
    uses.add(known->second);
  }
  return uses;
}

} // namespace hlsl_layout
