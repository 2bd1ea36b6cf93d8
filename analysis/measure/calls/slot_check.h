#pragma once

#include "analysis/compare/mirror.h"

namespace hlsl_layout {

/// Where the host program puts a constant buffer, against where the shader expects it.
struct SlotCheck {
  const Buffer* buffer = nullptr;
  /// "b1", "b0 in space1", "binding 2 of set 0".
  std::string declared;
  /// Never `NoPartner`.
  Verdict verdict = Verdict::Unknown;
  /// What the program does instead, or what completes "unknown, because …".
  std::string reason;
  /// The call that binds it, or the root signature or layout. May be unset if it is unknown.
  SourceRange hostWhere;
};

} // namespace hlsl_layout
