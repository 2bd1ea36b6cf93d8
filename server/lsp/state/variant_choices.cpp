#include "server/lsp/state/variant_choices.h"

#include "analysis/files/file_io.h"
#include "analysis/files/paths.h"

#include <llvm/Support/FileSystem.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout::lsp {
namespace {

constexpr std::size_t choicesKept = 200;

std::vector<VariantChoice> choicesIn(const SourceFile& file) {
  try {
    const auto state = nlohmann::json::parse(file.text());
    std::vector<VariantChoice> choices;
    for (const nlohmann::json& choice : state.at("variants"))
      choices.push_back({choice.at("shader"), choice.at("variant")});
    return choices;
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

std::vector<VariantChoice> choicesAt(const std::string& stateFile) {
  try {
    return stateFile.empty() ? std::vector<VariantChoice>() : choicesIn(*readSourceFile(stateFile));
  } catch (const InputError&) {
    return {};
  }
}

void putFirst(std::vector<VariantChoice>& choices, const VariantChoice& choice) {
  std::erase_if(choices, [&](const VariantChoice& old) { return old.shader == choice.shader; });
  choices.insert(choices.begin(), choice);
  choices.resize(std::min(choices.size(), choicesKept));
}

} // namespace

VariantChoices::VariantChoices(std::string stateFile)
    : stateFile_(std::move(stateFile)), choices_(choicesAt(stateFile_)) {}

void VariantChoices::choose(const VariantChoice& choice) {
  putFirst(choices_, choice);
  if (stateFile_.empty())
    return;
  std::ignore = llvm::sys::fs::create_directories(folderOf(stateFile_));
  // Other servers may share the file.
  updateSourceFile(stateFile_, [&](const SourceFile& file) {
    std::vector<VariantChoice> kept = choicesIn(file);
    putFirst(kept, choice);
    nlohmann::json state;
    for (const auto& [shader, label] : kept)
      state["variants"].push_back({{"shader", shader}, {"variant", label}});
    return state.dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
  });
}

} // namespace hlsl_layout::lsp
