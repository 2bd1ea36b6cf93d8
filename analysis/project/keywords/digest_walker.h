#pragma once

#include "analysis/files/include_search.h"
#include "analysis/files/source_provider.h"
#include "analysis/model/compile_options.h"
#include "analysis/project/keywords/variant_macros.h"

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>

namespace hlsl_layout {

/// The digests of all shaders of a workspace, each made once.
class Digests {
public:
  explicit Digests(SourceStore& store) : store_(store) {}

  Words& words() { return words_; }
  SourceStore& store() { return store_; }
  /// Null if the file cannot be read.
  const Digest* ofFile(const std::string& path);
  const Digest& ofText(std::string_view text);

private:
  SourceStore& store_;
  Words words_;
  std::unordered_map<std::string, std::optional<Digest>> files_;
  std::map<std::string, Digest, std::less<>> texts_;
};

/// Preprocesses a unit's digests for all its variants at once.
class DigestWalker {
public:
  /// Hears of code, of macros and of pragmas, with the variants that have them.
  using Visitor = std::function<void(const Digest&, const Digest::Step&, Varying where)>;
  enum class Includes : std::uint8_t { All, WithPragmas };

  /// The keywords have the first `axes` axes.
  DigestWalker(Digests& digests, Diagrams& diagrams, const CompileOptions& options,
               Includes includes, std::size_t axes = 0);

  VariantMacros& macros() { return macros_; }
  /// Defines a macro in some variants.
  void defineKeyword(const std::string& name, Varying where, const std::string& value = "1");
  void walk(const SourceFile& file, Visitor visitor);

  /// The variants that stop at an `#error`.
  Varying stopped() const { return stopped_; }
  /// For each include that is not found and that nothing stands in for, the variants that ask for
  /// it.
  const std::map<std::string, Varying>& lacking() const { return lacking_; }
  /// With one more for each condition that is unknown, so that both its outcomes count.
  std::size_t axes() const { return axes_; }
  /// False if an include or a condition could not be followed.
  bool isComplete() const { return isComplete_; }
  /// The includes that stand-ins replaced.
  const std::set<std::string>& absent() const { return absent_; }

private:
  void walk(const Digest& digest, Varying where);
  Varying variantsThatTake(const Digest::Step& branch, Varying among);
  void include(const Digest::Step& step, Varying where);
  void include(const std::string& name, IncludeStyle style, Varying where);

  Digests& digests_;
  Diagrams& diagrams_;
  const CompileOptions& options_;
  Includes includes_;
  VariantMacros macros_;
  Visitor visitor_;
  /// The main file's parts, which an editor changes too often for them to be kept.
  std::deque<Digest> regions_;
  std::vector<std::string> folders_;
  /// The variants that have met a file's `#pragma once`.
  std::map<const Digest*, Varying> once_;
  std::size_t axes_;
  std::size_t unknownConditions_ = 0;
  bool isComplete_ = true;
  Varying stopped_ = Varying::Never;
  std::map<std::string, Varying> lacking_;
  std::set<std::string> absent_;
};

} // namespace hlsl_layout
