#include "analysis/host/cpp/skeleton/skeleton_printer.h"

#include "analysis/host/cpp/clang/cpp_reader.h"
#include "analysis/model/limits.h"
#include "analysis/model/text.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace hlsl_layout::cpp {
namespace {

/// Given to the struct in question if it has none.
constexpr llvm::StringRef madeUpName = "hlsl_layout_unnamed";

/// Whether any branch from this `#if` or `#elif` on can change the layout of the class that it
/// stands in.
bool branchesHoldFields(const DirectiveTree& tree, std::uint32_t line, llvm::StringRef className) {
  std::vector<Token> tokens;
  for (const std::uint32_t at : llvm::seq_inclusive(line + 1, tree.endifOf(line))) {
    if (tree[at].verb == Verb::Include)
      return true;
    RawLexer(tree.textBefore(at)).takeText(tokens);
  }
  return llvm::any_of(statementsIn(tokens, Level::Class), [&](const Statement& member) {
    return member.isField() || member.isVirtual || mayHideField(member, className);
  });
}

/// How the methods that are left out bear on a layout. A class that is not "plain old data" lends
/// its tail padding to those derived from it.
struct Methods {
  bool hasVirtual = false;
  bool hasOwnSpecial = false;
  std::vector<const Statement*> defaulted;
};

Methods methodsOf(const Node& record, llvm::StringRef name) {
  Methods methods;
  for (const Node* child : record.children) {
    const Statement& member = *child->statement;
    methods.hasVirtual = methods.hasVirtual || member.isVirtual;
    if (member.isField())
      methods.hasOwnSpecial |= llvm::any_of(
          member.declarators, [](const Declarator& field) { return field.valueEnd != 0; });
    if (member.form != Form::Function)
      continue;
    const Tokens parameters = member.tokens.drop_front(member.parameters + 1).take_front(2);
    const bool isAssignment =
        member.name() == "operator" && member.tokens[member.parameters - 1].is('=') &&
        llvm::any_of(parameters, [&](const Token& token) { return token.text == name; });
    if (member.name() != name && !isAssignment)
      continue;
    if (!member.hasBody() && !member.isVirtual &&
        llvm::is_contained({"default", "delete"}, member.tokens[member.tokens.size() - 2].text))
      methods.defaulted.push_back(&member);
    else
      methods.hasOwnSpecial = true;
  }
  return methods;
}

class SkeletonPrinter {
public:
  SkeletonPrinter(const Translator& translator, const Translation& translation,
                  const Selection& selection, const Question& question)
      : translator_(translator), translation_(translation), selection_(selection),
        question_(question), space_(&translation.namespaces.front()) {
    // Where the struct is there at all, the conditions around it hold.
    if (question.node)
      granted_ = question.node->statement->tokens.back().doubt;
    if (granted_ != 0 && translator.causeOf(granted_).isOfPacking)
      granted_ = 0;
  }

  SkeletonText print() {
    for (const auto& [index, node] : selection_.nodes()) {
      const Entry& entry = translation_.entries[index];
      if (node.need == Need::None)
        continue;
      enter(entry.space);
      if (node.statement->form != Form::NamespaceBegin)
        print(node, 0);
      else if (!entry.space->name.empty() && entry.space->name == selection_.functionOwner())
        result_.text += format("void {0}();\n", localFunction);
    }
    enter(&translation_.namespaces.front());
    if (!question_.node)
      result_.text += format("using {0} = {1};\n", expressionAlias, question_.type);
    return std::move(result_);
  }

private:
  void enter(const Namespace* space) {
    if (space == space_)
      return;
    for (; space_->parent; space_ = space_->parent)
      result_.text += "}\n";
    std::string opening;
    for (space_ = space; space->parent; space = space->parent)
      opening.insert(
          0, format("{0}namespace {1} {{\n", space->isInline ? "inline " : "", space->name));
    result_.text += opening;
  }

  std::uint32_t here() const { return static_cast<std::uint32_t>(result_.text.size()); }

  /// Gives its reason.
  const std::string& noteDoubt(Doubt doubt) {
    const DoubtCause& cause = translator_.causeOf(doubt);
    (cause.macro.empty() ? result_.gaps.inHeaders : result_.gaps.inBuilds) = true;
    return cause.reason;
  }

  void put(Tokens tokens) {
    for (const Token& token : tokens) {
      result_.places.emplace_back(here(), token.where());
      if (token.doubt != 0 && token.doubt != granted_)
        result_.doubts.push_back({here(), {noteDoubt(token.doubt), token.where()}});
      result_.text.append(token.text).push_back(' ');
    }
  }

