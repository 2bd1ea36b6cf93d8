#include "server/lsp/serve.h"

#include "protocol/process.h"
#include "server/lsp/requests.h"

#include <cstdlib>

namespace hlsl_layout::lsp {
namespace {

using namespace std::chrono_literals;
using protocol::Call;
using protocol::ErrorCode;
using protocol::ResponseError;

/// How long work that was asked for may go on, once the client wants to end.
constexpr auto graceTime = 5s;

/// The life cycle that LSP lays down, around a session.
class Server {
public:
  explicit Server(protocol::Transport& loop)
      : loop_(loop), connection_(std::bind_front(&protocol::Transport::write, &loop),
                                 std::bind_front(&Server::handle, this)) {}

  int run() {
    loop_.run(std::bind_front(&protocol::Connection::receive, &connection_), [this] { exit(); });
    return status_.value_or(1);
  }

private:
  void handle(const Call& call) {
    if (call.method == "exit")
      exit();
    else if (!call.id.is_null())
      handleRequest(call);
    else if (session_ && !isShutDown_)
      handleNotification(call);
  }

  void handleRequest(const Call& call) {
    if (isShutDown_)
      throw ResponseError(ErrorCode::InvalidRequest, "the server has been shut down");
    if (call.method == "initialize")
      return initialize(call);
    if (!session_)
      throw ResponseError(ErrorCode::ServerNotInitialized, "'initialize' must come first");
    if (call.method == "shutdown") {
      isShutDown_ = true;
      whenSettled(1, [this, id = call.id] { connection_.reply(id, nullptr); });
    } else if (!requests_->handle(call)) {
      throw ResponseError(ErrorCode::MethodNotFound, "unknown method '" + call.method + "'");
    }
  }

  void handleNotification(const Call& call) {
    static const std::map<std::string_view, void (Session::*)(const Json&)> handlers{
        {"initialized", &Session::initialized},
        {"textDocument/didOpen", &Session::didOpen},
        {"textDocument/didChange", &Session::didChange},
        {"textDocument/didSave", &Session::didSave},
        {"textDocument/didClose", &Session::didClose},
        {"workspace/didChangeWatchedFiles", &Session::didChangeWatchedFiles},
        {"workspace/didChangeWorkspaceFolders", &Session::didChangeWorkspaceFolders},
        {"workspace/didChangeConfiguration", &Session::didChangeConfiguration}};
    if (const auto handler = handlers.find(call.method); handler != handlers.end())
      std::invoke(handler->second, *session_, call.params);
  }

  void initialize(const Call& call) {
    if (session_)
      throw ResponseError(ErrorCode::InvalidRequest, "the server is initialised already");
    const Json options = call.params.value("initializationOptions", Json());
    session_.emplace(loop_, connection_, Client(call.params));
    requests_.emplace(loop_, connection_, *session_);
    session_->configure(options);
    connection_.reply(call.id, initializeResult(session_->client()));
    // A client in another container names a process that we cannot see.
    if (protocol::isProcessAlive(session_->client().processId))
      watchClient();
  }

  void watchClient() {
    if (protocol::isProcessAlive(session_->client().processId))
      loop_.postAfter(1s, [this] { watchClient(); });
    else
      loop_.stop();
  }

  void exit() {
    if (status_)
      return;
    status_ = isShutDown_ ? 0 : 1;
    whenSettled(0, [this] { loop_.stop(); });
  }

  /// A script sends its last messages without waiting for the answers to the earlier ones.
  void whenSettled(std::size_t requestsLeft, const std::function<void()>& then,
                   std::chrono::milliseconds waited = 0ms) {
    constexpr auto step = 5ms;
    const bool isIdle = !session_ || session_->scheduler().isIdle();
    if (waited >= graceTime || (isIdle && connection_.waitingCount() <= requestsLeft))
      then();
    else
      loop_.postAfter(step, [=, this] { whenSettled(requestsLeft, then, waited + step); });
  }

  protocol::Transport& loop_;
  protocol::Connection connection_;
  std::optional<Session> session_;
  std::optional<Requests> requests_;
  bool isShutDown_ = false;
  std::optional<int> status_;
};

} // namespace
} // namespace hlsl_layout::lsp

int hlsl_layout::runLanguageServer(std::optional<std::uint16_t> port) {
  protocol::Transport loop(port);
  lsp::Server server(loop);
  // Threads may be in a read or deep in Clang. They hold nothing that needs saving.
  std::_Exit(server.run());
}
