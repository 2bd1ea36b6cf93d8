#include "analysis/project/variant.h"
#include "server/batch/finding_collector.h"
#include "server/batch/reach_tally.h"
#include "server/batch/terminal.h"
#include "server/batch/unit_runner.h"
#include "server/render/byte_map/byte_map.h"
#include "server/render/check_report.h"
#include "server/render/json_report.h"
#include "server/render/llvm_report.h"
#include "server/render/report/report.h"
#include "server/render/text_layout.h"

#include <llvm/Support/xxhash.h>

namespace hlsl_layout {
namespace {

std::string render(ShowFormat kind, const Analysis& analysis, const Context& context,
                   const Style& style) {
  if (kind == ShowFormat::Json)
    return answersAsJson(analysis, *context.job.settings, style);
  if (kind == ShowFormat::Html)
    return byteMapOpening() + byteMapOf(analysis, context, style) + byteMapClosing();
  return kind == ShowFormat::Llvm ? layoutAsLlvm(analysis, style)
                                  : layoutAsText(analysis, *context.job.settings, style);
}

void printReport(Plan& plan, std::size_t threads, const Style& style) {
  report::Catalogue catalogue;
  FindingCollector findings;
  PairTable pairs;
  ReachTally reach;
  UnitWork work{.sharesResults = false, .runsGroups = true};
  work.digest = [&](const Analysis& analysis, const Context& context, UnitResult& result) {
    catalogue.add(analysis, context);
    reach.add(analysis, context.job);
    if (comparesMirrors(*context.job.settings))
      result.pairs = pairRowsOf(analysis, context.job);
  };
  work.consume = [&](std::span<const Job> jobs, std::size_t index, const UnitResult& result) {
    findings.add(jobs, index, result);
    pairs.add(result.pairs);
  };
  UnitRunner(plan, threads).run(work);
  catalogue.close();
  reach.addUnreadBuffers(plan.headers(), plan.store(), pairs);
  report::write(llvm::outs(), {catalogue, findings.take(), pairs.rows(), plan.errors()}, style);
}

void printEachUnit(Plan& plan, std::size_t threads, ShowFormat kind, const Style& style) {
  llvm::raw_ostream& out = llvm::outs();
  JsonReport json(out, style);
  // The first variant of the present file that came to each text.
  std::map<std::uint64_t, std::size_t> firsts;

  UnitWork work{.showsProgress = !out.is_displayed(),
                .cppParsing = kind == ShowFormat::Html ? HostParsing::All : HostParsing::NamedPairs,
                .runsGroups = true};
  work.digest = [&](const Analysis& analysis, const Context& context, UnitResult& result) {
    result.text = render(kind, analysis, context, style);
  };
  work.consume = [&](std::span<const Job> jobs, std::size_t index, const UnitResult& result) {
    if (kind == ShowFormat::Json) {
      json.add(jobs[index], result.text);
    } else if (plan.unitCount() == 1) {
      out << result.text;
    } else {
      if (index == 0)
        firsts.clear();
      const auto [first, isNew] = firsts.try_emplace(llvm::xxh3_64bits(result.text), index);
      const std::string heading =
          unitName(jobs[index], style) +
          (isNew ? "" : ": the same as " + describe(jobs[first->second].variant));
      out << (kind == ShowFormat::Llvm ? "; " + heading : style.paint(Tint::Green, "== " + heading))
          << "\n\n"
          << (isNew ? result.text : "");
    }
  };

  UnitRunner(plan, threads).run(work);
  if (kind == ShowFormat::Json)
    json.close();
}

} // namespace

int runShow(const Inputs& inputs, ShowFormat kind) {
  Plan plan(inputs);
  if (kind == ShowFormat::Html && plan.unitCount() != 1)
    printReport(plan, inputs.threads, terminalStyle());
  else
    printEachUnit(plan, inputs.threads, kind, terminalStyle());
  return plan.errors().empty() ? 0 : usageStatus;
}

} // namespace hlsl_layout