  /// Notes what a compiler might see between two tokens, and we do not. `className` is set between
  /// the members of a class.
  void putGap(const Token& first, const Token& last, std::optional<llvm::StringRef> className) {
    const auto known = translation_.files.find(first.file);
    if (first.file != last.file || known == translation_.files.end())
      return;
    const TranslatedFile& file = known->second;
    for (const Include& include : file.missing)
      if (first.offset < include.where.begin && include.where.begin < last.offset)
        result_.doubts.push_back(
            {here(), {format("'{0}' file not found", include.name), include.where}});
    for (auto fork = std::ranges::upper_bound(file.forks, first.offset, {}, &Fork::offset);
         fork != file.forks.end() && fork->offset < last.offset; ++fork) {
      const bool isInDoubt = fork->doubt != 0 && fork->doubt != granted_;
      const bool lacksHeader = !fork->undefined.empty() && fork->offset >= file.lacksHeaderFrom;
      if ((isInDoubt || lacksHeader) && !file.isStandIn &&
          (!className ||
           branchesHoldFields(translator_.directivesOf(*first.file), fork->line, *className)))
        result_.doubts.push_back(
            {here(),
             {isInDoubt ? noteDoubt(fork->doubt)
                        : format("'{0}' may be defined in '{1}'", fork->undefined,
                                 translation_.missingOwnHeader),
              {first.file, fork->offset, fork->offset + 1}}});
    }
  }

  /// In `struct ENGINE_API Name {`, a macro that nothing here defines. Such a one is empty,
  /// `dllexport` or a visibility, none of which moves a byte.
  bool isExportMacroAt(const Statement& statement, std::size_t at) const {
    const Token& token = statement.tokens[at];
    return statement.tag != nowhere && statement.start <= at && at < statement.tag &&
           statement.tokens[at + 1].text != "::" && !statement.tokens[at + 1].is('(') &&
           !statement.tokens[at + 1].is(')') && (token.doubt == 0 || token.doubt == granted_) &&
           isNamedAsExport(token.text) && !translation_.byName.contains(token.text);
  }

  /// Of `Lib::Win::` in `Lib::Win::XMFLOAT4`, where a missing header declares `Lib`; otherwise 0.
  /// DirectXMath's plain types have one layout in any library that repeats them.
  std::size_t lostQualifierLength(Tokens tokens) const {
    std::size_t length = 0;
    while (length + 2 < tokens.size() && tokens[length].isName() && tokens[length + 1].text == "::")
      length += 2;
    if (length == 0 || translation_.missingIncludes.empty())
      return 0;
    llvm::StringRef name = tokens[length].text;
    const bool isPlain = (name.consume_front("XMFLOAT") || name.consume_front("XMINT") ||
                          name.consume_front("XMUINT")) &&
                         !name.ends_with("A");
    return isPlain && !translation_.byName.contains(tokens.front().text) ? length : 0;
  }

  /// Tokens of one statement, with any gaps among them.
  void putPart(const Statement& statement, std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      if (at > 0 && statement.tokens[at].offset > statement.tokens[at - 1].offset + 3)
        putGap(statement.tokens[at - 1], statement.tokens[at], std::nullopt);
      if (const std::size_t lost = at == 0 ? lostQualifierLength(statement.between(at, end)) : 0) {
        result_.text += "::DirectX::";
        at += lost;
      }
      if (!isExportMacroAt(statement, at))
        put(statement.tokens[at]);
    }
  }

  void print(const Node& node, std::size_t depth) {
    if (depth > limits::nesting)
      throw InputError(format("classes nest deeper than the limit of {0}", limits::nesting));
    const Statement& statement = *node.statement;
    if (node.isBody) {
      printBody(node, depth);
    } else if (node.need == Need::Name) {
      put(statement.between(statement.keyword, statement.tag + 1));
      result_.text += ";";
    } else {
      result_.text += node.isSettled ? "const " : "";
      const bool isClass = statement.form == Form::Record && statement.hasBody();
      if (isClass)
        printClass(node, depth);
      printDeclarators(node, isClass ? statement.close + 1 : 0);
      if (statement.form == Form::MacroCall)
        result_.text += ";";
    }
    result_.text += '\n';
    if (&node == question_.node)
      printQuestion(statement);
  }

