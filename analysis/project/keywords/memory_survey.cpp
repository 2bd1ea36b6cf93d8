#include "analysis/project/keywords/memory_survey.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace hlsl_layout {
namespace {

/// Each keyword that adds to a shape doubles it.
constexpr std::size_t largestShape = 256;
constexpr std::size_t largestWeight = 4'096;

std::int64_t timesCount(std::int64_t weight, std::int64_t count) {
  constexpr std::int64_t most = 1 << 30;
  return std::clamp<std::int64_t>(weight, 1, most) * std::clamp<std::int64_t>(count, 1, most);
}

/// 12 for `float3x4`, and 1 for a name that is no such type.
std::int64_t scalarsIn(llvm::StringRef type) {
  const llvm::StringRef scalar = type.rtrim("1234x");
  std::int64_t count = 1;
  if (llvm::is_contained({"float", "half", "int", "uint", "bool", "real", "fixed"}, scalar))
    for (const char letter : type.drop_front(scalar.size()))
      count = timesCount(count, llvm::isDigit(letter) ? letter - '0' : 1);
  return count;
}

/// The length or value that `code` starts with. None for a list of values.
llvm::ArrayRef<WordId> expressionAt(llvm::ArrayRef<WordId> code, const Words& words) {
  constexpr std::size_t longest = 256;
  std::size_t depth = 0;
  return code.take_front(longest).take_until([&](WordId word) {
    const char sign = *words[word].data();
    depth += sign == '(' ? 1 : 0;
    depth -= sign == ')' && depth > 0 ? 1 : 0;
    return sign == ';' || sign == '{' || (depth == 0 && (sign == ',' || sign == ']'));
  });
}

} // namespace

void MemorySurvey::add(const Digest& digest, const Digest::Step& code, Varying where) {
  const Digest::Declaration& declaration = digest.declarations[code.link];
  if (open_.declaration != &declaration) {
    finish();
    open_.declaration = &declaration;
    open_.role = declaration.role;
  }
  if (open_.role == Role::Function)
    return addToFunction(code, where);
  open_.where = diagrams_.either(open_.where, where);
  if (open_.role == Role::Variable)
    open_.role = macros_.roleOf(code);
  if (open_.role == Role::Variable)
    return;
  const Varying part = mixMeanings(diagrams_.constant(code.hash), code.names);
  open_.shape = diagrams_.select(where, mix(open_.shape, part), open_.shape);
  if (open_.role != Role::Buffer)
    readValues(code, where);
  else if (watched_)
    watchMembers(code, llvm::is_contained(declaration.names, home_), where);
}

void MemorySurvey::watchMembers(const Digest::Step& code, bool isHome, Varying where) {
  for (const auto [word, next] : llvm::zip(code.words, llvm::drop_begin(code.words)))
    if (words_.isName(word) && watched_->contains(word) != isHome &&
        (words_[next] == ";" || words_[next] == "," ||
         (isHome && (words_[next] == "[" || words_[next] == ")"))))
      reaches_[word][word] = diagrams_.either(reaches_[word][word], where);
}

void MemorySurvey::addToFunction(const Digest::Step& code, Varying where) {
  if (reaches_.empty())
    return;
  for (const WordId name : code.names)
    follow(name, where, open_.reach);
  if (groupshared_.empty())
    return;
  Varying test = Varying::Never;
  for (const WordId name : code.tested)
    if (const Varying meaning = meaningOf(name); !diagrams_.constantOf(meaning))
      test = mix(test, meaning);
  if (test != Varying::Never)
    open_.tests.push_back(diagrams_.both(where, test));
}

/// The value of a constant, or the size of an array.
void MemorySurvey::readValues(const Digest::Step& code, Varying where) {
  Varying weight = open_.weight;
  for (llvm::ArrayRef<WordId> rest = code.words; rest.size() > 1;) {
    const WordId word = rest.consume_front();
    if (open_.role == Role::TypeOrConstant && words_[rest.front()] == "=")
      macros_.setConstant(word, expressionAt(rest.drop_front(), words_), where);
    else if (open_.role == Role::Groupshared)
      weight = diagrams_.combine(weight,
                                 words_[word] == "[" ? macros_.numberOf(expressionAt(rest, words_))
                                                     : diagrams_.constant(scalarsIn(words_[word])),
                                 timesCount);
  }
  open_.weight = diagrams_.select(where, weight, open_.weight);
}

