#include "analysis/frontend/preprocess/doubt_tracker.h"

#include <utility>

namespace hlsl_layout {

void DoubtTracker::conditionAsksFor(std::string_view macro) {
  // Names such as `__cplusplus` belong to compilers, not to headers.
  if (isActive_ && !macro.starts_with("__"))
    conditionIsDoubtful_ = true;
}

void DoubtTracker::open(TokenIndex position, std::string_view possibleGuard) {
  open_.push_back({.begin = position, .possibleGuard = possibleGuard});
  noteCondition();
}

void DoubtTracker::branch() {
  if (!open_.empty())
    open_.back().hasOtherBranch = true;
  noteCondition();
}

void DoubtTracker::noteCondition() {
  if (std::exchange(conditionIsDoubtful_, false) && !open_.empty() &&
      !std::exchange(open_.back().isDoubtful, true))
    ++doubtfulDepth_;
}

void DoubtTracker::close(TokenIndex position) {
  if (open_.empty())
    return;
  if (open_.back().isDoubtful) {
    --doubtfulDepth_;
    doubts_.push_back({{open_.back().begin, position}, !open_.back().hasOtherBranch});
  }
  open_.pop_back();
}

void DoubtTracker::macroDefined(std::string_view name, bool isEmpty, TokenIndex position) {
  if (doubtfulDepth_ == 0) {
    if (!doubtfulMacros_.empty())
      doubtfulMacros_.erase(name);
    return;
  }
  Conditional& innermost = open_.back();
  const bool isIncludeGuard =
      isEmpty && innermost.possibleGuard == name && innermost.begin == position;
  if (isIncludeGuard && std::exchange(innermost.isDoubtful, false))
    --doubtfulDepth_;
  else
    doubtfulMacros_.insert(name);
}

void DoubtTracker::macroUsed(std::string_view name, bool isInCondition, TokenIndex position) {
  if (!doubtfulMacros_.contains(name))
    return;
  if (isInCondition)
    conditionIsDoubtful_ = true;
  else
    doubts_.push_back({{position, position + 1}});
}

} // namespace hlsl_layout
