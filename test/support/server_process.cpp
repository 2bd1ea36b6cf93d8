#include "test/support/server_process.h"

#include "protocol/framing.h"

#define BOOST_PROCESS_USE_STD_FS
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#if __has_include(<boost/process/v1.hpp>)
#include <boost/process/v1.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process.hpp>
namespace process = boost::process;
#endif

#include <array>
#include <csignal>
#include <cstdlib>

namespace hlsl_layout::test {
namespace asio = boost::asio;

namespace {

/// Only so that a hang fails instead of lasting.
constexpr std::chrono::seconds patience(120);

} // namespace

struct ServerProcess::State {
  asio::io_context loop;
  process::async_pipe input{loop};
  process::async_pipe output{loop};
  std::optional<asio::ip::tcp::socket> socket;
  process::child child;
  protocol::FrameReader frames;

  /// Empty at the end.
  std::string readSome() {
    std::array<char, 1U << 16> chunk{};
    std::optional<std::size_t> count;
    const auto done = [&](const boost::system::error_code&, std::size_t bytes) { count = bytes; };
    if (socket)
      socket->async_read_some(asio::buffer(chunk), done);
    else
      output.async_read_some(asio::buffer(chunk), done);
    loop.restart();
    loop.run_for(patience);
    if (!count)
      throw std::runtime_error("the server says nothing");
    return {chunk.data(), *count};
  }
};

ServerProcess::ServerProcess(Channel channel) : state_(std::make_unique<State>()) {
#ifdef SIGPIPE
  // A server that has crashed should fail its test, and not end the whole run.
  std::signal(SIGPIPE, [](int) {});
#endif
  // Lets the same tests run on a build with a sanitizer.
  const char* other = std::getenv("HLSL_LAYOUT_SERVER");
  const std::string binary = other ? other : HLSL_LAYOUT_BINARY;
  State& state = *state_;
  if (channel == Channel::Stdio) {
    state.child = process::child(binary, "lsp", (process::std_in < state.input),
                                 (process::std_out > state.output));
    return;
  }
  state.child = process::child(binary, "lsp", "--port", "0", (process::std_err > state.output));
  std::string line;
  asio::read_until(state.output, asio::dynamic_buffer(line), '\n');
  const auto port = static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)));
  state.socket.emplace(state.loop).connect({asio::ip::address_v4::loopback(), port});
}

ServerProcess::~ServerProcess() = default;

void ServerProcess::write(std::string_view bytes) {
  if (state_->socket)
    asio::write(*state_->socket, asio::buffer(bytes));
  else
    asio::write(state_->input, asio::buffer(bytes));
}

std::string ServerProcess::read() {
  while (true) {
    if (const auto frame = state_->frames.next())
      return frame->isMalformed ? throw std::runtime_error(frame->text) : frame->text;
    const std::string bytes = state_->readSome();
    if (bytes.empty())
      throw std::runtime_error("the server has hung up");
    state_->frames.feed(bytes);
  }
}

void ServerProcess::closeInput() {
  if (state_->socket)
    state_->socket->close();
  else
    state_->input.close();
}

void ServerProcess::closeOutput() {
  state_->output.close();
}

int ServerProcess::waitForExit() {
  const auto end = std::chrono::steady_clock::now() + patience;
  while (state_->child.running()) {
    if (std::chrono::steady_clock::now() > end)
      throw std::runtime_error("the server does not exit");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return state_->child.exit_code();
}

int ServerProcess::id() const {
  return static_cast<int>(state_->child.id());
}

} // namespace hlsl_layout::test
