#include "analysis/text/condition.h"
#include "analysis/text/spliced_comments.h"

#include <cstdlib>

/// Any text gives a tree whose conditionals are whole, with or without its code.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hlsl_layout;
  const SourceFile file("a.h", std::string(reinterpret_cast<const char*>(data), size));
  std::vector<cpp::Token> code;
  const cpp::DirectiveTree tree(file, &code);
  if (cpp::DirectiveTree(file).size() != tree.size())
    std::abort();
  for (std::uint32_t index = 0; index < tree.size(); ++index) {
    const cpp::DirectiveLine& line = tree[index];
    const SourceRange before = tree.textBefore(index);
    if (before.begin > before.end || (line.opensBranch() && tree[line.next].previous != index))
      std::abort();
    tree.isIncludeGuard(index);
    line.include();
  }
  cpp::deadCodeAfter(tree, cpp::macroInCpp);
  static_cast<void>(SplicedComments(file));
  return 0;
}
