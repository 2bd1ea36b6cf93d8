#pragma once

#include "server/render/pair_table.h"
#include "server/render/style.h"

#include <nlohmann/json_fwd.hpp>

namespace hlsl_layout {

struct FedStream;

/// A vertex layout or a slot of the host program, against a shader.
struct CallRow {
  enum class Kind : std::uint8_t { VertexLayout, Slot };

  Kind kind = Kind::Slot;
  /// Of the entry point or the buffer.
  Spot where;
  std::string name;
  /// Of the layout's first element, or of the call that binds; may be none.
  Spot hostWhere;
  Verdict verdict = Verdict::Unknown;
  /// The first fault, or what completes "unknown, because …".
  std::string reason;
  /// The declared slot, or the vertices that the layout is set against.
  std::string detail;
};

std::vector<CallRow> callRowsOf(const Analysis& analysis);

/// Merges the rows of all units: each stands once, with the verdict that says most.
class CallTable {
public:
  void add(llvm::ArrayRef<CallRow> rows);
  /// By path and place.
  std::vector<CallRow> rows(CallRow::Kind kind) const;

private:
  std::map<std::tuple<CallRow::Kind, Spot, Spot>, CallRow> rows_;
};

std::string callAsText(const CallRow& row, const Style& style);
nlohmann::ordered_json callAsJson(const CallRow& row, const Style& style);

/// "'Vertex', stride 32".
std::string describe(const FedStream& stream);

} // namespace hlsl_layout
