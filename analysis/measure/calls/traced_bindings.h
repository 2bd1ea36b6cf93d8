#pragma once

#include "analysis/measure/calls/traced_program.h"

namespace hlsl_layout {

/// Finds the C++ struct that is seen to be at the register of a constant buffer while the shader
/// reads it.
class BindingFinder {
public:
  BindingFinder(Analysis& analysis, const Job& job, SourceStore& store, const Catalog& catalog,
                bool mayParse)
      : analysis_(analysis), job_(job), store_(store), catalog_(catalog), mayParse_(mayParse) {}

  /// None if one of `alike`, which a search has found, is bound anywhere: that is then the partner,
  /// and the slot is what is wrong.
  std::vector<HostBinding> operator()(const Buffer& buffer,
                                      llvm::ArrayRef<const HostStruct*> alike);

private:
  Analysis& analysis_;
  const Job& job_;
  SourceStore& store_;
  const Catalog& catalog_;
  bool mayParse_;
  std::optional<TracedProgram> program_;
};

} // namespace hlsl_layout
