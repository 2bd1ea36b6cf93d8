#pragma once

#include "server/render/byte_map/byte_map_unit.h"
#include "server/render/pair_table.h"

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout::report {

/// One distinct picture, with all that share it.
struct Entry {
  byte_map::Card card;
  /// Set by `Catalogue::close`: unique, and fit for an address.
  std::string id;
  bool isBuffer = false;
  std::set<Spot> declarations;
  /// Of each shader, the variants that have it.
  std::map<std::string, std::set<std::string>> users;
  /// The names of members, types and partners, for a search.
  std::set<std::string> terms;
  std::uint64_t bytes = 0;
  std::uint64_t savableBytes = 0;
};

/// One budget of one shader, in the variant that takes the most of it.
struct WorstBudget {
  std::string shader;
  std::string variant;
  byte_map::Card card;
  Spot declaration;
  std::set<std::string> terms;
  /// Set by `Catalogue::close`.
  const Entry* entry = nullptr;
};

/// Gathers the cards of many units. What it holds does not depend on their order.
class Catalogue {
public:
  /// Threads may share it.
  void add(const Analysis& analysis, const Context& context);
  /// Once, before the rest is asked for.
  void close();

  /// Buffers first, and by name.
  const std::vector<const Entry*>& entries() const { return sorted_; }
  /// The fullest first.
  const std::vector<WorstBudget>& budgets() const { return budgets_; }
  /// Of what is declared there, the one that `shader` uses, or else any. May be null.
  const Entry* entryAt(const Spot& declaration, const std::string& shader = {}) const;
  /// The same, but the shader's fullest budget there comes before a buffer.
  const Entry* budgetAt(const Spot& declaration, const std::string& shader) const;
  /// Of each shader, how many variants there are.
  const std::map<std::string, std::size_t>& shaders() const { return shaders_; }

private:
  /// A card's text, by its 128-bit hash.
  using Identity = std::pair<std::uint64_t, std::uint64_t>;

  Entry& entryFor(const byte_map::Card& card, const Spot& declaration);
  void addBuffer(const byte_map::UnitCard& one, const Analysis& analysis, const Job& job);
  void addBudget(const byte_map::UnitCard& one, const Analysis& analysis, const Job& job);

  std::mutex mutex_;
  std::map<Identity, Entry> entries_;
  /// The declarations whose savings and terms an entry has.
  std::set<std::pair<const Entry*, Spot>> weighed_;
  /// By shader, place and kind, and by whether it is unknown.
  std::map<std::tuple<std::string, Spot, std::string, bool>, WorstBudget> worst_;
  std::map<std::string, std::size_t> shaders_;
  /// Where else findings name an entry: at its statement, or at a struct in it.
  std::map<Spot, Spot> aliases_;
  std::vector<const Entry*> sorted_;
  std::vector<WorstBudget> budgets_;
  std::multimap<Spot, const Entry*> byDeclaration_;
};

} // namespace hlsl_layout::report
