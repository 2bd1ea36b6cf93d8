#pragma once

#include "analysis/files/source_store.h"
#include "analysis/frontend/types/meanings_cache.h"
#include "analysis/model/unit.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace hlsl_layout {

class Preprocessor;
class Tokens;

/// What to read beyond buffers and groupshared memory.
struct Extras {
  /// Picks structs for `Unit::structs`, by where their name stands.
  std::function<bool(const SourceRange& name)> wantsStruct;
  /// The file to fill `Unit::uses` for.
  std::string usesIn;
  /// Fill `Unit::kernels`.
  bool wantsKernels = false;
  bool wantsHiddenEntryPoints = true;
};

/// A shader after preprocessing. Threads that use this need `clangStackBytes` of stack.
class Shader {
public:
  Shader(const std::shared_ptr<const SourceFile>& file, CompileOptions options, SourceStore& store);
  Shader(const Shader&) = delete;
  Shader& operator=(const Shader&) = delete;
  ~Shader();

  const std::string& path() const { return path_; }
  const CompileOptions& options() const { return options_; }
  const Tokens& tokens() const;
  /// Moves on to a later version of the file where that saves work. After false, it is of no use.
  [[nodiscard]] bool update(const std::shared_ptr<const SourceFile>& file, SourceStore& store);
  /// Makes it the shader of another entry point. From then on it keeps what it has read, so that it
  /// is for one thread at a time, and all `Extras` must pick the same structs.
  void aimAt(const std::optional<std::string>& entryPoint);

  /// Equal for variants of one file whose macros came to the same tokens in the same places.
  std::pair<std::uint64_t, std::uint64_t> fingerprint() const;
  /// Never fails: what cannot be read is in `Unit::problems`, and unknown.
  Unit read(MeaningsCache& cache, const Extras& extras = {}) const;

private:
  class Reading;

  CompileOptions options_;
  std::string path_;
  std::unique_ptr<Preprocessor> preprocessor_;
  bool keepsReading_ = false;
  mutable std::unique_ptr<Reading> reading_;
  mutable std::optional<std::pair<std::uint64_t, std::uint64_t>> fingerprint_;
};

} // namespace hlsl_layout
