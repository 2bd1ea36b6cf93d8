#pragma once

#include "analysis/host/model/host_settings.h"
#include "analysis/input/file_error.h"
#include "analysis/model/rule.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hlsl_layout {

/// A pair that the project file names.
struct MirrorSetting {
  /// The buffer or struct.
  std::string hlslName;
  /// The file that declares it or includes it; empty for any.
  std::string hlslFile;
  std::string cppFile;
  std::string cppType;
  /// After those of `CppSettings`.
  std::vector<std::string> includeFirst;
  /// It holds only in buffers of these names, and only in these shaders. Empty for all.
  std::vector<std::string> buffers;
  std::vector<std::string> shaders;
  Origin origin;
};

/// A pair that must not be inferred. What is empty stands for any.
struct RejectedPair {
  std::string hlslName;
  std::string hlslFile;
  std::string cppFile;
  std::string cppType;
};

enum class TypeMap : std::uint8_t { Plain, DirectXMath, Glm };

struct HeaderSettings {
  TypeMap types = TypeMap::Plain;
  std::string cppNamespace;
  /// A constant buffer's struct is padded to whole 16-byte rows, as D3D11 demands of `ByteWidth`.
  bool roundsUp = false;
};

/// What a project file says besides how to compile.
struct Settings : HostSettings {
  std::map<Rule, Severity> severities;
  /// A team's own groupshared limit, where it is below the stage's.
  std::optional<std::uint64_t> groupsharedBudget;
  /// `tgsm-budget` warns from this share of the limit on.
  std::optional<double> groupsharedWarnPercent;
  /// The numbers of lanes that its waves may have, sorted. Empty for any.
  std::vector<std::uint32_t> waveSizes;
  std::optional<std::uint64_t> pushConstantBudget;
  std::vector<MirrorSetting> mirrors;
  std::vector<RejectedPair> notMirrors;
  bool infersMirrors = true;
  HeaderSettings header;

  Severity severityOf(Rule rule) const {
    const auto set = severities.find(rule);
    return set == severities.end() ? infoOf(rule).severity : set->second;
  }
};

} // namespace hlsl_layout
