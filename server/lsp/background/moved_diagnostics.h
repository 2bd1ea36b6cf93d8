#pragma once

#include "server/lsp/background/text_change.h"
#include "server/lsp/features/diagnostics.h"

namespace hlsl_layout::lsp {

/// Brings diagnostics up to date after a change that alters no finding, but may move their places
/// and the lines that their messages name.
class DiagnosticMover {
public:
  /// With `hasNamesake`, "fog.h:12" in a message may mean another file.
  DiagnosticMover(const TextChange& change, const Documents& documents, bool hasNamesake);

  /// False if it has to be worked out again.
  bool move(PlacedDiagnostic& diagnostic) const;

private:
  bool moveRange(Json& range) const;
  /// The numbers that follow `lead`. Unless `isSure` that they mean our file, they must stay.
  bool moveLines(std::string& text, llvm::StringRef lead, bool isSure) const;
  bool moveMessage(std::string& text, bool isInFile) const;

  const TextChange& change_;
  const Documents& documents_;
  bool hasNamesake_;
  std::string uri_;
  std::uint64_t hashBefore_;
  std::uint64_t hashAfter_;
};

} // namespace hlsl_layout::lsp
