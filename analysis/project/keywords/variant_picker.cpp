#include "analysis/project/keywords/variant_picker.h"

#include "analysis/project/keywords/cover.h"
#include "analysis/project/keywords/memory_survey.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

constexpr std::size_t mostValueCombinations = 64;

/// By keyword, the variants that have it.
std::map<std::string, Varying> variantsOfKeywords(const std::vector<KeywordSet>& sets,
                                                  Diagrams& diagrams) {
  std::map<std::string, Varying> keywords;
  for (const auto [axis, set] : llvm::enumerate(sets)) {
    for (const auto [index, keyword] : llvm::enumerate(set)) {
      std::vector<Varying> truths(set.size(), Varying::Never);
      truths[index] = Varying::Always;
      if (!keyword.empty())
        keywords[keyword] = diagrams.either(
            keywords[keyword], diagrams.choice(static_cast<std::uint32_t>(axis), truths));
    }
  }
  return keywords;
}

/// Another number, never 0, for each combination of `keywords`. Unset if they are too many.
std::optional<Varying> combinationsOf(const std::set<std::string>& keywords,
                                      const std::map<std::string, Varying>& variants,
                                      Diagrams& diagrams) {
  Varying all = Varying::Always;
  for (const std::string& keyword : keywords) {
    all = diagrams.combine(all, variants.at(keyword), [](std::int64_t before, std::int64_t isOn) {
      return static_cast<std::int64_t>(llvm::hash_combine(before, isOn) | 1);
    });
    if (diagrams.outlineOf(all).numbers.size() > mostValueCombinations)
      return std::nullopt;
  }
  return all;
}

std::vector<WordId> idsOf(const std::vector<std::string>& names, Words& words) {
  std::vector<WordId> ids;
  llvm::transform(names, std::back_inserter(ids), std::bind_front(&Words::idOf, &words));
  return ids;
}

std::optional<std::set<WordId>> watchedIn(const VariantQuestion& question, Words& words) {
  if (!question.watchedVariables)
    return std::nullopt;
  const std::vector<WordId> ids = idsOf(*question.watchedVariables, words);
  return std::set(ids.begin(), ids.end());
}

} // namespace

class VariantPicker::Exploration {
public:
  Exploration(const SourceFile& file, const CompileOptions& options,
              const VariantQuestion& question, Digests& digests)
      : question_(question), words_(digests.words()),
        walker_(digests, diagrams_, options, DigestWalker::Includes::All, question.sets.size()),
        survey_(diagrams_, words_, walker_.macros(), watchedIn(question, words_),
                words_.idOf(question.watchedBuffer)),
        keywords_(variantsOfKeywords(question.sets, diagrams_)) {
    llvm::DenseSet<WordId> keywordIds;
    for (const auto& [keyword, where] : keywords_) {
      walker_.defineKeyword(keyword, where);
      keywordIds.insert(words_.idOf(keyword));
    }
    walker_.walk(file, [&](const Digest& digest, const Digest::Step& step, Varying where) {
      for (const WordId name : step.names)
        if (keywordIds.contains(name))
          valueKeywords_.insert(words_[name].str());
      if (step.kind == Digest::Step::Kind::Code)
        survey_.add(digest, step, where);
    });
    survey_.finish();
  }

  PickedVariants pick(const std::vector<WordId>& entryPoints);
  Words& words() { return words_; }

private:
  const VariantQuestion& question_;
  Words& words_;
  Diagrams diagrams_;
  DigestWalker walker_;
  MemorySurvey survey_;
  const std::map<std::string, Varying> keywords_;
  std::set<std::string> valueKeywords_;
};

