#pragma once

#include "analysis/files/source_store.h"
#include "analysis/input/file_error.h"
#include "analysis/model/severity.h"
#include "analysis/project/job.h"

#include <compare>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

// What a team has accepted for now, and what was checked then. Paths count from the file's folder.
namespace hlsl_layout {

inline constexpr std::string_view baselineFileName = "hlsl-layout.baseline";

struct FindingName {
  std::string file;
  /// It may be one that only another version has.
  std::string rule;
  std::string about;

  auto operator<=>(const FindingName&) const = default;
};

/// The worst that a finding may be.
struct KnownFinding {
  Severity severity = Severity::Off;
  std::uint64_t amount = 0;
  std::set<std::string> causes;

  void widen(const KnownFinding& other);
};

struct ComparedPair {
  std::string file;
  /// Of the buffer or the struct.
  std::string name;
  std::string partnerFile;
  std::string partner;

  auto operator<=>(const ComparedPair&) const = default;
};

struct Baseline {
  /// Whether each was answered. Of the others, it has only those that would fail a check.
  std::map<std::string, bool> shaders;
  /// With one shader that compares it, so that a check of some shaders knows what to expect.
  std::map<ComparedPair, std::string> pairs;
  std::map<FindingName, KnownFinding> findings;
};

/// Takes the lines in any order and more than once, as a merge leaves them. Throws `FileError`.
Baseline parseBaseline(const SourceFile& file);
/// A JSON object on each line, sorted by file.
std::string printBaseline(const Baseline& baseline, std::string_view newline);

struct BaselineFile {
  std::shared_ptr<const SourceFile> source;
  /// Where it stands, which may be a link.
  std::string path;
  /// Empty if `error` is set.
  Baseline contents;
  std::optional<FileError> error;

  std::string folder() const;
  /// Unset for a shader that it does not list.
  std::optional<bool> answers(const std::string& shader) const;
};

/// Finds baselines, and parses each text once. Threads may share it.
class Baselines {
public:
  /// The nearest above the shader, or else above its project file. Null if there is none.
  std::shared_ptr<const BaselineFile> of(const Job& job, SourceStore& store);
  std::shared_ptr<const BaselineFile> above(const std::string& folder, SourceStore& store);

private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const BaselineFile>> known_;
};

} // namespace hlsl_layout
