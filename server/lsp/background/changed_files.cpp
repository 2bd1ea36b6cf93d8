#include "server/lsp/background/changed_files.h"

#include "analysis/files/paths.h"
#include "analysis/host/index/host_index.h"
#include "server/lsp/background/host_facts.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::lsp {
namespace {

bool isSameBuild(const Job& first, const Job& second) {
  return std::tie(first.args, first.variant, first.root, first.region, first.isOptional) ==
         std::tie(second.args, second.variant, second.root, second.region, second.isOptional);
}

} // namespace

std::vector<ChangedFile> weighChanges(const EarlierTexts& earlier, Indexes& indexes,
                                      Analyzer& analyzer, SourceStore& store) {
  const Indexes before = indexes;
  std::vector<ChangedFile> files;
  for (const auto& [path, text] : earlier) {
    ChangedFile& file = files.emplace_back(ChangedFile{path});
    if (!text)
      continue;
    try {
      file.change = std::make_shared<const TextChange>(text, store.read(path));
      file.altersShaders = file.altersHost = file.change->reach() != TextChange::Reach::Cosmetic;
      if (file.change->reach() != TextChange::Reach::Body)
        continue;
      if (!isIndexedPath(path)) {
        file.altersHost = llvm::any_of(llvm::make_second_range(indexes), [&](const auto& index) {
          return index && index->fileAt(path);
        });
        continue;
      }
      bool isKept = false;
      for (auto& [root, index] : indexes) {
        if (!index || !isInside(path, root))
          continue;
        index = analyzer.hostIndexes().indexOf(root, store);
        isKept = keepsHostFacts(*file.change, *index) &&
                 index->tracedFacts() == before.at(root)->tracedFacts();
        if (!isKept)
          break;
      }
      file.altersHost = !isKept;
    } catch (const std::exception&) {
      file = {path};
    }
  }
  return files;
}

std::vector<std::string> compiledDifferently(const std::vector<std::string>& shaders,
                                             Projects& before, Projects& after,
                                             SourceStore& store) {
  std::vector<std::string> found;
  llvm::copy_if(shaders, std::back_inserter(found), [&](const std::string& shader) {
    try {
      const auto file = store.read(shader);
      const std::vector<Job> jobs = before.jobsFor(*file);
      return !jobs.front().unity && !llvm::equal(jobs, after.jobsFor(*file), isSameBuild);
    } catch (const std::exception&) {
      return true;
    }
  });
  return found;
}

} // namespace hlsl_layout::lsp
