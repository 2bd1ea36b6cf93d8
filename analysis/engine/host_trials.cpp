#include "analysis/engine/host_trials.h"

#include "analysis/files/file_kinds.h"
#include "analysis/host/index/host_index.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {

std::shared_ptr<Analyzer> HostTrials::analyzerFor(const Overlays& edited) {
  constexpr std::size_t mostKept = 8;
  Overlays code = edited;
  std::erase_if(code, [](const auto& file) { return !isOfKind(file.first, kinds::hostProgram); });
  if (code.empty())
    return {std::shared_ptr<void>(), &analyzer_};
  const std::scoped_lock lock(mutex_);
  const auto known = llvm::find_if(recent_, [&](const auto& entry) {
    return llvm::equal(entry.first, code, [](const auto& one, const auto& other) {
      return one.first == other.first && one.second->text() == other.second->text();
    });
  });
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
    return known->second;
  }
  auto trial = std::make_shared<Analyzer>(nullptr);
  trial->hostIndexes().startFrom(analyzer_.hostIndexes());
  for (const auto& [path, file] : code)
    trial->hostIndexes().noteChange(path, file);
  recent_.emplace_front(std::move(code), trial);
  if (recent_.size() > mostKept)
    recent_.pop_back();
  return trial;
}

} // namespace hlsl_layout
