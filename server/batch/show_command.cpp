#include "analysis/rules/analyzer.h"
#include "server/batch/jobs.h"
#include "server/render/byte_map.h"
#include "server/render/json_report.h"
#include "server/render/llvm_report.h"
#include "server/render/text_layout.h"

namespace hlsl_layout {

int runShow(const Inputs& inputs, ShowFormat format) {
  SourceStore store;
  Analyzer analyzer;
  const Style style = terminalStyle();
  const std::vector<Job> jobs = collectJobs(inputs, store);
  llvm::raw_ostream& out = llvm::outs();
  out << (format == ShowFormat::Json ? jsonReportOpening : "");
  out << (format == ShowFormat::Html ? byteMapOpening() : "");
  for (const Job& job : jobs) {
    const auto analysis = analyzer.analyze(job, store);
    if (format == ShowFormat::Json)
      out << (&job == jobs.data() ? "" : ",\n")
          << unitAsJson(job, answersAsJson(*analysis, *job.settings, style), style);
    else if (format == ShowFormat::Html)
      out << byteMapOf(*analysis, {analyzer, store, job}, style);
    else if (format == ShowFormat::Llvm)
      out << layoutAsLlvm(*analysis, style);
    else
      out << layoutAsText(*analysis, *job.settings, style);
  }
  out << (format == ShowFormat::Json ? jsonReportClosing : "");
  out << (format == ShowFormat::Html ? byteMapClosing() : "");
  return 0;
}

} // namespace hlsl_layout
