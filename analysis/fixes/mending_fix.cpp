#include "analysis/fixes/mending_fix.h"

#include "analysis/fixes/edit_chain.h"
#include "analysis/fixes/remedy_steps.h"
#include "analysis/measure/finding_key.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace hlsl_layout {
namespace {

/// Two structs that take more have little in common.
constexpr std::size_t mostMendingSteps = 48;

/// Which of the ways to carry out each remedy a draft takes.
enum class Leaning : std::uint8_t { LeastInvasive, Host, Shader, Alignment };

bool suits(const MendingStep& step, Leaning leaning) {
  switch (leaning) {
  case Leaning::LeastInvasive: return !step.isInvasive;
  case Leaning::Host: return !step.isOfShader;
  case Leaning::Shader: return step.isOfShader;
  case Leaning::Alignment: return step.aligns;
  }
  return false;
}

/// The same job, in which the pair is named, so that no edit can make it another.
Job jobNaming(const Mirror& mirror, Job job) {
  if (mirror.pairing == Pairing::Named)
    return job;
  auto settings = std::make_shared<Settings>(*job.settings);
  const PairName name = nameOf(mirror);
  settings->mirrors = {{.hlslName = name.hlslName,
                        .hlslFile = name.hlslFile,
                        .cppFile = name.hostFile,
                        .cppType = mirror.hostName}};
  job.settings = std::move(settings);
  return job;
}

void appendNew(std::vector<std::string>& all, const std::vector<std::string>& more) {
  for (const std::string& one : more)
    if (!one.empty() && !llvm::is_contained(all, one))
      all.push_back(one);
}

/// Works out one draft.
class Mender {
public:
  Mender(const Mirror& mirror, const Job& named, const Context& context, Leaning leaning)
      : first_(mirror), job_(named), context_(context), leaning_(leaning), chain_(context.store) {}

  /// The other leanings that would have chosen otherwise somewhere.
  std::set<Leaning> alternatives;

  Fix run(const Analysis& start) {
    const Analysis* analysis = &start;
    const Mirror* mirror = &first_;
    std::unique_ptr<Analysis> trial;
    for (std::size_t count = 0; mirror && !mirror->unknown; ++count) {
      const std::optional<Mismatch> next =
          mirror->mismatches.empty() ? lostRounding(*mirror) : mirror->mismatches.front();
      if (!next)
        break;
      if (count == mostMendingSteps || !mirror->members)
        return {.obstacle = "the two sides have too little in common"};
      if (std::string obstacle = take(stepsFor(*next, *mirror, *analysis)); !obstacle.empty())
        return {.obstacle = std::move(obstacle)};
      SourceStore edited(chain_.files(), &context_.store);
      trial = context_.measurer.measureNamedPairs(job_, edited);
      analysis = trial.get();
      mirror = counterpartIn(*trial);
    }
    // What cannot be told here is left to the judge, which sees all that a check would.
    fix_.edits = chain_.edits();
    fix_.mends = nameOf(first_);
    fix_.title = title();
    return std::move(fix_);
  }

private:
  const Mirror* counterpartIn(const Analysis& trial) const {
    const auto bufferOf = [](const Mirror& one) { return one.buffer ? one.buffer->name() : ""; };
    const Mirror* found = nullptr;
    for (const Mirror& other : trial.mirrors)
      if (other.hlslName == first_.hlslName && other.hostName == first_.hostName &&
          bufferOf(other) == bufferOf(first_) && (!found || found->mismatches.empty()))
        found = &other;
    return found;
  }

  /// D3D11 takes only whole rows for a constant buffer, and programs give it `sizeof`.
  std::optional<Mismatch> lostRounding(const Mirror& now) {
    const std::uint64_t excess = now.hostSize().value_or(0) % 16;
    if (std::exchange(isRounded_, true) || excess == 0 || first_.hostSize().value_or(1) % 16 != 0 ||
        !now.buffer || now.buffer->kind != BufferKind::Constant || job_.options.spirv)
      return std::nullopt;
    Mismatch mismatch{.member = now.root->field,
                      .remedy = {now.host.get(), remedy::AddPadding{16 - excess}}};
    if (const HostField& last = now.host->fields.back();
        last.isPadding && last.type->size >= excess && now.host->size - excess >= now.root->size)
      mismatch.remedy.change = remedy::RemovePadding{excess, &last};
    leaning_ = Leaning::Host;
    return mismatch;
  }

