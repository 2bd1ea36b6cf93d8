#include "server/render/byte_map/byte_map.h"

#include "analysis/project/variant.h"
#include "server/render/byte_map/byte_map_buffer.h"
#include "server/render/byte_map/byte_map_page.h"
#include "server/render/byte_map/byte_map_unit.h"
#include "server/render/byte_map/byte_map_vertex.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {

std::string byteMapOpening() {
  return openingOf(byte_map::PageKind::Unit);
}

std::string byteMapOf(const Analysis& analysis, const Context& context, const Style& style) {
  using byte_map::escaped;
  using byte_map::paragraph;
  std::string html;
  for (const Unknown& problem : analysis.unit.problems)
    html += paragraph("unknown", format("{0}: {1}", shortLocation(problem.where), problem.reason));
  bool hasComparison = false;
  // The panel finds a card again by its key.
  llvm::StringMap<std::size_t> namesakes;
  std::vector<byte_map::UnitCard> cards = byte_map::cardsOf(analysis, context, &style);
  for (const auto& feed : analysis.vertexFeeds)
    cards.push_back({byte_map::cardOf(*feed, {&style, feed->shader->where.file})});
  for (const byte_map::UnitCard& one : cards) {
    const byte_map::Card& card = one.card;
    const std::string key = escaped(card.kind + " " + card.name);
    hasComparison |= card.hasComparison;
    html += format(R"(<details class="card{0}" open data-key="{1} {2}"{3}>{4}{5}</details>)"
                   "\n",
                   card.isUnknown ? " unanswered" : "", key, ++namesakes[key], card.attributes,
                   summaryOf(card), contentsOf(card));
  }
  const std::string path = style.path(analysis.unit.mainFile().path());
  const std::string toggle =
      format(R"(<label><input type="checkbox" class="compare" checked> Compare with {0}</label>)",
             byte_map::otherTargetOf(analysis));
  return format(
      R"(<section data-variant="{5}"><header><h1 title="{0}">{1}</h1><code>{2}</code>{3}</header>)"
      "\n{4}</section>\n",
      escaped(path), escaped(style.folder.empty() ? llvm::sys::path::filename(path).str() : path),
      escaped(llvm::join(context.job.args, " ")), hasComparison ? toggle : "",
      html.empty() ? paragraph("empty", "No buffers and no entry points.") : html,
      escaped(describe(context.job.variant)));
}

std::string byteMapClosing() {
  return closingOf(byte_map::PageKind::Unit);
}

} // namespace hlsl_layout
