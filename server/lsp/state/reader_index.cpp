#include "server/lsp/state/reader_index.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::lsp {

std::vector<std::string> ReaderIndex::record(const std::string& shader,
                                             const Footprint& footprint) {
  auto& [name, files] = *shaders_.try_emplace(shader).first;
  for (File* file : files) {
    file->includers.erase(name);
    for (Partner& partner : llvm::make_second_range(file->partners))
      partner.hasPair &= partner.shader != shader;
  }
  std::vector<std::string> news;
  for (const std::string& path : footprint.read) {
    const auto [place, isNew] = files_.try_emplace(path);
    File& file = place->second;
    if (isNew) {
      news.push_back(path);
      names_.insert(llvm::sys::path::filename(path).lower());
    }
    if (file.readers.insert(name).second)
      files.push_back(&file);
    if (path != shader && footprint.included.contains(path))
      file.includers.insert(name);
  }
  for (const auto& [path, keys] : footprint.pairs)
    for (const std::string& key : keys)
      if (Partner& partner = files_.at(path).partners[key]; !partner.hasPair)
        partner = {name, true};
  names_.insert(footprint.missedNames.begin(), footprint.missedNames.end());
  missingFiles_.erase(shader);
  if (footprint.missesFile)
    missingFiles_.insert(shader);
  if (footprint.searchesCpp)
    searchingCpp_.insert(shader);
  return news;
}

void ReaderIndex::forget(const std::string& shader) {
  const auto known = shaders_.find(shader);
  if (known == shaders_.end())
    return;
  for (File* file : known->second) {
    file->includers.erase(shader);
    file->readers.erase(shader);
    std::erase_if(file->partners, [&](const auto& pair) { return pair.second.shader == shader; });
  }
  missingFiles_.erase(shader);
  searchingCpp_.erase(shader);
  shaders_.erase(known);
}

void ReaderIndex::dropPartners(const std::string& path, const std::vector<std::string>& shaders) {
  if (const auto file = files_.find(path); file != files_.end())
    std::erase_if(file->second.partners, [&](const auto& pair) {
      return llvm::is_contained(shaders, pair.second.shader);
    });
}

bool ReaderIndex::isWanted(const std::string& path) const {
  return names_.contains(llvm::sys::path::filename(path).lower());
}

bool ReaderIndex::includes(const std::string& shader, const std::string& path) const {
  const auto file = files_.find(path);
  return file != files_.end() && file->second.includers.contains(shader);
}

std::vector<std::string> ReaderIndex::includersOf(const std::string& path, std::size_t most) const {
  const auto file = files_.find(path);
  if (file == files_.end())
    return {};
  const std::set<std::string_view>& all = file->second.includers;
  return {all.begin(),
          std::next(all.begin(), static_cast<std::ptrdiff_t>(std::min(most, all.size())))};
}

std::vector<std::string> ReaderIndex::readersOf(const std::string& path) const {
  const auto file = files_.find(path);
  if (file == files_.end())
    return {};
  return {file->second.readers.begin(), file->second.readers.end()};
}

std::vector<std::string> ReaderIndex::partnersOf(const std::string& path) const {
  std::set<std::string_view> shaders;
  if (const auto file = files_.find(path); file != files_.end())
    for (const Partner& partner : llvm::make_second_range(file->second.partners))
      shaders.insert(partner.shader);
  return {shaders.begin(), shaders.end()};
}

} // namespace hlsl_layout::lsp
