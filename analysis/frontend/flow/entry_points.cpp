#include "analysis/frontend/flow/entry_points.h"

#include "analysis/frontend/preprocess/gated_functions.h"
#include "analysis/model/text.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

using Kind = DeclarationKind;

/// Unset where entry points are found by their attributes.
std::optional<std::string> nameAskedFor(const CompileOptions& options) {
  if (!options.profile)
    return options.entryPoint;
  if (options.profile->stage == Stage::Library)
    return std::nullopt;
  return options.entryPoint.value_or("main");
}

bool isFreeFunctionIn(const Outline& outline, DeclarationId id) {
  return outline.is(id, Kind::Function) && outline[id].hasBody &&
         !outline.is(outline[id].parent, Kind::Record);
}

Declarations groupsharedVariablesOf(const Outline& outline, const Need& need) {
  Declarations variables;
  llvm::copy_if(need.roots(), std::back_inserter(variables), [&](DeclarationId id) {
    return outline.is(id, Kind::Variable) && outline[id].isGroupshared;
  });
  return variables;
}

class EntryFinder {
public:
  EntryFinder(Unit& unit, const Program& program, DeclaredTypes& types, AccessFinder& accesses,
              const llvm::StringMap<Declarations>& functions)
      : unit_(unit), outline_(program.outline()), tokens_(program.tokens()), types_(types),
        accesses_(accesses), functions_(functions) {}

  /// One for each of the unit's entry points.
  const Declarations& found() const { return found_; }

  void addNamed(const std::string& name, std::optional<Stage> stage) {
    const Declarations functions = functionsNamed(name);
    if (!functions.empty()) {
      const auto chosen = llvm::find_if(
          functions, [&](DeclarationId id) { return stageByAttributes(id).has_value(); });
      const DeclarationId id = chosen == functions.end() ? functions.front() : *chosen;
      add(id, stage.value_or(stageByAttributes(id).value_or(Stage::Compute)));
    } else if (unit_.options.entryPoint || !unit_.groupshared.empty()) {
      const SourceRange start{.file = &unit_.mainFile()};
      found_.push_back(noDeclaration);
      unit_.entryPoints.push_back(
          {.name = name,
           .site = {.name = start},
           .stage = stage.value_or(Stage::Compute),
           .unknown =
               Unknown{format("the entry point '{0}' was not found{1}", name, suggestionFor(name)),
                       start, Missing{Missing::Kind::EntryPoint, name}}});
    }
  }

  void addByAttributes() {
    Declarations others;
    for (DeclarationId id = 0; id < outline_.size(); ++id) {
      if (!isFreeFunction(id))
        continue;
      const bool isMarked = !unit_.options.profile || attribute(id, "shader");
      if (const auto stage = isMarked ? stageByAttributes(id) : std::nullopt)
        add(id, *stage);
      else
        others.push_back(id);
    }
    // Without any entry point this is a header, whose functions are all there to be called.
    llvm::erase_if(others, [&](DeclarationId id) {
      return !unit_.entryPoints.empty() && !outline_[id].isExported;
    });
    EntryPoint outside;
    if (llvm::any_of(unit_.groupshared,
                     [](const GroupsharedVariable& variable) { return variable.isStatic; }))
      accesses_.follow(others, outside);
    unit_.exportedAccesses = std::move(outside.accesses);
  }

private:
  bool isFreeFunction(DeclarationId id) const { return isFreeFunctionIn(outline_, id); }

  Declarations functionsNamed(std::string_view name) const {
    Declarations found = functions_.lookup(name.substr(name.rfind(':') + 1));
    llvm::erase_if(found, [&](DeclarationId id) {
      return outline_.nameOf(id) != name && outline_.qualifiedName(id) != name;
    });
    std::ranges::stable_partition(
        found, [&](DeclarationId id) { return outline_[id].parent == noDeclaration; });
    return found;
  }

  /// The nearest name among the functions that show themselves to be entry points, if any do.
  std::string suggestionFor(llvm::StringRef name) const {
    std::optional<std::pair<bool, unsigned>> least;
    std::string nearest;
    for (DeclarationId id = 0; id < outline_.size(); ++id) {
      if (!isFreeFunction(id))
        continue;
      const unsigned edits = name.edit_distance_insensitive(outline_.nameOf(id));
      const bool isPlausible = edits <= name.size() / 3 || stageByAttributes(id) ||
                               tokens_.is(outline_[id].suffix.end + 1, ":");
      if (const std::pair rank(!isPlausible, edits); !least || rank < *least) {
        least = rank;
        nearest = outline_.qualifiedName(id);
      }
    }
    return least ? format("; the nearest name is '{0}'", nearest) : "";
  }

  std::optional<TokenSpan> attribute(DeclarationId id, std::string_view name) const {
    return findAttribute(tokens_, outline_[id], name);
  }

  llvm::StringRef textAttribute(DeclarationId id, std::string_view name) const {
    const auto argument = attribute(id, name);
    return argument && !argument->empty() ? llvm::StringRef(tokens_.text(argument->begin)).trim('"')
                                          : "";
  }

  std::optional<Stage> stageByAttributes(DeclarationId id) const {
    if (const auto stage = stageNamed(textAttribute(id, "shader")))
      return stage;
    if (attribute(id, "NodeLaunch"))
      return Stage::Node;
    if (!attribute(id, "numthreads"))
      return std::nullopt;
    if (attribute(id, "outputtopology"))
      return Stage::Mesh;
    for (TokenIndex at = outline_[id].body.begin; at < outline_[id].body.end; ++at)
      if (tokens_.is(at, "DispatchMesh"))
        return Stage::Amplification;
    return Stage::Compute;
  }

