#include "server/batch/baseline_check.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout {

BaselineCheck::BaselineCheck(Plan& plan, Shard shard) : plan_(plan), shard_(shard) {
  // All the shaders of a baseline may have dropped out.
  if (plan.baselines())
    for (const std::string& folder : plan.searchedFolders())
      tallyFor(plan.baselines()->above(folder, plan.store()));
}

BaselineTally* BaselineCheck::tallyFor(const std::shared_ptr<const BaselineFile>& baseline) {
  if (!baseline)
    return nullptr;
  if (baseline->error)
    throw FileError(*baseline->error);
  auto known = tallies_.find(baseline->path);
  if (known == tallies_.end())
    known = tallies_
                .try_emplace(baseline->path, baseline,
                             BaselineTally(plan_, baseline->folder(), shard_.count > 1))
                .first;
  return &known->second.second;
}

void BaselineCheck::add(const Job& job, const UnitResult& result) {
  if (plan_.baselines())
    if (BaselineTally* tally = tallyFor(plan_.baselines()->of(job, plan_.store())))
      tally->add(job, result);
}

void BaselineCheck::settle(std::vector<ReportedFinding>& findings) {
  hidden_ = std::erase_if(
      findings, [](const ReportedFinding& reported) { return reported.finding.isBaselined; });
  for (const auto& [baseline, tally] : llvm::make_second_range(tallies_)) {
    BaselineTally::Changes changes = tally.changesFrom(baseline->contents);
    llvm::append_range(changes_.stale, changes.stale);
    for (const Finding& loss : changes.losses) {
      // A shader that is in no shard is the first one's to report.
      if (loss.rule == Rule::Syntax && shard_.index != 1)
        continue;
      const std::string& path = loss.where.file->path();
      findings.push_back({.finding = loss, .message = loss.message, .shaders = {path}});
      changes_.losses.push_back(loss);
    }
  }
  llvm::sort(changes_.stale);
}

nlohmann::ordered_json BaselineCheck::asJson(const Style& style) const {
  using Ordered = nlohmann::ordered_json;
  Ordered json{{"hidden", hidden_}, {"unchecked", Ordered::array()}, {"stale", Ordered::array()}};
  for (const Finding& loss : changes_.losses)
    json["unchecked"].push_back({{"file", style.path(loss.where.file->path())},
                                 {"line", loss.where.line() + 1},
                                 {"message", loss.message}});
  for (const auto& [path, what] : changes_.stale)
    json["stale"].push_back({{"file", style.path(path)}, {"message", what}});
  return json;
}

std::vector<std::string> BaselineCheck::lines(const Style& style, bool listsAll) const {
  constexpr std::size_t mostNamed = 10;
  if (!isUsed())
    return {};
  std::vector<std::string> lines{format("The baseline hides {0}{1}.", counted(hidden_, "finding"),
                                        hidden_ == 0 ? "" : ", which --no-baseline shows")};
  const std::size_t count = changes_.stale.size();
  if (count > 0)
    lines.push_back(format("{0:N} of its entries {1} stale, which 'hlsl-layout baseline' drops.",
                           count, count == 1 ? "is" : "are"));
  const std::size_t named = listsAll ? count : std::min(count, mostNamed);
  for (const auto& [path, what] : llvm::ArrayRef(changes_.stale).take_front(named))
    lines.push_back(oneLine(format("  in {0}, {1}", style.path(path), what)));
  if (count > named)
    lines.push_back(format("  and {0:N} more, which --info lists", count - named));
  return lines;
}

} // namespace hlsl_layout
