#include "protocol/transport.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <thread>
#include <vector>

namespace hlsl_layout::protocol {
namespace asio = boost::asio;
using asio::ip::tcp;

struct Transport::State {
  asio::io_context loop;
  std::optional<tcp::socket> socket;
  std::function<void(std::string_view)> onBytes;
  Task onClosed;
  bool canWrite = true;

  /// 0 at the end of the input.
  std::size_t readSome(std::vector<char>& chunk) {
    boost::system::error_code error;
    if (socket)
      return socket->read_some(asio::buffer(chunk), error);
    return llvm::expectedToOptional(
               llvm::sys::fs::readNativeFile(llvm::sys::fs::getStdinHandle(), chunk))
        .value_or(0);
  }

  bool writeAll(std::string_view bytes) {
    if (socket) {
      boost::system::error_code error;
      asio::write(*socket, asio::buffer(bytes), error);
      return !error;
    }
    (llvm::outs() << bytes).flush();
    const bool hasFailed = llvm::outs().has_error();
    llvm::outs().clear_error();
    return !hasFailed;
  }

  void accept(std::uint16_t port) {
    try {
      tcp::acceptor acceptor(loop, {asio::ip::address_v4::loopback(), port});
      llvm::errs() << "listening on 127.0.0.1:" << acceptor.local_endpoint().port() << "\n";
      socket = acceptor.accept();
    } catch (const boost::system::system_error& failure) {
      throw std::runtime_error("cannot listen on port " + std::to_string(port) + ": " +
                               failure.code().message());
    }
    socket->set_option(tcp::no_delay(true));
  }
};

Transport::Transport(std::optional<std::uint16_t> port) : state_(std::make_shared<State>()) {
#ifdef SIGPIPE
  // A client that has gone shows as a failed write, and not as a signal that ends us.
  std::signal(SIGPIPE, SIG_IGN);
#endif
  if (port) {
    state_->accept(*port);
    return;
  }
  std::ignore = llvm::sys::ChangeStdinToBinary();
  std::ignore = llvm::sys::ChangeStdoutToBinary();
}

Transport::~Transport() = default;

void Transport::run(std::function<void(std::string_view)> onBytes, Task onClosed) {
  state_->onBytes = std::move(onBytes);
  state_->onClosed = std::move(onClosed);
  // A thread, as the pipes that Windows gives a child cannot be read asynchronously. It also keeps
  // a client that writes without reading from blocking both sides.
  std::thread([state = state_] {
    std::vector<char> chunk(std::size_t{64} << 10);
    while (const std::size_t count = state->readSome(chunk))
      asio::post(state->loop, [&onBytes = state->onBytes,
                               bytes = std::string(chunk.data(), count)] { onBytes(bytes); });
    asio::post(state->loop, state->onClosed);
  }).detach();
  const auto keepRunning = asio::make_work_guard(state_->loop);
  state_->loop.run();
}

void Transport::stop() {
  state_->loop.stop();
}

void Transport::write(std::string_view bytes) {
  if (!state_->canWrite || state_->writeAll(bytes))
    return;
  state_->canWrite = false;
  post(state_->onClosed);
}

void Transport::post(Task task) {
  asio::post(state_->loop, std::move(task));
}

void Transport::postAfter(std::chrono::milliseconds delay, Task task) {
  const auto timer = std::make_shared<asio::steady_timer>(state_->loop, delay);
  timer->async_wait([timer, task = std::move(task)](const boost::system::error_code&) { task(); });
}

} // namespace hlsl_layout::protocol
