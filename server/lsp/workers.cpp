#include "server/lsp/workers.h"

#include "analysis/frontend/crash_guard.h"

namespace hlsl_layout::lsp {

Workers::Workers(unsigned count) {
  while (threads_.size() < count)
    threads_.emplace_back(std::optional(clangStackBytes), [this] { work(); });
}

Workers::~Workers() {
  {
    const std::scoped_lock lock(mutex_);
    isStopping_ = true;
  }
  wake_.notify_all();
  for (llvm::thread& thread : threads_)
    thread.join();
}

void Workers::add(std::function<void()> task) {
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  wake_.notify_one();
}

void Workers::work() {
  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return isStopping_ || !tasks_.empty(); });
    if (isStopping_)
      return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

} // namespace hlsl_layout::lsp
