#include "server/render/report/catalogue.h"

#include "analysis/project/variant.h"
#include "server/render/report/savings.h"
#include "server/render/summaries.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace hlsl_layout::report {
namespace {

/// As many as a map draws.
constexpr std::size_t mostTerms = 10'000;

std::set<std::string> termsOf(const BufferLayout& layout, const Analysis& analysis) {
  std::set<std::string> terms;
  const auto add = [&](const Placed& member, const std::string&) {
    if (terms.size() >= mostTerms)
      return;
    terms.insert(member.name());
    if (const auto& record = member.type().record) {
      terms.insert(record->name);
      if (record->site.name)
        terms.insert(llvm::sys::path::filename(record->site.name.file->path()).str());
    }
  };
  if (!layout.unknown) {
    add(layout.placed, "");
    forEachMember(layout.placed, add);
  }
  for (const Mirror& mirror : analysis.mirrors)
    if (mirror.buffer == layout.buffer) {
      terms.insert(mirror.hostName);
      if (mirror.hostWhere)
        terms.insert(llvm::sys::path::filename(mirror.hostWhere.file->path()).str());
      for (const Mismatch& mismatch : mirror.mismatches)
        if (const auto& member = mismatch.hostMember; member && member->where)
          terms.emplace(member->where.text());
    }
  return terms;
}

double shareOf(const WorstBudget& budget) {
  return budget.card.usage ? budget.card.usage->share() : 0;
}

std::string idFrom(std::string name) {
  std::ranges::replace_if(
      name, [](char letter) { return !llvm::isAlnum(letter) && letter != '_'; }, '-');
  return name;
}

} // namespace

void Catalogue::add(const Analysis& analysis, const Context& context) {
  const std::vector<byte_map::UnitCard> cards = byte_map::cardsOf(analysis, context, nullptr);
  const std::scoped_lock lock(mutex_);
  ++shaders_[context.job.file];
  for (const byte_map::UnitCard& one : cards) {
    if (one.layout)
      addBuffer(one, analysis, context.job);
    else
      addBudget(one, analysis, context.job);
    aliases_[spotOf(one.site.statement)] = spotOf(one.site.name);
  }
  for (const Mirror& mirror : analysis.mirrors)
    if (mirror.buffer) {
      const Spot buffer = spotOf(mirror.buffer->contents.site.name);
      Spot& alias = aliases_.try_emplace(spotOf(mirror.hlslWhere), buffer).first->second;
      alias = std::min(alias, buffer);
    }
  aliases_.erase(Spot{});
}

Entry& Catalogue::entryFor(const byte_map::Card& card, const Spot& declaration) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(
      llvm::join_items('\n', card.kind, card.name, card.verdict, card.body)));
  const auto [place, isNew] = entries_.try_emplace({hash.high64, hash.low64});
  Entry& entry = place->second;
  if (isNew)
    entry.card = card;
  else
    llvm::append_range(entry.card.notes, card.notes);
  llvm::sort(entry.card.notes, std::greater());
  entry.card.notes.erase(llvm::unique(entry.card.notes), entry.card.notes.end());
  entry.declarations.insert(declaration);
  if (declaration == *entry.declarations.begin())
    entry.card.where = card.where;
  return entry;
}

void Catalogue::addBuffer(const byte_map::UnitCard& one, const Analysis& analysis, const Job& job) {
  Entry& entry = entryFor(one.card, spotOf(one.site.name));
  if (!entry.isBuffer && !one.layout->unknown)
    entry.bytes = allocatedBytes(*one.layout);
  // Of the same picture, one declaration may have explicit offsets and another none.
  if (weighed_.emplace(&entry, spotOf(one.site.name)).second) {
    entry.savableBytes = std::max(entry.savableBytes, bytesSavedByRepacking(*one.layout));
    entry.terms.merge(termsOf(*one.layout, analysis));
  }
  entry.isBuffer = true;
  entry.users[job.file].insert(describe(job.variant));
}

void Catalogue::addBudget(const byte_map::UnitCard& one, const Analysis& analysis, const Job& job) {
  if (one.card.usage && one.card.usage->bytes == 0)
    return;
  WorstBudget budget{job.file, describe(job.variant), one.card, spotOf(one.site.name)};
  for (const Budget& groupshared : analysis.budgets)
    if (groupshared.entry->site.name == one.site.name)
      for (const Contribution& part : groupshared.contributions)
        budget.terms.insert(part.variable->declaration.name);
  const auto [place, isNew] =
      worst_.try_emplace({job.file, budget.declaration, one.card.kind, one.card.isUnknown}, budget);
  WorstBudget& known = place->second;
  if (shareOf(budget) > shareOf(known) ||
      (shareOf(budget) == shareOf(known) && budget.variant < known.variant))
    known = std::move(budget);
}

void Catalogue::close() {
  for (auto& [key, budget] : std::exchange(worst_, {})) {
    Entry& entry = entryFor(budget.card, budget.declaration);
    entry.terms.merge(budget.terms);
    entry.users[budget.shader].insert(budget.variant);
    budget.entry = &entry;
    budgets_.push_back(std::move(budget));
  }
  std::ranges::stable_sort(budgets_, std::greater(), shareOf);

  std::vector<Entry*> all;
  all.reserve(entries_.size());
  for (auto& [identity, entry] : entries_)
    all.push_back(&entry);
  std::ranges::stable_sort(all, {}, [](const Entry* entry) {
    return std::tuple(!entry->isBuffer, llvm::StringRef(entry->card.name).lower(),
                      *entry->declarations.begin(), entry->bytes);
  });
  std::map<std::string, std::size_t> namesakes;
  for (Entry* entry : all) {
    // A budget's name is often `main`, or that of a buffer.
    const std::string stem = llvm::sys::path::stem(entry->users.begin()->first).str();
    entry->id =
        idFrom(entry->isBuffer ? entry->card.name
                               : llvm::join_items('-', stem, entry->card.kind, entry->card.name));
    if (const std::size_t count = ++namesakes[entry->id]; count > 1)
      entry->id += format(".{0}", count);
    for (const Spot& declaration : entry->declarations)
      byDeclaration_.emplace(declaration, entry);
    sorted_.push_back(entry);
  }
}

const Entry* Catalogue::budgetAt(const Spot& declaration, const std::string& shader) const {
  const auto found = llvm::find_if(budgets_, [&](const WorstBudget& budget) {
    return budget.declaration == declaration && budget.shader == shader;
  });
  return found == budgets_.end() ? entryAt(declaration, shader) : found->entry;
}

const Entry* Catalogue::entryAt(const Spot& declaration, const std::string& shader) const {
  const auto alias = aliases_.find(declaration);
  const auto [first, end] = byDeclaration_.equal_range(
      alias == aliases_.end() || byDeclaration_.contains(declaration) ? declaration
                                                                      : alias->second);
  for (const auto& [spot, entry] : llvm::make_range(first, end))
    if (entry->users.contains(shader))
      return entry;
  return first == end ? nullptr : first->second;
}

} // namespace hlsl_layout::report
