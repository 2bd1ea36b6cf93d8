#include "analysis/host/csharp/other_heads.h"

#include "analysis/text/condition.h"
#include "analysis/text/directive_tree.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::csharp {

std::vector<SourceRange> otherHeadsIn(const SourceFile& script) {
  std::vector<SourceRange> heads;
  if (script.text().find("#el") == std::string::npos)
    return heads;
  std::vector<cpp::Token> code;
  const cpp::DirectiveTree tree(script, &code);
  const std::vector<bool> isLeftOut =
      cpp::deadCodeAfter(tree, [](llvm::StringRef symbol) { return symbol == "true"; });
  for (const auto [index, line] : llvm::enumerate(tree.lines())) {
    if (!line.opensBranch() || !isLeftOut[index] ||
        (!heads.empty() && line.begin < heads.back().end))
      continue;
    const cpp::DirectiveLine& next = tree[line.next];
    const cpp::Tokens text =
        cpp::Tokens(code).take_front(next.codeBefore).drop_front(line.codeBefore);
    const bool hasRival = line.verb != cpp::Verb::If || next.opensBranch();
    const bool isHead =
        !text.empty() && !text.back().is(';') && !text.back().is('}') && !text.back().is(']');
    if (hasRival && isHead)
      heads.push_back({&script, line.end, next.begin});
  }
  return heads;
}

} // namespace hlsl_layout::csharp
