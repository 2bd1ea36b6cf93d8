#pragma once

#include "analysis/files/source_store.h"
#include "server/lsp/state/client.h"

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace hlsl_layout::lsp {

/// A file that is open in the editor.
struct Document {
  /// As the client spells it.
  std::string uri;
  std::int64_t version = 0;
  std::shared_ptr<const SourceFile> text;
  /// It is not known to be HLSL, so it counts only where a shader's answers rest on it.
  bool isForeign = false;
  /// It has no place on a disk, and its path is made up.
  bool isVirtual = false;

  const std::string& path() const { return text->path(); }
};

bool differsFromDisk(const SourceFile& text);

/// The open documents, and with them the way between the client's places and ours. Through a link,
/// one file can be open under several names: the one edited last stands in for it. A copy is a
/// snapshot that another thread may use.
class Documents {
public:
  Documents() = default;
  explicit Documents(const Client& client);

  /// These take the notification's parameters, and return the document's path.
  std::string open(const Json& params);
  std::string change(const Json& params);
  std::string close(const Json& params);
  /// Makes the document of this name the one that stands in for its file.
  void prefer(const std::string& uri);
  void setFolders(const std::vector<Folder>& folders) { folders_ = folders; }

  /// The one that a request's parameters name. Null if it is not open, or if another text stands
  /// in for its file.
  const Document* namedIn(const Json& params) const;
  /// The one that stands in for a file, or null.
  const Document* at(const std::string& path) const;
  /// That one first, then the others of the same file.
  llvm::ArrayRef<Document> allAt(const std::string& path) const;
  Overlays overlays() const;

  std::string pathOf(const std::string& uri) const;
  std::string uriOf(const std::string& path) const;
  std::uint32_t offsetOf(const SourceFile& file, const Json& position) const;
  SourceRange rangeIn(const SourceFile& file, const Json& range) const;
  Json positionOf(const SourceFile& file, std::uint32_t offset) const;
  Json rangeOf(const SourceRange& range) const;
  Json locationOf(const SourceRange& range) const;

private:
  ColumnUnit columns_ = ColumnUnit::Utf16;
  bool sendsAnyLanguage_ = false;
  std::vector<Folder> folders_;
  std::string virtualFolder_;
  /// By path; no list is empty.
  std::map<std::string, std::vector<Document>> documents_;
  /// Of the open documents, so that a request costs no look at the disk.
  std::map<std::string, std::string> pathsByUri_;
};

} // namespace hlsl_layout::lsp
