#include "analysis/pairing/candidate.h"
#include "server/batch/pair_edits.h"
#include "server/batch/reach_tally.h"
#include "server/batch/terminal.h"
#include "server/batch/unit_runner.h"
#include "server/render/json_stream.h"
#include "server/render/pair_report.h"

#include <set>

namespace hlsl_layout {
namespace {

template <typename Row, typename Convert>
void printList(std::string_view key, const std::vector<Row>& rows, Convert asJson,
               const Style& style) {
  llvm::outs() << ",\"" << key << "\":[";
  llvm::ListSeparator comma(",");
  for (const Row& row : rows)
    llvm::outs() << llvm::StringRef(comma) << '\n' << jsonText(asJson(row, style));
  llvm::outs() << "\n]";
}

void printPairs(const PairTable& table, const CallTable& calls, PairsFormat kind) {
  const Style style = terminalStyle();
  llvm::raw_ostream& out = llvm::outs();
  if (kind == PairsFormat::Json) {
    out << R"({"version":1,"counts":)" << jsonText(countsAsJson(table.counts()));
    printList("pairs", table.rows(), pairAsJson, style);
    printList("sizes", table.sizes(), sizeAsJson, style);
    printList("vertexLayouts", calls.rows(CallRow::Kind::VertexLayout), callAsJson, style);
    printList("slots", calls.rows(CallRow::Kind::Slot), callAsJson, style);
    out << "}\n";
  } else {
    for (const PairRow& row : table.rows())
      out << pairAsText(row, style);
    for (const SizeRow& row : table.sizes())
      out << sizeAsText(row, style);
    for (const CallRow::Kind part : {CallRow::Kind::VertexLayout, CallRow::Kind::Slot})
      for (const CallRow& row : calls.rows(part))
        out << callAsText(row, style);
  }
  printNote(countsAsText(table.counts()));
}

/// Each contest of the name, with a NUL behind it.
std::string contestsFor(const std::string& name, const Analysis& analysis, const Style& style) {
  std::string text;
  for (const auto& contest : analysis.contests)
    if (contest->hlslName == name || contest->bufferName == name)
      text += contestAsText(*contest, style) + '\0';
  return text;
}

void explainPairs(const PairTable& table, const std::string& name,
                  const std::set<std::string>& contests) {
  std::vector<PairRow> rows = table.rows();
  std::erase_if(rows, [&](const PairRow& row) { return row.name != name && row.hlslName != name; });
  if (rows.empty() && contests.empty())
    throw InputError(
        format("there is no buffer or struct '{0}'; 'hlsl-layout pairs' lists them", name));
  for (const PairRow& row : rows)
    llvm::outs() << pairAsText(row, terminalStyle());
  for (const std::string& contest : contests)
    llvm::outs() << '\n' << contest;
}

} // namespace

int runPairs(const Inputs& inputs, const PairsOptions& options) {
  Plan plan(inputs);
  UnitRunner runner(plan, inputs.threads);
  if (options.rejected || options.accepts) {
    if (options.rejected)
      rejectPair(runner, *options.rejected, options.partner);
    else
      acceptPairs(runner);
    return plan.errors().empty() ? 0 : usageStatus;
  }
  PairTable table;
  CallTable calls;
  std::size_t skipped = 0;
  ReachTally reach;
  UnitWork work;
  std::set<std::string> contests;
  const Style style = terminalStyle();
  work.digest = [&](const Analysis& analysis, const Context& context, UnitResult& result) {
    if (comparesMirrors(*context.job.settings))
      result.pairs = pairRowsOf(analysis, context.job);
    reach.add(analysis, context.job);
    result.sizes = sizeRowsOf(analysis);
    result.calls = callRowsOf(analysis);
    if (options.explained)
      result.text = contestsFor(*options.explained, analysis, style);
  };
  work.consume = [&](std::span<const Job> jobs, std::size_t index, const UnitResult& result) {
    table.add(result.pairs);
    table.add(result.sizes);
    calls.add(result.calls);
    for (const llvm::StringRef contest : llvm::split(result.text, '\0'))
      if (!contest.empty())
        contests.insert(contest.str());
    skipped += index == 0 && !comparesMirrors(*jobs[index].settings) ? 1 : 0;
  };
  runner.run(work);
  reach.addUnreadBuffers(plan.headers(), plan.store(), table);
  llvm::for_each(reach.lines(plan, style), printNote);
  if (skipped > 0)
    printNote(
        format("Skipped {0} whose project turns mirror-mismatch off.", counted(skipped, "shader")));
  if (options.explained)
    explainPairs(table, *options.explained, contests);
  else
    printPairs(table, calls, options.format);
  return plan.errors().empty() ? 0 : usageStatus;
}

} // namespace hlsl_layout
