#pragma once

#include "analysis/engine/analyzer.h"
#include "analysis/engine/fix_harm.h"
#include "analysis/engine/host_trials.h"

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace hlsl_layout {

class HostCode;

/// Who else reads the text that a fix edits. Only the thread that calls the judge calls the first
/// two.
struct FixReaders {
  /// It may name too many. For host code, those that are compared with something in it.
  std::function<std::vector<std::string>(const std::string& path)> shadersReading;
  /// A shader for which this throws `InputError` has no answers to lose.
  std::function<std::vector<Job>(const std::string& shader)> jobsFor;
  /// May be empty. Once it is true, every fix is refused.
  std::function<bool()> isCancelled;
};

struct Objection {
  /// The first that the fix would harm.
  Job unit;
  std::string reason;
  /// It is not `unit` that would suffer, but the host's code.
  bool isOfHostCode = false;
  /// The name of that file or language.
  std::string reader;
};

/// "it would harm C++, where …". `unit` is the name of the objection's.
std::string describe(const Objection& objection, std::string_view unit);

/// A fix as a rule drafted it for one unit of `shader`.
struct Proposal {
  Rule rule = Rule::Syntax;
  std::string shader;
  Fix fix;
  /// If the judge sets it, the fix must be neither offered nor applied.
  std::optional<Objection> objection;
  /// No one is going to read the title, which would say what host struct has to follow.
  bool mustKeepPairs = false;
};

/// Decides, for `--fix`, SARIF and the server alike, whether a fix may be used and whether it is
/// safe: over every variant of every shader that reads a file which it edits, and over all C++
/// that does.
class FixJudge {
public:
  /// `store` has the texts that the fixes were drafted for.
  FixJudge(Analyzer& analyzer, SourceStore& store, FixReaders readers, std::size_t threads = 1);
  FixJudge(const FixJudge&) = delete;
  FixJudge& operator=(const FixJudge&) = delete;
  ~FixJudge();

  /// Sets objections. A fix that is not safe for every reader becomes unsafe, and its title says
  /// why. Each unit tries together all fixes of one kind that fit into a `FixSet`, so that time
  /// grows with the units and not with their product with the fixes.
  void judge(std::span<Proposal> proposals);

  /// The finding's fixes that meet no objection, the preferred one first.
  std::vector<Fix> fixesFor(const Finding& finding, const Analysis& analysis, const Job& job);

private:
  struct HostVerdict {
    std::vector<TextEdit> edits;
    std::string root;
    std::optional<Harm> harm;
  };

  void judgeInShaders(std::span<Proposal> proposals);
  std::optional<Harm> harmToHost(const Fix& fix, const Job& job);

  Analyzer& analyzer_;
  SourceStore& store_;
  FixReaders readers_;
  std::size_t threads_;
  HostTrials trials_;
  /// Findings of one buffer share their fixes.
  std::vector<Proposal> judged_;
  std::vector<HostVerdict> hostVerdicts_;
  /// By root.
  std::map<std::string, std::unique_ptr<HostCode>> hostCode_;
};

} // namespace hlsl_layout
