#pragma once

#include "server/render/style.h"

#include <chrono>
#include <exception>
#include <string>
#include <string_view>

namespace hlsl_layout {

/// For standard output, in the current folder.
Style terminalStyle();

/// With the place of a `FileError` counted from the current folder.
std::string messageOf(const std::exception& error);
/// A line on standard error, after all that standard output holds so far.
void printNote(std::string_view text);
void printError(std::string_view message);

/// A bar on standard error, if that is a terminal and the work lasts. It is gone with the object.
class ProgressBar {
public:
  ProgressBar(std::size_t total, bool isWanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void advance();

private:
  std::size_t total_;
  std::size_t done_ = 0;
  bool isShown_;
  std::size_t drawnWidth_ = 0;
  std::chrono::steady_clock::time_point drawnAt_ = std::chrono::steady_clock::now();
};

} // namespace hlsl_layout
