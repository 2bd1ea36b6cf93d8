#include "server/batch/finding_collector.h"

namespace hlsl_layout {
namespace {

/// Its message may differ between shaders that have one and the same fault.
bool isSharedByShaders(const Finding& finding) {
  return finding.hasWitness || (finding.rule == Rule::MirrorMismatch && !finding.subject.empty());
}

} // namespace

void FindingCollector::add(std::span<const Job> jobs, std::size_t index, const UnitResult& result) {
  if (index == 0)
    merger_.emplace(jobs);
  std::vector<Finding> findings = result.findings;
  // A shader that a search merely found may be dead, or lack a submodule.
  const bool isExcusedHere = isExcused(result, jobs[index]);
  if (jobs[index].isOptional)
    std::erase_if(findings, [&](const Finding& finding) {
      return finding.rule == Rule::Syntax || (isExcusedHere && finding.isUnanswered);
    });
  merger_->add(index, findings, result.files);
  if (index + 1 < jobs.size())
    return;

  for (MergedFinding& merged : merger_->merged()) {
    const Job& job = jobs[merged.worst];
    const Finding& finding = merged.finding;
    const std::string& path = finding.where.file->path();
    // What a header has in every variant alike is no news about any one shader.
    if (path != job.file && merged.isUniform)
      merged.spread.clear();
    const auto [place, isNew] =
        findings_.try_emplace({path, finding.where.begin, finding.rule,
                               isSharedByShaders(finding) ? finding.subject : merged.message()});
    ReportedFinding& reported = place->second;
    if (isNew || std::pair(!finding.isBaselined, finding.severity) >
                     std::pair(!reported.finding.isBaselined, reported.finding.severity)) {
      reported.finding = finding;
      reported.message = merged.message();
      reported.files = merged.files;
      reported.shader = job.file;
      reported.variant = merged.worst;
    }
    if (reported.shaders.empty() || reported.shaders.back() != job.file)
      reported.shaders.push_back(job.file);
  }
  merger_.reset();
}

std::vector<ReportedFinding> FindingCollector::take() {
  std::vector<ReportedFinding> findings;
  findings.reserve(findings_.size());
  for (auto& [key, finding] : findings_)
    if (!isImpliedByAnother(key, findings_))
      findings.push_back(std::move(finding));
  findings_.clear();
  return findings;
}

} // namespace hlsl_layout
