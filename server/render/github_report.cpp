#include "server/render/github_report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace hlsl_layout {
namespace {

struct Annotation {
  const Finding* finding = nullptr;
  SourceRange where;
  std::string message;
  /// Of the pairs that have a fault at this place, all but the one in `message`.
  std::size_t others = 0;
};

std::string escapeForGitHub(std::string_view text, std::string_view reserved) {
  std::string escaped;
  for (const char letter : text)
    escaped += reserved.find(letter) == std::string_view::npos
                   ? std::string(1, letter)
                   : '%' + llvm::toHex(llvm::StringRef(&letter, 1));
  return escaped;
}

std::string commandOf(const Annotation& annotation, const Style& style) {
  const Finding& finding = *annotation.finding;
  const SourceFile& file = *annotation.where.file;
  const Position start = reportedPosition(file, annotation.where.begin);
  const Position end = reportedPosition(file, annotation.where.end);
  const std::string others =
      annotation.others == 0 ? "" : format("; and {0:N} more like it here", annotation.others);
  return format("::{0} file={1},line={2},endLine={3}{4},title={5}::{6}\n",
                finding.severity == Severity::Info ? "notice" : spelling(finding.severity),
                escapeForGitHub(style.path(file.path()), "%\r\n:,"), start.line, end.line,
                start.line == end.line ? format(",col={0},endColumn={1}", start.column, end.column)
                                       : "",
                infoOf(finding.rule).name, escapeForGitHub(annotation.message + others, "%\r\n"));
}

class AnnotationList {
public:
  explicit AnnotationList(const Style& style) : style_(style) {}

  void add(const ReportedFinding& reported) {
    const Finding& finding = reported.finding;
    const std::string own = standaloneMessage(reported, style_);
    if (finding.causes.empty())
      all_.push_back({&finding, finding.where, own});
    for (const FindingCause& cause : finding.causes) {
      if (cause.isBaselined)
        continue;
      const std::string& message = cause.message.empty() ? own : cause.message;
      addSide({&finding, cause.where, message});
      const SourceRange& other = cause.otherSide;
      if (other &&
          (other.file->path() != cause.where.file->path() || other.line() != cause.where.line()))
        addSide({&finding, other,
                 format("{0}; the other side is at {1}:{2}", message,
                        style_.path(cause.where.file->path()), cause.where.line() + 1)});
    }
  }

  const std::vector<Annotation>& all() const { return all_; }

private:
  void addSide(Annotation side) {
    const auto [place, isNew] = sides_.try_emplace(
        {side.where.file->path(), side.where.begin, side.finding->rule}, all_.size());
    if (isNew) {
      all_.push_back(std::move(side));
      return;
    }
    Annotation& known = all_[place->second];
    side.others = ++known.others;
    if (side.finding->severity > known.finding->severity)
      known = std::move(side);
  }

  const Style& style_;
  std::vector<Annotation> all_;
  std::map<std::tuple<std::string, std::uint32_t, Rule>, std::size_t> sides_;
};

} // namespace

void writeGitHubCommands(llvm::raw_ostream& out, std::span<const ReportedFinding> findings,
                         const Style& style) {
  AnnotationList list(style);
  for (const ReportedFinding& reported : findings)
    list.add(reported);
  for (const Annotation& annotation : list.all())
    out << commandOf(annotation, style);
}

} // namespace hlsl_layout
