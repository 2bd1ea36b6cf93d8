#include "analysis/pairing/inference.h"

#include "analysis/files/paths.h"
#include "analysis/model/text.h"
#include "analysis/pairing/traced_candidates.h"
#include "analysis/project/literals/shader_literals.h"

#include <llvm/ADT/StringExtras.h>

#include <deque>
#include <set>

namespace hlsl_layout {
namespace {

/// By how much another buffer of the shader must be more like a struct to have it alone.
constexpr double betterClaim = 0.15;
constexpr std::size_t mostRivalsNamed = 3;
constexpr std::size_t mostOtherPartners = 8;
constexpr std::size_t mostKnownQueries = 50'000;

std::string identityOf(const PartnerQuery& query) {
  std::string identity = format("{0} {1} {2} {3} {4} {5}", llvm::join(query.files, "\n"),
                                llvm::join(query.names, " "), static_cast<int>(query.coverage),
                                spelling(query.kind), query.slot.value_or(-1), query.isElement);
  for (const MemberList& list : query.members)
    for (const auto [name, form] : llvm::zip(list.names, list.forms))
      identity.append(name.text())
          .append({' ', static_cast<char>(form.form), static_cast<char>(form.isInteger),
                   static_cast<char>(form.components)});
  for (const std::string& piece : llvm::make_first_range(query.pieces))
    identity += " " + piece;
  for (const HostEntry& partner : query.otherPartners)
    identity += format(" {0}:{1}", partner.file->path(), partner.host->where.begin);
  return identity;
}

/// Copies of a sample have files of one name, so it has its folder.
std::string quotedWithPlace(const Candidate& candidate, const std::string& root) {
  return format("'{0}' ({1}:{2})", candidate.name, relativePath(candidate.path, root),
                candidate.line);
}

/// Set where no candidate stands, and yet one of them may be the partner.
std::optional<Unknown> doubtIn(const Contest& contest, const std::string& root) {
  std::vector<std::string> rivals;
  for (const Candidate& candidate : contest.candidates)
    if (candidate.veto == Veto::Split)
      rivals.push_back(quotedWithPlace(candidate, root));
  if (!rivals.empty())
    return Unknown{format("the evidence is split between {0}{1}",
                          llvm::join(llvm::ArrayRef(rivals).take_front(mostRivalsNamed), " and "),
                          rivals.size() > mostRivalsNamed ? " and more" : "")};
  const auto inner = std::ranges::find(contest.candidates, Veto::InnerStruct, &Candidate::veto);
  const auto outer = std::ranges::find(contest.candidates, Veto::NotPlainData, &Candidate::veto);
  if (outer != contest.candidates.end() &&
      (inner != contest.candidates.end() || outer->grade > Grade::TooWeak))
    return Unknown{
        format("{0} is most like it, but is no plain data, so it may be uploaded in parts",
               quotedWithPlace(*outer, root))};
  return std::nullopt;
}

/// A block that holds one struct and nothing else.
bool isWrapper(const Placed& placed) {
  return placed.type().record && placed.type().record->isBlock && placed.members.size() == 1 &&
         placed.members[0].type().shape == Shape::Struct && !placed.members[0].type().isArray();
}

class PairFinderByEvidence {
public:
  PairFinderByEvidence(const Unit& unit, llvm::ArrayRef<Mirror> mirrors, const Settings& settings,
                       CandidateCache& cache)
      : unit_(unit), mirrors_(mirrors), settings_(settings), cache_(cache),
        isLiteral_(!findShaderLiterals(unit.mainFile()).empty()) {
    for (const Mirror& mirror : mirrors)
      if (mirror.root)
        covered_[{mirror.buffer, mirror.root->field}] |=
            mirror.pairing != Pairing::SharedHeader ||
            cache.catalog().isIncluded(mirror.hlslWhere.file->path());
    for (const auto& file : unit.files)
      ownFiles_.insert(file->path());
    if (isLiteral_)
      ownFiles_.erase(unit.mainFile().path());
  }

