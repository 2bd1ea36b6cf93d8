#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace hlsl_layout::test {

struct Outcome {
  int status = -1;
  std::string out;
  std::string err;

  nlohmann::json json() const;
};

/// A temporary folder, which is the current one while it lives.
class Sandbox {
public:
  /// In `files`, a line `//// path` starts a file. Text before the first goes to "a.hlsl".
  explicit Sandbox(std::string_view files = {});
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  const std::string& folder() const { return folder_; }
  std::string path(std::string_view name) const;
  void write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const;

  /// Runs the real binary. The line is split as on Windows, and no shell sees it.
  Outcome run(std::string_view commandLine) const;
  /// Runs another program, found on the path.
  Outcome runProgram(const std::vector<std::string>& words) const;

private:
  std::string folder_;
  std::string previousFolder_;
};

} // namespace hlsl_layout::test
