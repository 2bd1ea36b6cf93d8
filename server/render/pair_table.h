#pragma once

#include "analysis/measure/analysis.h"
#include "analysis/project/job.h"

#include <array>
#include <compare>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hlsl_layout {

/// A place that outlives its file's text. Counted from one; `path` is empty for none.
struct Spot {
  std::string path;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  auto operator<=>(const Spot&) const = default;
};

Spot spotOf(const SourceRange& where);

/// A buffer with one of its partners, or with none.
struct PairRow {
  /// Of the buffer; for a struct that none holds, of the struct.
  std::string name;
  Spot where;
  /// The part of it that is paired, which may be all of it.
  std::string hlslName;
  Spot hlslWhere;
  Verdict verdict = Verdict::NoPartner;
  std::optional<Pairing> pairing;
  Grade grade = Grade::Certain;
  std::string evidence;
  HostLanguage language = HostLanguage::Cpp;
  /// The partner is a buffer's allocation, so there is no type to name.
  bool isAllocation = false;
  std::string hostName;
  Spot hostWhere;
  /// The first difference, or what completes "unknown, because …".
  std::string reason;
  /// Of a variant whose macros were made up. What it cannot tell gives way to any other's verdict.
  bool isExtra = false;
  /// The macro that keeps it from a verdict, as the partner may go with another of its values.
  std::string openMacro;
};

/// A size that is written somewhere, against what the shader needs of it.
struct SizeRow {
  std::string name;
  Spot where;
  SizeKind kind = SizeKind::RootConstants;
  std::uint64_t bytes = 0;
  std::uint64_t limit = 0;
  std::string grantor;
  Spot grantedAt;
  /// What completes "unknown, because …", if the numbers mean nothing.
  std::string reason;
  std::string description;
};

std::vector<SizeRow> sizeRowsOf(const Analysis& analysis);

inline bool comparesMirrors(const Settings& settings) {
  return settings.severityOf(Rule::MirrorMismatch) != Severity::Off;
}

/// For each buffer but payloads, and the local ones of plain values, which only borrow a resource.
std::vector<PairRow> pairRowsOf(const Analysis& analysis, const Job& job);

/// In the order of `Verdict`.
using VerdictCounts = std::array<std::size_t, 4>;

/// Merges the rows of all units: a pair stands once, with the worst verdict of any.
class PairTable {
public:
  void add(llvm::ArrayRef<PairRow> rows);
  void add(llvm::ArrayRef<SizeRow> rows);
  bool hasBufferOnLineOf(const Spot& spot) const;
  /// By path and place.
  std::vector<PairRow> rows() const;
  std::vector<SizeRow> sizes() const;
  VerdictCounts counts() const;

private:
  using PartnerKey = std::tuple<std::string, Spot, std::string>;
  std::map<std::pair<Spot, std::string>, std::map<PartnerKey, PairRow>> buffers_;
  std::map<std::tuple<Spot, SizeKind, Spot>, SizeRow> sizes_;
};

} // namespace hlsl_layout
