#include "analysis/host/model/backends.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <utility>

namespace hlsl_layout {
namespace {

/// Takes such a word off the front of `text`, which is in lower case. Empty if none is there.
std::string takeBackend(llvm::StringRef& text) {
  for (const llvm::StringRef api : {"direct3d", "directx", "d3d", "dx"})
    for (const llvm::StringRef version : {"9", "10", "11", "12"})
      if (llvm::StringRef rest = text; rest.consume_front(api) && rest.consume_front(version)) {
        text = rest;
        return "d3d" + version.str();
      }
  constexpr auto others = std::to_array<std::pair<const char*, const char*>>(
      {{"vulkan", "vulkan"}, {"vk", "vulkan"}, {"opengl", "gl"}, {"gl", "gl"}, {"metal", "metal"}});
  for (const auto& [word, backend] : others)
    if (text.consume_front(word))
      return backend;
  return {};
}

} // namespace

BackendName splitBackend(llvm::StringRef name) {
  const std::string lower = name.lower();
  const auto isBetweenWords = [&](std::size_t at) {
    return at == 0 || at == name.size() || !llvm::isLower(name[at]) || !llvm::isAlpha(name[at - 1]);
  };
  BackendName result;
  for (std::size_t at = 0; at < lower.size();) {
    llvm::StringRef rest = llvm::StringRef(lower).drop_front(at);
    if (std::string backend = isBetweenWords(at) ? takeBackend(rest) : "";
        !backend.empty() && isBetweenWords(lower.size() - rest.size())) {
      result.backend = std::move(backend);
      at = lower.size() - rest.size();
    } else {
      result.rest += lower[at++];
    }
  }
  return result;
}

} // namespace hlsl_layout