  /// Returns the obstacle, if any.
  std::string take(std::vector<MendingStep> steps) {
    std::string obstacle = steps.front().fix.obstacle;
    std::erase_if(steps, [](const MendingStep& step) { return !step.fix.obstacle.empty(); });
    if (steps.empty())
      return obstacle;
    const auto choiceOf = [&](Leaning leaning) {
      const auto found = llvm::find_if(steps, [&](auto& one) { return suits(one, leaning); });
      return found == steps.end() ? &steps.front() : &*found;
    };
    const MendingStep& step = *choiceOf(leaning_);
    for (const Leaning other : {Leaning::Host, Leaning::Shader, Leaning::Alignment})
      if (!isRounded_ && choiceOf(other) != &step)
        alternatives.insert(other);
    if (!step.phrase.empty() && llvm::count(phrases_, step.phrase) > 1)
      return format("it would not help to {0}", step.phrase);
    if (!chain_.add(step.fix.edits))
      return "the struct does not stand in a file as it is compiled";
    if (step.phrase.empty())
      return {};
    phrases_.push_back(step.phrase);
    firstLabel_ = firstLabel_.empty() ? step.label : firstLabel_;
    appendNew(unfilled_, {step.unfilled});
    appendNew(fix_.reshapedStructs, step.fix.reshapedStructs);
    appendNew(fix_.newNames, step.fix.newNames);
    appendNew(fix_.droppedNames, step.fix.droppedNames);
    if (const std::optional<HostChange>& change = step.fix.hostChange) {
      HostChange& all = fix_.hostChange ? *fix_.hostChange : fix_.hostChange.emplace();
      all.shiftsMembers |= change->shiftsMembers;
      all.reorders |= change->reorders;
      appendNew(all.removed, change->removed);
      appendNew(all.altered, change->altered);
    }
    return {};
  }

  std::string title() const {
    std::vector<std::string> phrases;
    appendNew(phrases, phrases_);
    std::string text = phrases.empty() ? "mend the pair" : phrases.front();
    text.front() = llvm::toUpper(text.front());
    if (phrases.size() > 1)
      if (const std::size_t at = phrases.back().find(firstLabel_); at != std::string::npos)
        phrases.back().replace(at, firstLabel_.size(), "it");
    if (phrases.size() > 1)
      text +=
          ", and " + (phrases.size() == 2 ? phrases.back()
                                          : format("make {0} more changes", phrases.size() - 1));
    if (first_.grade != Grade::Certain)
      text += ", if the two are a pair";
    if (!unfilled_.empty())
      text += format(" (your code must still fill '{0}')", llvm::join(unfilled_, "', '"));
    return text;
  }

  const Mirror& first_;
  const Job& job_;
  const Context& context_;
  Leaning leaning_;
  EditChain chain_;
  Fix fix_;
  std::vector<std::string> phrases_;
  std::string firstLabel_;
  std::vector<std::string> unfilled_;
  bool isRounded_ = false;
};

} // namespace

std::vector<Fix> mendingFixes(const Mirror& mirror, const Analysis& analysis,
                              const Context& context) {
  if (!mirror.members)
    return {{.obstacle = "one side is no struct"}};
  const Job named = jobNaming(mirror, context.job);
  Mender preferred(mirror, named, context, Leaning::LeastInvasive);
  std::vector<Fix> fixes{preferred.run(analysis)};
  for (const Leaning leaning : preferred.alternatives)
    if (Fix fix = Mender(mirror, named, context, leaning).run(analysis);
        llvm::none_of(fixes, [&](const Fix& other) { return other.edits == fix.edits; }))
      fixes.push_back(std::move(fix));
  if (llvm::any_of(fixes, [](const Fix& fix) { return !fix.edits.empty(); }))
    std::erase_if(fixes, [](const Fix& fix) { return fix.edits.empty(); });
  return fixes;
}

} // namespace hlsl_layout
