#include "analysis/fixes/member_edits.h"

#include "analysis/layout/layout.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

std::string textOf(const SourceFile& file, std::uint32_t begin, std::uint32_t end) {
  return file.text().substr(begin, end - begin);
}

Chunk chunkOf(const SourceRange& statement, const SourceIndex& index) {
  return chunkOf(statement, index.tokensOf(*statement.file));
}

/// The members' chunks, where a comment that two might claim goes to the earlier.
Chunk chunkAfter(const SourceRange& statement, const Chunk* previous, const SourceIndex& index) {
  Chunk chunk = chunkOf(statement, index);
  if (previous && previous->range.end > chunk.range.begin) {
    chunk.range.begin =
        index.tokensIn({statement.file, previous->range.end, statement.end}).front().begin;
    chunk.needsLineStart = chunk.range.begin != statement.begin;
  }
  return chunk;
}

bool continuesStatement(const Record& record, std::size_t position) {
  return position > 0 && position < record.fields.size() &&
         record.fields[position].site.statement == record.fields[position - 1].site.statement;
}

/// In `float a, b;`, what it takes to declare `b` by itself.
struct Split {
  std::uint32_t comma = 0;
  std::string type;
};

std::optional<Split> splitBefore(const Record& record, std::size_t position,
                                 const SourceIndex& index) {
  const Site& site = record.fields[position].site;
  const SourceFile& file = *site.statement.file;
  std::size_t first = position;
  while (continuesStatement(record, first))
    --first;
  Split split;
  for (const RawToken& token :
       index.tokensIn({&file, site.statement.begin, record.fields[first].site.name.begin})) {
    if (token.text == "{")
      return std::nullopt;
    if (!token.isComment())
      split.type += token.text.str() + (llvm::isSpace(file.text()[token.end()]) ? " " : "");
  }
  split.type = llvm::StringRef(split.type).rtrim().str() + " ";
  const auto before = index.tokensIn({&file, site.statement.begin, site.name.begin});
  const auto last = llvm::find_if_not(llvm::reverse(before), std::mem_fn(&RawToken::isComment));
  if (!record.fields[first].site.isEditable || last == before.rend() || last->text != ",")
    return std::nullopt;
  split.comma = last->begin;
  return split;
}

std::string declarationOf(const Field& field) {
  std::string text =
      elementSpelling(field.type) + " " + field.name + dimensionsSpelling(field.type);
  if (field.explicitOffset) {
    const std::string place = registerAt(field.explicitOffset->bytes);
    text += format(" : packoffset({0})",
                   llvm::StringRef(place).drop_back(place.ends_with(".x") ? 2 : 0));
  }
  return text + ";";
}

std::string joined(const std::vector<Field>& fields, const std::string& separator) {
  return llvm::join(llvm::map_range(fields, declarationOf), separator);
}

/// One member as a statement of its own.
struct Piece {
  std::string text;
  bool needsLineStart = false;
  bool needsLineEnd = false;
};

/// The members of one statement, which stands in `chunk`.
std::optional<std::vector<Piece>> piecesOf(const Record& record, std::size_t first,
                                           const Chunk& chunk, const SourceIndex& index) {
  const SourceFile& file = *chunk.range.file;
  std::vector<Piece> pieces{{.needsLineStart = chunk.needsLineStart}};
  std::uint32_t from = chunk.range.begin;
  for (std::size_t next = first + 1; continuesStatement(record, next); ++next) {
    const auto split = splitBefore(record, next, index);
    if (!split)
      return std::nullopt;
    const std::uint32_t name = record.fields[next].site.name.begin;
    pieces.back().text += textOf(file, from, split->comma) + ";";
    for (const RawToken& comment : index.tokensIn({&file, split->comma + 1, name})) {
      pieces.back().text +=
          (pieces.back().needsLineEnd ? lineBreakAt(file, from) : " ") + comment.text.str();
      pieces.back().needsLineEnd = comment.text.starts_with("//");
    }
    pieces.push_back({split->type});
    from = name;
  }
  pieces.back().text += textOf(file, from, chunk.range.end);
  pieces.back().needsLineEnd = chunk.needsLineEnd;
  return pieces;
}

