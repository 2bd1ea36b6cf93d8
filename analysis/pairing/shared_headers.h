#pragma once

#include "analysis/host/index/host_index.h"
#include "analysis/model/unit.h"
#include "analysis/pairing/pair.h"
#include "analysis/project/settings.h"

#include <map>
#include <mutex>

namespace hlsl_layout {

/// What the directives of files say of their languages, read once for each text. Threads may share
/// it.
class LanguageTests {
public:
  struct Tests {
    bool asksForCpp = false;
    bool asksForHlsl = false;
    /// Without folders.
    std::vector<std::string> includes;
  };

  std::shared_ptr<const Tests> testsIn(const std::shared_ptr<const SourceFile>& file);

private:
  std::mutex mutex_;
  /// By path.
  std::map<std::string, std::pair<std::shared_ptr<const SourceFile>, std::shared_ptr<const Tests>>>
      known_;
};

/// Tells which of a unit's files are also compiled as C++.
class SharedHeaders {
public:
  /// `index` may be null.
  SharedHeaders(const Unit& unit, const Settings& settings, LanguageTests& tests,
                const HostIndex* index)
      : unit_(unit), settings_(settings), tests_(tests), index_(index) {}

  /// It is written for both languages, or the program includes it.
  bool contains(const SourceFile& file) { return sharingOf(file) != Sharing::None; }
  /// For a file of the program that has the shader in a string.
  void exclude(const SourceFile& file) { shared_[&file] = Sharing::None; }
  /// A header that is merely included may be so for its constants, and so its pairs count as
  /// inferred: they can be rejected, and a difference that is never read is harmless.
  void grade(std::vector<Pair>& pairs);

private:
  enum class Sharing : std::uint8_t { None, Included, Meant };

  Sharing sharingOf(const SourceFile& file);
  bool isMeantForBoth(const std::shared_ptr<const SourceFile>& file);
  bool isIncludedByProgram(const SourceFile& file) const;
  bool reachesLanguageTest(const std::shared_ptr<const SourceFile>& file);

  const Unit& unit_;
  const Settings& settings_;
  LanguageTests& tests_;
  const HostIndex* index_;
  std::map<const SourceFile*, Sharing> shared_;
  std::map<const SourceFile*, bool> reaches_;
};

} // namespace hlsl_layout
