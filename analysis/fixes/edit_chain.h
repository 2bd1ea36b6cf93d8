#pragma once

#include "analysis/files/source_store.h"

#include <map>
#include <vector>

namespace hlsl_layout {

/// Edits that each count in the text which the earlier ones have left, as edits of the first text.
class EditChain {
public:
  explicit EditChain(SourceStore& store) : store_(store) {}

  /// They must not overlap. False, and nothing is added, if they count in another text than their
  /// file now has, as that of a shader which is cut out of a string does.
  bool add(std::vector<TextEdit> edits);

  /// The files as they are now.
  const Overlays& files() const { return files_; }
  /// Into the store's files.
  std::vector<TextEdit> edits() const;

private:
  void merge(const TextEdit& edit, std::string& text);

  SourceStore& store_;
  Overlays files_;
  /// By path. Each list is sorted, and no two of it touch.
  std::map<std::string, std::vector<TextEdit>> edits_;
};

} // namespace hlsl_layout
