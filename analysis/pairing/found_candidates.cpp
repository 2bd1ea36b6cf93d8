#include "analysis/pairing/found_candidates.h"

#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"
#include "analysis/pairing/clues.h"

#include <llvm/ADT/DenseSet.h>

namespace hlsl_layout {
namespace {

constexpr double plausibleScore = 7;
constexpr double likelyScore = 8;
constexpr double leastLikeness = 0.3;
/// For a likely pair: of a struct that is plainly meant for the GPU, of a namesake nearby, and of
/// any other. The last two keep out an engine's own `Light`, which is copied member by member.
constexpr double likelyLikeness = 0.45;
constexpr double likelyLikenessNearby = 0.6;
constexpr double likelyLikenessAlone = 0.8;
/// What it takes besides the members, where at most one of their names is shared.
constexpr double leastContext = 2.5;
constexpr std::size_t distinctiveNamesakes = 4;
/// How much less alike an uploaded struct may be, and still overrule one that is not.
constexpr double uploadsAllowance = 0.15;
constexpr std::size_t mostMissesKept = 8;
/// On each side of a struct, in its file.
constexpr std::size_t mostNeighbours = 8;

bool hasSameTopic(const Candidate& candidate) {
  return candidate.nameScore >= weightOf(Feature::SameTopic);
}

bool namesShader(const Candidate& candidate) {
  return candidate.tie == Tie::NamesShader || candidate.tie == Tie::NamesManyShaders;
}

bool isNamedForGpu(const HostStruct& host) {
  return host.name.empty() ? llvm::any_of(host.variables, speaksOfGpu) : speaksOfGpu(host.name);
}

bool has(const Candidate& candidate, Feature feature) {
  return llvm::is_contained(llvm::map_range(candidate.clues, std::mem_fn(&Clue::feature)), feature);
}

bool isNamesake(const Candidate& candidate) {
  return hasSameTopic(candidate) || has(candidate, Feature::SameStockName);
}

Veto vetoOf(const Candidate& candidate, double contextScore) {
  const Likeness& likeness = candidate.likeness;
  if (likeness.overall < leastLikeness || (likeness.namesakes == 0 && likeness.hostStrangers > 1))
    return Veto::UnlikeMembers;
  // Another program's struct must be unmistakable.
  if (candidate.tie == Tie::Foreign &&
      (!hasSameTopic(candidate) || likeness.namesakes < distinctiveNamesakes ||
       likeness.overall < likelyLikenessAlone))
    return Veto::OtherProgram;
  // Types alone fit too much, such as the handles in a render pass's `BlurPassData`.
  if (likeness.namesakes == 0 && !candidate.isUploaded && !has(candidate, Feature::SameName))
    return Veto::TypesAlone;
  const HostStruct& host = *candidate.entry.host;
  const bool hasContext = contextScore >= leastContext &&
                          (candidate.isUploaded || hasSameTopic(candidate) || isNamedForGpu(host) ||
                           likeness.overall >= likelyLikenessAlone);
  if (candidate.score < plausibleScore || (likeness.namesakes < 2 && !hasContext))
    return Veto::SlightEvidence;
  const bool isPlainlyMeant =
      hasSameTopic(candidate) && isNamedForGpu(host) && likeness.overall >= likelyLikenessNearby;
  if (!host.looksLikePlainData && !isPlainlyMeant)
    return Veto::NotPlainData;
  return Veto::None;
}

/// Empty for a likely pair.
std::string_view weaknessOf(const Candidate& candidate) {
  const Likeness& likeness = candidate.likeness;
  const HostStruct& host = *candidate.entry.host;
  const bool isForGpu = candidate.isUploaded || isNamedForGpu(host);
  const bool isNameAlike = !candidate.clues.front().words.empty();
  const bool isNearby = candidate.tie >= Tie::SameProgram;
  // One name in common is easily chance, as when a stage takes one value of a larger struct.
  const bool isStrayLikeName =
      likeness.count == 1 && !likeness.isInStep && likeness.ofShader < 1 && likeness.namesakes == 1;
  if (isStrayLikeName ||
      (likeness.namesakes < 2 && !hasSameTopic(candidate) && likeness.hostStrangers > 1 &&
       !(likeness.isInStep && candidate.isUploaded)))
    return "it has at most one member's name in common";
  const std::size_t leastNamesakesAfar =
      candidate.tie <= Tie::None && likeness.hostStrangers > 0 ? 3 : 2;
  // So are a few, where nothing else speaks for it: vertices and instances have such members too.
  if (!isForGpu && likeness.namesakes < distinctiveNamesakes &&
      (!isNameAlike || (!isNearby && likeness.namesakes < leastNamesakesAfar)))
    return "it is not seen to be uploaded, and has only a few names in common";
  if (!isForGpu && !isNearby && host.hasMethods)
    return "it is not seen to be uploaded, and has methods, as a struct for the CPU does";
  // Any program has a `UBO` with a projection and a model.
  if (candidate.isInOtherProgram && candidate.nameScore <= weightOf(Feature::SameStockName))
    return "it lies in a program that names only other shaders";
  // Where the context leaves no doubt, the members need only line up.
  const bool isAnnounced =
      candidate.isUploaded &&
      (namesShader(candidate) || hasSameTopic(candidate) || candidate.tie == Tie::OnlyTaker);
  const bool linesUp = likeness.hostStrangers == 0 || candidate.likeness.sharesMostNames();
  if (isAnnounced && linesUp)
    return "";
  const bool isNamed =
      hasSameTopic(candidate) && namesShader(candidate) && candidate.likeness.sharesMostNames();
  if (likeness.overall < (isForGpu || isNamed                   ? likelyLikeness
                          : isNearby && hasSameTopic(candidate) ? likelyLikenessNearby
                                                                : likelyLikenessAlone))
    return "its members are too unlike the shader's";
  return candidate.score < likelyScore ? "too little speaks for it" : "";
}

Grade gradeOf(const Candidate& candidate) {
  return !candidate.weakness.empty() ? Grade::TooWeak
         : isNamesake(candidate) && namesShader(candidate) && candidate.likeness.count > 1 &&
                 candidate.likeness.sharesMostNames()
             ? Grade::Certain
             : Grade::Likely;
}

/// A vertex is uploaded too, and has a position and a colour, as many a constant buffer and each
/// other vertex does.
bool isStrayVertex(const PartnerQuery& query, const Candidate& candidate) {
  const HostStruct& host = *candidate.entry.host;
  const NameWords words = wordsOf(host.name);
  return (query.kind == BufferKind::Constant ||
          (candidate.tie <= Tie::None && candidate.likeness.hostStrangers > 0)) &&
         !words.empty() && (words.back() == "vertex" || words.back() == "vert") &&
         !isNamedForGpu(host) && !hasSameTopic(candidate) &&
         candidate.likeness.namesakes < distinctiveNamesakes;
}

bool isOnlyPiece(const PartnerQuery& query, const Candidate& candidate) {
  const Likeness& likeness = candidate.likeness;
  return !hasSameTopic(candidate) && likeness.namesakes < likeness.count &&
         llvm::any_of(
             query.pieces,
             [&](const auto& piece) {
               return likeness.namesakes <= piece.second &&
                      topicKeyOf(piece.first) == topicKeyOf(candidate.entry.host->name);
             });
}

/// Whose the struct of a foreign file may be all the same.
enum class Opening : std::uint8_t {
  None,
  /// No file names the shader and no program lies around it, as for one that users supply.
  UnclaimedShader,
  Library,
};

Opening openingFor(const PartnerQuery& query, const HostFile& file, const Catalog& catalog,
                   const Surroundings& shader) {
  if (query.members.front().size() < distinctiveNamesakes)
    return Opening::None;
  if (shader.namers.empty() && shader.home == catalog.index().root())
    return Opening::UnclaimedShader;
  return catalog.isInLibrary(file, shader) ? Opening::Library : Opening::None;
}

bool fillsOpening(Opening opening, const Likeness& likeness) {
  if (opening == Opening::Library)
    return likeness.namesakes > distinctiveNamesakes && likeness.ofShader >= likelyLikenessAlone;
  return opening == Opening::UnclaimedShader && likeness.hostStrangers == 0 &&
         likeness.namesakes >= distinctiveNamesakes;
}

void weighBackend(const PartnerQuery& query, const std::string& root, Candidate& candidate) {
  BackendName own = splitBackend(relativePath(candidate.entry.file->path(), root));
  const std::string shaders = splitBackend(relativePath(query.files.back(), root)).backend;
  if (!shaders.empty() && !own.backend.empty() && shaders != own.backend)
    candidate.clues.push_back({Feature::OtherBackend});
  // The other backends mostly have shaders of their own.
  if (shaders.empty() && (own.backend.starts_with("d3d1") || namesShader(candidate)))
    candidate.backend = std::move(own);
}

std::optional<Candidate> weigh(const PartnerQuery& query, const HostEntry& entry,
                               const Catalog& catalog, llvm::ArrayRef<Surroundings> surroundings) {
  const HostStruct& host = *entry.host;
  Candidate candidate{.language = fileKindOf(entry.file->path()) == FileKind::CSharp
                                      ? HostLanguage::CSharp
                                      : HostLanguage::Cpp,
                      .name = host.spelling,
                      .entry = entry,
                      .tie = Tie::Foreign,
                      .clues = {nameClueOf(query, host)}};
  for (const Surroundings& around : surroundings)
    candidate.tie = std::max(candidate.tie, catalog.tieOf(*entry.file, around));
  candidate.nameScore = candidate.clues.front().score();
  const Opening opening = candidate.tie == Tie::Foreign
                              ? openingFor(query, *entry.file, catalog, surroundings.back())
                              : Opening::None;
  // Only a namesake is worth the rest where it is bound to lose.
  if (candidate.tie == Tie::Foreign && !isNamesake(candidate) && opening == Opening::None)
    return std::nullopt;
  candidate.likeness = likenessOf(query.members, catalog.membersOf(entry), query.coverage);
  if ((candidate.likeness.overall < leastLikeness && !isNamesake(candidate)) ||
      catalog.isShaderCode(*entry.file))
    return std::nullopt;
  addMemberClues(candidate.likeness, candidate.clues);
  const double membersScore = scoreOf(candidate.clues) - candidate.nameScore;

  const bool mayTake = fillsOpening(opening, candidate.likeness);
  std::vector<Clue> uploads;
  if (candidate.likeness.overall >= leastLikeness &&
      (candidate.tie != Tie::Foreign || hasSameTopic(candidate) || mayTake))
    addUploadClues(query, entry, catalog, uploads);
  candidate.isUploaded = !uploads.empty() && uploads.front().feature == Feature::Uploaded;
  if (mayTake && candidate.isUploaded)
    candidate.tie = Tie::OnlyTaker;
  else
    candidate.isInOtherProgram =
        candidate.tie <= Tie::None && catalog.isInOtherProgram(*entry.file, surroundings.back());
  candidate.clues.push_back(tieClueOf(query, candidate.tie, *entry.file));
  if (llvm::any_of(surroundings,
                   [&](const Surroundings& around) { return around.isNearest(*entry.file); }))
    candidate.clues.push_back({Feature::NearestSources});
  addScopeClues(query, host, candidate.clues);
  if (candidate.likeness.sharesMostNames())
    addNeighbourClue(query, entry, candidate.clues);

  llvm::append_range(candidate.clues, uploads);
  if (!candidate.isUploaded && isNamedForGpu(host) && candidate.likeness.sharesMostNames())
    candidate.clues.push_back({Feature::NamedForGpu});
  // It only ever speaks against, and takes time.
  if (scoreOf(candidate.clues) >= plausibleScore)
    weighBackend(query, catalog.index().root(), candidate);
  candidate.score = scoreOf(candidate.clues);
  candidate.veto = isOnlyPiece(query, candidate)
                       ? Veto::OnlyPiece
                       : vetoOf(candidate, candidate.score - membersScore);
  if (candidate.stands() && candidate.language == HostLanguage::CSharp)
    candidate.veto = query.isSetByName ? Veto::SetByName
                     : host.isGenerating && host.name != query.names.front()
                         ? Veto::GeneratesAnother
                         : Veto::None;
  candidate.weakness = isStrayVertex(query, candidate)
                           ? "it is named as a vertex, and has few of the buffer's names"
                       : surroundings.back().isLeftOut && !hasSameTopic(candidate)
                           ? "it has another name, and the program names most shaders but not this"
                           : weaknessOf(candidate);
  candidate.grade = gradeOf(candidate);
  return candidate;
}

/// What `other`, which is uploaded, has of the shader is no less than `one` has, which is not.
bool overrules(const Candidate& other, const Candidate& one) {
  if (other.likeness.overall <= one.likeness.overall - uploadsAllowance ||
      other.likeness.namesakes < one.likeness.namesakes)
    return false;
  // A pass's arguments often bear its name, and are copied to the real one member by member.
  const bool isNearAndDistinct = other.tie >= Tie::SameProgram && !hasSameTopic(one) &&
                                 other.likeness.namesakes >= distinctiveNamesakes;
  return isNearAndDistinct || (!isNamedForGpu(*one.entry.host) && other.tie >= one.tie);
}

/// What `other` has against `one`, if anything.
Veto vetoBy(const Candidate& other, const Candidate& one, const PartnerQuery& query,
            const Catalog& catalog) {
  // What is uploaded holds the whole array, and is no rival to its element.
  if (query.isElement && one.stands() && has(one, Feature::SameName) &&
      catalog.holds(other.entry, one.entry))
    return Veto::None;
  if (other.stands() && catalog.holds(one.entry, other.entry) &&
      one.likeness.ofShader <= other.likeness.ofShader &&
      (other.isUploaded || !one.isUploaded || query.isElement ||
       one.likeness.hostStrangers > other.likeness.hostStrangers + 1))
    return Veto::MerelyHolds;
  if ((other.stands() || other.veto == Veto::NotPlainData) &&
      ((other.isUploaded && !one.isUploaded &&
        other.likeness.namesakes == one.likeness.namesakes) ||
       (other.likeness.namesakes > one.likeness.namesakes &&
        other.likeness.overall > one.likeness.overall)) &&
      other.likeness.hostStrangers <= one.likeness.hostStrangers + 1 &&
      catalog.holds(other.entry, one.entry))
    return Veto::InnerStruct;
  if (other.stands() && other.isUploaded && other.grade > Grade::TooWeak && !one.isUploaded &&
      overrules(other, one) && !catalog.holds(other.entry, one.entry))
    return Veto::NeverUploaded;
  if (other.bearsVerdict() && other.tie == Tie::NamesShader && !namesShader(one) &&
      one.score > other.score - leastLead && hasSameTopic(other) &&
      other.entry.host->name == one.entry.host->name && !areOfTwoBackends(other, one))
    return Veto::NamersOwn;
  // The namesake may be mere bytes, as for a buffer that only the GPU fills.
  if (has(other, Feature::SameName) && namesShader(other) && other.veto == Veto::UnlikeMembers &&
      other.entry.host->looksLikePlainData && has(one, Feature::OtherName) &&
      one.likeness.hostStrangers > 1)
    return Veto::NamersOwn;
  return Veto::None;
}

std::vector<HostEntry> neighboursOf(llvm::ArrayRef<HostEntry> partners) {
  std::vector<HostEntry> entries;
  for (const HostEntry& partner : partners) {
    const llvm::ArrayRef<HostStruct> all = partner.file->structs;
    const auto at = static_cast<std::size_t>(partner.host - all.data());
    for (const HostStruct& host :
         all.take_front(at + mostNeighbours + 1).drop_front(at - std::min(at, mostNeighbours)))
      if (host.looksLikePlainData && !host.members.empty())
        entries.push_back({partner.file, &host});
  }
  return entries;
}

} // namespace

std::vector<Candidate> findCandidates(const PartnerQuery& query, const Catalog& catalog) {
  std::vector<Surroundings> surroundings;
  surroundings.reserve(query.files.size());
  for (const std::string& file : query.files)
    surroundings.push_back(
        catalog.surroundingsOf(file, query.isLiteral && file == query.files.back()));
  std::vector<HostEntry> entries;
  for (const auto [file, around] : llvm::zip(query.files, surroundings))
    llvm::append_range(entries, catalog.candidatesFor(query.names, query.members, file, around));

  std::vector<Candidate> candidates;
  llvm::DenseSet<const HostStruct*> seen;
  const auto weighAll = [&](std::vector<HostEntry> pending) {
    for (std::size_t next = 0; next < pending.size(); ++next) {
      const HostEntry entry = pending[next];
      if (std::optional<Candidate> candidate = seen.insert(entry.host).second
                                                   ? weigh(query, entry, catalog, surroundings)
                                                   : std::nullopt) {
        if (candidate->stands())
          llvm::append_range(pending, catalog.holdersOf(entry));
        candidates.push_back(std::move(*candidate));
      }
    }
  };
  const auto hasLikely = [&] {
    return llvm::any_of(candidates, std::mem_fn(&Candidate::bearsVerdict));
  };
  // A second search can gain nothing elsewhere.
  if (!query.otherPartners.empty()) {
    weighAll(neighboursOf(query.otherPartners));
    if (!hasLikely())
      return {};
  }
  weighAll(std::move(entries));
  if (!query.isSetByName && !hasLikely())
    weighAll(catalog.candidatesByWords(query.members, query.files.front(), surroundings.front()));

  std::vector<Veto> vetoes;
  for (const Candidate& one : candidates) {
    Veto& veto = vetoes.emplace_back(one.veto);
    for (const Candidate& other : candidates)
      if (veto == Veto::None && &other != &one)
        veto = vetoBy(other, one, query, catalog);
  }
  for (const auto [candidate, veto] : llvm::zip(candidates, vetoes))
    candidate.veto = veto;
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  std::size_t misses = 0;
  std::erase_if(candidates,
                [&](const Candidate& one) { return !one.stands() && ++misses > mostMissesKept; });
  for (Candidate& candidate : candidates) {
    candidate.path = candidate.entry.file->path();
    candidate.line = candidate.entry.host->where.line() + 1;
  }
  return candidates;
}

} // namespace hlsl_layout
