#pragma once

#include "analysis/project/keywords/digest_walker.h"

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout {

/// Macros of which each variant defines one. An empty name defines none; the first is the default.
using KeywordSet = std::vector<std::string>;

struct VariantQuestion {
  std::vector<KeywordSet> sets;
  /// A buffer whose differences the caller wants to hear of.
  std::string watchedBuffer;
  /// The variables that belong in that buffer, if it wants to hear of the use of misplaced ones.
  std::optional<std::vector<std::string>> watchedVariables;
  /// Any of these changes how types are stored, so everything is shown with and without them.
  std::vector<std::string> storageKeywords;
};

struct PickedVariant {
  /// For each set, the keyword's index.
  std::vector<std::uint32_t> choices;
  /// Equal, also between units, where the watched buffer is written alike. 0 where it is not there.
  std::int64_t bufferShape = 0;
  /// The sets that the watched buffer hangs on.
  std::set<std::uint32_t> bufferSets;
  std::set<std::string> usedVariables;
};

struct PickedVariants {
  /// At least one, and first that with the most defaults.
  std::vector<PickedVariant> variants;
  /// False if some answers differ in more ways than these variants show.
  bool isComplete = true;
  /// The keywords that code names as values, as in `if (WIDE)`. The variants show all of their
  /// combinations that could change a groupshared total; where those are too many, this is empty.
  std::set<std::string> valueKeywords;
  /// The includes that stand-ins replaced.
  std::set<std::string> absent;
};

/// Follows a file's directives once, for any number of its entry points.
class VariantPicker {
public:
  VariantPicker(const SourceFile& file, CompileOptions options, VariantQuestion question,
                Digests& digests);
  VariantPicker(const VariantPicker&) = delete;
  VariantPicker& operator=(const VariantPicker&) = delete;
  ~VariantPicker();

  /// Few variants that between them show each layout of each buffer, and each groupshared total.
  /// Variants that stop at an `#error` are left out.
  PickedVariants pick(const std::vector<std::string>& entryPoints);

private:
  class Exploration;

  const CompileOptions options_;
  const VariantQuestion question_;
  /// Null if the keywords are too many, or too entangled.
  std::unique_ptr<Exploration> exploration_;
};

} // namespace hlsl_layout
