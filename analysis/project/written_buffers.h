#pragma once

#include "analysis/model/source.h"

#include <string>
#include <vector>

namespace hlsl_layout {

/// A buffer as a file's text shows it, whether or not any variant has it.
struct WrittenBuffer {
  SourceRange name;
  /// The innermost directive that may hide it, such as "#ifdef PIXEL"; or empty.
  std::string condition;
};

/// Without those in code that no compilation reads, and those that a macro writes in its own way.
std::vector<WrittenBuffer> buffersWrittenIn(const SourceFile& file);

} // namespace hlsl_layout
