#include "server/lsp/features/vertex_hover.h"

#include "analysis/measure/calls/vertex_feed.h"
#include "analysis/model/text.h"
#include "server/lsp/features/card.h"
#include "server/render/call_rows.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::lsp {
namespace {

constexpr std::size_t feedsShown = 3;

/// A line for each element, with a mark before those that feed the input at `word`.
std::string tableOf(const VertexFeed& feed, const FedStream& stream, const SourceRange& word) {
  std::vector<std::string> lines;
  for (const FedElement& element : feed.elements) {
    if (element.stream != stream.index)
      continue;
    const VertexMember* member = stream.memberAt(element.offset);
    const std::string line = format(
        "{0}{1,3}  {2,-12} {3,-20} {4}", element.input && element.input->where == word ? ">" : " ",
        element.offset, element.label, element.format.name,
        member ? member->member.typeName + " " + member->member.path : "");
    lines.push_back(llvm::StringRef(line).rtrim().str());
  }
  return llvm::join(lines, "\n");
}

void addFeed(const VertexFeed& feed, const SourceRange& word, Card& card) {
  card.addHeading(format("Vertex layout of '{0}'", feed.shader->name), shortLocation(feed.where));
  for (const VertexFault& fault : feed.faults)
    card.addLine("mismatch: " + fault.message);
  if (feed.faults.empty())
    card.addLine(feed.unknown ? "not compared, because " + feed.unknown->reason : "matches");
  for (const FedStream& stream : feed.streams) {
    card.addHeading(describe(stream), stream.structWhere ? shortLocation(stream.structWhere) : "");
    card.addFigure(tableOf(feed, stream, word));
  }
}

} // namespace

std::string vertexHoverAt(const Review& review, const SourceRange& word, Markup markup) {
  Card card(markup);
  std::size_t count = 0;
  for (const ShownShader* region : review.regions())
    for (const auto& feed : region->analysis->vertexFeeds)
      if ((feed->shader->where == word ||
           llvm::is_contained(
               llvm::map_range(feed->shader->inputs, std::mem_fn(&VertexInput::where)), word)) &&
          ++count <= feedsShown)
        addFeed(*feed, word, card);
  if (count > feedsShown)
    card.addLine("and " + counted(count - feedsShown, "more vertex layout"));
  return card.text();
}

} // namespace hlsl_layout::lsp
