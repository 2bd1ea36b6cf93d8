#pragma once

#include "analysis/engine/fix_judge.h"
#include "server/lsp/review/review.h"
#include "server/lsp/state/projects.h"

#include <map>

namespace hlsl_layout::lsp {

/// Shaders that include the files which a review's shader does.
struct Bystanders {
  std::shared_ptr<Projects> projects;
  /// As they are now. A review is not renewed when a shader that it never read is edited.
  Overlays documents;
  std::map<std::string, std::vector<std::string>> byFile;
};

/// The fixes of a review's findings. Slow, so it belongs on a worker.
class FixFinder {
public:
  /// The work stops early once `interest` has expired.
  FixFinder(const Review& review, Analyzer& analyzer, const Bystanders& bystanders,
            std::weak_ptr<void> interest);

  /// Tried in the finding's own variant only, so none may be applied before it is judged.
  std::vector<Fix> draftsFor(const MergedFinding& merged);
  /// Tries a draft in the other variants and the bystanders.
  Proposal judge(const MergedFinding& merged, Fix draft);

  bool isCancelled() const { return interest_.expired(); }
  Analyzer& analyzer() { return analyzer_; }
  SourceStore& store() { return store_; }

private:
  const Analysis& analysisOf(const Job& job);

  const Review& review_;
  Analyzer& analyzer_;
  std::weak_ptr<void> interest_;
  SourceStore store_;
  FixJudge judge_;
  std::map<const Job*, std::shared_ptr<const Analysis>> analyses_;
};

} // namespace hlsl_layout::lsp
