#include "analysis/engine/finding_merger.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

/// A condition takes time for all variants, and a file may have a finding for each variant.
constexpr std::size_t mostConditions = 200;

bool isOverLimit(const Finding& finding) {
  return finding.rule == Rule::BufferTooLarge ||
         (finding.rule == Rule::TgsmBudget && finding.subject.ends_with(" over"));
}

} // namespace

std::shared_ptr<const FileSet> filesOf(const Analysis& analysis) {
  auto files = std::make_shared<FileSet>(analysis.unit.files);
  llvm::append_range(*files, analysis.otherFiles);
  return files;
}

std::string MergedFinding::message() const {
  return spread.empty() ? finding.message : format("{0} ({1})", finding.message, spread);
}

void FindingMerger::add(std::size_t job, const Analysis& analysis) {
  add(job, analysis.findings, filesOf(analysis));
}

void FindingMerger::add(std::size_t job, std::span<const Finding> findings,
                        const std::shared_ptr<const FileSet>& files) {
  const auto variant = static_cast<std::uint32_t>(job);
  // One unit can have several findings of one subject in one place, if a macro declares them.
  std::map<FindingKey, std::size_t> repeats;
  for (const Finding& finding : findings) {
    FindingKey key{finding.where.file->path(), finding.where.begin, finding.rule,
                   finding.subject.empty() ? finding.message : finding.subject};
    if (const std::size_t earlier = repeats[key]++; earlier > 0)
      std::get<3>(key) += '\n' + finding.message;
    const auto [place, isNew] = entries_.try_emplace(std::move(key));
    auto& [merged, magnitudeVaries] = place->second;
    if (!isNew && merged.variants.back() == variant)
      continue;
    magnitudeVaries |= !isNew && finding.magnitude != merged.finding.magnitude;
    merged.variants.push_back(variant);
    const auto gravityOf = [](const Finding& one, std::uint32_t rival) {
      return std::tuple(!one.isBaselined, one.severity, one.magnitude, rival);
    };
    if (isNew || gravityOf(finding, merged.worst) > gravityOf(merged.finding, variant)) {
      merged.finding = finding;
      merged.files = files;
      merged.worst = variant;
    }
  }
}

std::vector<MergedFinding> FindingMerger::merged() const {
  std::vector<MergedFinding> all;
  std::map<std::vector<std::uint32_t>, std::string> conditions;
  for (const auto& [key, entry] : entries_) {
    if (isImpliedByAnother(key, entries_))
      continue;
    MergedFinding& merged = all.emplace_back(entry.merged);
    llvm::sort(merged.variants);
    merged.isUniform = merged.variants.size() == table_.size() && !entry.magnitudeVaries;
    if (table_.size() < 2)
      continue;
    std::string& spread = merged.spread;
    spread = isOverLimit(merged.finding) ? "over in " : "in ";
    bool needsExample = false;
    if (merged.variants.size() == table_.size()) {
      spread += format("all {0:N} variants", table_.size());
    } else {
      spread += format("{0:N} of {1:N} variants", merged.variants.size(), table_.size());
      if (conditions.size() < mostConditions && !conditions.contains(merged.variants))
        conditions[merged.variants] = table_.conditionFor(merged.variants, merged.worst);
      const auto condition = conditions.find(merged.variants);
      needsExample = condition == conditions.end();
      spread += needsExample ? "" : ", " + condition->second;
    }
    if (entry.magnitudeVaries || needsExample)
      spread += (entry.magnitudeVaries ? "; worst: " : "; first: ") + table_.nameOf(merged.worst);
  }
  return all;
}

} // namespace hlsl_layout
