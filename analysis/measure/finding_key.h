#pragma once

#include "analysis/compare/mirror.h"
#include "analysis/measure/finding.h"
#include "analysis/project/baseline.h"

#include <span>

// Names for findings and pairs that outlast moved lines and reworded messages.
namespace hlsl_layout {

/// Fills in `Finding::about`, and numbers those that would share a key. `findings` are one unit's,
/// in the order of their text.
void nameFindings(std::span<Finding> findings);

/// With the path counted from `folder`.
FindingName keyOf(const Finding& finding, const std::string& folder);
/// "mirror-mismatch:shaders/fog.hlsl:Fog~FogConstants".
std::string spelling(const FindingName& key);

/// Without its scopes, and without the number that tells it from namesakes.
std::string bareHostName(std::string_view name);
PairName nameOf(const Mirror& mirror);

/// Sets `isBaselined`, in its causes too.
void compareWithBaseline(Finding& finding, const BaselineFile& baseline);

} // namespace hlsl_layout
