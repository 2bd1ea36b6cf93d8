#pragma once

#include "analysis/model/source.h"

#include <vector>

namespace hlsl_layout {

/// A `//` comment whose last byte is a backslash, so that it takes in the code of the next line.
struct SplicedComment {
  SourceRange comment;
  SourceRange swallowed;
  /// The byte is the second half of a character in Shift-JIS, GBK or Big5.
  bool endsInWideCharacter = false;
};

/// A directive that is commented out is meant to take its other lines along, and is none of these.
struct SplicedComments {
  explicit SplicedComments(const SourceFile& file);

  std::vector<SplicedComment> all;
};

} // namespace hlsl_layout
