#include "analysis/project/written_buffers.h"

#include "analysis/files/file_kinds.h"
#include "analysis/project/keywords/digest.h"
#include "analysis/project/unity/shader_lab.h"
#include "analysis/text/condition.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace hlsl_layout {
namespace {

/// Of the buffer that `code` starts to declare; or null.
const cpp::Token* nameOfBufferAt(cpp::Tokens code) {
  if (code.size() < 3 || roleBy(code[0].text) != Digest::Declaration::Role::Buffer)
    return nullptr;
  if (code[0].text.ends_with("_START"))
    return code[1].is('(') && code[2].isName() ? &code[2] : nullptr;
  const bool isBlock = code[0].text.ends_with("buffer");
  const std::size_t name = isBlock ? 1 : code[1].is('<') ? cpp::afterAngles(code, 1) : code.size();
  // A function has such a type too.
  return name + 1 < code.size() && code[name].isName() && !code[name + 1].is('(') &&
                 !code[name + 1].is('=')
             ? &code[name]
             : nullptr;
}

std::string conditionAround(const cpp::DirectiveTree& tree, std::uint32_t branch) {
  while (branch != cpp::noLine && tree.isIncludeGuard(branch))
    branch = tree[branch].parent;
  if (branch == cpp::noLine)
    return {};
  const bool isElse = tree[branch].verb == cpp::Verb::Else;
  const cpp::DirectiveLine& line = tree[isElse ? tree[branch].previous : branch];
  std::string text = (isElse ? "the #else of #" : "#") + line.word.str();
  for (const cpp::Token& token : line.operand)
    text.append(token.followsBlank ? " " : "").append(token.text);
  return text;
}

void addBuffersIn(const SourceRange& text, std::vector<WrittenBuffer>& buffers) {
  std::vector<cpp::Token> code;
  const cpp::DirectiveTree tree(text, &code);
  const std::vector<bool> isDead = cpp::deadCodeAfter(tree, cpp::macroInHlsl);
  // Of all brackets but those of namespaces. Each branch starts from the same.
  std::size_t depth = 0;
  std::vector<std::size_t> depthAt(tree.size());
  std::uint32_t line = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    for (; line < tree.size() && tree[line].codeBefore <= at; ++line) {
      if (tree[line].opensBranch() && tree[line].previous != cpp::noLine)
        depth = depthAt[tree[line].previous];
      depthAt[line] = depth;
    }
    const cpp::Token& token = code[at];
    if (token.is('(') || (token.is('{') && (at < 2 || code[at - 2].text != "namespace")))
      ++depth;
    else if ((token.is(')') || token.is('}')) && depth > 0)
      --depth;
    if (depth > 0 || !token.isName() || (line > 0 && isDead[line - 1]) ||
        (at > 0 &&
         llvm::is_contained({"static", "typedef", "=", "struct", "class"}, code[at - 1].text)))
      continue;
    if (const cpp::Token* name = nameOfBufferAt(cpp::Tokens(code).drop_front(at)))
      buffers.push_back({name->where(), conditionAround(tree, tree.branchAt(token.offset))});
  }
}

} // namespace

std::vector<WrittenBuffer> buffersWrittenIn(const SourceFile& file) {
  std::vector<WrittenBuffer> buffers;
  const FileKind kind = fileKindOf(file.path());
  if (kind == FileKind::CppSource || kind == FileKind::CSharp ||
      !llvm::StringRef(file.text()).contains_insensitive("buffer"))
    return buffers;
  if (kind != FileKind::UnityShader || !isShaderLab(file)) {
    addBuffersIn({&file, 0, static_cast<std::uint32_t>(file.text().size())}, buffers);
    return buffers;
  }
  std::set<std::uint32_t> seen;
  for (const ShaderLab::Program& program : readShaderLab(file).programs)
    for (const SourceRange& region : program.regions)
      if (seen.insert(region.begin).second)
        addBuffersIn(region, buffers);
  return buffers;
}

} // namespace hlsl_layout
