#include "analysis/project/macros/macro_jobs.h"

#include "analysis/model/text.h"
#include "analysis/project/macros/guesses.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

constexpr std::size_t mostCalledVariants = 64;
constexpr std::size_t mostGuessedValues = 128;

/// "ps_5_0", which follows an entry point's name as a value would a macro's.
bool isProfileName(llvm::StringRef text) {
  const auto [stage, version] = text.split('_');
  return stage.size() <= 3 && !cpp::looksLikeMacro(stage) && !version.empty() &&
         llvm::isDigit(version.front());
}

class MacroJobMaker {
public:
  MacroJobMaker(const SourceFile& shader, const Job& job, const MacroUses& uses,
                ProgramSurvey& program, Digests& digests)
      : shader_(shader), job_(job), uses_(uses), words_(*uses.words), program_(program),
        digests_(digests), settable_(uses.tested | uses.used) {
    settable_.intersectWithComplement(uses.defined);
    for (const auto& [name, value] : job.options.defines)
      settable_.reset(words_.idOf(name));
  }

  std::vector<Job> make() {
    if (settable_.empty())
      return {job_};
    const std::vector<Defines> runs = calledRuns();
    std::set<std::string> differing;
    for (const Defines& run : runs)
      for (const auto& define : run)
        if (!llvm::all_of(runs,
                          [&](const Defines& other) { return llvm::is_contained(other, define); }))
          differing.insert(define.first);
    std::vector<Job> jobs;
    for (const Defines& run : runs) {
      Job& job = jobs.emplace_back(job_);
      job.unsureMacros = differing;
      for (const auto& [name, value] : run)
        define(job, name, value);
    }
    addGuesses(jobs);
    return jobs;
  }

private:
  static void define(Job& job, const std::string& name, const std::string& value) {
    job.options.defines[name] = value;
    job.args.insert(job.args.end(), {"-D", name + '=' + value});
  }

  bool isFlag(llvm::StringRef name) const {
    const WordId word = words_.idOf(name);
    return settable_.test(word) && uses_.tested.test(word);
  }

  /// A name alone counts only where the shader merely tests it, as it may be that of anything, or
  /// get its value in a way that was not followed.
  Defines definesOf(const std::vector<MacroSetting>& call) const {
    Defines defines = commonDefines_;
    for (const MacroSetting& macro : call) {
      if (!macro.isLone && isFlag(macro.value) && !uses_.used.test(words_.idOf(macro.name))) {
        defines[macro.value] = "1";
        if (isFlag(macro.name))
          defines[macro.name] = "1";
      } else if (macro.value.empty()) {
        defines.erase(macro.name);
      } else if (!isProfileName(macro.value) &&
                 (macro.isLone ? isFlag(macro.name) && !uses_.used.test(words_.idOf(macro.name))
                               : settable_.test(words_.idOf(macro.name)))) {
        defines[macro.name] = macro.value;
      }
    }
    return defines;
  }

  /// Those that code uses, and those without which another that it uses is not defined.
  MacroUses::Names neededMacros() const {
    MacroUses::Names needed =
        uses_.used - uses_.derived - uses_.defaulted - (uses_.tested - uses_.stops);
    for (const WordId word :
         (uses_.usedAlways & uses_.derived) - uses_.definedAnyway - uses_.defined)
      if (const auto definers = uses_.definers.find(word); definers != uses_.definers.end())
        needed |= definers->second;
    return needed & settable_;
  }

  /// At least one.
  std::vector<Defines> calledRuns() {
    // The shader cannot do without these, so a wrapper that sets one for all its shaders counts.
    for (const WordId word : neededMacros())
      if (const std::set<std::string> values = program_.looseValuesOf(words_[word]);
          values.size() == 1 && !values.begin()->empty() && !isProfileName(*values.begin()))
        commonDefines_[words_[word].str()] = *values.begin();
    std::vector<Defines> runs;
    for (const std::vector<MacroSetting>& call : program_.callsOf(job_.file))
      if (Defines run = definesOf(call);
          runs.size() < mostCalledVariants && !llvm::is_contained(runs, run))
        runs.push_back(std::move(run));
    std::ranges::stable_sort(runs, {}, &Defines::size);
    return runs.empty() ? std::vector{commonDefines_} : runs;
  }

