#include "server/render/check_report.h"

#include "analysis/project/variant.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

constexpr std::size_t namedShaders = 3;

/// Empty for a finding in the shader's own file.
std::string includersOf(const ReportedFinding& reported, const Style& style) {
  if (reported.shaders == std::vector{reported.finding.where.file->path()})
    return "";
  std::vector<std::string> names;
  for (const std::string& shader : llvm::ArrayRef(reported.shaders).take_front(namedShaders))
    names.push_back(style.path(shader));
  const std::size_t more = reported.shaders.size() - names.size();
  return "reached from " + llvm::join(names, ", ") +
         (more == 0 ? "" : " and " + counted(more, "more shader"));
}

std::string placeAsText(const SourceRange& where, const Style& style) {
  const Position position = reportedPosition(*where.file, where.begin);
  return oneLine(
      format("{0}:{1}:{2}:", style.path(where.file->path()), position.line, position.column));
}

} // namespace

std::string unitName(const Job& job, const Style& style) {
  return oneLine(style.path(job.file) +
                 (job.variant.empty() ? "" : " (" + describe(job.variant) + ')'));
}

std::string standaloneMessage(const ReportedFinding& reported, const Style& style) {
  const std::string includers = includersOf(reported, style);
  return includers.empty() || reported.finding.severity < Severity::Warning
             ? reported.message
             : reported.message + "; " + includers;
}

std::string findingAsText(const ReportedFinding& reported, const Style& style) {
  const Finding& finding = reported.finding;
  const Tint tint = finding.severity == Severity::Error     ? Tint::Red
                    : finding.severity == Severity::Warning ? Tint::Yellow
                                                            : Tint::Cyan;
  std::string text =
      format("{0} {1}: {2} {3}\n", style.paint(Tint::Bold, placeAsText(finding.where, style)),
             style.paint(tint, spelling(finding.severity)), oneLine(reported.message),
             style.paint(Tint::Faint, format("[{0}]", infoOf(finding.rule).name)));
  for (const RelatedLocation& related : finding.related)
    if (related.where)
      text +=
          format("  {0} note: {1}\n", placeAsText(related.where, style), oneLine(related.message));
  if (const std::string includers = includersOf(reported, style); !includers.empty())
    text += format("  {0}\n", style.paint(Tint::Faint, oneLine(includers)));
  return text;
}

std::string findingAsMsvcLine(const ReportedFinding& reported, const Style& style) {
  const Finding& finding = reported.finding;
  const Position position = reportedPosition(*finding.where.file, finding.where.begin);
  // MSBuild knows no third category.
  return oneLine(format("{0}({1},{2}): {3} {4}: {5}", style.path(finding.where.file->path()),
                        position.line, position.column,
                        finding.severity == Severity::Error ? "error" : "warning",
                        infoOf(finding.rule).name, standaloneMessage(reported, style))) +
         '\n';
}

} // namespace hlsl_layout
