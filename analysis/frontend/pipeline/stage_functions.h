#pragma once

#include "analysis/frontend/syntax/name_lookup.h"
#include "analysis/model/pipeline.h"

namespace hlsl_layout {

std::vector<StageFunction> findStageFunctions(const Outline& outline, const NameLookup& lookup);

/// Unset unless the tokens are one integer literal.
std::optional<std::uint32_t> literalIn(const Tokens& tokens, TokenSpan span);

} // namespace hlsl_layout
