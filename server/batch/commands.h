#pragma once

#include "analysis/model/severity.h"

#include <cstdint>
#include <string>
#include <vector>

// Each command returns its exit status, or throws `InputError`, which is status 2.
namespace hlsl_layout {

struct Inputs {
  std::vector<std::string> paths;
  /// What follows `--`.
  std::vector<std::string> dxcArguments;
};

enum class ShowFormat : std::uint8_t { Text, Json };

int runShow(const Inputs& inputs, ShowFormat format);

enum class CheckFormat : std::uint8_t { Text, Json };

struct CheckOptions {
  CheckFormat format = CheckFormat::Text;
  Severity failOn = Severity::Error;
  bool portable = false;
};

int runCheck(const Inputs& inputs, const CheckOptions& options);

} // namespace hlsl_layout
