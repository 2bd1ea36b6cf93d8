#include "server/lsp/features/hover.h"

#include "analysis/layout/agreement.h"
#include "analysis/project/variant.h"
#include "server/lsp/features/barrier_hover.h"
#include "server/lsp/features/card.h"
#include "server/lsp/features/cpp_side.h"
#include "server/lsp/features/row_map.h"
#include "server/lsp/features/vertex_hover.h"
#include "server/render/summaries.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::lsp {
namespace {

constexpr std::size_t placementsShown = 4;
constexpr std::size_t linesInList = 6;

std::string positionOf(const Placement& placement) {
  const Placed& placed = *placement.placed;
  std::string line = "offset " + std::to_string(placed.offset);
  if (placement.layout->buffer->holdsConstants())
    line += " (" + registerAt(placed.offset) + ")";
  line += ", size " + std::to_string(placed.size);
  if (placed.field->bitWidth)
    line += format(", {0} from bit {1}", counted(*placed.field->bitWidth, "bit"), placed.bitOffset);
  if (placed.type().isArray())
    line += ", array stride " + std::to_string(placed.arrayStride);
  if (placed.matrixStride != 0)
    line += ", matrix stride " + std::to_string(placed.matrixStride);
  if (const Placed& parent = *placement.parent->placed; parent.offset != 0)
    line +=
        format("; {0} into '{1}'", counted(placed.offset - parent.offset, "byte"), parent.name());
  return line;
}

/// The first for each set of rules, then the others; only those of `root`, if it has any.
std::vector<const Placement*> inShownOrder(std::vector<const Placement*> all,
                                           const SourceRange& root) {
  const auto isOfRoot = [&](const Placement* placement) {
    for (; placement; placement = placement->parent)
      if (placement->placed->field->site.name == root)
        return true;
    return false;
  };
  if (all.size() > 1 && root && llvm::any_of(all, isOfRoot))
    std::erase_if(all, std::not_fn(isOfRoot));
  auto firsts = all.begin();
  for (auto next = all.begin(); next != all.end(); ++next)
    if (std::none_of(all.begin(), firsts, [&](const Placement* first) {
          return first->layout->packing == (*next)->layout->packing;
        }))
      std::rotate(firsts++, next, next + 1);
  return all;
}

class HoverWriter {
public:
  HoverWriter(const Review& review, const ShownShader& shader, Markup markup)
      : review_(review), shader_(shader), analysis_(*shader.analysis), card_(markup) {}

  std::string write(const Places::Hit& hit) {
    const Symbol& symbol = *hit.symbol;
    if (!symbol.members.empty())
      addMember(symbol, hit.root);
    for (const BufferLayout* layout : llvm::ArrayRef(symbol.buffers).take_front(placementsShown))
      addBuffer(*layout);
    if (symbol.buffers.empty() && symbol.members.empty() && !symbol.instances.empty())
      addStruct(symbol);
    if (symbol.variable)
      addVariable(*symbol.variable);
    for (const Budget* budget : llvm::ArrayRef(symbol.budgets).take_front(placementsShown))
      addBudget(*budget);
    addSizeBudgets(symbol);
    if (symbol.unknown)
      card_.addLine("Layout " + describe(*symbol.unknown));
    if (!card_.text().empty())
      addContext();
    return card_.text();
  }

private:
  void addMember(const Symbol& symbol, const SourceRange& root) {
    const std::vector<const Placement*> all = inShownOrder(symbol.members, root);
    const Field& field = *all.front()->placed->field;
    card_.addDeclaration(declarationOf(field));
    for (const Placement* placement : llvm::ArrayRef(all).take_front(placementsShown)) {
      const Placed& placed = *placement->placed;
      const BufferLayout& layout = *placement->layout;
      const std::string path = placement->path();
      card_.addHeading(layout.buffer->name() + "." + path, rulesOf(layout, symbol));
      card_.addLine(positionOf(*placement));
      addDifferences(layout, placed);
      addGap(placed.gapBefore, placed, "before it");
      for (const Gap& gap : innerGaps(placed))
        addGap(gap, placed, "inside it");
      addSpread(review_.spread.ofMember(*layout.buffer, path));
      card_.addFigure(rowMapOf(layout, placed));
    }
    addRest(all.size(), placementsShown, "use");
    for (const Facing& facing : facingMember(analysis_.mirrors, field.site.name))
      addFacing(facing, field);
  }

