#include "analysis/pairing/pair_entries.h"

#include "analysis/files/paths.h"
#include "analysis/host/index/host_index.h"
#include "analysis/host/model/namesakes.h"
#include "analysis/input/json_value.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace hlsl_layout {
namespace {

std::string entryText(const MirrorSetting& entry, const std::string& folder) {
  const auto pathText = [&](const std::string& path) {
    return jsonString(relativePath(path, folder));
  };
  std::string text = format(R"("hlslName": {0}, "hlslFile": {1}, "cppFile": {2}, "cppType": {3})",
                            jsonString(entry.hlslName), pathText(entry.hlslFile),
                            pathText(entry.cppFile), jsonString(entry.cppType));
  if (!entry.buffers.empty())
    text += format(R"(, "buffers": [{0}])",
                   llvm::join(llvm::map_range(entry.buffers, jsonString), ", "));
  if (!entry.shaders.empty())
    text +=
        format(R"(, "shaders": [{0}])", llvm::join(llvm::map_range(entry.shaders, pathText), ", "));
  return '{' + text + '}';
}

std::string_view writtenText(const JsonValue& value) {
  return SourceRange{value.file, value.begin, value.end}.text();
}

/// Puts `items` at the end of an array or object, after any comments there.
std::string withItems(const SourceFile& file, const JsonValue& parent, const std::string& items,
                      const std::string& closingLine) {
  const llvm::StringRef text = file.text();
  const auto end = static_cast<std::uint32_t>(text.take_front(parent.end - 1).rtrim().size());
  std::vector<TextEdit> edits{{{&file, end, parent.end - 1}, items + closingLine}};
  if (!parent.items.empty()) {
    const std::uint32_t last = parent.items.back().end;
    if (last == end)
      edits.front().text.insert(0, ",");
    else if (!text.substr(last).ltrim().starts_with(","))
      edits.push_back({{&file, last, last}, ","});
  }
  return applyEdits(file, std::move(edits));
}

std::string withEntries(const SourceFile& old, const std::string& folder, std::string_view key,
                        llvm::ArrayRef<MirrorSetting> entries) {
  const SourceFile file(old.path(), old.text().empty() ? "{\n  \"version\": 1\n}\n" : old.text());
  const JsonValue root = parseJson(file);
  const JsonValue* list = root.find(key);
  std::set<std::string> texts;
  for (const MirrorSetting& entry : entries)
    texts.insert(entryText(entry, folder));
  for (const JsonValue& known : list ? list->array() : std::vector<JsonValue>())
    texts.erase(std::string(writtenText(known)));
  if (texts.empty())
    return file.text();

  const std::string newline(file.newline());
  const llvm::StringRef first =
      root.items.empty() ? "" : file.indentationAt(root.items.front().begin);
  const std::string indent = first.empty() ? "  " : first.str();
  const std::string entryLine = newline + indent + indent;
  const std::string items = entryLine + llvm::join(texts, "," + entryLine);
  const SourceFile edited(
      file.path(),
      list ? withItems(file, *list, items, newline + indent)
           : withItems(file, root, format("{0}\"{1}\": [{2}{0}]", newline + indent, key, items),
                       newline));
  // What cannot be read back must not replace the user's file.
  parseJson(edited);
  return edited.text();
}

/// The comma that follows a value, past blanks and comments; or unset.
SourceRange commaAfter(const JsonValue& value) {
  const llvm::StringRef text = value.file->text();
  llvm::StringRef rest = text.substr(value.end).ltrim();
  while (rest.starts_with('/'))
    rest = rest.drop_front(2).split(rest.starts_with("//") ? "\n" : "*/").second.ltrim();
  const auto at = static_cast<std::uint32_t>(text.size() - rest.size());
  return rest.starts_with(',') ? SourceRange{value.file, at, at + 1} : SourceRange();
}

/// Comments stay, and so does a line that holds one.
std::string withoutItem(const JsonValue& list, const JsonValue& item) {
  const SourceFile& file = *item.file;
  SourceRange gone{&file, item.begin, item.end};
  std::vector<TextEdit> edits;
  SourceRange comma = commaAfter(item);
  if (!comma && &item != list.items.data())
    comma = commaAfter((&item)[-1]);
  if (comma && comma.begin == gone.end)
    gone.end = comma.end;
  else if (comma)
    edits.push_back({comma});
  const std::uint32_t start = file.lineStart(gone.line());
  const std::uint32_t end = file.lineStart(file.lineOf(gone.end) + 1);
  if (llvm::StringRef(file.text()).slice(start, end).trim() == llvm::StringRef(gone.text()))
    gone = {&file, start, end};
  edits.push_back({gone});
  return applyEdits(file, std::move(edits));
}

} // namespace

MirrorSetting entryFor(const Mirror& mirror, const HostIndex* index) {
  MirrorSetting entry{.hlslName = mirror.hlslName,
                      .hlslFile = mirror.hlslWhere.file->path(),
                      .cppFile = mirror.hostWhere ? mirror.hostWhere.file->path() : "",
                      .cppType = mirror.hostName};
  if (const HostFile* file = index ? index->fileAt(entry.cppFile) : nullptr)
    for (const HostStruct& host : file->structs)
      if (host.where.begin == mirror.hostWhere.begin && !mirror.allocation)
        entry.cppType = lastingSpellingOf(host, *file);
  return entry;
}

std::string withPairsAccepted(const SourceFile& old, const std::string& folder,
                              llvm::ArrayRef<MirrorSetting> entries) {
  return withEntries(old, folder, "mirrors", entries);
}

std::string withPairsRejected(const SourceFile& old, const std::string& folder,
                              llvm::ArrayRef<MirrorSetting> entries,
                              llvm::ArrayRef<std::string> withdrawn) {
  std::string text = withEntries(old, folder, "notMirrors", entries);
  for (;;) {
    const SourceFile file(old.path(), text);
    const JsonValue root = parseJson(file);
    const JsonValue* list = root.find("mirrors");
    if (!list)
      return text;
    const auto item = llvm::find_if(list->array(), [&](const JsonValue& one) {
      return llvm::is_contained(withdrawn, writtenText(one));
    });
    if (item == list->items.end())
      return text;
    text = withoutItem(*list, *item);
  }
}

} // namespace hlsl_layout
