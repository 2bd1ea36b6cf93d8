#include "server/lsp/features/reveal.h"

#include "server/lsp/features/argument_fixes.h"

namespace hlsl_layout::lsp {
namespace {

/// Where a part of an edit's new text comes to lie.
Json rangeWithin(const Json& edit, std::size_t begin, std::size_t end, const Documents& documents) {
  const SourceFile text("", edit.at("newText"));
  const Json& start = edit.at("range").at("start");
  Json range = documents.rangeOf(
      {&text, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
  for (Json& position : range) {
    if (position["line"] == 0)
      position["character"] = position["character"].get<int>() + start.at("character").get<int>();
    position["line"] = position["line"].get<int>() + start.at("line").get<int>();
  }
  return range;
}

} // namespace

void addReveal(Json& action, const Client& client, const Documents& documents) {
  if (!client.showsDocuments || !action.contains("edit") || action.contains("command"))
    return;
  const Json& edit = action["edit"];
  Json editsByUri = edit.contains("changes") ? edit["changes"] : Json::object();
  bool createsFile = false;
  if (edit.contains("documentChanges"))
    for (const Json& change : edit["documentChanges"]) {
      createsFile |= change.contains("kind");
      if (change.contains("edits"))
        editsByUri[change.at("textDocument").at("uri").get<std::string>()] = change["edits"];
    }
  const std::string definition = madeUpDefinitionIn(action.value("title", ""));
  if (editsByUri.size() != 1 || (definition.empty() && !createsFile))
    return;

  const Json& only = editsByUri.front().at(0);
  const std::size_t at = definition.empty()
                             ? std::string::npos
                             : only.at("newText").get<std::string>().rfind(definition);
  const Json range = at == std::string::npos ? rangeWithin(only, 0, 0, documents)
                                             : rangeWithin(only, at + definition.find('=') + 1,
                                                           at + definition.size(), documents);
  const Json place{{"uri", editsByUri.begin().key()}, {"range", range}};
  action["command"] = {
      {"title", "Show it"}, {"command", revealCommand}, {"arguments", Json::array({place})}};
}

} // namespace hlsl_layout::lsp