void MemorySurvey::finish() {
  const Open open = std::exchange(open_, {});
  if (!open.declaration)
    return;
  const auto update = [&](Varying& known, Varying value) {
    known = diagrams_.select(open.where, value, known);
  };
  if (open.role == Role::Buffer || open.role == Role::Groupshared) {
    shapes_.push_back(open.shape);
    keepParts(open.parts);
  }
  for (WordId name : open.declaration->names) {
    if (open.role == Role::TypeOrConstant) {
      update(meanings_[name], open.shape);
      if (!open.parts.empty())
        partsOfMeanings_[name].insert(open.parts.begin(), open.parts.end());
    } else if (open.role == Role::Buffer) {
      update(buffersByName_[name], open.shape);
    } else if (open.role == Role::Groupshared) {
      update(groupshared_[name].shape, open.shape);
      update(groupshared_[name].weight, open.weight);
    }
    if (open.role == Role::Groupshared ||
        (open.role == Role::Variable && watched_ && watched_->contains(name)))
      update(reaches_[name][name], Varying::Always);
    if (open.reach.empty())
      continue;
    // A kernel often has its name from a macro.
    macros_.forEachDefinition(name, [&](const Digest::Step& definition, Varying) {
      name = definition.names.size() == 1 ? definition.names.front() : name;
    });
    for (const auto& [variable, where] : open.reach)
      reaches_[name][variable] = diagrams_.either(reaches_[name][variable], where);
    if (llvm::any_of(open.reach, [&](const auto& use) { return groupshared_.contains(use.first); }))
      llvm::append_range(tests_, open.tests);
  }
}

void MemorySurvey::follow(WordId word, Varying where, Reach& reach) {
  if (const auto known = reaches_.find(word); known != reaches_.end())
    for (const auto& [variable, used] : known->second)
      reach[variable] = diagrams_.either(reach[variable], diagrams_.both(where, used));
  macros_.forEachDefinition(word, [&](const Digest::Step& definition, Varying defined) {
    for (const WordId name : definition.names)
      follow(name, diagrams_.both(where, defined), reach);
  });
}

void MemorySurvey::keepParts(const std::set<Varying>& parts) {
  llvm::append_range(shapes_, parts);
  isExact_ &= parts.empty();
}

Varying MemorySurvey::meaningOf(WordId word) {
  if (const auto parts = partsOfMeanings_.find(word); parts != partsOfMeanings_.end())
    open_.parts.insert(parts->second.begin(), parts->second.end());
  return macros_.expand(word, [&](const Digest::Step* definition) {
    return definition ? mixMeanings(diagrams_.constant(definition->hash), definition->names)
                      : meanings_.lookup(word);
  });
}

Varying MemorySurvey::mixMeanings(Varying shape, llvm::ArrayRef<WordId> names) {
  for (const WordId name : names)
    if (const Varying meaning = meaningOf(name); meaning != Varying::Never)
      shape = mix(shape, meaning);
  return shape;
}

Varying MemorySurvey::mix(Varying first, Varying second) {
  if (!diagrams_.constantOf(first) && diagrams_.outlineOf(first).nodes > largestShape)
    open_.parts.insert(std::exchange(first, Varying::Always));
  return diagrams_.combine(first, second, [](std::int64_t left, std::int64_t right) {
    return static_cast<std::int64_t>(llvm::hash_combine(left, right));
  });
}

Varying MemorySurvey::heaviestOf(Varying weight, Varying among) {
  const Varying narrowed = diagrams_.both(among, weight);
  return diagrams_.both(
      among, diagrams_.equals(narrowed, *diagrams_.outlineOf(narrowed).numbers.rbegin()));
}

std::map<WordId, Varying> MemorySurvey::usesBy(const std::vector<WordId>& entryPoints) {
  Reach reach;
  for (const WordId entryPoint : entryPoints)
    follow(entryPoint, Varying::Always, reach);
  return reach;
}

MemorySurvey::Budget MemorySurvey::budgetOf(const std::vector<WordId>& entryPoints, Varying among) {
  const Reach reach = usesBy(entryPoints);
  Budget budget{.heaviest = among};
  Varying total = Varying::Never;
  for (const auto& [name, variable] : groupshared_) {
    // A use that we do not see may stand in a function that a macro writes.
    const auto use = reach.find(name);
    const Varying used = use == reach.end() ? Varying::Always : use->second;
    budget.shape = mix(budget.shape, diagrams_.both(used, variable.shape));
    total = diagrams_.combine(
        total, diagrams_.both(used, variable.weight), [](std::int64_t sum, std::int64_t part) {
          return static_cast<std::int64_t>(
              llvm::SaturatingAdd<std::uint32_t>(sum, std::min<std::int64_t>(part, UINT32_MAX)));
        });
    if (diagrams_.outlineOf(total).nodes > largestWeight)
      budget.heaviest = heaviestOf(std::exchange(total, Varying::Never), budget.heaviest);
  }
  budget.heaviest = heaviestOf(total, budget.heaviest);
  for (const Varying test : tests_)
    budget.steered.push_back(mix(budget.shape, test));
  keepParts(std::exchange(open_.parts, {}));
  return budget;
}

} // namespace hlsl_layout