  void addBuffer(const Buffer& buffer, const Placed& root) {
    const std::size_t first = searches_.size();
    if (!trace(buffer, root))
      visit(buffer, root, nullptr, {});
    if (llvm::any_of(mirrors_, [&](const Mirror& mirror) { return mirror.buffer == &buffer; }) ||
        llvm::any_of(llvm::drop_begin(searches_, first), std::mem_fn(&Search::isFruitful)))
      return;
    for (Search& search : llvm::drop_begin(searches_, first)) {
      std::vector<std::string> members;
      if (search.query)
        for (const MemberName& name : search.query->members.front().names)
          members.push_back(name.text().str());
      search.pair.mirror.unknown = cache_.index().unsearched().doubtAbout(
          search.query ? search.query->names : std::vector<std::string>(), members);
      if (search.pair.mirror.unknown)
        return;
    }
  }

  /// A shader's structs are mostly declared together, so those that are found lead to the rest.
  void seekBesidePartners() {
    std::vector<HostEntry> partners;
    std::set<const Buffer*> served;
    for (const Search& search : searches_)
      for (const Candidate& one : search.contest.candidates)
        if (one.bearsVerdict()) {
          served.insert(search.pair.mirror.buffer);
          if (one.entry.host && partners.size() < mostOtherPartners)
            partners.push_back(one.entry);
        }
    for (const Mirror& mirror : mirrors_)
      served.insert(mirror.buffer);
    for (Search& search : searches_) {
      if (partners.empty() || !search.query || !served.insert(search.pair.mirror.buffer).second)
        continue;
      search.query->otherPartners = partners;
      Pair pair = search.pair;
      pair.mirror.unknown.reset();
      if (Search second = hold(std::move(pair), cache_.candidatesFor(*search.query));
          second.bearsVerdict())
        search = std::move(second);
    }
  }

  /// What is seen to be at a buffer's register overrules a struct that nothing uploads.
  void followCalls(llvm::ArrayRef<LaidOutBuffer> buffers, BindingTracer trace) {
    std::set<const Buffer*> served;
    std::map<const Buffer*, std::vector<const HostStruct*>> alike;
    std::multimap<const Buffer*, std::size_t> searchesOf;
    for (const Mirror& mirror : mirrors_)
      served.insert(mirror.buffer);
    for (const auto [index, search] : llvm::enumerate(searches_)) {
      const Buffer* buffer = search.pair.mirror.buffer;
      searchesOf.emplace(buffer, index);
      for (const Candidate& one : search.contest.candidates)
        if (one.bearsVerdict() && (one.isUploaded || !one.entry.host))
          served.insert(buffer);
        else if (one.bearsVerdict())
          alike[buffer].push_back(one.entry.host);
    }
    for (const LaidOutBuffer& entry : buffers) {
      const Buffer& buffer = *entry.buffer;
      if (entry.unknown || buffer.kind != BufferKind::Constant || !buffer.binding ||
          served.contains(&buffer))
        continue;
      const Placed& root = isWrapper(*entry.placed) ? entry.placed->members[0] : *entry.placed;
      Search traced = hold(inferredPairFor(buffer, root),
                           tracedCandidates(buffer, root, trace(buffer, alike[&buffer])));
      if (!traced.bearsVerdict())
        continue;
      for (const auto& [own, index] : llvm::make_range(searchesOf.equal_range(&buffer))) {
        searches_[index].pair.mirror.unknown.reset();
        for (Candidate& one : searches_[index].contest.candidates)
          one.veto = one.stands() ? Veto::Outscored : one.veto;
      }
      searches_.push_back(std::move(traced));
    }
  }

  Inference take() {
    std::map<const HostStruct*, double> best;
    for (const Search& search : searches_)
      for (const Candidate& one : search.contest.candidates)
        if (one.stands() && one.entry.host)
          best[one.entry.host] = std::max(best[one.entry.host], one.likeness.overall);
    Inference result;
    for (Search& search : searches_) {
      if (search.pair.mirror.unknown)
        result.pairs.push_back(search.pair);
      for (Candidate& one : search.contest.candidates) {
        if (one.stands() && one.entry.host &&
            one.likeness.overall <= best[one.entry.host] - betterClaim)
          one.veto = Veto::OtherBuffer;
        if (one.stands())
          result.pairs.push_back(pairWith(one, search.pair));
      }
      result.contests.push_back(std::make_shared<const Contest>(std::move(search.contest)));
    }
    return result;
  }

private:
  struct Search {
    Pair pair;
    Contest contest;
    /// Unset for a traced buffer.
    std::optional<PartnerQuery> query;

