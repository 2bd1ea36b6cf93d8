#include "server/lsp/features/annotations.h"

#include "analysis/measure/analysis.h"
#include "server/lsp/features/cpp_side.h"
#include "server/render/summaries.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout::lsp {
namespace {

constexpr std::size_t readingsInHint = 3;

/// A member of a struct counts from the struct, which may lie in many places.
std::string hintFor(const Placement& placement) {
  const Placed& placed = *placement.placed;
  std::string hint = format("offset {0}", placed.offset - placement.parent->placed->offset);
  if (placed.field->bitWidth)
    hint += format(", bit {0}", placed.bitOffset);
  if (placed.gapBefore.size != 0)
    hint += format(", after {0} of padding", counted(placed.gapBefore.size, "byte"));
  std::uint64_t inside = 0;
  for (const Gap& gap : innerGaps(placed))
    inside += gap.totalBytes();
  if (inside != 0)
    hint += format(", {0} of padding inside", counted(inside, "byte"));
  return hint;
}

std::string hintFor(const Symbol& symbol) {
  std::vector<std::pair<std::string, BufferKind>> readings;
  for (const Placement* placement : symbol.members) {
    std::string hint = hintFor(*placement);
    if (readings.size() < readingsInHint &&
        !llvm::is_contained(llvm::make_first_range(readings), hint))
      readings.emplace_back(std::move(hint), placement->layout->buffer->kind);
  }
  if (readings.size() == 1)
    return readings.front().first;
  return llvm::join(llvm::map_range(readings,
                                    [](const auto& reading) {
                                      return format("{0}: {1}", spelling(reading.second),
                                                    reading.first);
                                    }),
                    " | ");
}

std::string lensFor(const Budget& budget, const Analysis& analysis, const Settings& settings) {
  const std::string headroom = headroomOf(budget, settings);
  const execute::GroupReport* group = analysis.groupOf(*budget.entry);
  return format(headroom.empty() ? "groupshared: {0}" : "groupshared: {0}, {1}",
                summarize(budget, settings), headroom) +
         (group ? "; " + summarize(*group) : "");
}

bool isWorthShowing(const Budget& budget, const Review& review) {
  return budget.entry->site.name.file == review.text.get() &&
         (budget.stageHasGroupshared || budget.bytes != 0);
}

} // namespace

Json inlayHintsIn(const SourceRange& range, const std::deque<Places>& places,
                  const Documents& documents) {
  Json hints = Json::array();
  // Regions may share text, such as an include block. The first one speaks for it.
  std::set<std::uint32_t> hinted;
  for (const Places& region : places) {
    for (const auto& [name, symbol, root] : region.declarations()) {
      if (symbol->members.empty() || symbol->isSupposed)
        continue;
      const Site& site = symbol->members.front()->placed->field->site;
      const std::uint32_t at =
          site.isEditable && !site.sharesStatement ? site.statement.end : name.end;
      if (at >= range.begin && at <= range.end && hinted.insert(name.begin).second)
        hints.push_back({{"position", documents.positionOf(*range.file, at)},
                         {"label", hintFor(*symbol)},
                         {"paddingLeft", true}});
    }
  }
  return hints;
}

void shortenHints(Json& hints) {
  // Where VS Code cuts them off, unless the language's settings say otherwise.
  constexpr std::size_t longest = 43;
  static const std::array<std::pair<llvm::Regex, llvm::StringRef>, 4> abbreviations{{
      {llvm::Regex(", but '[^']*' is at"), ", but"},
      {llvm::Regex(" bytes? of padding"), " B pad"},
      {llvm::Regex(": offset ([0-9]+)[^|]*( \\||$)"), " \\1\\2"},
      {llvm::Regex(",.*"), ""},
  }};
  for (Json& hint : hints) {
    auto& label = hint.at("label").get_ref<std::string&>();
    if (label.size() > longest)
      hint["tooltip"] = label;
    for (const auto& [pattern, shorter] : abbreviations)
      while (label.size() > longest && pattern.match(label))
        label = pattern.sub(shorter, label);
  }
}

Json codeLensesOf(const Review& review, const std::string& command, const Documents& documents) {
  Json lenses = Json::array();
  std::set<std::pair<std::uint32_t, std::string>> shown;
  const auto add = [&](const SourceRange& name, const std::string& title) {
    if (name.file == review.text.get() && shown.emplace(name.begin, title).second)
      lenses.push_back({{"range", documents.rangeOf(name)},
                        {"command", {{"title", title}, {"command", command}}}});
  };
  for (const ShownShader* region : review.regions()) {
    for (const BufferLayout& layout : region->analysis->buffers)
      if (const Buffer& buffer = *layout.buffer; !buffer.isLocal)
        add(buffer.contents.site.name,
            (buffer.name().starts_with('$') ? buffer.name() + ": " : "") + summarize(layout));
    for (const Budget& budget : region->analysis->budgets)
      if (isWorthShowing(budget, review))
        add(budget.entry->site.name, lensFor(budget, *region->analysis, review.settings()));
    for (const SizeBudget& budget : region->analysis->sizeBudgets)
      add(budget.where, describe(budget));
  }
  addCppLenses(review, command, documents, lenses);
  return lenses;
}

Json budgetsOf(const Review& review, const Documents& documents) {
  Json budgets = Json::array();
  for (const Budget& budget : review.analysis->budgets) {
    if (!isWorthShowing(budget, review))
      continue;
    const Site& site = budget.entry->site;
    budgets.push_back(
        {{"name", budget.entry->name},
         {"range",
          documents.rangeOf(site.statement.file == site.name.file ? site.statement : site.name)},
         {"bytes", budget.unknown ? Json() : Json(budget.bytes)},
         {"limit", effectiveLimit(budget, review.settings())},
         {"text", summarize(budget, review.settings())}});
  }
  return budgets;
}

} // namespace hlsl_layout::lsp