PickedVariants VariantPicker::Exploration::pick(const std::vector<WordId>& entryPoints) {
  diagrams_.renewLimit();
  std::set<std::string> valueKeywords = valueKeywords_;
  Varying broken = walker_.stopped();
  for (const Varying lacking : llvm::make_second_range(walker_.lacking()))
    broken = diagrams_.either(broken, lacking);
  const Varying sound =
      broken == Varying::Always ? Varying::Always : diagrams_.unless(Varying::Always, broken);
  const MemorySurvey::Budget budget = survey_.budgetOf(entryPoints, sound);
  const Varying buffer = survey_.shapeOfBuffer(words_.idOf(question_.watchedBuffer));
  std::map<WordId, Varying> uses = survey_.usesBy(entryPoints);
  std::erase_if(uses, [&](const auto& use) { return survey_.isGroupshared(use.first); });

  std::vector<Varying> totals{budget.shape};
  llvm::append_range(totals, budget.steered);
  if (budget.shape != Varying::Never && !valueKeywords.empty()) {
    // A value can reach a condition through any variable or function.
    if (const auto combinations = combinationsOf(valueKeywords, keywords_, diagrams_))
      totals.push_back(diagrams_.combine(
          budget.shape, *combinations, [](std::int64_t shape, std::int64_t combination) {
            return static_cast<std::int64_t>(llvm::hash_combine(shape, combination));
          }));
    else
      valueKeywords.clear();
  }
  Varying isStoredOtherwise = Varying::Never;
  for (const auto& [keyword, where] : keywords_)
    if (llvm::is_contained(question_.storageKeywords, keyword))
      isStoredOtherwise = diagrams_.either(isStoredOtherwise, where);

  Cover cover(diagrams_, walker_.axes());
  for (const Varying among :
       {diagrams_.unless(sound, isStoredOtherwise), diagrams_.both(sound, isStoredOtherwise)}) {
    if (among == Varying::Never)
      continue;
    cover.seekAmong(among);
    cover.addAlone(Varying::Always);
    cover.addAlone(budget.heaviest);
    for (const Varying shape : totals)
      cover.addEachShape(shape, true);
    for (const Varying shape : llvm::concat<const Varying>(
             survey_.shapes(), llvm::make_second_range(std::as_const(uses))))
      cover.addEachShape(shape, false);
  }

  PickedVariants picked{.isComplete =
                            cover.isComplete() && survey_.isExact() && walker_.isComplete(),
                        .valueKeywords = std::move(valueKeywords),
                        .absent = walker_.absent()};
  std::set<std::vector<std::uint32_t>> taken;
  for (Choices choices : cover.variants()) {
    std::vector<std::uint32_t> keywordChoices;
    for (const auto& choice : llvm::ArrayRef(choices).take_front(question_.sets.size()))
      keywordChoices.push_back(choice.value_or(0));
    if (!taken.insert(keywordChoices).second)
      continue;
    // The preprocessor takes no branch whose condition it cannot evaluate.
    std::fill(choices.begin() + std::ssize(keywordChoices), choices.end(), 0);
    PickedVariant& variant =
        picked.variants.emplace_back(PickedVariant{.choices = std::move(keywordChoices),
                                                   .bufferShape = diagrams_.at(buffer, choices),
                                                   .bufferSets = diagrams_.outlineOf(buffer).axes});
    std::erase_if(variant.bufferSets,
                  [&](std::size_t axis) { return axis >= question_.sets.size(); });
    for (const auto& [variable, where] : uses)
      if (diagrams_.at(where, choices) != 0)
        variant.usedVariables.insert(words_[variable].str());
  }
  return picked;
}

VariantPicker::VariantPicker(const SourceFile& file, CompileOptions options,
                             VariantQuestion question, Digests& digests)
    : options_(std::move(options)), question_(std::move(question)) {
  try {
    if (question_.sets.size() <= Diagrams::mostAxes)
      exploration_ = std::make_unique<Exploration>(file, options_, question_, digests);
  } catch (const TooIntricate&) {
    exploration_ = nullptr;
  }
}

VariantPicker::~VariantPicker() = default;

PickedVariants VariantPicker::pick(const std::vector<std::string>& entryPoints) {
  try {
    if (exploration_)
      return exploration_->pick(idsOf(entryPoints, exploration_->words()));
  } catch (const TooIntricate&) {
    exploration_ = nullptr;
  }
  return {.variants = {{.choices = std::vector<std::uint32_t>(question_.sets.size())}},
          .isComplete = question_.sets.empty()};
}

} // namespace hlsl_layout