    bool bearsVerdict() const {
      return llvm::any_of(contest.candidates, std::mem_fn(&Candidate::bearsVerdict));
    }

    bool isFruitful() const {
      return pair.mirror.unknown ||
             llvm::any_of(contest.candidates, std::mem_fn(&Candidate::stands));
    }
  };

  static Pair inferredPairFor(const Buffer& buffer, const Placed& placed) {
    const Record* record =
        placed.type().shape == Shape::Struct ? placed.type().record.get() : nullptr;
    const bool isOwnName = !record || record->isBlock || record->name.empty() || !record->site.name;
    Pair pair = pairFor(&buffer, &placed, isOwnName ? placed.name() : record->name,
                        isOwnName ? placed.field->site : record->site);
    pair.mirror.pairing = Pairing::Inferred;
    return pair;
  }

  static Pair pairWith(const Candidate& candidate, Pair pair) {
    pair.host = candidate.entry.host;
    pair.binding = candidate.binding;
    pair.element = candidate.element;
    if (!candidate.isUploaded)
      pair.container = nullptr;
    Mirror& mirror = pair.mirror;
    mirror.language = candidate.language;
    mirror.hostName = candidate.name;
    mirror.grade = candidate.grade;
    mirror.evidence = inWords(candidate.clues);
    if (candidate.grade == Grade::TooWeak)
      mirror.unknown = {format("the pair is too weak to bear a verdict: {0}", candidate.weakness)};
    return pair;
  }

  Search hold(Pair pair, std::vector<Candidate> candidates) const {
    const Mirror& mirror = pair.mirror;
    Contest contest{mirror.buffer->name(), mirror.hlslName, mirror.hlslWhere,
                    std::move(candidates)};
    for (Candidate& candidate : contest.candidates) {
      if (candidate.stands() && ownFiles_.contains(candidate.path))
        candidate.veto = Veto::ShadersOwn;
      else if (candidate.stands() &&
               isRejected(mirror, candidate.path, candidate.name, unit_, settings_, cache_.index()))
        candidate.veto = Veto::Rejected;
    }
    decide(contest);
    Search search{std::move(pair), std::move(contest)};
    if (!search.isFruitful())
      search.pair.mirror.unknown = doubtIn(search.contest, cache_.index().root());
    return search;
  }

  /// What is followed into the buffer leaves nothing to search for.
  bool trace(const Buffer& buffer, const Placed& root) {
    if (buffer.isLocal || !buffer.contents.site.name || root.size == 0 ||
        (buffer.kind != BufferKind::Structured && buffer.kind != BufferKind::Constant))
      return false;
    std::vector<Candidate> candidates =
        tracedCandidates(buffer, root, cache_.index().bindingsOf(unit_, buffer));
    std::erase_if(candidates, [&](const Candidate& one) {
      return llvm::any_of(mirrors_, [&](const Mirror& named) {
        return named.root == &root && named.hostWhere && one.element &&
               named.hostWhere.begin == one.element->where.begin &&
               named.hostWhere.file->path() == one.path;
      });
    });
    return !candidates.empty() &&
           searches_.emplace_back(hold(inferredPairFor(buffer, root), std::move(candidates)))
               .isFruitful();
  }

  /// `names` are those of what `placed` fills alone.
  void visit(const Buffer& buffer, const Placed& placed, const Placed* container,
             std::vector<std::string> names) {
    const Type& type = placed.type();
    const auto cover = covered_.find({&buffer, placed.field});
    if (type.shape != Shape::Struct || (cover != covered_.end() && cover->second))
      return;
    names.insert(names.begin(), placed.name());
    if (!isWrapper(placed) && seek(buffer, placed, container, names))
      return;
    if (cover == covered_.end())
      for (const Placed& member : placed.members)
        visit(buffer, member, &placed, isWrapper(placed) ? names : std::vector<std::string>());
  }

