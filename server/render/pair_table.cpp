#include "server/render/pair_table.h"

#include "server/render/style.h"

#include <llvm/ADT/DenseSet.h>

namespace hlsl_layout {
namespace {

PairRow rowOf(const Mirror& mirror) {
  return {.name = mirror.buffer ? mirror.buffer->name() : mirror.hlslName,
          .where = spotOf(mirror.buffer ? mirror.buffer->contents.site.name : mirror.hlslWhere),
          .hlslName = mirror.hlslName,
          .hlslWhere = spotOf(mirror.hlslWhere),
          .verdict = mirror.verdict(),
          .pairing = mirror.pairing,
          .grade = mirror.grade,
          .evidence = mirror.evidence,
          .language = mirror.language,
          .isAllocation = mirror.allocation.has_value(),
          .hostName = mirror.hostName,
          .hostWhere = spotOf(mirror.hostWhere),
          .reason = mirror.unknown              ? mirror.unknown->reason
                    : mirror.mismatches.empty() ? ""
                                                : mirror.mismatches.front().problem,
          .openMacro = mirror.unknown && mirror.unknown->missing && !mirror.hostName.empty() &&
                               mirror.unknown->missing->kind == Missing::Kind::Macro
                           ? mirror.unknown->missing->name
                           : ""};
}

bool isFirm(const PairRow& row) {
  return !row.hostName.empty() && row.grade != Grade::TooWeak;
}

bool isFailedGuess(const PairRow& row) {
  return row.isExtra && row.verdict == Verdict::Unknown;
}

int gravityOf(const PairRow& row) {
  if (row.verdict == Verdict::Unknown)
    return row.isExtra || !row.openMacro.empty() ? -1 : 1;
  return row.verdict == Verdict::Differs ? 2 : 0;
}

} // namespace

Spot spotOf(const SourceRange& where) {
  if (!where)
    return {};
  const Position position = reportedPosition(*where.file, where.begin);
  return {where.file->path(), position.line, position.column};
}

std::vector<SizeRow> sizeRowsOf(const Analysis& analysis) {
  std::vector<SizeRow> rows;
  for (const SizeBudget& size : analysis.sizeBudgets)
    if (size.grantedAt)
      rows.push_back({size.name, spotOf(size.where), size.kind, size.bytes, size.limit,
                      size.grantor, spotOf(size.grantedAt),
                      size.unknown ? size.unknown->reason : "", describe(size)});
  return rows;
}

std::vector<PairRow> pairRowsOf(const Analysis& analysis, const Job& job) {
  std::vector<PairRow> rows;
  llvm::DenseSet<const Buffer*> paired;
  for (const Mirror& mirror : analysis.mirrors) {
    rows.push_back(rowOf(mirror));
    paired.insert(mirror.buffer);
  }
  for (const BufferLayout& layout : analysis.buffers) {
    const Buffer& buffer = *layout.buffer;
    if (paired.contains(&buffer) || buffer.isPayload() ||
        (buffer.isLocal && buffer.contents.type.shape != Shape::Struct))
      continue;
    const Spot where = spotOf(buffer.contents.site.name);
    rows.push_back({.name = buffer.name(),
                    .where = where,
                    .hlslName = buffer.name(),
                    .hlslWhere = where,
                    .verdict = layout.unknown ? Verdict::Unknown : Verdict::NoPartner,
                    .reason = layout.unknown ? layout.unknown->reason : ""});
  }
  for (PairRow& row : rows)
    row.isExtra = job.standing == Job::Standing::Extra;
  return rows;
}

void PairTable::add(llvm::ArrayRef<PairRow> rows) {
  for (const PairRow& row : rows) {
    const auto [known, isNew] = buffers_[{row.where, row.name}].try_emplace(
        {row.hlslName, row.hostWhere, row.hostName}, row);
    PairRow& kept = known->second;
    const std::string openMacro = std::max(row.openMacro, kept.openMacro);
    if (std::pair(isFirm(row), gravityOf(row)) > std::pair(isFirm(kept), gravityOf(kept)))
      kept = row;
    if (kept.verdict == Verdict::Matches && !openMacro.empty()) {
      kept.openMacro = openMacro;
      kept.reason = format("only for some values of '{0}'", openMacro);
    }
  }
}

void PairTable::add(llvm::ArrayRef<SizeRow> rows) {
  for (const SizeRow& row : rows) {
    SizeRow& known = sizes_.try_emplace({row.where, row.kind, row.grantedAt}, row).first->second;
    if (row.bytes > known.bytes)
      known = row;
  }
}

bool PairTable::hasBufferOnLineOf(const Spot& spot) const {
  const auto next = buffers_.lower_bound({{spot.path, spot.line}, ""});
  return next != buffers_.end() && next->first.first.path == spot.path &&
         next->first.first.line == spot.line;
}

std::vector<SizeRow> PairTable::sizes() const {
  const auto rows = llvm::make_second_range(sizes_);
  return {rows.begin(), rows.end()};
}

std::vector<PairRow> PairTable::rows() const {
  std::vector<PairRow> rows;
  for (const auto& [buffer, partners] : buffers_) {
    // A header's buffer may find its partner through only some of the shaders that include it.
    const bool hasOnlyGuesses = llvm::all_of(llvm::make_second_range(partners), isFailedGuess);
    const auto kept =
        llvm::make_filter_range(llvm::make_second_range(partners), [&](const PairRow& row) {
          return hasOnlyGuesses || !isFailedGuess(row);
        });
    const bool hasPartner = llvm::any_of(kept, isFirm);
    const bool hasReason =
        llvm::any_of(kept, [](const PairRow& row) { return row.verdict != Verdict::NoPartner; });
    for (const PairRow& row : kept)
      if (isFirm(row) ||
          (row.verdict == Verdict::Unknown ? !hasPartner || row.pairing != Pairing::Inferred
                                           : !hasReason))
        rows.push_back(row);
  }
  return rows;
}

VerdictCounts PairTable::counts() const {
  VerdictCounts counts{};
  for (const PairRow& row : rows())
    ++counts.at(static_cast<std::size_t>(row.verdict));
  return counts;
}

} // namespace hlsl_layout
