#pragma once

#include "analysis/files/source_store.h"
#include "analysis/frontend/preprocess/doubt_tracker.h"
#include "analysis/frontend/tokens/tokens.h"
#include "analysis/model/unit.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <memory>
#include <optional>
#include <vector>

namespace hlsl_layout {

/// A `#pragma pack_matrix`, in force from a token on.
struct PackMatrixPragma {
  TokenIndex from = 0;
  Orientation orientation = Orientation::ColumnMajor;
};

/// An error that spoils only the declaration around it, such as a macro call short of an argument.
struct TokenError {
  TokenIndex at = 0;
  Unknown error;
};

struct Preprocessed {
  Tokens tokens;
  std::vector<std::shared_ptr<const SourceFile>> files;
  std::vector<Inclusion> inclusions;
  std::vector<PackMatrixPragma> packMatrix;
  std::vector<TokenError> tokenErrors;
  /// Errors after which any declaration may be missing, such as an `#error`.
  std::vector<Unknown> losses;
  /// The includes that were not found. What they declare is missing, and nothing else.
  std::vector<Unknown> absences;
  /// All are for `causeOfDoubts`.
  std::vector<DoubtedSpan> doubts;
  /// The first loss or absence, or else an include that a harmless stand-in replaced.
  std::optional<Unknown> causeOfDoubts;
  /// A limit was passed, and the tokens mean nothing.
  std::optional<Unknown> refusal;
};

/// Runs Clang's preprocessor with DXC's macros and include search.
class Preprocessor {
public:
  /// `options` must outlive it.
  Preprocessor(const std::shared_ptr<const SourceFile>& file, const CompileOptions& options,
               SourceStore& store);
  Preprocessor(const Preprocessor&) = delete;
  Preprocessor& operator=(const Preprocessor&) = delete;
  ~Preprocessor();

  const Preprocessed& result() const { return result_; }
  /// At any point of the unit. Not for one that was refused.
  bool hasDefined(std::string_view macro) const;
  /// Moves on to a later version of the file, if its `Preamble` is unchanged. After false, the
  /// result is of no use.
  [[nodiscard]] bool update(const std::shared_ptr<const SourceFile>& file, SourceStore& store);

private:
  struct State;

  void run(llvm::function_ref<void()> read);

  Preprocessed result_;
  std::unique_ptr<State> state_;
};

} // namespace hlsl_layout