  /// Headers have switches for other platforms and programs, so theirs are tried only where they
  /// must be, or where the host's struct hangs on the same macro.
  std::vector<OpenMacro> openMacrosOf(const std::vector<Job>& known) const {
    MacroUses::Names open = settable_;
    for (const Job& job : known)
      for (const auto& [name, value] : job.options.defines)
        if (const WordId word = words_.idOf(name);
            &job == &known.front() || !uses_.stops.test(word))
          open.reset(word);
    MacroUses::Names wanted;
    for (const WordId word : open& uses_.shapes)
      if (program_.names(words_[word]) && program_.tests(words_[word]))
        wanted.set(word);
    // A default that code uses is a better value than any guess.
    open &=
        ((uses_.testedByMainFile | uses_.stops) - uses_.derived - (uses_.defaulted & uses_.used)) |
        wanted;
    if (!open.intersects(uses_.gates | uses_.stops | wanted))
      return {};
    std::vector<OpenMacro> macros;
    for (const WordId word : open) {
      OpenMacro& macro =
          macros.emplace_back(OpenMacro{words_[word].str(), {"1"}, wanted.test(word)});
      for (const auto& [name, value] : llvm::make_range(uses_.compared.equal_range(word)))
        if (macro.values.size() < mostGuessedValues && !llvm::is_contained(macro.values, value))
          macro.values.push_back(value);
    }
    return macros;
  }

  /// A value that was made up must not become a size. A macro that names itself is not expanded
  /// again, so this form is the value in a condition and an unknown name in code.
  std::string spellingOfGuess(const std::string& name, const std::string& value) const {
    return uses_.used.test(words_.idOf(name)) || !cpp::looksLikeMacro(name)
               ? format("({0}+{1})", value, name)
               : value;
  }

  Job guessedFrom(Job job, const Defines& guess, Job::Standing standing) const {
    for (const auto& [name, value] : guess) {
      if (job.options.defines.contains(name))
        continue;
      define(job, name, spellingOfGuess(name, value));
      job.unsureMacros.insert(name);
      job.standing = standing;
    }
    if (job.standing == Job::Standing::Extra)
      job.lock = nullptr;
    return job;
  }

  void addGuesses(std::vector<Job>& jobs) const {
    const Job plainest = jobs.front();
    const std::vector<Defines> guesses =
        guessMacros(shader_, plainest.options, openMacrosOf(jobs), digests_);
    std::set<std::string> mayBeSet;
    for (const Defines& guess : guesses)
      for (const std::string& name : llvm::make_first_range(guess))
        if (program_.names(name))
          mayBeSet.insert(name);
    for (Job& job : jobs) {
      job = guessedFrom(std::move(job), guesses.front(), Job::Standing::Guessed);
      job.unsureMacros.insert(mayBeSet.begin(), mayBeSet.end());
    }
    for (const Defines& guess : llvm::drop_begin(guesses))
      jobs.push_back(guessedFrom(plainest, guess, Job::Standing::Extra));
  }

  const SourceFile& shader_;
  const Job& job_;
  const MacroUses& uses_;
  Words& words_;
  ProgramSurvey& program_;
  Digests& digests_;
  /// What the shader names, and neither it nor its job defines.
  MacroUses::Names settable_;
  Defines commonDefines_;
};

} // namespace

std::vector<Job> jobsWithMacros(const SourceFile& shader, const Job& job, const MacroUses& uses,
                                ProgramSurvey& program, Digests& digests) {
  return MacroJobMaker(shader, job, uses, program, digests).make();
}

} // namespace hlsl_layout
