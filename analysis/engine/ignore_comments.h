#pragma once

#include "analysis/measure/finding.h"

#include <map>
#include <set>

namespace hlsl_layout {

/// The `ignore` and `ignore-file` comments that bear on one unit's findings.
class IgnoreComments {
public:
  /// Whether one stands at any place that the finding names, or in any file.
  bool cover(const Finding& finding);

private:
  bool cover(const SourceRange& place, Rule rule);

  std::map<const SourceFile*, std::set<Rule>> wholeFiles_;
};

} // namespace hlsl_layout
