#include "server/render/json_report.h"

#include "analysis/measure/analysis.h"
#include "analysis/measure/finding_key.h"
#include "analysis/project/variant.h"
#include "server/render/json_stream.h"

namespace hlsl_layout {
namespace {

constexpr const char* opening = R"({"version":1,"units":[)";

class Writer {
public:
  Writer(std::string& text, const Style& style) : json_(text), style_(style) {}

  void writeAnswers(const Analysis& analysis, const Settings& settings) {
    json_.object([&] {
      list("buffers", analysis.buffers, [&](const BufferLayout& layout) { writeBuffer(layout); });
      list("entryPoints", analysis.budgets, [&](const Budget& budget) {
        writeEntryPoint(budget, analysis.groupOf(*budget.entry), settings);
      });
      if (!analysis.sizeBudgets.empty())
        list("sizes", analysis.sizeBudgets, [&](const SizeBudget& size) { writeSize(size); });
      list("diagnostics", analysis.findings,
           [&](const Finding& finding) { writeFinding(finding); });
      if (!analysis.unanswered.empty())
        list("unanswered", analysis.unanswered, [&](const Unknown& unknown) {
          writePlace(unknown.where);
          text("message", unknown.reason);
        });
    });
  }

  void writeJob(const Job& job) {
    json_.object([&] {
      text("file", style_.path(job.file));
      json_.key("args").array([&] {
        for (const std::string& argument : job.args)
          json_.value(argument);
      });
      nlohmann::ordered_json variant;
      for (const auto& [name, value] : job.variant)
        variant[name] =
            value == unsetValue ? nlohmann::ordered_json() : nlohmann::ordered_json(value);
      if (!job.variant.empty())
        json_.key("variant").value(variant);
      if (job.isOptional)
        json_.key("optional").value(true);
    });
  }

private:
  void text(std::string_view key, std::string_view value) { json_.key(key).value(value); }

  template <typename Items, typename Write>
  void list(std::string_view key, const Items& items, Write write) {
    json_.key(key).array([&] {
      for (const auto& item : items)
        json_.object([&] { write(item); });
    });
  }

  void numberOrUnknown(std::string_view key, std::uint64_t value,
                       const std::optional<Unknown>& unknown) {
    if (!unknown) {
      json_.number(key, value);
      return;
    }
    json_.key(key).value(nullptr);
    text("unknown", unknown->reason);
  }

  void writePlace(const SourceRange& where) {
    const Position position = reportedPosition(*where.file, where.begin);
    text("file", style_.path(where.file->path()));
    json_.number("line", position.line);
    json_.number("column", position.column);
  }

  void writeBuffer(const BufferLayout& layout) {
    text("name", layout.buffer->name());
    text("kind", spelling(layout.buffer->kind));
    numberOrUnknown("size", layout.placed.size, layout.unknown);
    if (!layout.unknown)
      json_.number("usedBytes", layout.placed.usedBytes);
    text("packing", describe(layout.packing));
    writePlace(layout.buffer->contents.site.name);
    list("members", layout.placed.members, [&](const Placed& member) { writeMember(member); });
  }

  void writeMember(const Placed& member) {
    text("name", member.name());
    text("type", spelling(member.type()));
    json_.number("offset", member.offset);
    json_.number("size", member.size);
    if (member.field->bitWidth) {
      json_.number("bitOffset", member.bitOffset);
      json_.number("bitWidth", *member.field->bitWidth);
    }
    if (member.type().isArray())
      json_.number("arrayStride", member.arrayStride);
    if (member.matrixStride != 0)
      json_.number("matrixStride", member.matrixStride);
    auto gaps = innerGaps(member);
    if (member.gapBefore.size != 0)
      gaps.insert(gaps.begin(), member.gapBefore);
    if (!gaps.empty())
      list("padding", gaps, [&](const Gap& gap) {
        json_.number("offset", gap.offset);
        json_.number("size", gap.size);
        json_.number("count", gap.count);
        text("reason", describe(gap, member.name()));
      });
    list("members", member.members, [&](const Placed& inner) { writeMember(inner); });
  }

  void writeEntryPoint(const Budget& budget, const execute::GroupReport* group,
                       const Settings& settings) {
    text("name", budget.entry->name);
    text("stage", spelling(budget.entry->stage));
    writePlace(budget.entry->site.name);
    json_.key("groupshared").object([&] {
      numberOrUnknown("bytes", budget.bytes, budget.unknown);
      json_.number("limit", budget.limit);
      if (effectiveLimit(budget, settings) != budget.limit)
        json_.number("budget", effectiveLimit(budget, settings));
      if (!budget.unknown)
        json_.number("certainBytes", budget.exactBytes);
      list("variables", budget.contributions, [&](const Contribution& part) {
        text("name", part.variable->declaration.name);
        text("type", spelling(part.variable->declaration.type));
        json_.number("bytes", part.bytes);
        writePlace(part.variable->declaration.site.name);
      });
      if (group)
        writeGroup(*group);
    });
  }

  void writeGroup(const execute::GroupReport& group) {
    text("followed", spelling(group.coverage));
    if (group.obstacle)
      text("notFollowedBecause", group.obstacle->reason);
    list("barriers", group.barriers, [&](const execute::BarrierUse& barrier) {
      writePlace(barrier.where);
      json_.key("waits").value(barrier.waits);
      json_.key("fences").value(barrier.fences);
      json_.key("orders").array([&] {
        for (const std::string& variable : barrier.orders)
          json_.value(variable);
      });
    });
  }

  void writeSize(const SizeBudget& size) {
    text("name", size.name);
    text("kind", spelling(size.kind));
    writePlace(size.where);
    numberOrUnknown("bytes", size.bytes, size.unknown);
    if (!size.unknown)
      json_.number("limit", size.limit);
    text("grantor", size.grantor);
    if (size.grantedAt)
      json_.key("grantedAt").object([&] { writePlace(size.grantedAt); });
  }

  void writeFinding(const Finding& finding) {
    text("rule", infoOf(finding.rule).name);
    text("severity", spelling(finding.severity));
    writePlace(finding.where);
    const Position end = reportedPosition(*finding.where.file, finding.where.end);
    json_.number("endLine", end.line);
    json_.number("endColumn", end.column);
    text("message", finding.message);
    text("key", spelling(keyOf(finding, style_.folder)));
    if (finding.isBaselined)
      json_.key("baselined").value(true);
    if (!finding.related.empty())
      list("related", finding.related, [&](const RelatedLocation& related) {
        writePlace(related.where);
        text("message", related.message);
      });
  }

  JsonStream json_;
  const Style& style_;
};

} // namespace

std::string answersAsJson(const Analysis& analysis, const Settings& settings, const Style& style) {
  std::string text;
  Writer(text, style).writeAnswers(analysis, settings);
  return text;
}

void JsonReport::add(const Job& job, std::string_view answers) {
  std::string text;
  Writer(text, style_).writeJob(job);
  // Two objects become one.
  text.back() = ',';
  out_ << (std::exchange(isOpen_, true) ? "," : opening) << '\n' << text << answers.substr(1);
}

void JsonReport::close(const nlohmann::ordered_json& totals) {
  out_ << (isOpen_ ? "" : opening) << "\n]"
       << (totals.empty() ? "}" : "," + jsonText(totals).substr(1)) << '\n';
}

} // namespace hlsl_layout
