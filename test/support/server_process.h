#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace hlsl_layout::test {

/// The real binary, serving LSP.
class ServerProcess {
public:
  enum class Channel : std::uint8_t { Stdio, Loopback };

  explicit ServerProcess(Channel channel = Channel::Stdio);
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();

  void write(std::string_view bytes);
  /// The next message. Throws if the server hangs up, or is silent for far too long.
  std::string read();
  void closeInput();
  void closeOutput();
  int waitForExit();
  int id() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace hlsl_layout::test
