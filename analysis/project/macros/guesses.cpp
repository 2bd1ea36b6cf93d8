#include "analysis/project/macros/guesses.h"

#include "analysis/project/keywords/cover.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace hlsl_layout {
namespace {

bool declaresBuffer(const Digest& digest, const Digest::Step& step, DigestWalker& walker,
                    const Words& words) {
  using Role = Digest::Declaration::Role;
  if (step.kind != Digest::Step::Kind::Code ||
      digest.declarations[step.link].role == Role::Function)
    return false;
  return llvm::any_of(step.names,
                      [&](WordId name) { return roleBy(words[name]) == Role::Buffer; }) ||
         walker.macros().roleOf(step) == Role::Buffer;
}

/// Those that pass every `#error`, and lack no include that the plainest of them has.
Varying soundVariantsOf(const DigestWalker& walker, Diagrams& diagrams) {
  Varying sound = diagrams.unless(Varying::Always, walker.stopped());
  for (const Varying lacking : llvm::make_second_range(walker.lacking())) {
    Choices plainest(walker.axes());
    if (diagrams.satisfy(sound, plainest) && diagrams.at(lacking, plainest) == 0)
      sound = diagrams.unless(sound, lacking);
  }
  return sound;
}

std::vector<Defines> exploreMacros(const SourceFile& shader, const CompileOptions& options,
                                   const std::vector<OpenMacro>& open, Digests& digests) {
  // Macros that nobody has declared as choices are not worth a long search.
  constexpr std::size_t shareOfWork = 10;
  Diagrams diagrams(shareOfWork);
  DigestWalker walker(digests, diagrams, options, DigestWalker::Includes::All, open.size());
  std::vector<Varying> wanted;
  for (const auto [axis, macro] : llvm::enumerate(open)) {
    for (const auto [index, value] : llvm::enumerate(macro.values)) {
      std::vector<Varying> truths(1 + macro.values.size(), Varying::Never);
      truths[1 + index] = Varying::Always;
      const Varying where = diagrams.choice(static_cast<std::uint32_t>(axis), truths);
      walker.defineKeyword(macro.name, where, value);
      if (macro.isWanted)
        wanted.push_back(where);
    }
  }
  llvm::SetVector<Varying> buffers;
  walker.walk(shader, [&](const Digest& digest, const Digest::Step& step, Varying where) {
    if (where != Varying::Always && declaresBuffer(digest, step, walker, digests.words()))
      buffers.insert(where);
  });

  Cover cover(diagrams, walker.axes());
  cover.seekAmong(soundVariantsOf(walker, diagrams));
  cover.addAlone(Varying::Always);
  for (const Varying goal : llvm::concat<const Varying>(buffers, std::as_const(wanted)))
    cover.addAlone(goal);

  std::vector<Defines> guesses;
  for (const Choices& choices : cover.variants()) {
    Defines defines;
    for (const auto [macro, choice] : llvm::zip(open, choices))
      if (choice.value_or(0) != 0)
        defines[macro.name] = macro.values[*choice - 1];
    if (!llvm::is_contained(guesses, defines))
      guesses.push_back(std::move(defines));
  }
  return guesses.empty() ? std::vector<Defines>(1) : guesses;
}

} // namespace

std::vector<Defines> guessMacros(const SourceFile& shader, const CompileOptions& options,
                                 const std::vector<OpenMacro>& open, Digests& digests) {
  try {
    if (!open.empty() && open.size() <= Diagrams::mostAxes)
      return exploreMacros(shader, options, open, digests);
  } catch (const TooIntricate&) {
    // What stays hidden is named among the buffers that were not read.
    return std::vector<Defines>(1);
  }
  return std::vector<Defines>(1);
}

} // namespace hlsl_layout
