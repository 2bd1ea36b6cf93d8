#include "protocol/framing.h"
#include "test/support/editor.h"

#include <gmock/gmock.h>

namespace hlsl_layout::test {
namespace {

using protocol::framed;
using testing::HasSubstr;

constexpr const char* fog = "cbuffer Fog { float2 range; float3 tint; };\n";

int errorOf(Editor& editor, const Json& id) {
  return editor.responseTo(id).at("error").at("code");
}

Json hoverParams(const Editor& editor) {
  return {{"textDocument", {{"uri", editor.uri("a.hlsl")}}},
          {"position", editor.positionOf("a.hlsl", "tint")}};
}

TEST(ServerLifeCycle, AnnouncesOnlyWhatItDoes) {
  const Editor editor;
  std::vector<std::string> providers;
  for (const auto& [name, value] : editor.capabilities.items())
    if (name.ends_with("Provider"))
      providers.push_back(name);
  EXPECT_THAT(providers, testing::ElementsAre("codeActionProvider", "codeLensProvider",
                                              "hoverProvider", "inlayHintProvider"));
}

TEST(ServerLifeCycle, RefusesRequestsBeforeInitializeAndAfterShutdown) {
  Editor editor(fog, nullptr);
  editor.open("a.hlsl");
  EXPECT_EQ(errorOf(editor, editor.ask("shutdown", nullptr)), -32002);
  editor.request("initialize", {{"capabilities", Json::object()}});
  EXPECT_EQ(errorOf(editor, editor.ask("initialize", Json::object())), -32600);
  EXPECT_EQ(editor.requestOn("a.hlsl", "hlslLayout/budgets"), nullptr) << "it was opened too early";
  EXPECT_EQ(editor.request("shutdown", nullptr), nullptr);
  EXPECT_EQ(errorOf(editor, editor.ask("textDocument/hover", Json::object())), -32600);
  editor.notify("exit", nullptr);
  EXPECT_EQ(editor.server.waitForExit(), 0);
}

TEST(ServerLifeCycle, ExitWithoutShutdownFails) {
  Editor editor;
  editor.notify("exit", nullptr);
  EXPECT_EQ(editor.server.waitForExit(), 1);
}

TEST(ServerLifeCycle, AnswersWhatWasAskedBeforeTheEnd) {
  Editor editor(fog);
  editor.open("a.hlsl");
  const int hover = editor.ask("textDocument/hover", hoverParams(editor));
  const int shutdown = editor.ask("shutdown", nullptr);
  editor.notify("exit", nullptr);
  editor.server.closeInput();
  EXPECT_THAT(editor.responseTo(hover).dump(), HasSubstr("offset 16"));
  EXPECT_EQ(editor.responseTo(shutdown).at("result"), nullptr);
  EXPECT_EQ(editor.server.waitForExit(), 0);
}

TEST(ServerLifeCycle, EndsWhenTheClientHangsUp) {
  Editor writing;
  writing.server.write("Content-Length: 100\r\n\r\n{");
  writing.server.closeInput();
  EXPECT_EQ(writing.server.waitForExit(), 1);

  Editor reading;
  reading.server.closeOutput();
  reading.ask("anything", nullptr);
  EXPECT_EQ(reading.server.waitForExit(), 1);
}

TEST(ServerLifeCycle, EndsWhenTheClientsProcessIsGone) {
  ServerProcess parent;
  Editor editor({}, {{"processId", parent.id()}});
  EXPECT_EQ(errorOf(editor, editor.ask("anything", nullptr)), -32601);
  parent.write(framed(R"({"method": "exit"})"));
  parent.waitForExit();
  EXPECT_EQ(editor.server.waitForExit(), 1);
}

TEST(ServerLifeCycle, ServesOnALoopbackPort) {
  Editor editor(fog, Json::object(), ServerProcess::Channel::Loopback);
  editor.open("a.hlsl");
  EXPECT_THAT(editor.hover("a.hlsl", "tint"), HasSubstr("offset 16"));
  editor.server.closeInput();
  EXPECT_EQ(editor.server.waitForExit(), 1);
}

TEST(ServerBadMessages, GetTheirErrorsAndCostNothingElse) {
  Editor editor(fog);
  editor.open("a.hlsl");
  const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
  const std::vector<std::tuple<std::string, Json, int>> cases{
      {framed("{\"id\": 1,"), nullptr, -32700},
      {framed("\"\xFF\""), nullptr, -32700},
      {"Content-Length: many\r\n\r\n", nullptr, -32700},
      {"Content-Length: 5000000000\r\n\r\n", nullptr, -32700},
      {framed("[]"), nullptr, -32600},
      {framed(R"({"id": {}, "method": "shutdown"})"), nullptr, -32600},
      {framed(R"({"id": "a", "method": 5})"), "a", -32600},
      {framed(R"({"id": "b", "method": "x", "params": )" + deep + "}"), "b", -32600},
      {framed(R"({"id": "c", "method": "textDocument/completion"})"), "c", -32601},
      {framed(R"({"id": "d", "method": "$/unknown"})"), "d", -32601},
      {framed(R"({"id": "e", "method": "textDocument/hover", "params": 3})"), "e", -32602}};
  for (const auto& [bytes, id, code] : cases) {
    editor.server.write(bytes);
    EXPECT_EQ(errorOf(editor, id), code) << bytes.substr(0, 80);
    EXPECT_THAT(editor.hover("a.hlsl", "tint"), HasSubstr("offset 16"));
  }
  for (const char* method : {"unknown", "$/cancelRequest", "textDocument/didChange",
                             "textDocument/didOpen", "workspace/didChangeWatchedFiles"})
    editor.notify(method, {{"textDocument", 1}});
  EXPECT_THAT(editor.hover("a.hlsl", "tint"), HasSubstr("offset 16"));
}

TEST(ServerBadMessages, AnEditOutOfRangeLandsAtTheEnd) {
  Editor editor("cbuffer Fog { float2 range;\n");
  editor.open("a.hlsl");
  const auto insertAt = [&](std::int64_t line, std::int64_t character, const char* text) {
    const Json position{{"line", line}, {"character", character}};
    editor.notify(
        "textDocument/didChange",
        {{"textDocument", {{"uri", editor.uri("a.hlsl")}, {"version", 2}}},
         {"contentChanges",
          Json::array({{{"range", {{"start", position}, {"end", position}}}, {"text", text}}})}});
  };
  insertAt(5'000'000'000, 0, "};");
  insertAt(0, 999, " float3 tint;");
  insertAt(-1, -1, "\n");
  EXPECT_THAT(editor.diagnostics("a.hlsl"), testing::ElementsAre(HasSubstr("2: cbuffer-padding")));
}

/// In one write, so that all of it arrives before any analysis ends.
void sendTogether(Editor& editor, const std::vector<Json>& messages) {
  std::string bytes;
  for (const Json& message : messages)
    bytes += framed(message.dump());
  editor.server.write(bytes);
}

Json rewrite(const Editor& editor, const std::string& text) {
  return {{"method", "textDocument/didChange"},
          {"params",
           {{"textDocument", {{"uri", editor.uri("a.hlsl")}, {"version", 9}}},
            {"contentChanges", Json::array({{{"text", text}}})}}}};
}

TEST(ServerOvertaking, ACancelledRequestGetsItsError) {
  Editor editor(fog);
  editor.open("a.hlsl");
  sendTogether(editor,
               {rewrite(editor, fog),
                {{"id", "h"}, {"method", "textDocument/hover"}, {"params", hoverParams(editor)}},
                {{"method", "$/cancelRequest"}, {"params", {{"id", "h"}}}}});
  EXPECT_EQ(errorOf(editor, "h"), -32800);
}

TEST(ServerOvertaking, APlaceInAnOlderTextGetsNoAnswerFromANewerOne) {
  Editor editor(fog);
  editor.open("a.hlsl");
  const auto hover = [&](const char* id) {
    return Json{{"id", id}, {"method", "textDocument/hover"}, {"params", hoverParams(editor)}};
  };
  editor.diagnostics("a.hlsl");
  const std::size_t before = editor.received("textDocument/publishDiagnostics").size();
  sendTogether(editor,
               {rewrite(editor, fog), hover("old"),
                rewrite(editor, "cbuffer Fog { float1 range; float3 tint; };"), hover("new")});
  EXPECT_EQ(errorOf(editor, "old"), -32801);
  EXPECT_THAT(editor.responseTo("new").dump(), HasSubstr("offset 4 "));
  EXPECT_EQ(editor.received("textDocument/publishDiagnostics").size(), before + 1);
}

} // namespace
} // namespace hlsl_layout::test
