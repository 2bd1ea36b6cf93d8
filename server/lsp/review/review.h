#pragma once

#include "analysis/engine/analyzer.h"
#include "analysis/engine/finding_merger.h"
#include "analysis/input/file_error.h"
#include "server/lsp/review/variant_spread.h"
#include "server/lsp/state/reader_index.h"

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout::lsp {

struct ShownFinding {
  MergedFinding merged;
  /// What leads to it in the document, such as an `#include`; unset if it is in the document
  /// itself.
  SourceRange includedAt;
};

/// A shader as the editor shows it.
struct ShownShader {
  std::shared_ptr<const std::vector<Job>> jobs;
  /// The variant that hovers and hints show, and its analysis. Null if there are no jobs.
  std::size_t active = 0;
  std::shared_ptr<const Analysis> analysis;

  const Job& job() const { return (*jobs)[active]; }
  const Settings& settings() const { return *job().settings; }
};

/// All that is known of one version of a document. It does not change, so threads may share it.
/// Its shader is the document itself or, for a header, one that includes it.
struct Review : ShownShader {
  std::shared_ptr<const SourceFile> text;
  /// The files as this review saw them.
  std::shared_ptr<SourceStore> store;
  /// Why there are no jobs. Without it, a review that has none is of a file that is no shader.
  std::optional<FileError> failure;
  /// What is wrong with the document as a project file, and with the files that it names.
  std::vector<FileError> projectProblems;
  /// Where jobs compile different regions of the document, such as passes: one for each other
  /// region.
  std::vector<ShownShader> otherRegions;
  /// Other shaders, whose C++ mirrors the document declares.
  std::vector<ShownShader> partners;
  /// Shaders that were among those until an edit that is not saved yet.
  std::vector<std::string> lostPartners;

  /// These cover the jobs that have been analysed so far.
  std::vector<ShownFinding> findings;
  VariantSpread spread;
  Footprint footprint;
  /// The footprint's files, and those of the partners.
  std::set<std::string> dependencies;
  /// The buffers and structs that were compared with C++, where the project file names any.
  std::set<std::string> mirrored;
  bool hasUnknownAnswer = false;
  std::size_t analyzedJobs = 0;

  bool isComplete = true;
  /// All else may be complete, while some variants' thread groups have yet to be run.
  bool awaitsGroups = false;
  /// A shader that includes the document would tell more about it.
  bool wantsHost = false;
  bool isListed = false;
  /// The folder whose C++ has yet to be indexed before pairs can be inferred; or empty.
  std::string awaitedIndex;

  bool hasHost() const { return analysis && job().file != text->path(); }
  /// Completes "unknown, because …".
  std::string whyNoAnalysis() const;
  /// Its own shader, if any, and then `otherRegions`.
  std::vector<const ShownShader*> regions() const;
  /// Its own shader, or else its first partner. Null if it has neither.
  const ShownShader* subject() const {
    const ShownShader* partner = partners.empty() ? nullptr : &partners.front();
    return analysis ? this : partner;
  }
};

/// "hlsl-layout.json:2 has an error: …", which completes "because …".
std::string asCause(const FileError& error);

} // namespace hlsl_layout::lsp
