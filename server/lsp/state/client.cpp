#include "server/lsp/state/client.h"

#include "analysis/files/directives.h"
#include "analysis/files/paths.h"
#include "analysis/model/text.h"
#include "protocol/uri.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout::lsp {
namespace {

/// Null where any step of the path is missing.
Json valueAt(const Json& root, const std::string& path) {
  const Json::json_pointer pointer(path);
  return root.contains(pointer) ? root.at(pointer) : Json();
}

void readFlag(const Json& section, const std::string& name, bool& flag) {
  const Json value = valueAt(section, "/" + name);
  // Vim script has no other booleans by habit than 0 and 1.
  if (value.is_boolean() || value.is_number())
    flag = value != false && value != 0;
  else if (!value.is_null())
    throw InputError(format("the setting hlslLayout.{0} must be true or false", name));
}

} // namespace

Client::Client(const Json& params) {
  const auto capability = [&](const std::string& path) {
    return valueAt(params, "/capabilities/" + path);
  };
  const Json options = valueAt(params, "/initializationOptions");
  bool wantsBytes = false;
  readFlag(options, "byteColumns", wantsBytes);
  readFlag(options, "byteMapCommand", hasByteMapCommand);
  readFlag(options, "anyLanguage", sendsAnyLanguage);
  if (const Json path = valueAt(options, "/stateFile"); path.is_string())
    stateFile = path;

  const Json encodings = capability("general/positionEncodings");
  const auto encoding = llvm::find_if(
      encodings, [](const Json& name) { return name == "utf-8" || name == "utf-16"; });
  if (wantsBytes || (encoding != encodings.end() && *encoding == "utf-8"))
    columns = ColumnUnit::Byte;
  if (capability("textDocument/hover/contentFormat/0") == "markdown")
    hoverMarkup = Markup::Markdown;
  takesVersionedEdits = capability("workspace/workspaceEdit/documentChanges") == true;
  createsFiles =
      llvm::count(capability("workspace/workspaceEdit/resourceOperations"), "create") != 0;
  resolvesEdits =
      llvm::count(capability("textDocument/codeAction/resolveSupport/properties"), "edit") != 0;
  registersWatchers = capability("workspace/didChangeWatchedFiles/dynamicRegistration") == true;
  answersConfiguration = capability("workspace/configuration") == true;
  showsProgress = capability("window/workDoneProgress") == true;
  showsDocuments = capability("window/showDocument/support") == true;
  refreshesHints = capability("workspace/inlayHint/refreshSupport") == true;
  refreshesLenses = capability("workspace/codeLens/refreshSupport") == true;
  if (const Json id = valueAt(params, "/processId"); id.is_number_integer())
    processId = id;

  folders = foldersIn(valueAt(params, "/workspaceFolders"));
  if (const Json root = valueAt(params, "/rootUri"); folders.empty() && root.is_string())
    folders = foldersIn(Json::array({{{"uri", root}}}));
}

EditorSettings::EditorSettings(const Json& section) {
  readFlag(section, "inlayHints", showsHints);
  readFlag(section, "codeLens", showsLenses);
  readFlag(section, "portable", isPortable);
  readFlag(section, "checkProject", checksProject);
  const Json args = valueAt(section, "/defaultArgs");
  if (args.is_string())
    defaultArgs = splitCommandLine(args.get<std::string>());
  else if (args.is_array() && llvm::all_of(args, std::mem_fn(&Json::is_string)))
    args.get_to(defaultArgs);
  else if (!args.empty())
    throw InputError("the setting hlslLayout.defaultArgs must be a string or a list of strings");
}

std::vector<Folder> foldersIn(const Json& workspaceFolders) {
  std::vector<Folder> folders;
  for (const Json& folder : workspaceFolders)
    if (const auto path = protocol::pathOfUri(folder.at("uri").get<std::string>()))
      folders.push_back({canonicalPath(*path), *path});
  return folders;
}

Json initializeResult(const Client& client) {
  constexpr int incrementalSync = 2;
  Json capabilities{
      {"positionEncoding", client.columns == ColumnUnit::Byte ? "utf-8" : "utf-16"},
      {"textDocumentSync", {{"openClose", true}, {"change", incrementalSync}, {"save", true}}},
      {"hoverProvider", true},
      {"inlayHintProvider", true},
      {"codeLensProvider", {{"resolveProvider", false}}},
      {"codeActionProvider",
       {{"codeActionKinds", Json::array({"quickfix", "refactor"})}, {"resolveProvider", true}}},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}},
      {"experimental", {{"hlslLayoutProvider", true}}}};
  if (client.showsDocuments)
    capabilities["executeCommandProvider"]["commands"].push_back(revealCommand);
  return {{"capabilities", capabilities},
          {"serverInfo", {{"name", "hlsl-layout"}, {"version", HLSL_LAYOUT_VERSION}}}};
}

} // namespace hlsl_layout::lsp
