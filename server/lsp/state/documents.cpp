#include "server/lsp/state/documents.h"

#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"
#include "analysis/model/text.h"
#include "analysis/project/workspace.h"
#include "protocol/uri.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout::lsp {
namespace {

const std::string& uriIn(const Json& params) {
  return params.at("textDocument").at("uri").get_ref<const std::string&>();
}

std::uint32_t clampedAt(const Json& position, const char* key) {
  return static_cast<std::uint32_t>(
      std::clamp(position.at(key).get<double>(), 0.0, double{UINT32_MAX}));
}

/// Some clients send a byte order mark as text. Blanks of its width keep every column right.
std::shared_ptr<const SourceFile> fileOf(const std::string& path, std::string text,
                                         ColumnUnit unit) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  if (text.starts_with(mark))
    text.replace(0, mark.size(), unit == ColumnUnit::Byte ? mark.size() : 1, ' ');
  return std::make_shared<SourceFile>(path, std::move(text));
}

bool isForeign(const std::string& path, llvm::StringRef language, bool sendsAnyLanguage) {
  if (affectsWorkspace(path) || language == "glsl")
    return true;
  // Some users have their shaders coloured as C++.
  if (isShaderPath(path) || (isShaderHeaderPath(path) && extensionOf(path) != ".h"))
    return false;
  return sendsAnyLanguage ? language != "hlsl"
                          : llvm::is_contained({"cpp", "c", "csharp"}, language);
}

/// Also for a file that is new or gone, whose folder may still be reached through a link.
std::string realPathOf(const std::string& path) {
  const std::string folder = folderOf(path);
  return llvm::sys::fs::exists(path) || folder.empty() || folder == path
             ? canonicalPath(path)
             : joinPath(realPathOf(folder), llvm::sys::path::filename(path));
}

} // namespace

bool differsFromDisk(const SourceFile& text) {
  try {
    return SourceStore().read(text.path())->text() != text.text();
  } catch (const InputError&) {
    return true;
  }
}

Documents::Documents(const Client& client)
    : columns_(client.columns), sendsAnyLanguage_(client.sendsAnyLanguage),
      folders_(client.folders),
      virtualFolder_(client.folders.empty() ? currentFolder() : client.folders.front().path) {}

std::string Documents::open(const Json& params) {
  const Json& item = params.at("textDocument");
  const std::string& uri = uriIn(params);
  std::string path = pathOf(uri);
  Document document{.uri = uri,
                    .version = item.value("version", 0),
                    .text = fileOf(path, item.at("text"), columns_),
                    .isForeign = isForeign(path, item.value("languageId", ""), sendsAnyLanguage_),
                    .isVirtual = !protocol::pathOfUri(uri)};
  std::vector<Document>& names = documents_[path];
  std::erase_if(names, [&](const Document& other) { return other.uri == uri; });
  // A second name comes with the disk's text, which must not displace unsaved edits.
  names.push_back(std::move(document));
  pathsByUri_[uri] = path;
  return path;
}

std::string Documents::change(const Json& params) {
  std::string path = pathOf(uriIn(params));
  if (!at(path))
    throw InputError(format("'{0}' was changed, but is not open", uriIn(params)));
  prefer(uriIn(params));
  Document& document = documents_.at(path).front();
  auto text = document.text;
  for (const Json& change : params.at("contentChanges")) {
    std::string changed = change.at("text");
    if (change.contains("range") && !change["range"].is_null())
      changed = applyEdits(*text, {{rangeIn(*text, change["range"]), changed}});
    text = fileOf(path, std::move(changed), columns_);
  }
  document.text = text;
  if (const Json version = params["textDocument"].value("version", Json()); version.is_number())
    document.version = version;
  return path;
}

std::string Documents::close(const Json& params) {
  std::string path = pathOf(uriIn(params));
  prefer(uriIn(params));
  pathsByUri_.erase(uriIn(params));
  if (const auto place = documents_.find(path); place != documents_.end()) {
    pathsByUri_.erase(place->second.front().uri);
    place->second.erase(place->second.begin());
    if (place->second.empty())
      documents_.erase(place);
  }
  return path;
}

void Documents::prefer(const std::string& uri) {
  const auto place = documents_.find(pathOf(uri));
  if (place == documents_.end())
    return;
  std::vector<Document>& names = place->second;
  if (const auto named = std::ranges::find(names, uri, &Document::uri); named != names.end())
    std::rotate(names.begin(), named, named + 1);
}

const Document* Documents::namedIn(const Json& params) const {
  const llvm::ArrayRef<Document> names = allAt(pathOf(uriIn(params)));
  if (names.empty())
    return nullptr;
  const bool isDisplaced = llvm::any_of(names.drop_front(), [&](const Document& other) {
    return other.uri == uriIn(params) && other.text->text() != names.front().text->text();
  });
  return isDisplaced ? nullptr : &names.front();
}

const Document* Documents::at(const std::string& path) const {
  const llvm::ArrayRef<Document> names = allAt(path);
  return names.empty() ? nullptr : &names.front();
}

llvm::ArrayRef<Document> Documents::allAt(const std::string& path) const {
  const auto place = documents_.find(path);
  return place == documents_.end() ? llvm::ArrayRef<Document>() : llvm::ArrayRef(place->second);
}

Overlays Documents::overlays() const {
  Overlays overlays;
  for (const auto& [path, names] : documents_)
    overlays[path] = names.front().text;
  return overlays;
}

std::string Documents::pathOf(const std::string& uri) const {
  if (const auto known = pathsByUri_.find(uri); known != pathsByUri_.end())
    return known->second;
  // The old side of a diff has the path of a real file, and must not stand in for it.
  const auto path = protocol::pathOfUri(uri);
  return path ? realPathOf(*path)
              : joinPath(virtualFolder_, format("unsaved-{0:x-}.hlsl", llvm::xxh3_64bits(uri)));
}

std::string Documents::uriOf(const std::string& path) const {
  if (const Document* document = at(path))
    return document->uri;
  // Under its real path, the editor would take it for a file outside the workspace.
  for (const Folder& folder : folders_)
    if (folder.spelling != folder.path && isInside(path, folder.path))
      return protocol::uriOfPath(joinPath(folder.spelling, relativePath(path, folder.path)));
  return protocol::uriOfPath(path);
}

std::uint32_t Documents::offsetOf(const SourceFile& file, const Json& position) const {
  return file.offsetOf({clampedAt(position, "line"), clampedAt(position, "character")}, columns_);
}

SourceRange Documents::rangeIn(const SourceFile& file, const Json& range) const {
  const std::uint32_t start = offsetOf(file, range.at("start"));
  const std::uint32_t end = offsetOf(file, range.at("end"));
  return {&file, std::min(start, end), std::max(start, end)};
}

Json Documents::positionOf(const SourceFile& file, std::uint32_t offset) const {
  const Position position = file.positionOf(offset, columns_);
  Json result;
  result["line"] = position.line;
  result["character"] = position.column;
  return result;
}

Json Documents::rangeOf(const SourceRange& range) const {
  Json result;
  result["start"] = positionOf(*range.file, range.begin);
  result["end"] = positionOf(*range.file, range.end);
  return result;
}

Json Documents::locationOf(const SourceRange& range) const {
  return {{"uri", uriOf(range.file->path())}, {"range", rangeOf(range)}};
}

} // namespace hlsl_layout::lsp