/// The text that puts `pieces` where `slot` is.
std::string fill(const SourceRange& slot, llvm::ArrayRef<const Piece*> pieces) {
  const SourceFile& file = *slot.file;
  const std::string lineBreak = lineBreakAt(file, slot.begin);
  const bool isAlone = startsLine(file, slot.begin) && endsLine(file, slot.end);
  std::string text =
      pieces.front()->needsLineStart && !startsLine(file, slot.begin) ? lineBreak : "";
  for (const auto& [position, piece] : llvm::enumerate(pieces)) {
    if (position > 0)
      text +=
          isAlone || piece->needsLineStart || pieces[position - 1]->needsLineEnd ? lineBreak : " ";
    text += piece->text;
  }
  return text + (pieces.back()->needsLineEnd && !endsLine(file, slot.end) ? lineBreak : "");
}

} // namespace

Record withInsertions(const Record& record, const Insertions& insertions) {
  Record result = record;
  result.fields.clear();
  for (std::size_t position = 0; position <= record.fields.size(); ++position) {
    if (const auto added = insertions.find(position); added != insertions.end())
      llvm::append_range(result.fields, added->second);
    if (position < record.fields.size())
      result.fields.push_back(record.fields[position]);
  }
  return result;
}

std::optional<std::vector<TextEdit>>
insertionEdits(const Record& record, const Insertions& insertions, const SourceIndex& index) {
  std::vector<TextEdit> edits;
  for (const auto& [position, fields] : insertions) {
    const Site& site = record.fields[std::min(position, record.fields.size() - 1)].site;
    const SourceFile& file = *site.statement.file;
    const auto insert = [&](std::uint32_t offset, std::string text) {
      edits.push_back({{&file, offset, offset}, std::move(text)});
    };
    const std::string gap =
        startsLine(file, site.statement.begin) ? lineBreakAt(file, site.statement.begin) : " ";
    const Site* previous = position > 0 ? &record.fields[position - 1].site : nullptr;
    if (continuesStatement(record, position)) {
      const auto split = site.isEditable ? splitBefore(record, position, index) : std::nullopt;
      if (!split)
        return std::nullopt;
      edits.push_back({{&file, split->comma, split->comma + 1}, "; " + joined(fields, " ")});
      insert(site.name.begin, (split->comma + 1 == site.name.begin ? " " : "") + split->type);
    } else if (previous && previous->isEditable) {
      // Padding reads best next to the member whose row it fills up.
      const Chunk chunk = chunkOf(previous->statement, index);
      const std::string lead = endsLine(file, chunk.range.end) && (gap != " " || chunk.needsLineEnd)
                                   ? lineBreakAt(file, site.statement.begin)
                                   : " ";
      insert(chunk.range.end, lead + joined(fields, lead));
    } else if (site.isEditable && position < record.fields.size()) {
      insert(chunkOf(site.statement, index).range.begin, joined(fields, gap) + gap);
    } else {
      return std::nullopt;
    }
  }
  return edits;
}

std::optional<std::vector<TextEdit>>
reorderEdits(const Record& record, llvm::ArrayRef<std::size_t> order, const SourceIndex& index) {
  if (!llvm::all_of(record.fields, [](const Field& field) { return field.site.isEditable; }))
    return std::nullopt;
  std::vector<Piece> pieces;
  // Each statement, with the positions of its members.
  std::vector<std::pair<Chunk, llvm::iota_range<std::size_t>>> slots;
  while (pieces.size() < record.fields.size()) {
    const std::size_t first = pieces.size();
    const Chunk chunk = chunkAfter(record.fields[first].site.statement,
                                   slots.empty() ? nullptr : &slots.back().first, index);
    const auto own = piecesOf(record, first, chunk, index);
    if (!own)
      return std::nullopt;
    llvm::append_range(pieces, *own);
    slots.emplace_back(chunk, llvm::seq(first, pieces.size()));
  }
  std::vector<TextEdit> edits;
  for (const auto& [chunk, positions] : slots) {
    std::vector<const Piece*> arrivals;
    for (const std::size_t position : positions)
      arrivals.push_back(&pieces[order[position]]);
    if (!llvm::all_of(positions, [&](std::size_t position) { return order[position] == position; }))
      edits.push_back({chunk.range, fill(chunk.range, arrivals)});
  }
  return edits;
}

} // namespace hlsl_layout
