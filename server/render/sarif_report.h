#pragma once

#include "server/render/check_report.h"

#include <llvm/Support/raw_ostream.h>

#include <span>
#include <string>
#include <vector>

namespace hlsl_layout {

struct SarifRun {
  /// Keeps the uploads of several shards from replacing each other. May be empty.
  std::string category;
  /// What went wrong without being a finding.
  std::vector<std::string> failures;
};

/// A SARIF 2.1.0 log with one run.
void writeSarif(llvm::raw_ostream& out, std::span<const ReportedFinding> findings,
                const SarifRun& run, const Style& style);

} // namespace hlsl_layout
