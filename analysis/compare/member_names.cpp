#include "analysis/compare/member_names.h"

#include "analysis/host/model/cpp_names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

namespace hlsl_layout {
namespace {

/// `depthIndex` and `normalIndex` share half of their words, and are not namesakes.
constexpr double leastSimilarity = 0.55;
/// Of the couples that are left once the same names are linked.
constexpr std::size_t mostCouplesWeighed = 1U << 16;

class NameLinker {
public:
  using AffinityOf = llvm::function_ref<Affinity(std::size_t, std::size_t)>;

  NameLinker(llvm::ArrayRef<MemberName> shader, llvm::ArrayRef<MemberName> host,
             AffinityOf affinityOf)
      : shader_(shader), host_(host), affinityOf_(affinityOf), links_(shader.size()),
        isTaken_(host.size()) {}

  std::vector<std::optional<NameLink>> run() {
    for (std::size_t at = 0; at < std::min(shader_.size(), host_.size()); ++at)
      if (shader_[at].text() == host_[at].text() && affinityOf_(at, at) != Affinity::None)
        join(at, {at, true});
    // `uOffset` and `vOffset` have one key, so the plain spelling goes first.
    linkEqual([](const MemberName& name) { return plainName(name.text()); });
    linkEqual([](const MemberName& name) { return name.key(); });
    linkSimilar();
    return std::move(links_);
  }

private:
  void join(std::size_t member, NameLink link) {
    links_[member] = link;
    isTaken_[link.host] = true;
    ++count_;
  }

  bool isDone() const { return count_ == std::min(shader_.size(), host_.size()); }

  void linkEqual(llvm::function_ref<std::string(const MemberName&)> keyOf) {
    if (isDone())
      return;
    llvm::StringMap<llvm::SmallVector<std::size_t, 1>> namesakes;
    for (const auto [index, name] : llvm::enumerate(host_))
      if (!isTaken_[index])
        namesakes[keyOf(name)].push_back(index);
    for (const Affinity least : {Affinity::InPlace, Affinity::Slight})
      for (const auto [member, name] : llvm::enumerate(shader_))
        if (const auto found = links_[member] ? namesakes.end() : namesakes.find(keyOf(name));
            found != namesakes.end())
          for (const std::size_t other : found->second)
            if (!links_[member] && !isTaken_[other] && affinityOf_(member, other) >= least)
              join(member, {other, true});
  }

  /// `world` is `objectToWorld` where that has its place, however like `worldToView` it is.
  bool hasNameInPlace(std::size_t member) const {
    const NameWords& words = shader_[member].words();
    for (const auto [other, name] : llvm::enumerate(host_))
      if (!isTaken_[other] && !words.empty() && !std::ranges::search(name.words(), words).empty() &&
          affinityOf_(member, other) == Affinity::InPlace)
        return true;
    return false;
  }

  void linkSimilar() {
    if ((shader_.size() - count_) * (host_.size() - count_) > mostCouplesWeighed)
      return;
    struct Couple {
      std::size_t member;
      NameLink link;
      Affinity affinity;
    };
    std::vector<Couple> couples;
    for (std::size_t member = 0; member < shader_.size(); ++member) {
      std::optional<bool> staysInPlace;
      for (std::size_t other = 0; other < host_.size() && !links_[member]; ++other) {
        const double share = isTaken_[other] ? 0 : similarity(shader_[member], host_[other]);
        if (share <= leastSimilarity)
          continue;
        if (!staysInPlace)
          staysInPlace = hasNameInPlace(member);
        if (const Affinity affinity = affinityOf_(member, other);
            affinity >= (*staysInPlace ? Affinity::InPlace : Affinity::Usual))
          couples.push_back({member, {other, false, share}, affinity});
      }
    }
    std::ranges::stable_sort(couples, std::greater(), [](const Couple& couple) {
      return std::pair(couple.link.similarity, couple.affinity);
    });
    for (const Couple& couple : couples)
      if (!links_[couple.member] && !isTaken_[couple.link.host])
        join(couple.member, couple.link);
  }

  llvm::ArrayRef<MemberName> shader_;
  llvm::ArrayRef<MemberName> host_;
  AffinityOf affinityOf_;
  std::vector<std::optional<NameLink>> links_;
  std::vector<bool> isTaken_;
  std::size_t count_ = 0;
};

} // namespace

const NameWords& MemberName::words() const {
  return words_ ? *words_ : words_.emplace(wordsOf(text_));
}

const std::string& MemberName::key() const {
  return key_ ? *key_ : key_.emplace(keyOf(words()));
}

double similarity(const MemberName& first, const MemberName& second) {
  constexpr double oneWordMore = 2.0 / 3;
  const auto [shorter, longer] = first.key().size() < second.key().size()
                                     ? std::tie(first.key(), second.key())
                                     : std::tie(second.key(), first.key());
  // Words may be run together: "model" in "modelview".
  const bool isPart = shorter.size() > 3 && 5 * shorter.size() >= 2 * longer.size() &&
                      (longer.starts_with(shorter) || longer.ends_with(shorter));
  return std::max(similarity(first.words(), second.words()), isPart ? oneWordMore : 0);
}

std::vector<std::optional<NameLink>>
linkByName(llvm::ArrayRef<MemberName> shader, llvm::ArrayRef<MemberName> host,
           llvm::function_ref<Affinity(std::size_t, std::size_t)> affinityOf) {
  return NameLinker(shader, host, affinityOf).run();
}

} // namespace hlsl_layout
