#pragma once

#include "analysis/frontend/tokens/tokens.h"

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace hlsl_layout {

/// Tokens that could have been different. An empty span stands where some may be missing.
struct DoubtedSpan {
  TokenSpan span;
  /// A conditional with one branch, so that they are there as they are, or not at all.
  bool isOfPresence = false;
};

/// Once an include is missing, any undefined macro may be one of its own. This follows the
/// conditionals that ask for such macros, to find the tokens that could have been different.
/// Positions are those of the next token to come.
class DoubtTracker {
public:
  void inputWasLost() { isActive_ = true; }
  bool isActive() const { return isActive_; }
  bool isInConditional() const { return !open_.empty(); }

  /// The conditional being read names a macro that is not defined.
  void conditionAsksFor(std::string_view macro);
  void conditionIsUnreadable() { conditionIsDoubtful_ = true; }
  void open(TokenIndex position, std::string_view possibleGuard = {});
  /// An `#elif` or `#else`.
  void branch();
  void close(TokenIndex position);

  void macroDefined(std::string_view name, bool isEmpty, TokenIndex position);
  void macroUsed(std::string_view name, bool isInCondition, TokenIndex position);

  std::vector<DoubtedSpan> take() { return std::move(doubts_); }

private:
  struct Conditional {
    TokenIndex begin = 0;
    bool isDoubtful = false;
    bool hasOtherBranch = false;
    std::string_view possibleGuard;
  };

  void noteCondition();

  bool isActive_ = false;
  bool conditionIsDoubtful_ = false;
  std::size_t doubtfulDepth_ = 0;
  std::vector<Conditional> open_;
  std::unordered_set<std::string_view> doubtfulMacros_;
  std::vector<DoubtedSpan> doubts_;
};

} // namespace hlsl_layout
