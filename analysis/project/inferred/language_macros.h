#pragma once

#include "analysis/model/compile_options.h"
#include "analysis/project/inferred/tree_includes.h"

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout {

/// Finds the macros by which headers that C++ shares know that a shader includes them, as `HLSL` in
/// `#ifndef HLSL`, `#include <DirectXMath.h>`. The build must define those.
class LanguageMacros {
public:
  LanguageMacros(std::shared_ptr<const TreeIncludes> includes, SourceStore& store) : store_(store) {
    options_.provider = std::move(includes);
  }

  /// Those that the shader's headers ask for, and none of its files defines.
  std::set<std::string> neededBy(const SourceFile& shader);
  /// Whether one of its files names a type such as `float16_t` outside all conditions, and none
  /// defines it.
  bool usesNativeHalves(const SourceFile& shader);
  /// The canonical paths of all that it may include as HLSL, in any branch.
  std::vector<std::string> filesReachedBy(const SourceFile& shader);

  struct Summary {
    /// Canonical, and without those that only C++ reads.
    std::vector<std::string> includes;
    std::set<std::string> defined;
    std::set<std::string> asked;
    bool usesNativeHalves = false;
    bool definesNativeHalves = false;
  };

private:
  struct Reached {
    std::string path;
    std::string text;
    Summary own;
    /// That one first, and then those of all that it includes.
    std::vector<const Summary*> summaries;
    std::vector<std::string> includes;
  };

  /// It lasts until another shader is asked about.
  const Reached& reachedBy(const SourceFile& shader);
  const Summary& summaryOf(const std::string& path);

  CompileOptions options_;
  SourceStore& store_;
  std::map<std::string, Summary> summaries_;
  Reached latest_;
};

} // namespace hlsl_layout
