#include "server/render/byte_map/byte_map_buffer.h"

#include "server/render/byte_map/byte_map_members.h"
#include "server/render/byte_map/byte_map_mirror.h"
#include "server/render/summaries.h"

#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

namespace hlsl_layout::byte_map {
namespace {

/// Of the causes that a card spells out, and of the members that it names for each.
constexpr std::size_t mostCauses = 20;
constexpr std::size_t mostFollowers = 6;

/// A paragraph for each difference that is no other's consequence, with the members it displaces.
template <typename One>
std::string causesAmong(const std::vector<One>& all, std::string_view cssClass,
                        llvm::function_ref<std::string(const One&)> textOf) {
  std::vector<std::vector<llvm::StringRef>> followers(all.size());
  for (const One& one : all)
    if (one.cause && !one.path.empty() && one.path != all[*one.cause].path)
      followers[*one.cause].push_back(one.path);
  std::string html;
  std::size_t count = 0;
  for (const auto& [one, displaced] : llvm::zip_equal(all, followers)) {
    if (one.cause || ++count > mostCauses)
      continue;
    std::string text = textOf(one) + ".";
    if (!displaced.empty())
      text += format(" That displaces {0}{1}.",
                     llvm::join(llvm::ArrayRef(displaced).take_front(mostFollowers), ", "),
                     displaced.size() > mostFollowers
                         ? format(" and {0:N} more", displaced.size() - mostFollowers)
                         : "");
    html += paragraph(cssClass, text);
  }
  return count > mostCauses
             ? html + paragraph(cssClass, format("And {0:N} more.", count - mostCauses))
             : html;
}

class BufferPainter {
public:
  BufferPainter(const BufferLayout& own, const Analysis& analysis, const Places& places)
      : own_(own), analysis_(analysis), places_(places),
        card_(cardAt(spelling(own.buffer->kind), own.buffer->name(), own.buffer->contents.site,
                     places)) {}

  Card paint(const BufferLayout* theirs) && {
    if (own_.unknown) {
      setUnknown(card_, summarize(own_));
      return std::move(card_);
    }
    card_.verdict = escaped(summarize(own_));
    std::string maps = addMirrors();
    if (theirs && !theirs->unknown)
      maps += addOtherTarget(*theirs);
    else if (theirs && analysis_.otherTarget)
      card_.body +=
          paragraph("unknown", format("{0}: {1}", otherTargetOf(analysis_), summarize(*theirs)));
    maps.insert(0, mapOf(own_, "own"));
    card_.body.insert(
        0, format(R"(<div class="maps" style="--digits:{0}">{1}</div>)", gutterWidth_, maps));
    return std::move(card_);
  }

private:
  std::string finish(Rows rows, std::string_view cssClass, std::string_view title,
                     std::uint64_t size, std::string_view marks) {
    std::string map = rows.finish(cssClass, title, format("{0}{1}", counted(size, "byte"), marks));
    gutterWidth_ = std::max(gutterWidth_, rows.gutterWidth());
    return map;
  }

  std::string mapOf(const BufferLayout& layout, std::string_view cssClass) {
    return finish(rowsOf(layout, marks_, places_), cssClass, describe(layout.packing),
                  layout.placed.size, strideBadge_);
  }

  // These return their maps. What there is to say about them goes to the card.

  std::string addOtherTarget(const BufferLayout& theirs) {
    const bool isVulkan = analysis_.unit.options.spirv;
    const std::vector<Difference> differences =
        differencesOf((isVulkan ? theirs : own_).placed, (isVulkan ? own_ : theirs).placed,
                      own_.buffer->kind == BufferKind::Structured);
    card_.hasComparison = !differences.empty();
    card_.verdict +=
        badge(differences.empty() ? "same" : "other",
              format("{0} {1}", differences.empty() ? "=" : "≠", otherTargetOf(analysis_)));
    if (differences.empty())
      return "";
    marks_.add(differences);
    marks_.addStrides(own_.placed, theirs.placed);
    if (differences.back().measure == Measure::ElementStride)
      strideBadge_ = badge("other", "≠ stride");
    card_.body += causesAmong<Difference>(differences, "drift other", [&](const Difference& one) {
      return inWords(one, own_.buffer->name());
    });
    return mapOf(theirs, "other");
  }

  std::string addMirrors() {
    std::string maps;
    std::map<HostLanguage, std::set<Verdict>> verdicts;
    for (const Mirror& mirror : analysis_.mirrors)
      if (mirror.buffer == own_.buffer && mirror.root) {
        verdicts[mirror.language].insert(mirror.verdict());
        maps += addMirror(mirror);
      }
    for (const auto& [language, all] : verdicts) {
      const std::string name(spelling(language));
      card_.verdict += all.contains(Verdict::Differs)   ? badge("error", "≠ " + name)
                       : all.contains(Verdict::Unknown) ? badge("warning", "? " + name)
                                                        : badge("good", "= " + name);
    }
    return maps;
  }

  std::string addMirror(const Mirror& mirror) {
    const std::string title = format(mirror.hostName.empty() ? "{0}" : "{0} {1}",
                                     spelling(mirror.language), mirror.hostName);
    if (mirror.unknown) {
      card_.body += paragraph("unknown", title + ": " + describe(*mirror.unknown));
      return "";
    }
    marks_.add(mirror, own_.placed);
    card_.body += causesAmong<Mismatch>(mirror.mismatches, "fault", [&](const Mismatch& one) {
      return format("{0} parts from {1} at byte {2:N}: {3}; {4}", title, mirror.hlslName, one.byte,
                    one.problem, one.advice);
    });
    if (mirror.pairing == Pairing::Inferred)
      card_.body += paragraph(
          "remark", format("{0}{1} is paired by {2}.", title,
                           mirror.hostWhere ? " (" + shortLocation(mirror.hostWhere) + ")" : "",
                           mirror.evidence));
    // An allocation has a stride, but no members to draw.
    if (mirror.allocation)
      return "";
    const bool hasOtherStride =
        !mirror.root->type().isNumeric() &&
        llvm::any_of(mirror.mismatches, [](const Mismatch& one) { return one.path.empty(); });
    return finish(rowsOf(mirror, own_.placed, places_), "cpp", title, mirror.host->size,
                  hasOtherStride ? badge("error", "✕ stride") : "");
  }

  const BufferLayout& own_;
  const Analysis& analysis_;
  const Places& places_;
  Card card_;
  Marks marks_;
  std::string strideBadge_;
  std::size_t gutterWidth_ = 0;
};

} // namespace

const char* otherTargetOf(const Analysis& analysis) {
  return analysis.unit.options.spirv ? "D3D" : "Vulkan";
}

Card cardOf(const BufferLayout& own, const BufferLayout* theirs, const Analysis& analysis,
            const Places& places) {
  return BufferPainter(own, analysis, places).paint(theirs);
}

} // namespace hlsl_layout::byte_map
