#pragma once

#include "analysis/engine/unit_identity.h"
#include "analysis/frontend/shared_shaders.h"
#include "server/lsp/review/review.h"
#include "server/lsp/state/documents.h"
#include "server/lsp/state/projects.h"
#include "server/lsp/state/variant_choices.h"

#include <functional>
#include <list>
#include <map>

namespace hlsl_layout::lsp {

/// The shaders that are thought to rest on a document.
struct Relatives {
  /// They include it. The preferred one comes first.
  std::vector<std::string> hosts;
  /// It declares their C++ mirrors.
  std::vector<std::string> partners;
};

enum class ReviewDepth : std::uint8_t {
  /// All that an editor shows of an open document.
  Editor,
  /// Only the findings.
  Findings,
  /// The same, but of many variants only a few, which tell what files are read.
  Sample,
};

struct ReviewOrder {
  Document document;
  /// Shows the open documents.
  std::shared_ptr<SourceStore> store;
  /// That of the document's last review, if any, whose texts may still be current.
  std::shared_ptr<SourceStore> earlierStore;
  std::shared_ptr<Projects> projects;
  Relatives relatives;
  std::vector<VariantChoice> choices;
  bool isPortable = false;
  ReviewDepth depth = ReviewDepth::Editor;
};

/// Works out a review one analysis at a time, so that it can be shown early, or dropped.
class Reviewer {
public:
  Reviewer(Analyzer& analyzer, ReviewOrder order);

  bool isDone() const { return review_.isComplete && groupJobs_.empty(); }
  /// Nothing is left but to run thread groups, if that.
  bool isComplete() const { return review_.isComplete; }
  /// Never throws. For an editor, the first step gives the active variant without parsing any C++,
  /// and thread groups come last. Once `isCancelled` is true, the review is of no use.
  void step(std::function<bool()> isCancelled = {});
  std::shared_ptr<const Review> soFar() const;

private:
  void begin();
  void findOwnShader();
  bool tryShader(const std::string& path);
  bool tryHosts();
  /// The first variant that `suits`, from the chosen one on.
  ShownShader showShader(const std::string& path, std::size_t variantsTried,
                         const std::string& focus, HostParsing parsing,
                         llvm::function_ref<bool(const Analysis&)> suits);
  void addNextPartner();
  void addNextJob();
  void runNextGroups();
  GroupRuns groupRuns() const;
  void add(std::size_t job, const Analysis& analysis);
  void addFootprint(const Analysis& analysis);
  std::shared_ptr<const Analysis> analysisOf(const Job& job);
  std::shared_ptr<const Analysis> analysisOf(const Shader& shader, const Job& job);
  std::size_t plannedJobs() const;
  bool hasJobsLeft() const;

  Analyzer& analyzer_;
  ReviewOrder order_;
  Review review_;
  /// The file whose structs and uses of names are wanted, if any.
  std::string focus_;
  bool hasBegun_ = false;
  std::size_t partnersTried_ = 0;
  std::function<bool()> isCancelled_;
  /// Those that were analysed without running their thread groups.
  std::list<std::size_t> groupJobs_;
  std::optional<FindingMerger> merger_;
  /// The document and what it includes, each with the `#include` in the document that leads there.
  std::map<const SourceFile*, SourceRange> reached_;
  std::set<const SourceFile*> shaderFiles_;
  std::unique_ptr<SharedShaders> shaders_ = std::make_unique<SharedShaders>();
  /// The latest analyses, for variants that come to the same tokens.
  std::list<std::pair<UnitIdentity, std::shared_ptr<const Analysis>>> recent_;
};

} // namespace hlsl_layout::lsp