  bool seek(const Buffer& buffer, const Placed& placed, const Placed* container,
            std::vector<std::string> names) {
    Pair pair = inferredPairFor(buffer, placed);
    if (!pair.mirror.hlslWhere ||
        (!placed.type().record->isBlock && !placed.type().record->site.name))
      return false;

    names.insert(names.begin(), pair.mirror.hlslName);
    // The host's elements are copied as one array, unless it sets each by its name.
    if (container && !cache_.catalog().mentionOf(placed.name())) {
      if (placed.type().elementCount() > 1)
        pair.stride = placed.arrayStride;
      else
        pair.container = container;
    }
    PartnerQuery query = queryFor(pair, std::move(names));
    Search& search = searches_.emplace_back(hold(std::move(pair), cache_.candidatesFor(query)));
    search.query = std::move(query);
    return search.isFruitful();
  }

  PartnerQuery queryFor(const Pair& pair, std::vector<std::string> names) const {
    const Buffer& buffer = *pair.mirror.buffer;
    const Placed& placed = *pair.mirror.root;
    const bool skipsStart = !placed.members.empty() && placed.members[0].offset > placed.offset;
    PartnerQuery query{.names = std::move(names),
                       .members = membersOf(placed),
                       .coverage = skipsStart                ? Coverage::AnyPart
                                   : buffer.holdsConstants() ? Coverage::Prefix
                                                             : Coverage::Whole,
                       .files = {pair.mirror.hlslWhere.file->path()},
                       .isLiteral = isLiteral_,
                       .kind = buffer.kind,
                       .isElement = static_cast<bool>(pair.stride),
                       .isSetByName =
                           buffer.name() == "$Globals" || buffer.name() == "UnityPerMaterial",
                       .slot = buffer.binding ? std::optional<std::int64_t>(buffer.binding->number)
                                              : std::nullopt};
    for (const Placed& member : placed.members)
      if (member.type().shape == Shape::Struct && placed.members.size() > 1)
        query.pieces.emplace_back(member.type().record->name, member.members.size());
    if (query.files.front() != unit_.mainFile().path())
      query.files.push_back(unit_.mainFile().path());
    return query;
  }

  const Unit& unit_;
  llvm::ArrayRef<Mirror> mirrors_;
  const Settings& settings_;
  CandidateCache& cache_;
  bool isLiteral_;
  /// False for a header that could be shared but that no host file includes, so that the program
  /// may upload a struct of its own.
  std::map<std::pair<const Buffer*, const Field*>, bool> covered_;
  llvm::StringSet<> ownFiles_;
  std::deque<Search> searches_;
};

} // namespace

std::vector<Candidate> CandidateCache::candidatesFor(const PartnerQuery& query) {
  const std::string identity = identityOf(query);
  std::unique_lock lock(mutex_);
  if (const auto known = known_.find(identity); known != known_.end())
    return known->second;
  lock.unlock();
  std::vector<Candidate> candidates = findCandidates(query, catalog());
  lock.lock();
  if (known_.size() >= mostKnownQueries)
    known_.clear();
  return known_[identity] = std::move(candidates);
}

Inference inferPairs(const Unit& unit, llvm::ArrayRef<LaidOutBuffer> buffers,
                     llvm::ArrayRef<Mirror> mirrors, const Settings& settings,
                     CandidateCache& cache, BindingTracer trace) {
  PairFinderByEvidence finder(unit, mirrors, settings, cache);
  for (const LaidOutBuffer& entry : buffers)
    if (!entry.unknown && !entry.buffer->isPayload())
      finder.addBuffer(*entry.buffer, *entry.placed);
  finder.seekBesidePartners();
  finder.followCalls(buffers, trace);
  return finder.take();
}

bool hasAnythingToPair(llvm::ArrayRef<LaidOutBuffer> buffers) {
  return llvm::any_of(buffers, [](const LaidOutBuffer& entry) {
    return entry.buffer->kind == BufferKind::Structured ||
           (!entry.unknown && entry.placed->type().shape == Shape::Struct);
  });
}

} // namespace hlsl_layout
