#include "analysis/measure/finding_key.h"

#include "analysis/files/paths.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace hlsl_layout {
namespace {

constexpr std::size_t longestKeyText = 80;

/// Only what no formatter and no code page changes.
std::string keyTextOf(const SourceRange& where) {
  std::string text;
  for (const char letter : where.text()) {
    if (text.size() == longestKeyText)
      break;
    if (llvm::isPrint(letter) && letter != ' ')
      text += letter;
  }
  return text;
}

std::string defaultAbout(const Finding& finding) {
  const SourceRange& owner = finding.owner;
  const bool isScope =
      owner.file == finding.where.file && owner != finding.where && owner.end > owner.begin &&
      llvm::all_of(owner.text(), [](char one) { return llvm::isAlnum(one) || one == '_'; }) &&
      !llvm::isDigit(owner.text().front());
  return (isScope ? keyTextOf(owner) + '.' : "") + keyTextOf(finding.where);
}

} // namespace

void nameFindings(std::span<Finding> findings) {
  std::map<std::tuple<const SourceFile*, Rule, std::string>, std::size_t> uses;
  for (Finding& finding : findings) {
    if (finding.about.empty())
      finding.about = defaultAbout(finding);
    if (const std::size_t use = ++uses[{finding.where.file, finding.rule, finding.about}]; use > 1)
      finding.about += format("#{0}", use);
  }
}

FindingName keyOf(const Finding& finding, const std::string& folder) {
  return {relativePath(finding.where.file->path(), folder), std::string(infoOf(finding.rule).name),
          finding.about};
}

std::string spelling(const FindingName& key) {
  return format("{0}:{1}:{2}", key.rule, key.file, key.about);
}

std::string bareHostName(std::string_view name) {
  const std::string_view scoped = name.substr(0, name.find_first_of("#{<"));
  return std::string(scoped.substr(scoped.find_last_of(":.") + 1));
}

PairName nameOf(const Mirror& mirror) {
  const auto pathOf = [](const SourceRange& where) { return where ? where.file->path() : ""; };
  return {mirror.hlslName, pathOf(mirror.hlslWhere), bareHostName(mirror.hostName),
          pathOf(mirror.hostWhere)};
}

void compareWithBaseline(Finding& finding, const BaselineFile& baseline) {
  const auto found = baseline.contents.findings.find(keyOf(finding, baseline.folder()));
  if (found == baseline.contents.findings.end())
    return;
  const KnownFinding& known = found->second;
  if (finding.severity > known.severity || finding.magnitude > known.amount)
    return;
  for (FindingCause& cause : finding.causes)
    cause.isBaselined = cause.name.empty() || known.causes.contains(cause.name);
  finding.isBaselined = llvm::all_of(finding.causes, std::mem_fn(&FindingCause::isBaselined));
}

} // namespace hlsl_layout
