#include "analysis/rules/analyzer.h"
#include "server/batch/jobs.h"
#include "server/render/json_report.h"

namespace hlsl_layout {

int runCheck(const Inputs& inputs, const CheckOptions& options) {
  SourceStore store;
  Analyzer analyzer;
  const Style style = terminalStyle();
  std::vector<Job> jobs = collectJobs(inputs, store);
  const bool isJson = options.format == CheckFormat::Json;
  llvm::raw_ostream& out = llvm::outs();
  bool fails = false;
  out << (isJson ? jsonReportOpening : "");
  for (Job& job : jobs) {
    if (options.portable && !job.otherTarget)
      job.otherTarget = forOtherTarget(job.options);
    const auto analysis = analyzer.analyze(job, store);
    fails |= !analysis->unanswered.empty();
    if (isJson)
      out << (&job == jobs.data() ? "" : ",\n")
          << unitAsJson(job, answersAsJson(*analysis, *job.settings, style), style);
    for (const Finding& finding : analysis->findings) {
      fails |= finding.severity >= options.failOn;
      const Position position = reportedPosition(*finding.where.file, finding.where.begin);
      if (!isJson)
        out << format("{0}:{1}:{2}: {3}: {4} [{5}]\n", style.path(finding.where.file->path()),
                      position.line, position.column, spelling(finding.severity), finding.message,
                      infoOf(finding.rule).name);
    }
  }
  out << (isJson ? jsonReportClosing : "");
  return fails ? 1 : 0;
}

} // namespace hlsl_layout
