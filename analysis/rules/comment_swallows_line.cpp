#include "analysis/files/file_kinds.h"
#include "analysis/measure/calls/slot_check.h"
#include "analysis/measure/calls/vertex_feed.h"
#include "analysis/measure/checks.h"
#include "analysis/text/spliced_comments.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace hlsl_layout {
namespace {

/// A source that only makes calls has many lines on which no verdict rests.
bool bearsOnVerdict(const SourceFile& file, const Analysis& analysis) {
  const auto isInFile = [&](const SourceRange& place) {
    return place && place.file->path() == file.path();
  };
  return fileKindOf(file.path()) != FileKind::CppSource ||
         llvm::any_of(analysis.mirrors,
                      [&](const Mirror& mirror) { return isInFile(mirror.hostWhere); }) ||
         llvm::any_of(
             analysis.vertexFeeds,
             [&](const auto& feed) { return !feed->faults.empty() && isInFile(feed->where); }) ||
         llvm::any_of(analysis.slots, [&](const auto& slot) {
           return slot->verdict == Verdict::Differs && isInFile(slot->hostWhere);
         });
}

} // namespace

void checkCommentSwallowsLine(const Analysis& analysis, const Context& context,
                              Findings& findings) {
  std::set<std::string_view> seen;
  // Of a file with a shader in a string, only that string is compiled.
  if (context.job.isLiteral && analysis.mirrors.empty())
    seen.insert(context.job.file);
  for (const auto& file : llvm::concat<const std::shared_ptr<const SourceFile>>(
           analysis.unit.files, analysis.otherFiles)) {
    // C# splices no lines.
    if (!seen.insert(file->path()).second || fileKindOf(file->path()) == FileKind::CSharp ||
        (file != analysis.unit.files.front() && !bearsOnVerdict(*file, analysis)))
      continue;
    for (const SplicedComment& splice : file->derived<SplicedComments>().all)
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