  void addBuffer(const BufferLayout& layout) {
    const Buffer& buffer = *layout.buffer;
    card_.addHeading(format("{0} {1}", spelling(buffer.kind), buffer.name()),
                     describe(layout.packing));
    card_.addLine(layout.unknown ? "Layout " + summarize(layout)
                                 : format("size {0}; {1}", layout.placed.size, summarize(layout)));
    addSpread(review_.spread.ofMember(buffer, ""));
    if (layout.unknown)
      return;
    addGapsOf(layout.placed);
    addDifferences(layout, layout.placed);
    card_.addFigure(rowMapOf(layout, layout.placed));
    for (const Mirror& mirror : analysis_.mirrors)
      if (mirror.buffer == &buffer && (!mirror.root || mirror.root == &layout.placed))
        addMirror(mirror);
  }

  void addStruct(const Symbol& symbol) {
    const Record& record = *symbol.instances.front()->placed->type().record;
    card_.addDeclaration("struct " + record.name);
    std::vector<std::pair<Packing, const Record*>> shown;
    for (const Placement* instance : symbol.instances) {
      const BufferLayout& user = *instance->layout;
      const std::pair key(user.packing, instance->placed->type().record.get());
      if (llvm::is_contained(shown, key) || shown.size() == placementsShown)
        continue;
      shown.push_back(key);
      Field element{.name = key.second->name, .type = instance->placed->type()};
      element.type.dimensions.clear();
      const BufferLayout alone{.packing = user.packing, .placed = layOut(element, user.packing)};
      const Placed& placed = alone.placed;
      card_.addHeading(symbol.isSupposed ? element.name
                                         : element.name + " in " + user.buffer->name(),
                       rulesOf(user, symbol));
      card_.addLine(format("size {0}, array stride {1}; {2} of padding", placed.size,
                           strideOf(placed),
                           counted(placed.size - std::min(placed.size, placed.usedBytes), "byte")));
      addGapsOf(placed);
      card_.addFigure(rowMapOf(alone, placed));
    }
    std::vector<std::string_view> mirrored;
    for (const Mirror& mirror : analysis_.mirrors)
      if (mirror.hlslWhere == record.site.name &&
          (!mirror.mismatches.empty() || !llvm::is_contained(mirrored, mirror.hostName))) {
        mirrored.push_back(mirror.hostName);
        addMirror(mirror);
      }
  }

  void addVariable(const GroupsharedVariable& variable) {
    const Field& field = variable.declaration;
    if (variable.unknown) {
      card_.addHeading("groupshared " + field.name, "size " + describe(*variable.unknown));
      return;
    }
    const std::uint64_t bytes = tightBytes(field.type, analysis_.unit.options.halfStorage);
    card_.addDeclaration((variable.isStatic ? "static groupshared " : "groupshared ") +
                         declarationOf(field));
    card_.addHeading(counted(bytes, "byte") + " of groupshared memory", "");
    addSpread(review_.spread.ofVariable(variable));
    std::size_t users = 0;
    for (const Budget& budget : analysis_.budgets)
      for (const Contribution& part : budget.contributions)
        if (part.variable == &variable && ++users <= linesInList)
          card_.addLine(
              format(part.bytes == bytes ? "'{0}' reaches it, and uses {1} in all"
                                         : "'{0}' counts {2:N} for it, and uses {1} in all",
                     budget.entry->name, summarize(budget, review_.settings()), part.bytes));
    addRest(users, linesInList, "entry point");
    if (users == 0 && !analysis_.budgets.empty() &&
        llvm::none_of(analysis_.budgets, [](const Budget& one) { return one.unknown.has_value(); }))
      card_.addLine("No entry point reaches it, so it counts against no budget.");
  }

