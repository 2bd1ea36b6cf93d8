#include "analysis/files/file_kinds.h"
#include "analysis/measure/checks.h"
#include "analysis/text/spliced_comments.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace hlsl_layout {

void checkCommentSwallowsLine(const Analysis& analysis, const Context& context,
                              Findings& findings) {
  std::set<std::string_view> seen;
  // Of a file with a shader in a string, only that string is compiled.
  if (context.job.isLiteral && analysis.mirrors.empty())
    seen.insert(context.job.file);
  for (const auto& file : llvm::concat<const std::shared_ptr<const SourceFile>>(
           analysis.unit.files, analysis.otherFiles)) {
    // C# splices no lines.
    if (!seen.insert(file->path()).second || fileKindOf(file->path()) == FileKind::CSharp)
      continue;
    for (const SplicedComment& splice : findSplicedComments(*file))
      findings.push_back(
          {.where = splice.swallowed,
           .message = splice.endsInWideCharacter
                          ? "this line may be part of the comment above it, whose last character "
                            "ends in byte 0x5C (Shift-JIS, GBK or Big5): a compiler under another "
                            "code page takes that for a backslash, as this analysis does; save "
                            "the file as UTF-8"
                          : "this line is part of the comment above it, which ends in a backslash",
           .related = {{splice.comment, "this comment runs on into the next line"}},
           .owner = splice.comment});
  }
}

} // namespace hlsl_layout
