#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

namespace hlsl_layout::protocol {

/// The bytes to and from one client, and the event loop that handles them. Callbacks run on the
/// thread that calls `run`, and only `post` may be called from another.
class Transport {
public:
  using Task = std::function<void()>;

  /// Uses stdio, or waits for a client on a loopback port, which it names on standard error.
  explicit Transport(std::optional<std::uint16_t> port);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  ~Transport();

  /// Returns after `stop`. `onClosed` runs when the client has hung up, in either direction.
  void run(std::function<void(std::string_view)> onBytes, Task onClosed);
  void stop();

  void write(std::string_view bytes);
  void post(Task task);
  void postAfter(std::chrono::milliseconds delay, Task task);

private:
  struct State;
  /// Shared with the reading thread, which nothing can wake from a blocking read.
  std::shared_ptr<State> state_;
};

} // namespace hlsl_layout::protocol