  void addBudget(const Budget& budget) {
    const std::string headroom = headroomOf(budget, review_.settings());
    card_.addHeading(budget.entry->name, format("{0} entry point", spelling(budget.entry->stage)));
    card_.addLine(format(headroom.empty() ? "groupshared: {0}" : "groupshared: {0}, {1}",
                         summarize(budget, review_.settings()), headroom));
    if (const execute::GroupReport* group = analysis_.groupOf(*budget.entry))
      card_.addLine(summarize(*group));
    addSpread(review_.spread.ofEntryPoint(*budget.entry));
    if (budget.unknown)
      return;
    std::vector<std::string> rows;
    for (const Contribution& part : llvm::ArrayRef(budget.contributions).take_front(linesInList))
      rows.push_back(format("{0,7:N}  {1}  ({2})", part.bytes,
                            declarationOf(part.variable->declaration),
                            shortLocation(part.variable->declaration.site.name)));
    card_.addFigure(llvm::join(rows, "\n"));
    addRest(budget.contributions.size(), linesInList, "variable");
  }

  void addSizeBudgets(const Symbol& symbol) {
    for (const SizeBudget& budget : analysis_.sizeBudgets) {
      const auto isOfBuffer = [&](const BufferLayout* one) { return one->buffer == budget.buffer; };
      const auto isOfEntry = [&](const Budget* one) {
        return !budget.buffer && one->entry->name == budget.name;
      };
      if (llvm::none_of(symbol.buffers, isOfBuffer) && llvm::none_of(symbol.budgets, isOfEntry))
        continue;
      card_.addHeading(describe(budget), "");
      if (!budget.unknown)
        card_.addLine(format(budget.grantedAt ? "{0} sets the limit ({1})" : "{0} sets the limit",
                             budget.grantor,
                             budget.grantedAt ? shortLocation(budget.grantedAt) : ""));
    }
  }

  /// Between D3D and Vulkan, where the shader is built for both.
  void addDifferences(const BufferLayout& own, const Placed& placed) {
    if (!analysis_.otherTarget ||
        !llvm::is_contained(llvm::make_pointer_range(analysis_.buffers), &own))
      return;
    const BufferLayout* other = analysis_.counterpartIn(*analysis_.otherTarget, own);
    if (!other || other->unknown)
      return;
    const bool isVulkan = analysis_.unit.options.spirv;
    for (const Difference& one :
         differencesOf((isVulkan ? *other : own).placed, (isVulkan ? own : *other).placed,
                       own.buffer->kind == BufferKind::Structured))
      if ((isVulkan ? one.counterpart : one.member) == &placed)
        card_.addLine(inWords(one, own.buffer->name()));
  }

  static std::string rulesOf(const BufferLayout& layout, const Symbol& symbol) {
    return std::string(symbol.isSupposed ? "in no buffer here; by " : "")
        .append(describe(layout.packing));
  }

  void addGap(const Gap& gap, const Placed& member, std::string_view where) {
    if (gap.size != 0)
      card_.addLine(format("{0} of padding {1}: {2}", counted(gap.totalBytes(), "byte"), where,
                           describe(gap, member.name())));
  }

  void addGapsOf(const Placed& root) {
    std::size_t count = 0;
    const auto add = [&](const Gap& gap, const Placed& member) {
      if (gap.size != 0 && ++count <= linesInList)
        addGap(gap, member, format("from offset {0}", gap.offset));
    };
    forEachMember(root, [&](const Placed& member, const std::string&) {
      add(member.gapBefore, member);
      for (const Gap& gap : innerGaps(member))
        add(gap, member);
    });
    for (const Gap& gap : innerGaps(root))
      add(gap, root);
    addRest(count, linesInList, "gap");
  }

  void addMirror(const Mirror& mirror) {
    card_.addHeading(hostNameOf(mirror), mirror.hostWhere ? shortLocation(mirror.hostWhere) : "");
    card_.addLine(describeVerdict(mirror));
    addEvidence(card_, mirror);
  }

