#include "test/support/editor.h"

#include "analysis/files/paths.h"
#include "analysis/model/source.h"
#include "analysis/model/text.h"
#include "protocol/framing.h"
#include "protocol/uri.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::test {
namespace {

std::size_t offsetOf(const std::string& text, const std::string& part) {
  const std::size_t at = text.find(part);
  if (at == std::string::npos)
    throw std::runtime_error(format("the document has no '{0}'", part));
  return at;
}

ColumnUnit unitOf(const Json& capabilities) {
  return capabilities.at("positionEncoding") == "utf-8" ? ColumnUnit::Byte : ColumnUnit::Utf16;
}

} // namespace

Editor::Editor(std::string_view files, const Json& params, ServerProcess::Channel channel)
    : Sandbox(files), server(channel) {
  if (params.is_null())
    return;
  Json merged{{"rootUri", protocol::uriOfPath(folder())}, {"capabilities", Json::object()}};
  merged.merge_patch(params);
  capabilities = request("initialize", merged).at("capabilities");
  notify("initialized", Json::object());
}

void Editor::send(const Json& message) {
  server.write(protocol::framed(message.dump()));
}

void Editor::notify(const std::string& method, const Json& params) {
  send({{"jsonrpc", "2.0"}, {"method", method}, {"params", params}});
}

int Editor::ask(const std::string& method, const Json& params) {
  send({{"jsonrpc", "2.0"}, {"id", ++lastId_}, {"method", method}, {"params", params}});
  return lastId_;
}

Json Editor::responseTo(const Json& id) {
  readUntil([&] { return responses_.contains(id); });
  return std::move(responses_.extract(id).mapped());
}

Json Editor::request(const std::string& method, const Json& params) {
  const Json response = responseTo(ask(method, params));
  if (response.contains("error"))
    throw std::runtime_error(response.dump());
  return response.at("result");
}

Json Editor::requestOn(const std::string& name, const std::string& method, Json params) {
  params["textDocument"]["uri"] = uri(name);
  return request(method, params);
}

void Editor::readUntil(const std::function<bool()>& isDone) {
  while (!isDone()) {
    Json message = Json::parse(server.read());
    if (!message.contains("method")) {
      responses_[message.at("id")] = message;
      continue;
    }
    if (message.contains("id"))
      send({{"jsonrpc", "2.0"},
            {"id", message["id"]},
            {"result", message["method"] == "workspace/configuration" ? Json::array({configuration})
                                                                      : Json()}});
    messages_.push_back(std::move(message));
  }
}

std::vector<Json> Editor::received(const std::string& method) const {
  std::vector<Json> all;
  for (const Json& message : messages_)
    if (message.at("method") == method)
      all.push_back(message.value("params", Json()));
  return all;
}

std::string Editor::uri(const std::string& name) const {
  return protocol::uriOfPath(path(name));
}

void Editor::open(const std::string& name) {
  documents_[name] = {read(name)};
  const std::string extension = extensionOf(name);
  const char* language = extension == ".h" || extension == ".cpp" ? "cpp"
                         : extension.starts_with(".hlsl")         ? "hlsl"
                                                                  : "plaintext";
  notify("textDocument/didOpen",
         {{"textDocument",
           {{"uri", uri(name)}, {"languageId", language}, {"version", 1}, {"text", text(name)}}}});
}

void Editor::replace(const std::string& name, const std::string& old, const std::string& text) {
  const std::size_t at = offsetOf(this->text(name), old);
  replaceRange(name, at, at + old.size(), text);
}

void Editor::replaceRange(const std::string& name, std::size_t begin, std::size_t end,
                          const std::string& text) {
  Document& document = documents_.at(name);
  const Json range{{"start", positionAt(name, begin)}, {"end", positionAt(name, end)}};
  document.text.replace(begin, end - begin, text);
  notify("textDocument/didChange",
         {{"textDocument", {{"uri", uri(name)}, {"version", ++document.version}}},
          {"contentChanges", Json::array({{{"range", range}, {"text", text}}})}});
}

void Editor::save(const std::string& name) {
  write(name, text(name));
  notify("textDocument/didSave", {{"textDocument", {{"uri", uri(name)}}}});
}

void Editor::close(const std::string& name) {
  documents_.erase(name);
  notify("textDocument/didClose", {{"textDocument", {{"uri", uri(name)}}}});
}

