#include "analysis/fixes/cpp_statements.h"
#include "analysis/fixes/member_text.h"
#include "analysis/fixes/source_index.h"

// The readers of unpreprocessed text, on which fixes rely.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hlsl_layout;
  Unit unit;
  unit.files.push_back(std::make_shared<SourceFile>("/a.hlsl", std::string(data, data + size)));
  const SourceIndex index(unit);
  const CppStatements statements(unit.mainFile());
  for (CppStatements::Index at = 0; at < statements.size(); at += 1 + (statements.size() / 64))
    statements.holdsCode(statements.blockOf(statements.statementAt(at).begin));
  const SourceFile& file = unit.mainFile();
  const llvm::ArrayRef<RawToken> tokens = index.tokensOf(file);
  for (std::size_t at = 0; at < tokens.size(); at += 1 + (tokens.size() / 16)) {
    const auto member =
        MemberText::at({&file, tokens[at].begin, tokens[at].end()}, tokens[at].text);
    if (!member)
      continue;
    applyEdits(file, member->split());
    applyEdits(file, member->retype("float[2]"));
    applyEdits(file, {member->remove(true)});
    applyEdits(file, {member->insertBefore(member->text()), member->insertAfter(member->text())});
  }
  return 0;
}
