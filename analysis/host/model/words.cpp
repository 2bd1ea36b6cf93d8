#include "analysis/host/model/words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

constexpr llvm::StringLiteral gpuWords =
    "cb cbuffer cbv const constant constants consts gpu push shader ssbo ubo uniform uniforms";
constexpr llvm::StringLiteral fillerWords =
    "args block buf buffer data each globals info parameters params pass per root struct t";
constexpr llvm::StringLiteral fileWords =
    "common comp compute cs ds frag fragment gs hs lib main ms pass pixel ps shader shaders "
    "src source vert vertex vs";

llvm::StringSet<> setOf(llvm::StringRef words) {
  return llvm::StringSet<>(llvm::from_range, llvm::split(words, ' '));
}

bool isGpuWord(const std::string& word) {
  static const llvm::StringSet<> words = setOf(gpuWords);
  return words.contains(word);
}

bool startsWord(std::string_view name, std::size_t at) {
  const char previous = name[at - 1];
  if (llvm::isDigit(previous) != llvm::isDigit(name[at]))
    return true;
  return llvm::isUpper(name[at]) &&
         (!llvm::isUpper(previous) || (at + 1 < name.size() && llvm::isLower(name[at + 1])));
}

/// "proj" for "projection", and "idx" for "index".
bool abbreviates(llvm::StringRef brief, llvm::StringRef full) {
  if (brief.size() < 3 || brief.size() > full.size() || brief.front() != full.front())
    return false;
  if (full.starts_with(brief))
    return true;
  for (const char letter : brief.drop_front()) {
    const std::size_t at = full.find(letter, 1);
    if (at == llvm::StringRef::npos || llvm::StringRef("aeiou").contains(letter))
      return false;
    full = full.drop_front(at);
  }
  return true;
}

} // namespace

NameWords wordsOf(std::string_view name) {
  NameWords words;
  bool isInWord = false;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool isLetter = llvm::isAlnum(name[at]) || !llvm::isASCII(name[at]);
    if (isLetter && (!isInWord || startsWord(name, at)))
      words.emplace_back();
    if (isLetter)
      words.back().push_back(llvm::toLower(name[at]));
    isInWord = isLetter;
  }
  while (words.size() > 1 && words[0].size() == 1 && llvm::isAlpha(words[1][0]) &&
         llvm::StringRef("bcfgikmnpsuv").contains(words[0][0]))
    words.erase(words.begin());
  return words;
}

std::string keyOf(const NameWords& words) {
  return llvm::join(words, "");
}

NameWords topicOfType(std::string_view name) {
  static const llvm::StringSet<> fillers = setOf(fillerWords);
  NameWords words = wordsOf(name.substr(name.rfind(':') + 1));
  llvm::erase_if(words, [](const std::string& word) {
    return word.size() == 1 || isGpuWord(word) || fillers.contains(word);
  });
  return words;
}

std::string topicKeyOf(std::string_view name) {
  const NameWords topic = topicOfType(name);
  return keyOf(topic.empty() ? wordsOf(name) : topic);
}

NameWords topicOfFile(std::string_view path) {
  static const llvm::StringSet<> common = setOf(fileWords);
  NameWords words = wordsOf(llvm::sys::path::filename(path).split('.').first);
  llvm::erase_if(words, [](const std::string& word) { return common.contains(word); });
  return words;
}

bool speaksOfGpu(std::string_view name) {
  // "CBuffer" is taken for two words.
  return llvm::StringRef(name).contains("CBuf") || llvm::any_of(wordsOf(name), isGpuWord);
}

double similarity(const NameWords& first, const NameWords& second) {
  if (first.empty() || second.empty())
    return 0;
  llvm::SmallVector<bool, 8> isTaken(second.size());
  std::size_t shared = 0;
  for (const std::string& word : first) {
    for (std::size_t at = 0; at < second.size(); ++at) {
      const std::string& other = second[at];
      if (isTaken[at] || word[0] != other[0] ||
          (word != other && !abbreviates(word, other) && !abbreviates(other, word)))
        continue;
      isTaken[at] = true;
      ++shared;
      break;
    }
  }
  return 2.0 * static_cast<double>(shared) / static_cast<double>(first.size() + second.size());
}

} // namespace hlsl_layout
