#include "server/lsp/features/diagnostics.h"

#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"
#include "analysis/project/unity/stand_ins.h"
#include "analysis/project/workspace.h"
#include "server/lsp/review/cpp_members.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace hlsl_layout::lsp {
namespace {

constexpr std::size_t relatedAtInclude = 20;
constexpr int hintSeverity = 4;

Json diagnostic(Json range, Rule rule, Severity severity, std::string message) {
  Json result;
  result["range"] = std::move(range);
  result["severity"] = severity == Severity::Error ? 1 : severity == Severity::Warning ? 2 : 3;
  result["code"] = infoOf(rule).name;
  result["source"] = "hlsl-layout";
  result["message"] = std::move(message);
  return result;
}

/// What the baseline has is only a hint.
Json diagnostic(Json range, const Finding& finding, std::string message) {
  Json result = diagnostic(std::move(range), finding.rule, finding.severity,
                           std::move(message) + (finding.isBaselined ? " (in the baseline)" : ""));
  if (finding.isBaselined)
    result["severity"] = hintSeverity;
  return result;
}

void addRelated(Json& diagnostic, Json location, const std::string& message) {
  Json& related = diagnostic["relatedInformation"].emplace_back();
  related["location"] = std::move(location);
  related["message"] = message;
}

Json wholeLine(std::uint32_t line) {
  return {{"start", {{"line", line}, {"character", 0}}},
          {"end", {{"line", line + 1}, {"character", 0}}}};
}

/// At most the first line of what is meant.
Json rangeAt(const Origin& origin, SourceStore& store, const Documents& documents) {
  const std::uint32_t line = std::max(origin.line, 1U) - 1;
  try {
    const auto file = origin.end > origin.begin ? store.read(origin.path) : nullptr;
    if (!file || origin.end > file->text().size())
      return wholeLine(line);
    const std::uint32_t first = file->lineOf(origin.begin);
    const auto end = static_cast<std::uint32_t>(file->lineStart(first) + file->line(first).size());
    return documents.rangeOf({file.get(), origin.begin, std::min(origin.end, end)});
  } catch (const InputError&) {
    return wholeLine(line);
  }
}

std::string shortPlace(const Origin& origin) {
  return format("{0}:{1}", llvm::sys::path::filename(origin.path), origin.line);
}

/// The finding's message, and for one that more arguments would mend, where those go.
std::string messageOf(const MergedFinding& merged, const Review& review) {
  const Finding& finding = merged.finding;
  if (finding.rule == Rule::Syntax && review.wantsHost && !review.hasHost() &&
      isShaderHeaderPath(review.text->path()))
    return format("{0}. No known shader includes this header, so it is read alone, without the "
                  "macros and types that would come before it. Include it from a shader, or give "
                  "it a first line \"// dxc:\" with the -D and -I that it needs",
                  merged.message());
  if (!finding.missing || finding.missing->kind == Missing::Kind::EntryPoint)
    return merged.message();
  if (const std::string advice = adviceOnAbsent(finding.missing->name);
      review.job().unity && !advice.empty())
    return format("{0}. {1}", merged.message(), advice);
  return format("{0}; add {1} to \"args\" in {2}, or to a first line \"// dxc:\" of the shader",
                merged.message(),
                finding.missing->kind == Missing::Kind::Include
                    ? "-I with its folder"
                    : format("-D {0}=VALUE", finding.missing->name),
                projectFileName);
}

Json diagnosticAt(const Finding& finding, std::string message, const Documents& documents) {
  Json result = diagnostic(documents.rangeOf(finding.where), finding, std::move(message));
  for (const RelatedLocation& related : finding.related)
    if (related.where)
      addRelated(result, documents.locationOf(related.where), related.message);
  return result;
}

class DiagnosticList {
public:
  DiagnosticList(const Review& review, const Documents& documents)
      : review_(review), documents_(documents) {}

  void addFindings() {
    if (review_.failure && !review_.failure->origin().path.empty())
      add(*review_.failure, Severity::Error);
    for (const FileError& problem : review_.projectProblems)
      add(problem, Severity::Error);
    for (const ShownFinding& shown : review_.findings) {
      const Finding& finding = shown.merged.finding;
      if (const auto fault = misspeltEntryPoint(shown))
        add(*fault, finding.severity);
      else
        add(finding.where, finding.message, diagnosticOf(shown, review_, documents_));
      addCppSide(finding, shown.merged.message());
    }
    for (const ShownShader& partner : review_.partners)
      for (const Finding& finding : partner.analysis->findings)
        if (const SourceRange place = cppSideOf(finding); place && place.file->path() == path())
          addCppSide(finding, finding.message);
  }