  void addFacing(const Facing& facing, const Field& field) {
    const Mirror& mirror = *facing.mirror;
    if (mirror.unknown || mirror.allocation)
      return addMirror(mirror);
    card_.addHeading(hostNameOf(mirror), shortLocation(mirror.hostWhere));
    for (const HostMember& member : llvm::ArrayRef(facing.members).take_front(linesInList))
      card_.addLine(format("{0} {1}: offset {2}, size {3}", member.typeName, member.path,
                           member.offset, member.size));
    if (facing.members.empty())
      card_.addLine("has no member at these bytes");
    const auto own = llvm::find_if(mirror.mismatches, [&](const Mismatch& mismatch) {
      return mismatch.member && mismatch.member->site.name == field.site.name;
    });
    if (own != mirror.mismatches.end())
      card_.addLine("mismatch: " + own->problem);
    addEvidence(card_, mirror);
  }

  void addSpread(const VariantSpread::Shares* shares) {
    if (!shares)
      return;
    card_.addLine("It differs between variants:");
    std::size_t count = 0;
    for (const auto& [numbers, share] : *shares) {
      if (++count > linesInList)
        break;
      const std::string value =
          !numbers.bytes   ? "unknown"
          : numbers.offset ? format("offset {0}, size {1}", *numbers.offset, *numbers.bytes)
                           : counted(*numbers.bytes, "byte");
      card_.addLine(format(share.count == 1 ? "• {0} with {1}" : "• {0} with {1} and {2:N} more",
                           value, describe((*review_.jobs)[share.firstJob].variant),
                           share.count - 1));
    }
    addRest(shares->size(), linesInList, "value");
  }

  void addRest(std::size_t count, std::size_t shown, const std::string& noun) {
    if (count > shown)
      card_.addLine("and " + counted(count - shown, "more " + noun));
  }

  void addContext() {
    const Job& job = shader_.job();
    if (review_.hasHost())
      card_.addHeading(format("As included by {0}", llvm::sys::path::filename(job.file)), "");
    if (const std::size_t total = review_.jobs->size(); total > 1)
      card_.addHeading(format("Variant {0:N} of {1:N}", shader_.active + 1, total),
                       describe(job.variant));
    if (!review_.isComplete)
      card_.addLine("Other variants and C++ mirrors are still being read.");
  }

  const Review& review_;
  const ShownShader& shader_;
  const Analysis& analysis_;
  Card card_;
};

SourceRange wordAt(const SourceFile& file, std::uint32_t offset) {
  const auto isInWord = [&](std::uint32_t at) {
    return at < file.text().size() && (llvm::isAlnum(file.text()[at]) || file.text()[at] == '_');
  };
  SourceRange word{&file, offset, offset};
  while (word.begin > 0 && isInWord(word.begin - 1))
    --word.begin;
  while (isInWord(word.end))
    ++word.end;
  return word;
}

} // namespace

bool mayBeOnBarrier(const SourceFile& file, std::uint32_t offset) {
  return llvm::StringRef(wordAt(file, offset).text()).contains_insensitive("barrier");
}

std::optional<Hover> hoverAt(const Review& review, const std::deque<Places>& places,
                             std::uint32_t offset, Markup markup) {
  const SourceRange word = wordAt(*review.text, offset);
  if (std::string text = vertexHoverAt(review, word, markup); !text.empty())
    return Hover{std::move(text), word};
  const Unknown* unknown = nullptr;
  for (const auto& [shader, own] : llvm::zip_equal(review.regions(), places)) {
    if (const auto hit = own.at(offset))
      if (std::string text = HoverWriter(review, *shader, markup).write(*hit); !text.empty())
        return Hover{std::move(text), hit->where};
    unknown = unknown ? unknown : own.unknownAround(offset);
  }
  if (auto hover = cppHoverAt(review, offset, markup))
    return hover;

  if (std::string text = barrierHoverAt(review, word, markup); !text.empty())
    return Hover{std::move(text), word};
  if (word.begin == word.end || (!unknown && !review.failure))
    return std::nullopt;
  Card card(markup);
  card.addLine("Layout " + describe(unknown ? *unknown : Unknown{review.whyNoAnalysis()}));
  return Hover{card.text(), word};
}

} // namespace hlsl_layout::lsp
