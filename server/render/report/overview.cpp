#include "server/render/report/overview.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <cmath>

namespace hlsl_layout::report {
namespace {

using byte_map::badge;
using byte_map::escaped;

/// The rest of a list is folded.
constexpr std::size_t rowsShown = 6;

/// One list of the overview, under its totals.
struct Listing {
  std::string_view cssClass;
  std::string_view title;
  std::string_view whenEmpty;
  /// Markup.
  std::vector<std::string> rows;
  /// The large figure, the words beside it, and the class that colours it.
  std::string figure;
  std::string caption;
  std::string_view mood;
};

std::string linkTo(const Entry* entry, std::string_view text) {
  return entry ? format(R"(<a href="#{0}">{1}</a>)", entry->id, escaped(text))
               : format("<b>{0}</b>", escaped(text));
}

std::string placeOf(const Spot& spot, const Style& style) {
  return format(R"(<span class="where" title="{0}">{1}:{2}</span>)", escaped(style.path(spot.path)),
                escaped(llvm::sys::path::filename(spot.path)), spot.line);
}

/// All three are markup.
std::string rowOf(std::string_view lead, std::string_view subject, std::string_view detail) {
  return format("<li><span>{0}</span><div>{1}<p>{2}</p></div></li>\n", lead, subject, detail);
}

std::string meterOf(double share, std::string_view cssClass, std::string_view text) {
  return format(R"(<span class="meter {0}" style="--share:{1:F1}%">{2}</span>)", cssClass,
                100 * std::min(share, 1.0), text);
}

Listing findingsOf(const Contents& contents, const Style& style) {
  Listing listing{"findings", "Findings", "No findings."};
  std::vector<const ReportedFinding*> sorted;
  std::map<Severity, std::size_t> counts;
  for (const ReportedFinding& reported : contents.findings) {
    sorted.push_back(&reported);
    ++counts[reported.finding.severity];
  }
  std::ranges::stable_sort(sorted, std::greater(),
                           [](const ReportedFinding* one) { return one->finding.severity; });
  for (const ReportedFinding* reported : sorted) {
    const Finding& finding = reported->finding;
    const Entry* entry = contents.catalogue.entryAt(
        spotOf(finding.owner ? finding.owner : finding.where), reported->shader);
    // A size's owner is the place that grants it.
    if (!entry)
      entry = contents.catalogue.budgetAt(spotOf(finding.where), reported->shader);
    listing.rows.push_back(
        rowOf(badge(spelling(finding.severity), spelling(finding.severity)),
              format("{0} {1} <code>{2}</code>", entry ? linkTo(entry, entry->card.name) : "",
                     placeOf(spotOf(finding.where), style), infoOf(finding.rule).name),
              escaped(standaloneMessage(*reported, style))));
  }
  listing.figure = counted(counts[Severity::Error], "error");
  listing.caption = format("{0} and {1}", counted(counts[Severity::Warning], "warning"),
                           counted(counts[Severity::Info], "note"));
  listing.mood = counts[Severity::Error] > 0     ? "error"
                 : counts[Severity::Warning] > 0 ? "warning"
                                                 : "good";
  return listing;
}

std::string detailOf(const PairRow& row, const Style& style) {
  std::vector<std::string> parts;
  if (!row.reason.empty())
    parts.push_back(escaped((row.verdict == Verdict::Unknown ? "because " : "") + row.reason));
  if (!row.hostName.empty())
    parts.push_back(format("<code>{0}</code> {1}, {2}", escaped(row.hostName),
                           row.hostWhere.path.empty() ? "" : placeOf(row.hostWhere, style),
                           row.pairing == Pairing::Named ? "named"
                           : row.pairing == Pairing::SharedHeader
                               ? "in a shared header"
                               : "paired by " + escaped(row.evidence)));
  return llvm::join(parts, "<br>");
}

Listing pairsOf(const Contents& contents, const Style& style) {
  Listing listing{"pairs", "CPU pairs", "No buffer was compared with CPU code."};
  std::map<Verdict, std::size_t> counts;
  for (const auto& [verdict, cssClass] :
       {std::pair(Verdict::Differs, "error"), std::pair(Verdict::Unknown, "warning"),
        std::pair(Verdict::Matches, "good"), std::pair(Verdict::NoPartner, "")})
    for (const PairRow& row : contents.pairs)
      if (row.verdict == verdict) {
        ++counts[verdict];
        const std::string name =
            row.name == row.hlslName ? row.name : format("{0} ({1})", row.name, row.hlslName);
        listing.rows.push_back(rowOf(badge(cssClass, spelling(verdict)),
                                     linkTo(contents.catalogue.entryAt(row.where), name) + " " +
                                         placeOf(row.where, style),
                                     detailOf(row, style)));
      }
  const std::size_t differing = counts[Verdict::Differs];
  listing.figure = format("{0:N} {1}", differing, differing == 1 ? "differs" : "differ");
  listing.caption =
      format("{0:N} matching, {1:N} unknown, {2:N} with no partner", counts[Verdict::Matches],
             counts[Verdict::Unknown], counts[Verdict::NoPartner]);
  listing.mood = differing > 0                  ? "error"
                 : counts[Verdict::Unknown] > 0 ? "warning"
                 : counts[Verdict::Matches] > 0 ? "good"
                                                : "";
  return listing;
}

Listing budgetsOf(const Contents& contents, const Style& style) {
  Listing listing{"budgets", "Budgets", "No entry point uses a budget."};
  std::size_t over = 0;
  std::size_t unknown = 0;
  for (const WorstBudget& budget : contents.catalogue.budgets()) {
    const std::string subject =
        format(R"({0} <span class="where">{1}</span>)", linkTo(budget.entry, budget.card.name),
               escaped(style.path(budget.shader)));
    const auto& usage = budget.card.usage;
    if (!usage) {
      ++unknown;
      listing.rows.push_back(rowOf(badge("warning", "unknown"), subject, escaped(budget.variant)));
      continue;
    }
    const bool isOver = usage->bytes > usage->limit;
    over += isOver ? 1 : 0;
    // Rounded away from 100%, which then means exactly full.
    const double share = 100 * usage->share();
    listing.rows.push_back(
        rowOf(meterOf(usage->share(), isOver ? "error" : "",
                      usage->limit == 0
                          ? "over"
                          : format("{0:F0}%", isOver ? std::ceil(share) : std::floor(share))),
              subject,
              format("{0}: {1:N} of {2:N} bytes{3}", usage->resource, usage->bytes, usage->limit,
                     budget.variant.empty() ? "" : ", worst with " + escaped(budget.variant))));
  }
  listing.figure = format("{0:N} over", over);
  listing.caption =
      format("{0:N} within, {1:N} unknown", listing.rows.size() - over - unknown, unknown);
  listing.mood = over > 0 ? "error" : unknown > 0 ? "warning" : listing.rows.empty() ? "" : "good";
  return listing;
}

Listing savingsOf(const Contents& contents, const Style& style) {
  Listing listing{"savings", "Repacking", "No other order makes a buffer smaller."};
  std::vector<const Entry*> sorted = contents.catalogue.entries();
  std::erase_if(sorted, [](const Entry* entry) { return entry->savableBytes == 0; });
  std::ranges::stable_sort(sorted, std::greater(), &Entry::savableBytes);
  std::uint64_t total = 0;
  for (const Entry* entry : sorted) {
    total += entry->savableBytes;
    listing.rows.push_back(
        rowOf(meterOf(static_cast<double>(entry->savableBytes) /
                          static_cast<double>(sorted.front()->savableBytes),
                      "", format("{0:N} B", entry->savableBytes)),
              linkTo(entry, entry->card.name) + " " + placeOf(*entry->declarations.begin(), style),
              format("{0} of {1:N} bytes would take {2:N}; used by {3}", escaped(entry->card.kind),
                     entry->bytes, entry->bytes - entry->savableBytes,
                     counted(entry->users.size(), "shader"))));
  }
  listing.figure = counted(total, "byte");
  listing.caption = format("to save in {0}", counted(sorted.size(), "layout"));
  return listing;
}

std::string panelOf(const Listing& listing) {
  const llvm::ArrayRef<std::string> rows = listing.rows;
  std::string html = rows.empty() ? byte_map::paragraph("empty", listing.whenEmpty)
                                  : "<ul>" + llvm::join(rows.take_front(rowsShown), "") + "</ul>";
  if (rows.size() > rowsShown)
    html +=
        format(R"(<details class="more"><summary>{0:N} more</summary>{1}</details>)",
               rows.size() - rowsShown,
               byte_map::deferred("<ul>" + llvm::join(rows.drop_front(rowsShown), "") + "</ul>"));
  return format(R"(<article class="{0} {1}"><h2>{2}</h2><p class="total"><b>{3}</b> {4}</p>{5})"
                "</article>\n",
                listing.cssClass, listing.mood, listing.title, listing.figure, listing.caption,
                html);
}

} // namespace

std::string overviewOf(const Contents& contents, const Style& style) {
  std::string html;
  for (const auto listingOf : {findingsOf, pairsOf, budgetsOf, savingsOf})
    html += panelOf(listingOf(contents, style));
  return R"(<div class="overview">)" + html + "</div>\n";
}

} // namespace hlsl_layout::report
