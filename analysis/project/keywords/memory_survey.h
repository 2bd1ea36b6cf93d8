#pragma once

#include "analysis/project/keywords/variant_macros.h"

#include <map>
#include <set>
#include <vector>

namespace hlsl_layout {

/// How the declarations that answers rest on differ between variants. A *shape* is a hash of a
/// declaration's words with all that they mean, and 0 in the variants that lack it.
class MemorySurvey {
public:
  /// `watched` names the variables that belong in the buffer `home`. Uses are followed of those
  /// that stand outside it, and of the others that stand inside. If it is unset, none are.
  MemorySurvey(Diagrams& diagrams, Words& words, VariantMacros& macros,
               std::optional<std::set<WordId>> watched, WordId home)
      : diagrams_(diagrams), words_(words), macros_(macros), watched_(std::move(watched)),
        home_(home) {}

  void add(const Digest& digest, const Digest::Step& code, Varying where);
  /// Call it after the last `add`.
  void finish();

  struct Budget {
    /// Of all the groupshared memory that is reached.
    Varying shape = Varying::Never;
    /// The variants in which that looks largest.
    Varying heaviest = Varying::Never;
    /// The shape where macros decide `if`s around the uses too.
    std::vector<Varying> steered;
  };
  Budget budgetOf(const std::vector<WordId>& entryPoints, Varying among);
  /// Of the watched variables, the variants in which the entry points reach each.
  std::map<WordId, Varying> usesBy(const std::vector<WordId>& entryPoints);

  bool isGroupshared(WordId name) const { return groupshared_.contains(name); }
  Varying shapeOfBuffer(WordId name) const { return buffersByName_.lookup(name); }
  /// Of each buffer and groupshared variable, and of the parts of shapes that grew too large.
  const std::vector<Varying>& shapes() const { return shapes_; }
  /// False once a shape was taken apart, so that not all its combinations show.
  bool isExact() const { return isExact_; }

private:
  using Role = Digest::Declaration::Role;
  /// By variable, the variants in which it is used.
  using Reach = std::map<WordId, Varying>;

  struct Open {
    const Digest::Declaration* declaration = nullptr;
    Role role = Role::Variable;
    Varying where = Varying::Never;
    Varying shape = Varying::Never;
    /// Of groupshared memory, roughly how many scalars it has.
    Varying weight = Varying::Always;
    Reach reach;
    std::vector<Varying> tests;
    /// What was taken out of `shape` as it grew too large.
    std::set<Varying> parts;
  };
  struct Groupshared {
    Varying shape = Varying::Never;
    Varying weight = Varying::Never;
  };

  void keepParts(const std::set<Varying>& parts);
  void watchMembers(const Digest::Step& code, bool isHome, Varying where);
  void addToFunction(const Digest::Step& code, Varying where);
  void readValues(const Digest::Step& code, Varying where);
  void follow(WordId word, Varying where, Reach& reach);
  Varying meaningOf(WordId word);
  Varying mix(Varying first, Varying second);
  Varying mixMeanings(Varying shape, llvm::ArrayRef<WordId> names);
  Varying heaviestOf(Varying weight, Varying among);

  Diagrams& diagrams_;
  Words& words_;
  VariantMacros& macros_;
  std::optional<std::set<WordId>> watched_;
  WordId home_;
  Open open_;
  /// The shapes of types and constants.
  llvm::DenseMap<WordId, Varying> meanings_;
  llvm::DenseMap<WordId, std::set<Varying>> partsOfMeanings_;
  llvm::DenseMap<WordId, Varying> buffersByName_;
  std::map<WordId, Groupshared> groupshared_;
  /// Of followed variables, and of the functions that use some.
  llvm::DenseMap<WordId, Reach> reaches_;
  std::vector<Varying> tests_;
  std::vector<Varying> shapes_;
  bool isExact_ = true;
};

} // namespace hlsl_layout
