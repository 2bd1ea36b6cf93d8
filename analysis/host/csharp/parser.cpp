#include "analysis/host/csharp/parser.h"

#include "analysis/host/csharp/other_heads.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>

#include <tree_sitter/api.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const TSLanguage* tree_sitter_c_sharp();

namespace hlsl_layout::csharp {
namespace {

/// It bounds every walk up or down the tree. What lies deeper counts as an error.
constexpr std::size_t deepestNode = 200;

bool isKept(TSNode node, llvm::StringRef kind, llvm::StringRef field) {
  if (ts_node_is_named(node))
    return kind == "ERROR" || !ts_node_is_extra(node);
  return !field.empty() ||
         llvm::is_contained({"this", "base", "ref", "out", "++", "--", "*"}, kind);
}

void copyTree(TSNode root, const Script& script, std::deque<Node>& nodes) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  const llvm::scope_exit cleanUp([&] { ts_tree_cursor_delete(&cursor); });
  std::vector<Node*> open;
  while (true) {
    const TSNode original = ts_tree_cursor_current_node(&cursor);
    const llvm::StringRef kind = ts_node_type(original);
    const llvm::StringRef field = ts_tree_cursor_current_field_name(&cursor);
    if (open.empty() || isKept(original, kind, field)) {
      Node& node = nodes.emplace_back(Node{.kind = kind,
                                           .field = field,
                                           .script = &script,
                                           .parent = open.empty() ? nullptr : open.back(),
                                           .begin = ts_node_start_byte(original),
                                           .end = ts_node_end_byte(original),
                                           .hasError = ts_node_has_error(original)});
      if (!open.empty())
        open.back()->children.push_back(&node);
      if (open.size() == deepestNode) {
        for (Node* outer : open)
          outer->hasError = true;
      } else if (ts_tree_cursor_goto_first_child(&cursor)) {
        open.push_back(&node);
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor))
        return;
      open.pop_back();
    }
  }
}

/// The grammar takes the argument `count * size` for the declaration of a pointer.
void mendProduct(Node& node) {
  const Node* type = node.child("type");
  if (node.kind != "declaration_expression" || !type || type->kind != "pointer_type" ||
      type->children.size() != 2 || node.children.size() != 2 || node.parent->childOfKind("out"))
    return;
  node.kind = "binary_expression";
  node.children = {type->children[0], type->children[1], node.children[1]};
  for (const auto [child, field] :
       llvm::zip(node.children, std::array{"left", "operator", "right"})) {
    // The tree is still being built, and owns every node.
    Node& operand = const_cast<Node&>(*child);
    operand.parent = &node;
    operand.field = field;
  }
}

using Tree = std::unique_ptr<TSTree, decltype(&ts_tree_delete)>;

Tree treeOf(const std::string& text) {
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(),
                                                                      ts_parser_delete);
  ts_parser_set_language(parser.get(), tree_sitter_c_sharp());
  return {ts_parser_parse_string(parser.get(), nullptr, text.data(),
                                 static_cast<std::uint32_t>(text.size())),
          ts_tree_delete};
}

std::uint64_t unreadBytesIn(const Tree& tree) {
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree.get()));
  const llvm::scope_exit cleanUp([&] { ts_tree_cursor_delete(&cursor); });
  std::uint64_t bytes = 0;
  while (true) {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    if (ts_node_is_error(node) || ts_node_is_missing(node))
      bytes += 1 + ts_node_end_byte(node) - ts_node_start_byte(node);
    else if (ts_node_has_error(node) && ts_tree_cursor_goto_first_child(&cursor))
      continue;
    while (!ts_tree_cursor_goto_next_sibling(&cursor))
      if (!ts_tree_cursor_goto_parent(&cursor))
        return bytes;
  }
}

/// The first star of `*(int*)&x`.
void blankDereferences(std::string& text) {
  for (std::size_t at = 0; (at = text.find("*(", at)) != std::string::npos; ++at) {
    const llvm::StringRef before = llvm::StringRef(text).take_front(at).rtrim();
    if (before.ends_with("return") ||
        (!before.empty() && llvm::StringRef("=(,;{}").contains(before.back())))
      text[at] = ' ';
  }
}

/// Returns where they were, in order.
std::vector<std::uint32_t> blankConditionals(std::string& text) {
  std::vector<std::uint32_t> places;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line.consume_front("\xEF\xBB\xBF");
    llvm::StringRef directive = line.ltrim();
    if (!directive.consume_front("#") ||
        !llvm::is_contained({"if", "elif", "else", "endif"},
                            directive.ltrim().take_while(llvm::isAlpha)))
      continue;
    places.push_back(static_cast<std::uint32_t>(line.data() - text.data()));
    text.replace(places.back(), line.size(), line.size(), ' ');
  }
  return places;
}

/// C# ends a line at a lone CR too, which the grammar does not know.
std::string withLineFeeds(std::string text) {
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at)
    if (text[at + 1] != '\n')
      text[at] = '\n';
  return text;
}

struct Reading {
  Tree tree;
  /// Of the directives that `tree` lacks.
  std::vector<std::uint32_t> blanked;
};

/// The grammar knows no cast behind a star, and an `#if` only around whole statements and members.
/// Either can cost it the rest of the file, so what it stumbles over is blanked.
Reading bestReadingOf(const SourceFile& source) {
  // The grammar wants a line end after a directive, and editors often save none after `#endif`.
  std::string text = withLineFeeds(source.text()) + '\n';
  Reading best{.tree = treeOf(text)};
  std::vector<std::uint32_t> blanked;
  const auto tryAfter = [&](auto blank) {
    const std::uint64_t unread = unreadBytesIn(best.tree);
    if (unread == 0)
      return;
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `blank` changes the text.
    const std::string before = text;
    blank();
    if (text == before)
      return;
    if (Tree tree = treeOf(text); unreadBytesIn(tree) < unread)
      best = {.tree = std::move(tree), .blanked = blanked};
  };
  tryAfter([&] { blankDereferences(text); });
  tryAfter([&] { blanked = blankConditionals(text); });
  tryAfter([&] {
    for (const SourceRange& head : otherHeadsIn(source))
      text.replace(head.begin, head.end - head.begin, head.end - head.begin, ' ');
  });
  return best;
}

} // namespace

void parse(const Script& script, std::deque<Node>& nodes) {
  const std::string& text = script.source()->text();
  const Reading reading = bestReadingOf(*script.source());
  copyTree(ts_tree_root_node(reading.tree.get()), script, nodes);
  const auto size = static_cast<std::uint32_t>(text.size());
  for (Node& node : nodes) {
    node.begin = std::min(node.begin, size);
    node.end = std::min(node.end, size);
    // No build sees all its branches at once, so it gives no layout and no value.
    const auto next = std::ranges::lower_bound(reading.blanked, node.begin);
    node.hasError |= next != reading.blanked.end() && *next < node.end;
    mendProduct(node);
  }
}

} // namespace hlsl_layout::csharp
