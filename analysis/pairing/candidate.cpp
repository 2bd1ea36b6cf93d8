#include "analysis/pairing/candidate.h"

#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

/// By how much the likeliest must lead to be certain.
constexpr double certainLead = 1.5;

/// Whichever of the two is the partner, the verdict is the same.
bool areWrittenAlike(const Candidate& best, const Candidate& other) {
  if (!best.entry.host || !other.entry.host ||
      std::min(best.grade, other.grade) == Grade::TooWeak || !best.likeness.sharesMostNames() ||
      best.entry.host->bases != other.entry.host->bases)
    return false;
  const auto bodyOf = [](const Candidate& candidate) {
    const std::vector<cpp::Token> tokens = cpp::allTokensIn(candidate.entry.host->extent);
    return cpp::spelled(
        cpp::Tokens(tokens).drop_until([](const cpp::Token& token) { return token.is('{'); }));
  };
  return bodyOf(best) == bodyOf(other);
}

/// It has every name of the shader, and the other, which lies no nearer, lacks one.
bool isMoreComplete(const Candidate& best, const Candidate& other) {
  return best.likeness.count > 2 && best.likeness.namesakes == best.likeness.count &&
         other.likeness.namesakes < best.likeness.namesakes && best.likeness.hostStrangers == 0 &&
         best.tie >= other.tie && best.nameScore >= other.nameScore;
}

/// Both are uploaded with the shader's one member, and a name such as `CB_PS` fits any shader.
bool differByStockName(const Candidate& best, const Candidate& other) {
  const auto fits = [](const Candidate& one) {
    return one.entry.host && one.isUploaded && one.likeness.count == 1 &&
           one.likeness.namesakes == 1;
  };
  return fits(best) && fits(other) && best.tie == other.tie && best.nameScore > other.nameScore &&
         !best.entry.host->name.empty() &&
         topicOfFile(keyOf(topicOfType(best.entry.host->name))).empty();
}

/// Copies of one struct that both serve the shader: those of two passes in one file, or of two
/// programs that load it. A copy that has drifted by a member is still one, if its name is telling.
bool areTwins(const Candidate& best, const Candidate& other) {
  constexpr double tellingName = 1.25;
  // Each buffer that is traced to the shader reaches it.
  if (best.binding || other.binding)
    return best.binding && other.binding &&
           (other.score >= best.score || other.grade > Grade::TooWeak);
  if (areOfTwoBackends(best, other))
    return true;
  const HostStruct& first = *best.entry.host;
  const HostStruct& second = *other.entry.host;
  const bool areBothLoaders = best.entry.file != other.entry.file && best.tie == Tie::NamesShader &&
                              other.tie == Tie::NamesShader && first.name == second.name;
  const bool areBeside = best.entry.file == other.entry.file && best.nameScore == other.nameScore &&
                         (best.nameScore > 0 || (!first.name.empty() && first.name == second.name));
  if ((!areBothLoaders && !areBeside) || best.likeness.ofShader != other.likeness.ofShader)
    return false;
  return other.score > best.score - leastLead ||
         ((areBothLoaders || best.nameScore >= tellingName) && other.grade > Grade::TooWeak &&
          other.likeness.hostStrangers <= best.likeness.hostStrangers + 1);
}

} // namespace

bool areOfTwoBackends(const Candidate& best, const Candidate& other) {
  constexpr double mostDrift = 0.25;
  return !best.backend.backend.empty() && !other.backend.backend.empty() &&
         best.backend.backend != other.backend.backend && best.backend.rest == other.backend.rest &&
         splitBackend(best.name).rest == splitBackend(other.name).rest &&
         other.grade > Grade::TooWeak &&
         other.likeness.ofShader > best.likeness.ofShader - mostDrift;
}

void decide(Contest& contest) {
  std::ranges::stable_sort(contest.candidates, std::greater(), &Candidate::score);
  auto standing = llvm::make_filter_range(contest.candidates, std::mem_fn(&Candidate::stands));
  // Structs that recur in other programs are no evidence at all.
  if (llvm::hasNItemsOrMore(standing, 2))
    for (Candidate& candidate : contest.candidates)
      if (candidate.stands() && candidate.tie < Tie::None)
        candidate.veto = Veto::OtherProgram;
  // A weak one must not stand in for a struct that is uploaded in parts.
  if (llvm::is_contained(llvm::map_range(contest.candidates, std::mem_fn(&Candidate::veto)),
                         Veto::InnerStruct))
    for (Candidate& candidate : contest.candidates)
      if (candidate.stands() && candidate.grade == Grade::TooWeak)
        candidate.veto = Veto::SlightEvidence;
  const auto best = llvm::find_if(contest.candidates, std::mem_fn(&Candidate::stands));
  if (best == contest.candidates.end())
    return;
  const bool hadRival = std::ranges::find(contest.candidates, Veto::NamersOwn, &Candidate::veto) !=
                        contest.candidates.end();
  double lead = hadRival ? leastLead : certainLead;
  for (Candidate& other : llvm::make_range(best + 1, contest.candidates.end())) {
    if (!other.stands())
      continue;
    if (areTwins(*best, other)) {
      // It may lack what its own path through the shader never needs.
      if (other.likeness.namesakes < best->likeness.namesakes)
        other.grade = std::min(other.grade, Grade::Likely);
      continue;
    }
    double margin = differByStockName(*best, other) ? 0 : best->score - other.score;
    if (margin < leastLead && areWrittenAlike(*best, other)) {
      lead = std::min(lead, leastLead);
      continue;
    }
    if (isMoreComplete(*best, other))
      margin = std::max(margin, leastLead);
    lead = std::min(lead, margin);
    other.veto = margin < leastLead ? Veto::Split : Veto::Outscored;
  }
  for (Candidate& partner : contest.candidates) {
    if (partner.stands() && lead < leastLead)
      partner.veto = Veto::Split;
    else if (lead < certainLead)
      partner.grade = std::min(partner.grade, Grade::Likely);
  }
}

} // namespace hlsl_layout
