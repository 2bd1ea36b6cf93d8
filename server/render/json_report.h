#pragma once

#include "analysis/project/job.h"
#include "analysis/rules/analysis.h"
#include "server/render/style.h"

#include <string>
#include <string_view>

// The report is streamed unit by unit, so that a run's memory does not grow with it.
namespace hlsl_layout {

inline constexpr std::string_view jsonReportOpening = "{\"version\":1,\"units\":[\n";
inline constexpr std::string_view jsonReportClosing = "\n]}\n";

/// The `buffers`, `entryPoints` and `diagnostics` of a unit, which variants may share.
std::string answersAsJson(const Analysis& analysis, const Settings& settings, const Style& style);
/// One element of `units`.
std::string unitAsJson(const Job& job, std::string_view answers, const Style& style);

} // namespace hlsl_layout
