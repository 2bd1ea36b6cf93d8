#pragma once

#include "analysis/model/missing.h"
#include "analysis/model/rule.h"
#include "analysis/model/source.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hlsl_layout {

struct RelatedLocation {
  SourceRange where;
  std::string message;
};

/// One of the faults between two sides that a finding stands for. Each needs a remedy of its own.
struct FindingCause {
  /// Tells it from the finding's other causes, as `Finding::about` would.
  std::string name;
  SourceRange where;
  SourceRange otherSide;
  /// Empty for the finding's own.
  std::string message;
  bool isBaselined = false;
};

struct Finding {
  Rule rule = Rule::Syntax;
  /// Left `Off`, it is the project's choice for the rule; otherwise the lower of the two.
  Severity severity = Severity::Off;
  SourceRange where;
  std::string message;
  std::vector<RelatedLocation> related;
  /// The name of the buffer, entry point or variable in question. An `ignore` there counts too.
  SourceRange owner;
  /// Variants share a finding if rule, place and this are equal. Empty stands for the message.
  std::string subject;
  /// The message gives one example of the fault, so shaders share it as variants do.
  bool hasWitness = false;
  /// Of the variants that share a finding, the one with the most of this is the worst.
  std::uint64_t magnitude = 0;
  /// It says that an answer could not be computed, which fails a check at any severity.
  bool isUnanswered = false;
  std::optional<Missing> missing;
  /// With the rule and the file, its key: names that outlast moved lines and reworded messages.
  /// Baselines store it, so a rule must never change it. Left empty, it is the text at `where`.
  std::string about;
  /// Empty for a finding that has only one side. Left so, an `owner` in the host's code is the
  /// other.
  std::vector<FindingCause> causes;
  /// The name of the host's struct. An `ignore` there counts too.
  SourceRange otherOwner;
  /// Another text for an expression of the host's code, which would end the finding.
  std::optional<TextEdit> correction;
  /// The baseline has it, and it is no worse than that says.
  bool isBaselined = false;
};

/// A pair by its names and files, which are the same before and after an edit.
struct PairName {
  std::string hlslName;
  std::string hlslFile;
  std::string hostName;
  std::string hostFile;

  auto operator<=>(const PairName&) const = default;
};

/// What a fix does to the host's structs that its edits lie in.
struct HostChange {
  /// Members get other places in the order, which a list of values would not follow.
  bool shiftsMembers = false;
  bool reorders = false;
  std::vector<std::string> removed;
  /// Members whose type or length changes, and padding that goes.
  std::vector<std::string> altered;
};

enum class Safety : std::uint8_t {
  /// No byte moves, no comment is lost and the shader does the same.
  Safe,
  Unsafe,
};

struct Fix {
  std::string title;
  Safety safety = Safety::Unsafe;
  std::vector<TextEdit> edits;
  /// The structs whose members it adds to or reorders.
  std::vector<std::string> reshapedStructs;
  /// The names that it declares.
  std::vector<std::string> newNames;
  /// The shader's members that it takes away.
  std::vector<std::string> droppedNames;
  /// The pair that must match after it.
  std::optional<PairName> mends;
  std::optional<HostChange> hostChange;
  /// It is a finding's `correction`, and so must end that.
  bool isCorrection = false;
  /// If set, there are no edits, and this completes "there is no fix, because …".
  std::string obstacle;
};

} // namespace hlsl_layout
