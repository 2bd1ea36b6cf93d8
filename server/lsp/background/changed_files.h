#pragma once

#include "analysis/engine/analyzer.h"
#include "server/lsp/background/text_change.h"
#include "server/lsp/state/projects.h"

#include <map>

// What changes of files mean for a project. Both functions are for a worker, and never throw.

namespace hlsl_layout {
class HostIndex;
}

namespace hlsl_layout::lsp {

/// Null where the earlier text is not known.
using EarlierTexts = std::map<std::string, std::shared_ptr<const SourceFile>>;
/// By root; null where it could not be built.
using Indexes = std::map<std::string, std::shared_ptr<const HostIndex>>;

struct ChangedFile {
  std::string path;
  /// Null unless both texts are known.
  std::shared_ptr<const TextChange> change;
  /// It may matter to the shaders that include it, and to those that are compared with it.
  bool altersShaders = true;
  bool altersHost = true;

  TextChange::Reach reach() const { return change ? change->reach() : TextChange::Reach::Anything; }
};

/// Those of `indexes` that it takes to tell are brought up to date.
std::vector<ChangedFile> weighChanges(const EarlierTexts& earlier, Indexes& indexes,
                                      Analyzer& analyzer, SourceStore& store);

/// Those of `shaders` for which the two give other jobs. Unity's are left out, as theirs are slow
/// to make and rest only on files that they read.
std::vector<std::string> compiledDifferently(const std::vector<std::string>& shaders,
                                             Projects& before, Projects& after, SourceStore& store);

} // namespace hlsl_layout::lsp