  void add(DeclarationId id, Stage stage) {
    EntryPoint entry{.name = outline_.qualifiedName(id),
                     .site = outline_.siteOf(id),
                     .stage = stage,
                     .launchesPerThread =
                         textAttribute(id, "NodeLaunch").equals_insensitive("thread")};
    Declarations functions{id};
    if (const llvm::StringRef patchFunction = textAttribute(id, "patchconstantfunc");
        !patchFunction.empty())
      functions.append(functionsNamed(patchFunction));
    accesses_.follow(functions, entry);

    const auto& profile = unit_.options.profile;
    if (outline_.is(id + 1, Kind::GroupsharedLimit) && (!profile || profile->isAtLeast(6, 10)))
      if (const Field limit = types_.fieldOf(id + 1, entry.unknown); limit.type.isArray())
        entry.declaredLimit = limit.type.elementCount() - 1;
    unit_.entryPoints.push_back(std::move(entry));
    found_.push_back(id);
  }

  Unit& unit_;
  const Outline& outline_;
  const Tokens& tokens_;
  DeclaredTypes& types_;
  AccessFinder& accesses_;
  const llvm::StringMap<Declarations>& functions_;
  Declarations found_;
};

/// An absent include may hold the entry point, or a macro that steers the use of groupshared
/// memory.
void doubtEntryPoints(Unit& unit, const Preprocessed& source) {
  const bool mayBeSteered = !source.absences.empty() && !source.doubts.empty();
  const bool mayLoseCode =
      llvm::any_of(source.doubts, [](const DoubtedSpan& doubt) { return !doubt.span.empty(); });
  for (EntryPoint& entry : unit.entryPoints) {
    if (!source.losses.empty()) {
      entry.unknown = source.causeOfDoubts;
    } else if (mayBeSteered || (!source.absences.empty() && !entry.site.statement)) {
      entry.unknown = source.absences.front();
    } else {
      continue;
    }
    for (GroupsharedAccess& access : entry.accesses)
      access.mayBeDead |= mayLoseCode || !source.losses.empty();
  }
}

} // namespace

EntryPointReader::EntryPointReader(Calls& calls, const Need& need, DeclaredTypes& types,
                                   const Faults& faults, const Preprocessed& source)
    : program_(calls.program()), types_(types), source_(source),
      variables_(groupsharedVariablesOf(program_.outline(), need)),
      accesses_(calls, variables_, faults,
                source.absences.empty() ? nullptr : &source.absences.front()) {
  const Outline& outline = program_.outline();
  for (DeclarationId id = 0; id < outline.size(); ++id)
    if (isFreeFunctionIn(outline, id))
      functions_[outline.nameOf(id)].push_back(id);
}

void EntryPointReader::addVariables(Unit& unit) {
  const Outline& outline = program_.outline();
  for (const DeclarationId id : variables_) {
    const Declaration& declaration = outline[id];
    GroupsharedVariable& variable = unit.groupshared.emplace_back();
    variable.declaration = types_.fieldOf(id, variable.unknown);
    variable.declaration.name = outline.qualifiedName(id);
    variable.isStatic = declaration.isStatic();
    if (!program_.tokens().isInMacro(declaration.staticKeyword))
      variable.staticKeyword = program_.tokens().rangeOf(declaration.staticKeyword);
    variable.isInsideBlock = outline.blockOf(id) != noDeclaration;
    if (!declaration.initializer.empty())
      variable.initializer = accesses_.initialValueOf(id);
  }
}

Declarations EntryPointReader::addTo(Unit& unit) {
  accesses_.restart();
  addVariables(unit);
  EntryFinder finder(unit, program_, types_, accesses_, functions_);
  const CompileOptions& options = unit.options;
  if (const auto name = nameAskedFor(options))
    finder.addNamed(*name, options.profile ? std::optional(options.profile->stage) : std::nullopt);
  else
    finder.addByAttributes();
  doubtEntryPoints(unit, source_);
  return finder.found();
}

void addHiddenEntryPoints(Unit& unit, const Outline& outline, const Preprocessor& preprocessor) {
  const auto name = nameAskedFor(unit.options);
  const bool isFound = !unit.entryPoints.empty() && unit.entryPoints.front().site.statement;
  if (name && isFound)
    return;
  unit.hiddenEntryPoints = findGatedEntryPoints(unit.mainFile(), name, [&](std::string_view macro) {
    return preprocessor.hasDefined(macro);
  });
  if (unit.hiddenEntryPoints.empty())
    return;
  llvm::DenseSet<std::uint32_t> read;
  for (DeclarationId id = 0; id < outline.size(); ++id)
    if (outline.is(id, Kind::Function))
      if (const SourceRange where = outline.tokens().rangeOf(outline[id].name);
          where.file == &unit.mainFile())
        read.insert(where.begin);
  std::erase_if(unit.hiddenEntryPoints,
                [&](const HiddenEntryPoint& hidden) { return read.contains(hidden.where.begin); });
  if (!name || unit.entryPoints.empty() || unit.hiddenEntryPoints.empty() ||
      !preprocessor.result().losses.empty() || !preprocessor.result().absences.empty())
    return;
  const HiddenEntryPoint& hidden = unit.hiddenEntryPoints.front();
  unit.entryPoints.front().unknown = {
      format("the entry point '{0}' was not found, as '{1}' is not defined", *name,
             hidden.macros.back()),
      hidden.where, Missing{Missing::Kind::Macro, hidden.macros.back()}};
}

} // namespace hlsl_layout