  void addPointers() {
    if (review_.failure && review_.failure->origin().path != path())
      addEcho(*review_.failure, Severity::Error, "nothing is checked, because of {0}: {1}");
    std::map<std::pair<std::uint32_t, Rule>, std::vector<const ShownFinding*>> included;
    for (const ShownFinding& shown : review_.findings) {
      if (const auto fault = misspeltEntryPoint(shown))
        addEcho(*fault, shown.merged.finding.severity, "in {0}: {1}");
      else if (shown.includedAt)
        included[{shown.includedAt.begin, shown.merged.finding.rule}].push_back(&shown);
    }
    for (const auto& [key, group] : included)
      addAtInclude(group);
  }

  std::vector<PlacedDiagnostic> take() { return std::move(list_); }

private:
  const std::string& path() const { return review_.text->path(); }

  void add(const SourceRange& place, std::string subject, Json json) {
    std::uint64_t& hash = hashes_[place.file];
    hash = hash != 0 ? hash : textHashOf(*place.file);
    list_.push_back({place.file->path(), hash, place.begin, std::move(subject), std::move(json)});
  }

  void add(const FileError& fault, Severity severity) {
    list_.push_back(diagnosticOf(fault, *review_.store, documents_, severity));
  }

  /// As a fault of the file that names it, unless the shader's own first line does.
  std::optional<FileError> misspeltEntryPoint(const ShownFinding& shown) const {
    const Finding& finding = shown.merged.finding;
    const Job& job = (*review_.jobs)[shown.merged.worst];
    if (!finding.missing || finding.missing->kind != Missing::Kind::EntryPoint ||
        !job.entryPointOrigin || job.entryPointOrigin->path == job.file)
      return std::nullopt;
    return FileError(*job.entryPointOrigin,
                     format("{0}: {1}", llvm::sys::path::filename(job.file), finding.message));
  }

  void addCppSide(const Finding& finding, std::string message) {
    const SourceRange place = cppSideOf(finding);
    if (!place)
      return;
    Json json = diagnostic(documents_.rangeOf(place), finding, std::move(message));
    addRelated(json, documents_.locationOf(finding.where), "the shader's side");
    add(place, finding.message, std::move(json));
  }

  void addEcho(const FileError& fault, Severity severity, const char* pattern) {
    const Origin& origin = fault.origin();
    Json echo = diagnostic(wholeLine(0), Rule::Syntax, severity,
                           format(pattern, shortPlace(origin), fault.reason()));
    if (!origin.path.empty())
      addRelated(echo,
                 {{"uri", documents_.uriOf(origin.path)},
                  {"range", rangeAt(origin, *review_.store, documents_)}},
                 fault.reason());
    add({.file = review_.text.get()}, fault.what(), std::move(echo));
  }

  /// One for all findings of a rule, or an engine's shared header would bury the shader's own.
  void addAtInclude(llvm::ArrayRef<const ShownFinding*> group) {
    const ShownFinding& worst =
        **std::ranges::max_element(group, {}, [](const ShownFinding* shown) {
          return std::pair(!shown->merged.finding.isBaselined, shown->merged.finding.severity);
        });
    const Finding& finding = worst.merged.finding;
    Json json = diagnostic(
        documents_.rangeOf(worst.includedAt), finding,
        format(group.size() == 1 ? "in {0}: {1}" : "in {0}: {1}; and {2:N} more like it",
               shortLocation(finding.where), messageOf(worst.merged, review_), group.size() - 1));
    // The finding itself is listed where it stands, once for all the files that include it.
    json["severity"] = hintSeverity;
    for (const ShownFinding* shown : group.take_front(relatedAtInclude))
      addRelated(json, documents_.locationOf(shown->merged.finding.where), shown->merged.message());
    add(worst.includedAt, std::string(infoOf(finding.rule).name), std::move(json));
  }

  const Review& review_;
  const Documents& documents_;
  std::map<const SourceFile*, std::uint64_t> hashes_;
  std::vector<PlacedDiagnostic> list_;
};

} // namespace

std::uint64_t textHashOf(const SourceFile& file) {
  return llvm::xxh3_64bits(file.text()) | 1U;
}

Json diagnosticOf(const ShownFinding& shown, const Review& review, const Documents& documents) {
  return diagnosticAt(shown.merged.finding, messageOf(shown.merged, review), documents);
}

PlacedDiagnostic diagnosticOf(const FileError& problem, SourceStore& store,
                              const Documents& documents, Severity severity, Rule rule) {
  const Origin& origin = problem.origin();
  return {.path = origin.path,
          .offset = origin.line,
          .subject = problem.reason(),
          .json = diagnostic(rangeAt(origin, store, documents), rule, severity, problem.reason())};
}

std::vector<PlacedDiagnostic> projectDiagnosticsOf(const Review& review,
                                                   const Documents& documents) {
  DiagnosticList list(review, documents);
  list.addFindings();
  return list.take();
}

std::vector<PlacedDiagnostic> documentDiagnosticsOf(const Review& review,
                                                    const Documents& documents) {
  DiagnosticList list(review, documents);
  list.addFindings();
  list.addPointers();
  return list.take();
}

} // namespace hlsl_layout::lsp
