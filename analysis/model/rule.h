#pragma once

#include "analysis/model/severity.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace hlsl_layout {

enum class Rule : std::uint8_t {
  Syntax,
  CbufferPadding,
  BufferTooLarge,
  PackoffsetInvalid,
  StructuredStride,
  TgsmBudget,
  TgsmDataLayout,
  TgsmStage,
  StaticGroupsharedBool,
  MatrixMidRow,
  OrientationIgnored,
  VulkanLayoutDiffers,
  MirrorMismatch,
  LayoutChanged,
};

struct RuleInfo {
  std::string_view name;
  Severity severity;
  std::string_view summary;
};

/// In the order of `Rule`.
inline constexpr auto allRules = std::to_array<RuleInfo>({
    {"syntax", Severity::Warning,
     "A declaration or include that an answer depends on could not be read."},
    {"cbuffer-padding", Severity::Info,
     "A constant buffer has unused bytes before its last member's end."},
    {"buffer-too-large", Severity::Error,
     "A constant buffer exceeds 65,536 bytes, or a structured element 2,048."},
    {"packoffset-invalid", Severity::Error, "Explicit offsets overlap or are misaligned."},
    {"structured-stride", Severity::Off, "A stride makes elements straddle 16-byte rows."},
    {"tgsm-budget", Severity::Error, "An entry point exceeds its groupshared limit."},
    {"tgsm-data-layout", Severity::Info,
     "A budget's verdict hangs on whether 16-bit types are stored in 2 bytes or 4."},
    {"tgsm-stage", Severity::Error, "A stage that has no groupshared memory reaches some."},
    {"static-groupshared-bool", Severity::Warning,
     "A static groupshared variable may be shrunk to one bit."},
    {"matrix-mid-row", Severity::Warning,
     "A matrix starts in mid-row, where DXC reads other bytes than it reports."},
    {"orientation-ignored", Severity::Warning,
     "DXC drops a matrix orientation that stands in a template argument."},
    {"vulkan-layout-differs", Severity::Warning,
     "D3D and Vulkan put a member at different offsets."},
    {"mirror-mismatch", Severity::Error, "A C++ struct and its buffer disagree."},
    {"layout-changed", Severity::Error, "A layout differs from the lock file."},
});

inline const RuleInfo& infoOf(Rule rule) {
  return allRules.at(static_cast<std::size_t>(rule));
}

inline std::optional<Rule> ruleNamed(std::string_view name) {
  for (std::size_t index = 0; index < allRules.size(); ++index)
    if (allRules[index].name == name)
      return static_cast<Rule>(index);
  return std::nullopt;
}

} // namespace hlsl_layout
