#pragma once

#include "server/lsp/review/review.h"

#include <functional>

namespace hlsl_layout::lsp {

/// A file that an action would write.
struct NewFile {
  std::string title;
  std::string path;
  /// May be slow.
  std::function<std::string()> text;
};

/// The ways to add the `-I` or `-D` which a finding misses.
struct ArgumentFixes {
  /// Of the project file, and of the shader's first line.
  std::vector<Fix> edits;
  /// Where there is none yet: what `init` would write, with the argument.
  std::optional<NewFile> projectFile;
};

/// "COUNT=1" for the title of one that has to make up a macro's value; otherwise empty.
std::string madeUpDefinitionIn(llvm::StringRef title);

/// They rest on `store`. For an include, it searches the project's folder.
ArgumentFixes argumentFixesFor(const Missing& missing, const Review& review, SourceStore& store);

} // namespace hlsl_layout::lsp