  void printQuestion(const Statement& statement) {
    std::string type = question_.type;
    if (type.empty())
      type = format("{0} {1}{2}", statement.textAt(statement.keyword),
                    statement.tag == nowhere ? "" : spelled(statement.qualifierOf(statement.tag)),
                    statement.tag == nowhere ? madeUpName : statement.textAt(statement.tag));
    result_.text += format("using {0} = {1};\n", expressionAlias, type);
  }

  /// As the length of an array, and one more, since none may be empty.
  void printValue() {
    result_.text += format("using {0} = char[(", expressionAlias);
    put(question_.value);
    result_.text += ") + 1];\n";
  }

  void printDeclarators(const Node& node, std::size_t from) {
    const Statement& statement = *node.statement;
    for (const Declarator& declarator : statement.declarators) {
      if (declarator.valueEnd == 0 || declarator.valueBegin < from || keepsValue(node, declarator))
        continue;
      putPart(statement, from, declarator.valueBegin);
      from = declarator.valueEnd;
    }
    putPart(statement, from, statement.tokens.size());
  }

  void printBody(const Node& node, std::size_t depth) {
    const Statement& statement = *node.statement;
    if (node.level != Level::Block) {
      if (selection_.functionOwner().ends_with(">"))
        put(statement.tokens.take_front(statement.start));
      result_.text += "void ";
      if (node.level == Level::Namespace)
        put(selection_.qualifier());
      result_.text += format("{0}() ", localFunction);
    }
    result_.text += "{\n";
    // As types of no size, a template's parameters spoil only what uses them.
    for (std::uint32_t at = 2; at < statement.start; ++at)
      if (const Token& next = statement.tokens[at];
          statement.tokens[at - 1].isName() && (next.is(',') || next.is('>') || next.is('=')))
        result_.text += format("struct {0};\n", statement.tokens[at - 1].text);
    for (const Node* child : node.children) {
      if (child == question_.node && !question_.value.empty())
        printValue();
      else if (child->need != Need::None)
        print(*child, depth + 1);
    }
    result_.text += "}";
  }

  void printClass(const Node& node, std::size_t depth) {
    const Statement& statement = *node.statement;
    const llvm::StringRef name = statement.textAt(statement.tag);
    if (const std::uint8_t pack = statement.tokens[statement.keyword].pack;
        std::exchange(pack_, pack) != pack)
      result_.text += format("#pragma pack({0})\n", pack == 0 ? "" : std::to_string(pack));
    std::size_t from = 0;
    if (&node == question_.node && statement.tag == nowhere && question_.type.empty()) {
      from = statement.keyword;
      while (from < statement.open && !statement.tokens[from].is(':'))
        ++from;
      putPart(statement, 0, from);
      result_.text += madeUpName.str() + " ";
    }
    putPart(statement, from, statement.open + 1);
    result_.text += '\n';
    if (!name.empty() && name == selection_.functionOwner())
      result_.text += format("void {0}();\n", localFunction);
    const Token* before = &statement.tokens[statement.open];
    const auto putGapTo = [&](const Token& next) {
      if (node.need == Need::Whole) {
        putGap(*before, next, name);
        result_.text += ' ';
      }
    };
    for (const Node* child : node.children) {
      putGapTo(child->statement->tokens.front());
      before = &child->statement->tokens.back();
      if (child->need != Need::None)
        print(*child, depth + 1);
    }
    putGapTo(statement.tokens[statement.close]);
    if (node.need == Need::Whole)
      printMethods(methodsOf(node, name), name);
    put(statement.tokens[statement.close]);
  }

  void printMethods(const Methods& methods, llvm::StringRef name) {
    if (methods.hasVirtual)
      result_.text += "virtual void hlsl_layout_virtual();\n";
    if (methods.hasOwnSpecial && !name.empty()) {
      result_.text += format("{0}();\n", name);
      return;
    }
    for (const Statement* method : methods.defaulted)
      result_.text += spelled(method->tokens) + "\n";
  }

  const Translator& translator_;
  const Translation& translation_;
  const Selection& selection_;
  const Question& question_;
  const Namespace* space_;
  Doubt granted_ = 0;
  std::uint8_t pack_ = 0;
  SkeletonText result_;
};

} // namespace

SkeletonText printSkeleton(const Translator& translator, const Translation& translation,
                           const Selection& selection, const Question& question) {
  return SkeletonPrinter(translator, translation, selection, question).print();
}

} // namespace hlsl_layout::cpp
