#pragma once

#include "analysis/compare/mirror.h"
#include "analysis/host/model/backends.h"
#include "analysis/host/model/host_binding.h"
#include "analysis/pairing/catalog.h"
#include "analysis/pairing/evidence.h"

namespace hlsl_layout {

/// By how much the likeliest must lead to be paired.
inline constexpr double leastLead = 0.45;

/// Something of the host program that may be a buffer's partner: a struct that a search found, or
/// what a traced binding carries.
struct Candidate {
  HostLanguage language = HostLanguage::Cpp;
  /// As a project file would name it; for an allocation, the variable.
  std::string name;
  /// Its file and line, which outlast the index.
  std::string path;
  std::uint32_t line = 0;

  /// Of a struct that a search found. They hold only while the index lives.
  HostEntry entry;
  Likeness likeness;
  Tie tie = Tie::None;
  /// The part of `score` that the structs' names give.
  double nameScore = 0;
  bool isUploaded = false;
  bool isInOtherProgram = false;
  /// Of its file. Empty unless each of the program's backends may compile this one shader.
  BackendName backend;

  /// Of a traced binding: the struct that is copied through it, or null for its stride.
  std::shared_ptr<const HostBinding> binding;
  const HostDeclaration* element = nullptr;

  std::vector<Clue> clues;
  double score = 0;
  Grade grade = Grade::TooWeak;
  /// Why it is no more than that.
  std::string_view weakness;
  Veto veto = Veto::None;

  bool stands() const { return veto == Veto::None; }
  bool bearsVerdict() const { return stands() && grade > Grade::TooWeak; }
};

/// The candidates for one buffer, or for one struct in it. Those that stand are its partners.
struct Contest {
  std::string bufferName;
  std::string hlslName;
  /// Into the unit's files.
  SourceRange hlslWhere;
  /// The likeliest first.
  std::vector<Candidate> candidates;
};

/// Each backend of a renderer has its own copy of a struct, which may have drifted far.
bool areOfTwoBackends(const Candidate& best, const Candidate& other);

/// Vetoes all but the likeliest and its twins, or all if no one leads, and settles their grades.
void decide(Contest& contest);

} // namespace hlsl_layout
