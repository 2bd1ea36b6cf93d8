#pragma once

#include "analysis/files/source_store.h"
#include "analysis/frontend/tokens.h"
#include "analysis/model/unit.h"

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
  /// Errors after which any declaration may be missing, such as an include that was not found.
  std::vector<Unknown> losses;
  /// Tokens that could have been different but for `losses`, in order.
  std::vector<TokenSpan> doubts;
  /// A limit was passed, and the tokens mean nothing.
  std::optional<Unknown> refusal;
};

/// Runs Clang's preprocessor with DXC's macros and include search.
Preprocessed preprocess(const std::shared_ptr<const SourceFile>& file,
                        const CompileOptions& options, SourceStore& store);

} // namespace hlsl_layout
