#include "analysis/files/paths.h"
#include "analysis/fixes/mending_fix.h"
#include "analysis/measure/checks.h"
#include "analysis/measure/finding_key.h"
#include "analysis/model/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <set>

namespace hlsl_layout {
namespace {

constexpr std::size_t mostOtherCauses = 20;

Finding unknownFinding(const Mirror& mirror) {
  Finding finding{.where = mirror.origin,
                  .message = format("whether '{0}' matches its mirror{1} is unknown, because {2}",
                                    mirror.hlslName,
                                    mirror.hostName.empty() ? "" : " '" + mirror.hostName + "'",
                                    mirror.unknown->reason),
                  .owner = mirror.hlslWhere,
                  .isUnanswered = true};
  if (mirror.unknown->where)
    finding.related.push_back({mirror.unknown->where, "the cause is here"});
  return finding;
}

SourceRange shaderPlaceOf(const Mismatch& mismatch, const Mirror& mirror) {
  return mismatch.path.empty() || !mismatch.member->site.name ? mirror.hlslWhere
                                                              : mismatch.member->site.name;
}

RelatedLocation hostSideOf(const Mismatch& mismatch, const Mirror& mirror) {
  const std::string_view language = spelling(mirror.language);
  if (const auto& member = mismatch.hostMember; member && member->where)
    return {member->where,
            format(member->size == 0 ? "{0} has {1} '{2}'" : "{0} has {1} '{2}' at byte {3}",
                   language, member->typeName, member->path, member->offset)};
  if (const auto* add = std::get_if<remedy::AddMember>(&mismatch.remedy.change);
      add && add->before && add->before->where)
    return {add->before->where,
            format("'{0}' belongs before {1}'s '{2}'", add->name, language, add->before->name)};
  return {mirror.hostWhere, format(mirror.hostSize() ? "{0} '{1}' takes {2}" : "{0} '{1}'",
                                   language, mirror.hostName, counted(mirror.host->size, "byte"))};
}

std::string differenceText(const Mismatch& mismatch, const Mirror& mirror) {
  const std::string place = mirror.hostWhere ? " (" + shortLocation(mirror.hostWhere) + ")" : "";
  return format("'{0}' and {1} '{2}'{3} part at byte {4}: {5}; {6}", mirror.hlslName,
                spelling(mirror.language), mirror.hostName, place, mismatch.byte, mismatch.problem,
                mismatch.advice);
}

/// Shaders that come to the pair by other evidence still share the finding.
std::string pairSubjectOf(const Mirror& mirror) {
  return differenceText(mirror.mismatches.front(), mirror) + nameOf(mirror).hostFile;
}

/// The first difference, and what mending it would leave.
void addCauses(const Mirror& mirror, Finding& finding) {
  for (const Mismatch& mismatch : mirror.mismatches) {
    const bool isFirst = finding.causes.empty();
    if (mismatch.cause && !isFirst)
      continue;
    const SourceRange where = shaderPlaceOf(mismatch, mirror);
    RelatedLocation host = hostSideOf(mismatch, mirror);
    finding.causes.push_back({mismatch.path.empty() ? "(stride)" : mismatch.path, where, host.where,
                              isFirst ? "" : differenceText(mismatch, mirror)});
    if (finding.causes.size() > 1 + mostOtherCauses)
      continue;
    if (!isFirst)
      finding.related.push_back({where, "also, " + mismatch.problem});
    // In a shared header, both sides are one line.
    if (isFirst || (host.where && host.where.file->path() != where.file->path()))
      finding.related.push_back(std::move(host));
  }
}

/// As both a POSIX shell and PowerShell take it; and `cmd`, unless it holds a `$` or the like.
std::string shellWord(llvm::StringRef word) {
  const auto isPlain = [](char one) {
    return llvm::isAlnum(one) || llvm::StringRef("_./:+=-").contains(one);
  };
  if (!word.empty() && llvm::all_of(word, isPlain))
    return word.str();
  if (word.find_first_of("$`!\"\\") == llvm::StringRef::npos)
    return format("\"{0}\"", word);
  return format("'{0}'", llvm::join(llvm::split(word, '\''), R"('"'"')"));
}

/// It must work as printed, also where other files have the name or the buffer has other partners.
std::string rejectionAdvice(const Mirror& mirror, const Analysis& analysis, const Job& job) {
  // From elsewhere, a lone shader would not be taken with the same tree.
  const std::string current = currentFolder();
  const bool isHere = isInside(job.file, current) || isInside(current, job.root);
  const auto pathWord = [&](const std::string& path, const std::string& ending = "") {
    const std::string relative = relativePath(path, isHere ? current : job.root);
    return shellWord((relative.starts_with('-') ? "./" : "") + relative + ending);
  };
  std::string command =
      format("hlsl-layout pairs --reject {0} {1}", shellWord(mirror.hlslName), pathWord(job.file));
  if (mirror.hostWhere && llvm::any_of(analysis.mirrors, [&](const Mirror& other) {
        return other.hlslName == mirror.hlslName && other.hostWhere != mirror.hostWhere;
      }))
    command += " --partner " +
               pathWord(mirror.hostWhere.file->path(), format(":{0}", mirror.hostWhere.line() + 1));
  if (!job.typedArgs.empty())
    command += " -- " + llvm::join(llvm::map_range(job.typedArgs, shellWord), " ");
  return format("if this is not its partner, run{0}: {1}",
                isHere ? "" : " in " + relativePath(job.root, current), command);
}

/// Copies of one struct, as for two back ends, are told apart by their files.
std::string aboutOf(const Mirror& mirror, const Analysis& analysis) {
  const PairName name = nameOf(mirror);
  const bool hasCopy = llvm::any_of(analysis.mirrors, [&](const Mirror& other) {
    return other.hlslName == name.hlslName && bareHostName(other.hostName) == name.hostName &&
           nameOf(other).hostFile != name.hostFile;
  });
  return format("{0}{1}{2}", name.hlslName, mirror.unknown ? '?' : '~', name.hostName) +
         (hasCopy ? '@' + llvm::sys::path::filename(name.hostFile).str() : "");
}

/// Only a pair that is certain can fail a gate.
Severity ceilingOf(const Mirror& mirror) {
  return mirror.isHarmless                ? Severity::Info
         : mirror.grade == Grade::Certain ? Severity::Error
                                          : Severity::Warning;
}

Finding mismatchFinding(const Mirror& mirror) {
  const Mismatch& mismatch = mirror.mismatches.front();
  Finding finding{.severity = ceilingOf(mirror),
                  .where = shaderPlaceOf(mismatch, mirror),
                  .message = differenceText(mismatch, mirror),
                  .owner = mirror.hlslWhere,
                  .otherOwner = mirror.hostWhere};
  finding.subject = pairSubjectOf(mirror);
  addCauses(mirror, finding);
  if (mirror.isHarmless)
    finding.message += "; the shader reads no member that differs";
  if (mirror.pairing == Pairing::Inferred) {
    finding.message += format(" (paired by {0})", mirror.evidence);
    if (finding.where != mirror.hlslWhere)
      finding.related.push_back({mirror.hlslWhere, format("the shader's '{0}'", mirror.hlslName)});
  }
  return finding;
}

Finding strideFinding(const Mirror& mirror) {
  const Mismatch& mismatch = mirror.mismatches.front();
  const SourceRange where = mirror.buffer->contents.site.name;
  Finding finding{.severity = ceilingOf(mirror),
                  .where = where,
                  .message = format("'{0}' gets {1} '{2}' ({3}): {4}; {5} (paired by {6})",
                                    mirror.buffer->name(), spelling(mirror.language),
                                    mirror.hostName, shortLocation(mirror.hostWhere),
                                    mismatch.problem, mismatch.advice, mirror.evidence),
                  .related = {{mirror.hostWhere,
                               format("the stride is {0}", counted(mirror.host->size, "byte"))}},
                  .owner = mirror.hostWhere,
                  .causes = {{"(stride)", where, mirror.hostWhere}}};
  if (mirror.hlslWhere != where)
    finding.related.push_back(
        {mirror.hlslWhere, format("the shader's '{0}' takes {1}", mirror.hlslName,
                                  counted(mirror.root->size, "byte"))});
  if (mirror.allocation)
    finding.related.push_back({mirror.allocation->bound, "it is bound here"});
  return finding;
}

} // namespace

void checkMirrorMismatch(const Analysis& analysis, const Context& context, Findings& findings) {
  // A struct that several buffers hold is still one thing to mend.
  std::set<std::tuple<const SourceFile*, std::uint32_t, std::string, std::string>> seen;
  for (const Mirror& mirror : analysis.mirrors) {
    // Only a pair that someone named must be answered.
    if (mirror.unknown ? mirror.pairing != Pairing::Named : mirror.mismatches.empty())
      continue;
    Finding finding = mirror.unknown      ? unknownFinding(mirror)
                      : mirror.allocation ? strideFinding(mirror)
                                          : mismatchFinding(mirror);
    if (!seen.emplace(finding.where.file, finding.where.begin, mirror.hostName,
                      nameOf(mirror).hostFile)
             .second)
      continue;
    if (mirror.pairing == Pairing::Inferred && !mirror.allocation)
      finding.related.push_back({mirror.hostWhere, rejectionAdvice(mirror, analysis, context.job)});
    std::erase_if(finding.related, [](const RelatedLocation& related) { return !related.where; });
    finding.about = aboutOf(mirror, analysis);
    findings.push_back(std::move(finding));
  }
}

std::vector<Fix> fixMirrorMismatch(const Finding& finding, const Analysis& analysis,
                                   const Context& context) {
  const auto mirror = llvm::find_if(analysis.mirrors, [&](const Mirror& one) {
    return !one.mismatches.empty() &&
           (one.allocation ? strideFinding(one).message == finding.message
                           : pairSubjectOf(one) == finding.subject);
  });
  if (mirror == analysis.mirrors.end())
    return {};
  if (!mirror->allocation)
    return mendingFixes(*mirror, analysis, context);
  if (!mirror->allocation->remedy)
    return {{.obstacle = "the stride is not written as a number of its own"}};
  return {{.title = format("Make the stride of '{0}' {1}", mirror->hostName,
                           counted(mirror->root->size, "byte")),
           .edits = {*mirror->allocation->remedy},
           .mends = nameOf(*mirror)}};
}

} // namespace hlsl_layout
