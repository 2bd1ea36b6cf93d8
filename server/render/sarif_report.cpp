#include "server/render/sarif_report.h"

#include "analysis/measure/finding_key.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SHA256.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout {
namespace {

using SarifJson = nlohmann::json;

/// GitHub rejects a run with more.
constexpr std::size_t mostResults = 25'000;

/// A single brace would open a placeholder.
SarifJson sarifMessage(std::string_view text) {
  std::string escaped;
  for (const char letter : text)
    escaped.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  return {{"text", escaped}};
}

bool isUtf8(llvm::StringRef text) {
  const llvm::UTF8* begin = text.bytes_begin();
  return llvm::isLegalUTF8String(&begin, text.bytes_end()) != 0;
}

/// In a result's message, `[text](1)` is a link. Brackets that cannot be one stay as they are.
std::string withoutLinks(llvm::StringRef text, bool isInsideLink = false) {
  std::string escaped;
  const bool mayLink = isInsideLink || text.contains("](");
  for (const char letter : text)
    escaped.append(mayLink && (letter == '[' || letter == ']') ? "\\" : "").push_back(letter);
  return escaped;
}

const char* levelOf(Severity severity) {
  constexpr std::array<const char*, 4> levels{"none", "note", "warning", "error"};
  return levels.at(static_cast<std::size_t>(severity));
}

SarifJson artifactOf(const SourceFile& file, const Style& style) {
  const std::string path = llvm::sys::path::convert_to_slash(style.path(file.path()));
  const bool isAbsolute = llvm::sys::path::is_absolute(path);
  std::string uri = !isAbsolute ? "" : path.starts_with('/') ? "file://" : "file:///";
  for (const char letter : path)
    uri +=
        llvm::isAlnum(letter) || llvm::StringRef(isAbsolute ? "/-._~:" : "/-._~").contains(letter)
            ? std::string(1, letter)
            : '%' + llvm::toHex(llvm::StringRef(&letter, 1));
  return SarifJson{{"uri", uri}};
}

SarifJson regionOf(const SourceRange& where) {
  const Position start = reportedPosition(*where.file, where.begin);
  const Position end = reportedPosition(*where.file, where.end);
  return SarifJson{{"startLine", start.line},
                   {"startColumn", start.column},
                   {"endLine", end.line},
                   {"endColumn", end.column}};
}

SarifJson locationOf(const SourceRange& where, const Style& style) {
  return SarifJson{
      {"physicalLocation", SarifJson{{"artifactLocation", artifactOf(*where.file, style)},
                                     {"region", regionOf(where)}}}};
}

SarifJson fixOf(const Fix& fix, const Style& style) {
  llvm::MapVector<const SourceFile*, SarifJson> replacements;
  for (const TextEdit& edit : fix.edits)
    replacements[edit.range.file].push_back(
        SarifJson{{"deletedRegion", regionOf(edit.range)},
                  {"insertedContent", SarifJson{{"text", edit.text}}}});
  SarifJson changes = SarifJson::array();
  for (auto& [file, edits] : replacements)
    changes.push_back(SarifJson{{"artifactLocation", artifactOf(*file, style)},
                                {"replacements", std::move(edits)}});
  return SarifJson{{"description", sarifMessage(fix.title)},
                   {"artifactChanges", std::move(changes)},
                   {"properties", SarifJson{{"safe", fix.safety == Safety::Safe}}}};
}

/// `uses` counts the results that have had each key, as those of different variants may share one.
std::string fingerprintOf(const Finding& finding, const Style& style,
                          std::map<std::string, std::size_t>& uses) {
  constexpr std::size_t keptBytes = 16;
  const std::string key = spelling(keyOf(finding, style.folder));
  const auto hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(key));
  return format("{0}:{1}", llvm::toHex(llvm::ArrayRef(hash).take_front(keptBytes), true),
                ++uses[key]);
}

