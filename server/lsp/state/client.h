#pragma once

#include "analysis/model/source.h"

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace hlsl_layout::lsp {

using Json = nlohmann::json;

/// The server's one command: it has the client show the `Location` that is its argument.
inline constexpr const char* revealCommand = "hlslLayout.reveal";

enum class Markup : std::uint8_t { PlainText, Markdown };

/// A folder of the workspace.
struct Folder {
  /// Canonical.
  std::string path;
  /// The client's path for it, which may lead through links.
  std::string spelling;

  bool operator==(const Folder&) const = default;
};

/// What a client said of itself in `initialize`.
struct Client {
  Client() = default;
  explicit Client(const Json& params);

  ColumnUnit columns = ColumnUnit::Utf16;
  Markup hoverMarkup = Markup::PlainText;
  bool takesVersionedEdits = false;
  bool createsFiles = false;
  bool resolvesEdits = false;
  bool registersWatchers = false;
  bool answersConfiguration = false;
  bool showsProgress = false;
  bool showsDocuments = false;
  bool refreshesHints = false;
  bool refreshesLenses = false;
  bool hasByteMapCommand = false;
  /// It opens documents of any language, and wants to hear which files are read.
  bool sendsAnyLanguage = false;
  /// Where choices are kept for the next start; empty if nowhere.
  std::string stateFile;
  /// 0 if there is none.
  std::int32_t processId = 0;
  std::vector<Folder> folders;
};

/// The section `hlslLayout` of the editor's settings.
struct EditorSettings {
  EditorSettings() = default;
  /// Throws `InputError` on a value of the wrong type.
  explicit EditorSettings(const Json& section);

  std::vector<std::string> defaultArgs;
  bool showsHints = true;
  bool showsLenses = true;
  bool isPortable = false;
  /// Findings are published for shaders that are not open, too.
  bool checksProject = true;

  bool operator==(const EditorSettings&) const = default;
};

/// Those `WorkspaceFolder`s that are on a disk.
std::vector<Folder> foldersIn(const Json& workspaceFolders);

Json initializeResult(const Client& client);

} // namespace hlsl_layout::lsp
