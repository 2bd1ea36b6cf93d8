#include "analysis/fixes/fix_trial.h"

namespace hlsl_layout {

Overlays withFix(Overlays files, const Fix& fix) {
  // An edit may point into the very overlay that it replaces.
  Overlays edited;
  std::map<const SourceFile*, std::vector<TextEdit>> byFile;
  // The host's index may have its own copy of a text.
  std::map<std::string_view, const SourceFile*> copies;
  for (TextEdit edit : fix.edits) {
    edit.range.file = copies.try_emplace(edit.range.file->path(), edit.range.file).first->second;
    byFile[edit.range.file].push_back(std::move(edit));
  }
  for (auto& [old, edits] : byFile)
    edited[old->path()] = std::make_shared<SourceFile>(
        old->path(), applyEdits(*old, std::move(edits)), old->encoding());
  edited.merge(files);
  return edited;
}

bool FixSet::add(const Fix& fix) {
  std::set<const SourceFile*> files;
  for (const TextEdit& edit : fix.edits) {
    const auto next = ranges_.lower_bound({edit.range.file, edit.range.begin});
    if (next != ranges_.end() && next->second.touches(edit.range))
      return false;
    files.insert(edit.range.file);
  }
  decltype(names_) names;
  for (const SourceFile* file : files)
    for (const std::string& name : fix.newNames)
      if (names_.contains(*names.emplace(file, name).first))
        return false;
  names_.merge(names);
  for (const TextEdit& edit : fix.edits)
    ranges_.try_emplace({edit.range.file, edit.range.end}, edit.range);
  return true;
}

} // namespace hlsl_layout
