#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace hlsl_layout {

enum class Severity : std::uint8_t { Off, Info, Warning, Error };

inline constexpr std::array<std::string_view, 4> severityNames{"off", "info", "warning", "error"};

inline std::string_view spelling(Severity severity) {
  return severityNames.at(static_cast<std::size_t>(severity));
}

inline std::optional<Severity> severityNamed(std::string_view name) {
  for (std::size_t index = 0; index < severityNames.size(); ++index)
    if (severityNames[index] == name)
      return static_cast<Severity>(index);
  return std::nullopt;
}

} // namespace hlsl_layout
