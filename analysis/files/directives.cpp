#include "analysis/files/directives.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace hlsl_layout {
namespace {

/// Generated code can stand on one line, which must not be searched for each of its declarations.
constexpr std::size_t searchedBytes = 4096;

void readDirective(const SourceFile& file, std::uint32_t line, std::vector<Directive>& found) {
  const llvm::StringRef text = file.line(line);
  const std::size_t at =
      text.find(directivePrefix, text.size() - std::min(text.size(), searchedBytes));
  const llvm::StringRef before = text.substr(0, at).rtrim();
  if (at == llvm::StringRef::npos || !(before.ends_with("//") || before.ends_with("/*")))
    return;
  std::vector<std::string> words =
      splitCommandLine(text.substr(at + directivePrefix.size()).split("*/").first);
  if (words.empty())
    return;
  const std::uint32_t start = file.lineStart(line);
  found.push_back({.verb = words.front(),
                   .arguments = {words.begin() + 1, words.end()},
                   .where = {&file, start + static_cast<std::uint32_t>(at),
                             start + static_cast<std::uint32_t>(text.rtrim().size())}});
}

bool isCommentLine(llvm::StringRef line) {
  line = line.trim();
  return line.starts_with("//") || (line.starts_with("/*") && line.ends_with("*/"));
}

} // namespace

std::vector<Directive> directivesFor(const SourceFile& file, std::uint32_t line) {
  std::vector<Directive> found;
  readDirective(file, line, found);
  for (; line > 0 && isCommentLine(file.line(line - 1)); --line)
    readDirective(file, line - 1, found);
  return found;
}

std::vector<Directive> directivesIn(const SourceFile& file) {
  std::vector<Directive> found;
  const llvm::StringRef text = file.text();
  for (std::size_t at = text.find(directivePrefix); at != llvm::StringRef::npos;) {
    const std::uint32_t line = file.lineOf(static_cast<std::uint32_t>(at));
    readDirective(file, line, found);
    at = text.find(directivePrefix, file.lineStart(line + 1));
  }
  return found;
}

std::vector<std::string> splitCommandLine(std::string_view text) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<llvm::StringRef> words;
  llvm::cl::TokenizeWindowsCommandLineNoCopy(text, saver, words);
  return {words.begin(), words.end()};
}

} // namespace hlsl_layout
