#include "analysis/fixes/edit_chain.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {

bool EditChain::add(std::vector<TextEdit> edits) {
  SourceStore now(files_, &store_);
  std::map<std::string, std::string> texts;
  for (const TextEdit& edit : edits) {
    const SourceFile& file = *edit.range.file;
    if (!now.isFile(file.path()) ||
        texts.try_emplace(file.path(), now.read(file.path())->text()).first->second != file.text())
      return false;
  }
  // From the end, so that the offsets of the rest still hold.
  std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return edit.range.begin; });
  for (const TextEdit& edit : llvm::reverse(edits))
    if (edit.range.text() != edit.text)
      merge(edit, texts.at(edit.range.file->path()));
  for (auto& [path, text] : texts)
    files_[path] =
        std::make_shared<const SourceFile>(path, std::move(text), store_.read(path)->encoding());
  return true;
}

void EditChain::merge(const TextEdit& edit, std::string& text) {
  const std::string& path = edit.range.file->path();
  std::vector<TextEdit>& known = edits_[path];
  const auto lengthOf = [](const TextEdit& one) {
    return static_cast<std::int64_t>(one.text.size());
  };
  const auto growthOf = [&](const TextEdit& one) {
    return lengthOf(one) - (one.range.end - one.range.begin);
  };
  // By how much the text before `first`, and before `last`, has grown.
  std::int64_t before = 0;
  auto first = known.begin();
  for (; first != known.end() && first->range.begin + before + lengthOf(*first) < edit.range.begin;
       ++first)
    before += growthOf(*first);
  std::int64_t begin = edit.range.begin;
  std::int64_t end = edit.range.end;
  std::int64_t after = before;
  auto last = first;
  for (; last != known.end() && last->range.begin + after <= edit.range.end; ++last) {
    begin = std::min(begin, last->range.begin + after);
    end = std::max(end, last->range.begin + after + lengthOf(*last));
    after += growthOf(*last);
  }
  text.replace(edit.range.begin, edit.range.end - edit.range.begin, edit.text);
  const SourceRange original{store_.read(path).get(), static_cast<std::uint32_t>(begin - before),
                             static_cast<std::uint32_t>(end - after)};
  known.insert(known.erase(first, last),
               {original, text.substr(begin, end - begin + growthOf(edit))});
}

std::vector<TextEdit> EditChain::edits() const {
  std::vector<TextEdit> all;
  for (const std::vector<TextEdit>& list : llvm::make_second_range(edits_))
    llvm::append_range(all, list);
  return all;
}

} // namespace hlsl_layout
