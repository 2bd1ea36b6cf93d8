#pragma once

#include "analysis/model/severity.h"
#include "analysis/project/settings.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Each command returns its exit status, or throws `InputError`, which is status 2.
namespace hlsl_layout {

struct Inputs {
  std::vector<std::string> paths;
  /// What follows `--`.
  std::vector<std::string> dxcArguments;
};

enum class ShowFormat : std::uint8_t { Text, Json, Html, Llvm };

int runShow(const Inputs& inputs, ShowFormat format);

enum class CheckFormat : std::uint8_t { Text, Json };

struct CheckOptions {
  CheckFormat format = CheckFormat::Text;
  Severity failOn = Severity::Error;
  bool portable = false;
};

int runCheck(const Inputs& inputs, const CheckOptions& options);

/// What is set here wins over the project file.
struct HeaderOptions {
  std::optional<TypeMap> types;
  std::optional<std::string> cppNamespace;
};

int runHeader(const Inputs& inputs, const HeaderOptions& options);

} // namespace hlsl_layout