void Editor::apply(const Json& action) {
  for (const auto& [name, document] : documents_) {
    const SourceFile before(name, document.text);
    const auto offsetAt = [&](const Json& position) {
      return before.offsetOf({position.at("line"), position.at("character")}, unitOf(capabilities));
    };
    Json edits = action.at("edit").value("changes", Json::object()).value(uri(name), Json::array());
    for (const Json& change : action["edit"].value("documentChanges", Json::array())) {
      if (change.at("textDocument").at("uri") != uri(name))
        continue;
      if (change["textDocument"].at("version") != document.version)
        throw std::runtime_error("the edit is for another version: " + change.dump());
      edits = change.at("edits");
    }
    std::vector<TextEdit> changes;
    for (const Json& edit : edits)
      changes.push_back(
          {{&before, offsetAt(edit["range"]["start"]), offsetAt(edit["range"]["end"])},
           edit["newText"]});
    if (!changes.empty())
      replaceRange(name, 0, before.text().size(), applyEdits(before, changes));
  }
}

Json Editor::positionOf(const std::string& name, std::string place) const {
  const std::size_t cursor = place.find('^');
  std::erase(place, '^');
  return positionAt(name, offsetOf(text(name), place) + (cursor == std::string::npos ? 0 : cursor));
}

Json Editor::positionAt(const std::string& name, std::size_t offset) const {
  const Position position =
      SourceFile(name, text(name))
          .positionOf(static_cast<std::uint32_t>(offset), unitOf(capabilities));
  return {{"line", position.line}, {"character", position.column}};
}

std::string Editor::hover(const std::string& name, const std::string& place) {
  const Json result =
      requestOn(name, "textDocument/hover", {{"position", positionOf(name, place)}});
  return result.is_null() ? "" : result.at("contents").at("value");
}

Json Editor::actions(const std::string& name, const std::string& place) {
  const Json position = positionOf(name, place);
  return requestOn(name, "textDocument/codeAction",
                   {{"range", {{"start", position}, {"end", position}}},
                    {"context", {{"diagnostics", Json::array()}}}});
}

std::vector<std::string> Editor::diagnostics(const std::string& name) {
  // Any request waits for the analysis, and its answer follows the diagnostics.
  if (!documents_.contains(name))
    return linesOf(name);
  requestOn(name, "hlslLayout/budgets");
  readUntil([&] {
    bool awaitsGroups = false;
    for (const Json& news : received("hlslLayout/analyzed"))
      if (news.at("uri") == uri(name))
        awaitsGroups = news.at("awaitsGroups");
    return !awaitsGroups;
  });
  return linesOf(name);
}

void Editor::await(const std::string& name,
                   const testing::Matcher<std::vector<std::string>>& expected) {
  try {
    readUntil([&] { return expected.Matches(linesOf(name)); });
  } catch (const std::exception& error) {
    throw std::runtime_error(
        format("{0}; {1} has {2}", error.what(), name, testing::PrintToString(linesOf(name))));
  }
}

void Editor::settle() {
  request("hlslLayout/settle", {{"readsDisk", true}});
}

void Editor::awaitCheck() {
  readUntil([&] {
    const std::vector<Json> progress = received("$/progress");
    return !progress.empty() && progress.back()["value"]["kind"] == "end";
  });
}

std::vector<std::string> Editor::linesOf(const std::string& name) const {
  std::vector<std::string> lines;
  for (const Json& diagnostic : published(name))
    lines.push_back(format("{0}: {1}: {2}", diagnostic["range"]["start"]["line"].get<int>() + 1,
                           diagnostic["code"].get<std::string>(),
                           diagnostic["message"].get<std::string>()));
  return lines;
}

Json Editor::published(const std::string& name) const {
  for (const Json& message : llvm::reverse(messages_))
    if (message["method"] == "textDocument/publishDiagnostics" &&
        message["params"]["uri"] == uri(name))
      return message["params"]["diagnostics"];
  return Json::array();
}

Json titled(const Json& actions, const std::string& words) {
  for (const Json& action : actions)
    if (action.at("title").get<std::string>().find(words) != std::string::npos)
      return action;
  throw std::runtime_error("no '" + words + "' in " + actions.dump());
}

Json modernClient() {
  return Json::parse(R"({
    "initializationOptions": {"anyLanguage": true},
    "capabilities": {
      "window": {"workDoneProgress": true, "showDocument": {"support": true}},
      "workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create"]}},
      "textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}}})");
}

} // namespace hlsl_layout::test
