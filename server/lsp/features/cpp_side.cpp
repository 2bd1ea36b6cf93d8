#include "server/lsp/features/cpp_side.h"

#include "server/lsp/review/cpp_members.h"
#include "server/render/summaries.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout::lsp {
namespace {

constexpr std::size_t partnersShown = 4;

std::uint64_t shaderOffsetOf(const Counterpart& member, const Mirror& mirror) {
  return member.shader->offset - mirror.root->offset;
}

void addMemberCard(Card& card, const Counterpart& member, const Mirror& mirror) {
  card.addHeading(format("{0}.{1}", hostNameOf(mirror), member.host.path), member.field->typeName);
  card.addLine(format("offset {0}, size {1}", member.host.offset, member.field->type->size));
  if (const Placed* shader = member.shader) {
    const SourceRange& name = shader->field->site.name;
    card.addHeading(format("HLSL {0}.{1}", mirror.hlslName, shader->name()),
                    shortLocation(name ? name : mirror.hlslWhere));
    card.addLine(format("{0}: offset {1}, size {2}", declarationOf(*shader->field),
                        shaderOffsetOf(member, mirror), shader->size));
  } else {
    card.addHeading("HLSL " + mirror.hlslName, shortLocation(mirror.hlslWhere));
    card.addLine("has no member at these bytes");
  }
  const auto own = llvm::find_if(mirror.mismatches, [&](const Mismatch& mismatch) {
    return (member.shader && mismatch.member == member.shader->field) ||
           (mismatch.hostMember && mismatch.hostMember->where == member.field->where);
  });
  if (own != mirror.mismatches.end())
    card.addLine("mismatch: " + own->problem);
  else if (!mirror.mismatches.empty())
    card.addLine(format("the two part at byte {0}", mirror.mismatches.front().byte));
  addEvidence(card, mirror);
}

void addStructCard(Card& card, const Mirror& mirror) {
  card.addHeading(hostNameOf(mirror),
                  mirror.hostSize()
                      ? format(mirror.allocation ? "stride {0}" : "size {0}", *mirror.hostSize())
                      : std::string());
  card.addHeading("HLSL " + mirror.hlslName, shortLocation(mirror.hlslWhere));
  if (mirror.root)
    card.addLine(format("size {0}", mirror.root->elementSize));
  card.addLine(describeVerdict(mirror));
  addEvidence(card, mirror);
}

} // namespace

std::vector<const Mirror*> mirrorsOf(const Review& review) {
  std::vector<const Mirror*> mirrors;
  std::set<std::tuple<std::string, std::string, Verdict>> seen;
  const auto addFrom = [&](const Analysis& analysis) {
    for (const Mirror& mirror : analysis.mirrors)
      if (isDeclaredApart(mirror) && mirror.hlslWhere &&
          seen.emplace(mirror.hostName,
                       format("{0} {1}", mirror.hlslWhere.file->path(), mirror.hlslWhere.begin),
                       mirror.verdict())
              .second)
        mirrors.push_back(&mirror);
  };
  if (review.analysis)
    addFrom(*review.analysis);
  for (const ShownShader& partner : review.partners)
    addFrom(*partner.analysis);
  return mirrors;
}

SourceRange inDocument(const SourceRange& place, const Review& review) {
  const SourceFile& text = *review.text;
  const bool isHere = place.file == &text || (place && place.file->path() == text.path() &&
                                              place.file->text() == text.text());
  return isHere ? SourceRange{&text, place.begin, place.end} : SourceRange();
}

std::string hostNameOf(const Mirror& mirror) {
  return format(mirror.hostName.empty() ? "{0}" : "{0} {1}", spelling(mirror.language),
                mirror.hostName);
}

std::string describeVerdict(const Mirror& mirror) {
  if (mirror.unknown)
    return describe(*mirror.unknown);
  return mirror.mismatches.empty() ? "matches" : "mismatch: " + mirror.mismatches.front().problem;
}

void addEvidence(Card& card, const Mirror& mirror) {
  if (mirror.pairing == Pairing::Inferred && !mirror.evidence.empty())
    card.addLine("paired by " + mirror.evidence);
}

std::optional<Hover> cppHoverAt(const Review& review, std::uint32_t offset, Markup markup) {
  Card card(markup);
  SourceRange found;
  std::size_t count = 0;
  const auto isHit = [&](const SourceRange& name) {
    if (name.begin > offset || offset > name.end || !inDocument(name, review))
      return false;
    found = inDocument(name, review);
    return ++count <= partnersShown;
  };
  for (const Mirror* mirror : mirrorsOf(review)) {
    if (isHit(mirror->hostWhere))
      addStructCard(card, *mirror);
    for (const Counterpart& member : counterpartsIn(*mirror))
      if (isHit(member.field->where))
        addMemberCard(card, member, *mirror);
  }
  if (count > partnersShown)
    card.addLine("and " + counted(count - partnersShown, "more use"));
  return found ? std::optional(Hover{card.text(), found}) : std::nullopt;
}

void addCppHints(const SourceRange& range, const Review& review, const Documents& documents,
                 Json& hints) {
  std::map<std::uint32_t, std::string> labels;
  for (const Mirror* mirror : mirrorsOf(review)) {
    for (const Counterpart& member : counterpartsIn(*mirror)) {
      const SourceRange name = inDocument(member.field->where, review);
      if (!name.touches(range))
        continue;
      // After the declaration, unless that goes on to another name or line.
      const std::string& text = name.file->text();
      const std::size_t stop = text.find_first_of(";,\n", name.end);
      const bool endsThere = stop != std::string::npos && text[stop] == ';';
      std::string& label = labels[endsThere ? static_cast<std::uint32_t>(stop + 1) : name.end];
      if (member.shader && member.isMoved)
        label = format("offset {0}, but '{1}' is at {2} in HLSL", member.host.offset,
                       member.shader->name(), shaderOffsetOf(member, *mirror));
      else if (label.empty())
        label = format("offset {0}", member.field->offset);
    }
  }
  for (const auto& [at, label] : labels)
    hints.push_back({{"position", documents.positionOf(*range.file, at)},
                     {"label", label},
                     {"paddingLeft", true}});
}

void addCppLenses(const Review& review, const std::string& command, const Documents& documents,
                  Json& lenses) {
  std::map<std::uint32_t, std::size_t> counts;
  for (const Mirror* mirror : mirrorsOf(review)) {
    const SourceRange name = inDocument(mirror->hostWhere, review);
    if (!name || ++counts[name.begin] > partnersShown)
      continue;
    const std::string title = format("{0} HLSL {1} ({2})",
                                     mirror->unknown              ? "not compared with"
                                     : mirror->mismatches.empty() ? "matches"
                                                                  : "differs from",
                                     mirror->hlslName, shortLocation(mirror->hlslWhere));
    lenses.push_back({{"range", documents.rangeOf(name)},
                      {"command", {{"title", title}, {"command", command}}}});
  }
}

} // namespace hlsl_layout::lsp
