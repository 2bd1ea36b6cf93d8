#include "server/render/call_rows.h"

#include "analysis/measure/calls/slot_check.h"
#include "analysis/measure/calls/vertex_feed.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout {
namespace {

CallRow rowOfFeed(const VertexFeed& feed) {
  const auto streamText = [](const FedStream& stream) { return describe(stream); };
  return {CallRow::Kind::VertexLayout,
          spotOf(feed.shader->where),
          feed.shader->name,
          spotOf(feed.where),
          feed.verdict(),
          !feed.faults.empty() ? feed.faults.front().message
          : feed.unknown       ? feed.unknown->reason
                               : "",
          llvm::join(llvm::map_range(feed.streams, streamText), "; ")};
}

int tellingnessOf(Verdict verdict) {
  return verdict == Verdict::Differs ? 2 : verdict == Verdict::Matches ? 1 : 0;
}

} // namespace

std::string describe(const FedStream& stream) {
  std::vector<std::string> parts;
  if (stream.index != 0)
    parts.push_back(format("stream {0}", stream.index));
  parts.push_back(stream.structName.empty() ? "no known struct"
                                            : format("'{0}'", stream.structName));
  if (stream.stride)
    parts.push_back(format("stride {0}", *stream.stride));
  return llvm::join(parts, ", ");
}

std::vector<CallRow> callRowsOf(const Analysis& analysis) {
  std::vector<CallRow> rows;
  rows.reserve(analysis.vertexFeeds.size() + analysis.slots.size());
  for (const auto& feed : analysis.vertexFeeds)
    rows.push_back(rowOfFeed(*feed));
  for (const auto& slot : analysis.slots)
    rows.push_back({CallRow::Kind::Slot, spotOf(slot->buffer->contents.site.name),
                    slot->buffer->name(), spotOf(slot->hostWhere), slot->verdict, slot->reason,
                    slot->declared});
  return rows;
}

void CallTable::add(llvm::ArrayRef<CallRow> rows) {
  for (const CallRow& row : rows) {
    // A header's buffer has one slot, however many shaders include it.
    const Spot other = row.kind == CallRow::Kind::Slot ? Spot() : row.hostWhere;
    CallRow& known = rows_.try_emplace({row.kind, row.where, other}, row).first->second;
    if (tellingnessOf(row.verdict) > tellingnessOf(known.verdict))
      known = row;
  }
}

std::vector<CallRow> CallTable::rows(CallRow::Kind kind) const {
  std::vector<CallRow> found;
  llvm::copy_if(llvm::make_second_range(rows_), std::back_inserter(found),
                [&](const CallRow& row) { return row.kind == kind; });
  return found;
}

std::string callAsText(const CallRow& row, const Style& style) {
  constexpr std::array tints{Tint::Green, Tint::Red, Tint::Yellow};
  const bool isSlot = row.kind == CallRow::Kind::Slot;
  std::string text = format(
      "{0} {1}: {2}{3}\n",
      style.paint(Tint::Bold,
                  oneLine(format("{0}:{1}:", style.path(row.where.path), row.where.line))),
      oneLine(format(isSlot ? "slot {1} of {0}" : "vertex layout of {0}", row.name, row.detail)),
      style.paint(tints.at(static_cast<std::size_t>(row.verdict)),
                  row.verdict == Verdict::Unknown ? "not compared" : spelling(row.verdict)),
      row.reason.empty()
          ? ""
          : (row.verdict == Verdict::Unknown ? ", because " : ": ") + oneLine(row.reason));
  if (!row.hostWhere.path.empty())
    text +=
        oneLine(format(isSlot || row.detail.empty() ? "  C++ ({0}:{1})" : "  C++ ({0}:{1}): {2}",
                       style.path(row.hostWhere.path), row.hostWhere.line, row.detail)) +
        '\n';
  return text;
}

nlohmann::ordered_json callAsJson(const CallRow& row, const Style& style) {
  const auto placeOf = [&](const Spot& spot) {
    return nlohmann::ordered_json{
        {"file", style.path(spot.path)}, {"line", spot.line}, {"column", spot.column}};
  };
  nlohmann::ordered_json json{
      {"hlsl", placeOf(row.where)},
      {row.kind == CallRow::Kind::Slot ? "declared" : "vertices", row.detail},
      {"verdict", spelling(row.verdict)}};
  json["hlsl"]["name"] = row.name;
  if (!row.hostWhere.path.empty())
    json["host"] = placeOf(row.hostWhere);
  if (!row.reason.empty())
    json["reason"] = row.reason;
  return json;
}

} // namespace hlsl_layout
