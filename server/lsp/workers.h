#pragma once

#include <llvm/Support/thread.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <vector>

namespace hlsl_layout::lsp {

/// Threads that run tasks in the order given. The pools of LLVM and Asio cannot give their threads
/// the stack that Clang needs.
class Workers {
public:
  explicit Workers(unsigned count);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  /// Waits for the running tasks, and drops the rest.
  ~Workers();

  /// From any thread. `task` must not throw.
  void add(std::function<void()> task);

private:
  void work();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> tasks_;
  bool isStopping_ = false;
  std::vector<llvm::thread> threads_;
};

} // namespace hlsl_layout::lsp
