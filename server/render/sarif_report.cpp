#include "server/render/sarif_report.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

using llvm::json::Array;
using llvm::json::Object;

Object plainText(std::string_view text) {
  return Object{{"text", llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text)}};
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

Object artifactOf(const SourceFile& file, const Style& style) {
  const std::string path = llvm::sys::path::convert_to_slash(style.path(file.path()));
  const bool isAbsolute = llvm::sys::path::is_absolute(path);
  std::string uri = !isAbsolute ? "" : path.starts_with('/') ? "file://" : "file:///";
  for (const char letter : path)
    uri +=
        llvm::isAlnum(letter) || llvm::StringRef(isAbsolute ? "/-._~:" : "/-._~").contains(letter)
            ? std::string(1, letter)
            : '%' + llvm::toHex(llvm::StringRef(&letter, 1));
  return Object{{"uri", uri}};
}

Object regionOf(const SourceRange& where) {
  const Position start = reportedPosition(*where.file, where.begin);
  const Position end = reportedPosition(*where.file, where.end);
  return Object{{"startLine", start.line},
                {"startColumn", start.column},
                {"endLine", end.line},
                {"endColumn", end.column}};
}

Object locationOf(const SourceRange& where, const Style& style) {
  return Object{{"physicalLocation", Object{{"artifactLocation", artifactOf(*where.file, style)},
                                            {"region", regionOf(where)}}}};
}

Object fixOf(const Fix& fix, const Style& style) {
  llvm::MapVector<const SourceFile*, Array> replacements;
  for (const TextEdit& edit : fix.edits)
    replacements[edit.range.file].push_back(
        Object{{"deletedRegion", regionOf(edit.range)}, {"insertedContent", plainText(edit.text)}});
  Array changes;
  for (auto& [file, edits] : replacements)
    changes.push_back(
        Object{{"artifactLocation", artifactOf(*file, style)}, {"replacements", std::move(edits)}});
  return Object{{"description", plainText(fix.title)},
                {"artifactChanges", std::move(changes)},
                {"properties", Object{{"safe", fix.safety == Safety::Safe}}}};
}

Object resultOf(const ReportedFinding& reported, const Style& style) {
  const Finding& finding = reported.finding;
  std::string message = withoutLinks(standaloneMessage(reported, style));
  Array related;
  for (const RelatedLocation& place : finding.related) {
    if (!place.where)
      continue;
    Object location = locationOf(place.where, style);
    location["id"] = related.size() + 1;
    location["message"] = plainText(withoutLinks(place.message));
    related.push_back(std::move(location));
    // GitHub shows a related location only where the message links it.
    message += format("{0}[{1}]({2})", related.size() == 1 ? ". See " : ", ",
                      withoutLinks(shortLocation(place.where), true), related.size());
  }
  Array fixes;
  for (const Fix& fix : reported.fixes)
    // JSON cannot carry the bytes of a code page, as a moved comment may hold them.
    if (!fix.edits.empty() &&
        llvm::all_of(fix.edits, [](const TextEdit& edit) { return llvm::json::isUTF8(edit.text); }))
      fixes.push_back(fixOf(fix, style));

  Object result{{"ruleId", std::string(infoOf(finding.rule).name)},
                {"ruleIndex", static_cast<int>(finding.rule)},
                {"level", levelOf(finding.severity)},
                {"message", plainText(message)},
                {"locations", Array{locationOf(finding.where, style)}}};
  if (!related.empty())
    result["relatedLocations"] = std::move(related);
  if (!fixes.empty())
    result["fixes"] = std::move(fixes);
  return result;
}

Object driver() {
  Array rules;
  for (const RuleInfo& rule : allRules)
    rules.push_back(Object{
        {"id", std::string(rule.name)},
        {"shortDescription", plainText(rule.summary)},
        {"fullDescription", plainText(rule.summary)},
        {"help",
         plainText(format("{0} The manual explains it in docs/rules/{1}.md. To accept one "
                          "finding, write '// hlsl-layout: ignore {1}' on or above its line.",
                          rule.summary, rule.name))},
        {"defaultConfiguration",
         Object{{"enabled", rule.severity != Severity::Off}, {"level", levelOf(rule.severity)}}}});
  return Object{
      {"name", "hlsl-layout"}, {"version", HLSL_LAYOUT_VERSION}, {"rules", std::move(rules)}};
}

Object invocationOf(const SarifRun& run) {
  Array notifications;
  for (const std::string& failure : run.failures)
    notifications.push_back(
        Object{{"level", "error"}, {"message", plainText(withoutLinks(failure))}});
  return Object{{"executionSuccessful", run.failures.empty()},
                {"toolExecutionNotifications", std::move(notifications)}};
}

} // namespace

void writeSarif(llvm::raw_ostream& out, std::span<const ReportedFinding> findings,
                const SarifRun& run, const Style& style) {
  llvm::json::OStream json(out, 1);
  json.object([&] {
    json.attribute("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json.attribute("version", "2.1.0");
    json.attributeArray("runs", [&] {
      json.object([&] {
        json.attribute("tool", Object{{"driver", driver()}});
        if (!run.category.empty())
          json.attribute("automationDetails", Object{{"id", run.category}});
        json.attribute("invocations", Array{invocationOf(run)});
        json.attribute("columnKind", "unicodeCodePoints");
        json.attributeArray("results", [&] {
          for (const ReportedFinding& finding : findings)
            json.value(resultOf(finding, style));
        });
      });
    });
  });
  out << '\n';
}

} // namespace hlsl_layout