SarifJson resultOf(const ReportedFinding& reported, const Style& style) {
  const Finding& finding = reported.finding;
  std::string message = withoutLinks(standaloneMessage(reported, style));
  SarifJson related = SarifJson::array();
  for (const RelatedLocation& place : finding.related) {
    if (!place.where)
      continue;
    SarifJson location = locationOf(place.where, style);
    location["id"] = related.size() + 1;
    location["message"] = sarifMessage(withoutLinks(place.message));
    related.push_back(std::move(location));
    // GitHub shows a related location only where the message links it.
    message += format("{0}[{1}]({2})", related.size() == 1 ? ". See " : ", ",
                      withoutLinks(shortLocation(place.where), true), related.size());
  }
  SarifJson fixes = SarifJson::array();
  for (const Fix& fix : reported.fixes)
    // JSON cannot carry the bytes of a code page, as a moved comment may hold them.
    if (!fix.edits.empty() &&
        llvm::all_of(fix.edits, [](const TextEdit& edit) { return isUtf8(edit.text); }))
      fixes.push_back(fixOf(fix, style));

  SarifJson result{{"ruleId", std::string(infoOf(finding.rule).name)},
                   {"ruleIndex", static_cast<int>(finding.rule)},
                   {"level", levelOf(finding.severity)},
                   {"message", sarifMessage(message)},
                   {"locations", SarifJson::array({locationOf(finding.where, style)})}};
  if (!related.empty())
    result["relatedLocations"] = std::move(related);
  if (!fixes.empty())
    result["fixes"] = std::move(fixes);
  return result;
}

SarifJson driver() {
  SarifJson rules = SarifJson::array();
  for (const RuleInfo& rule : allRules)
    rules.push_back(SarifJson{
        {"id", std::string(rule.name)},
        {"shortDescription", sarifMessage(rule.summary)},
        {"fullDescription", sarifMessage(rule.summary)},
        {"help",
         sarifMessage(format("{0} The manual explains it in docs/rules/{1}.md. To accept one "
                             "finding, write '// hlsl-layout: ignore {1}' on or above its line.",
                             rule.summary, rule.name))},
        {"defaultConfiguration", SarifJson{{"enabled", rule.severity != Severity::Off},
                                           {"level", levelOf(rule.severity)}}}});
  return SarifJson{
      {"name", "hlsl-layout"}, {"version", HLSL_LAYOUT_VERSION}, {"rules", std::move(rules)}};
}

SarifJson invocationOf(const SarifRun& run, std::size_t omitted) {
  SarifJson notifications = SarifJson::array();
  for (const std::string& failure : run.failures)
    notifications.push_back(
        SarifJson{{"level", "error"}, {"message", sarifMessage(withoutLinks(failure))}});
  if (omitted > 0)
    notifications.push_back(
        {{"level", "warning"},
         {"message", sarifMessage(format("{0} left out, the least severe first, since GitHub takes "
                                         "at most {1:N} in a run; use --shard",
                                         counted(omitted, "result"), mostResults))}});
  return SarifJson{{"executionSuccessful", run.failures.empty()},
                   {"toolExecutionNotifications", std::move(notifications)}};
}

/// The most severe, in their order.
std::vector<const ReportedFinding*> resultsAmong(std::span<const ReportedFinding> findings) {
  std::vector<const ReportedFinding*> kept;
  llvm::append_range(kept, llvm::make_pointer_range(findings));
  std::ranges::stable_sort(kept, std::greater(),
                           [](const ReportedFinding* one) { return one->finding.severity; });
  kept.resize(std::min(kept.size(), mostResults));
  std::ranges::sort(kept);
  return kept;
}

} // namespace

void writeSarif(llvm::raw_ostream& out, std::span<const ReportedFinding> findings,
                const SarifRun& run, const Style& style) {
  using Ordered = nlohmann::ordered_json;
  const std::vector<const ReportedFinding*> kept = resultsAmong(findings);
  Ordered own;
  own["tool"]["driver"] = driver();
  if (!run.category.empty())
    own["automationDetails"]["id"] = run.category;
  own["invocations"].emplace_back(invocationOf(run, findings.size() - kept.size()));
  own["columnKind"] = "unicodeCodePoints";
  Ordered& results = own["results"] = Ordered::array();
  std::map<std::string, std::size_t> uses;
  for (const ReportedFinding* reported : kept)
    results.emplace_back(resultOf(*reported, style))["partialFingerprints"]["hlslLayoutKey/v1"] =
        fingerprintOf(reported->finding, style, uses);

  Ordered log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(own));
  out << log.dump(1, ' ', false, Ordered::error_handler_t::replace) << '\n';
}

} // namespace hlsl_layout
