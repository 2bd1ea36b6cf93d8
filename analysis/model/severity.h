#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace hlsl_layout {

enum class Severity : std::uint8_t { Off, Info, Warning, Error };

inline constexpr std::array<std::string_view, 4> severityNames{"off", "info", "warning", "error"};

inline std::string_view spelling(Severity severity) {
  return severityNames.at(static_cast<std::size_t>(severity));
}

} // namespace hlsl_layout
