#pragma once

#include "test/support/sandbox.h"
#include "test/support/server_process.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <functional>
#include <map>

namespace hlsl_layout::test {

using Json = nlohmann::json;

/// An LSP client for the real binary, in a sandbox. Files go by their names in the sandbox, and
/// places by the text that stands there, where a `^` may mark the cursor.
class Editor : public Sandbox {
public:
  /// `params` are merged into those of `initialize`; with null, the test sends that itself.
  explicit Editor(std::string_view files = {}, const Json& params = Json::object(),
                  ServerProcess::Channel channel = ServerProcess::Channel::Stdio);

  void send(const Json& message);
  void notify(const std::string& method, const Json& params);
  /// Returns the id, for `responseTo`.
  int ask(const std::string& method, const Json& params);
  Json responseTo(const Json& id);
  /// The result; an error response throws.
  Json request(const std::string& method, const Json& params);
  /// The same, with a document added to the parameters.
  Json requestOn(const std::string& name, const std::string& method, Json params = Json::object());
  void readUntil(const std::function<bool()>& isDone);
  /// The parameters of all notifications and requests of a method that have come so far.
  std::vector<Json> received(const std::string& method) const;

  std::string uri(const std::string& name) const;
  /// In the language that an editor would take it for.
  void open(const std::string& name);
  /// Sends only the change.
  void replace(const std::string& name, const std::string& old, const std::string& text);
  /// Writes its text to the disk, and says so.
  void save(const std::string& name);
  void close(const std::string& name);
  /// To the open documents. Throws if it names another version of one.
  void apply(const Json& action);
  const std::string& text(const std::string& name) const { return documents_.at(name).text; }
  Json positionOf(const std::string& name, std::string place) const;

  /// Empty if there is none.
  std::string hover(const std::string& name, const std::string& place);
  Json actions(const std::string& name, const std::string& place);
  /// Once the current text is analysed: "line: rule: message", with lines from 1.
  std::vector<std::string> diagnostics(const std::string& name);
  /// Reads until what is published for a file, in the same form, is as expected.
  void await(const std::string& name, const testing::Matcher<std::vector<std::string>>& expected);
  /// Reads until the check of the project has ended. The client must show progress.
  void awaitCheck();
  /// Reads until the server has looked at the disk, and has nothing left to do.
  void settle();
  /// As last published, without waiting.
  Json published(const std::string& name) const;

  ServerProcess server;
  Json capabilities;
  /// The answer to `workspace/configuration`.
  Json configuration;

private:
  struct Document {
    std::string text;
    int version = 1;
  };
  std::vector<std::string> linesOf(const std::string& name) const;
  Json positionAt(const std::string& name, std::size_t offset) const;
  void replaceRange(const std::string& name, std::size_t begin, std::size_t end,
                    const std::string& text);

  std::vector<Json> messages_;
  std::map<Json, Json> responses_;
  std::map<std::string, Document> documents_;
  int lastId_ = 0;
};

/// The first code action with these words in its title. Throws if there is none.
Json titled(const Json& actions, const std::string& words);

/// Parameters of `initialize` for a client that can do all that VS Code can.
Json modernClient();

} // namespace hlsl_layout::test
