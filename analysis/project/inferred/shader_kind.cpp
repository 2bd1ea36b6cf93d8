#include "analysis/project/inferred/shader_kind.h"

#include "analysis/files/paths.h"
#include "analysis/model/text.h"
#include "analysis/project/literals/shader_literals.h"
#include "analysis/project/unity/shader_lab.h"
#include "analysis/text/condition.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace hlsl_layout {
namespace {

/// Models and print jobs have some of the same suffixes.
constexpr std::uint64_t largestSniffedFile = 1U << 20;

/// 1 for a word of HLSL alone, -1 for one of GLSL or Metal alone.
int leaningOf(llvm::StringRef word) {
  const llvm::StringRef stem = word.rtrim("234x");
  if (word.starts_with_insensitive("SV_") || word.starts_with("Texture2D") ||
      word.ends_with("StructuredBuffer") ||
      llvm::is_contained({"cbuffer", "numthreads", "register", "vk", "hlsl", "hlsli"}, word) ||
      (stem != word && llvm::is_contained({"float", "half", "int", "uint"}, stem)))
    return 1;
  return word.starts_with("gl_") || llvm::is_contained({"layout", "varying", "sampler2D"}, word) ||
                 (stem != word && llvm::is_contained({"vec", "ivec", "uvec", "mat"}, stem))
             ? -1
             : 0;
}

/// Above 0 for HLSL, below for another language.
std::int64_t leaningOfText(const SourceFile& file) {
  std::int64_t leaning = 0;
  for (cpp::RawLexer lexer(file); !lexer.isDone();) {
    const cpp::Token token = lexer.take();
    if ((token.startsDirective() && lexer.peek().text == "version") || token.text == "metal_stdlib")
      return -1;
    // An include's name may end in ".hlsl".
    leaning +=
        leaningOf(token.kind == cpp::TokenKind::String ? token.text.rtrim('"').rsplit('.').second
                                                       : token.text);
  }
  return leaning;
}

} // namespace

bool hasKhronosSuffix(std::string_view path) {
  return !profileBySuffix(path).empty() && extensionOf(path).size() > std::size(".vs") - 1;
}

bool isHlslShader(const SourceFile& file) {
  if (extensionOf(file.path()) == ".shader" && isShaderLab(file))
    return true;
  return isShaderPath(file.path()) || !findShaderLiterals(file).empty() ||
         (isOfKind(file.path(), kinds::possibleShaders) && leaningOfText(file) > 0);
}

bool isHlslShader(const std::string& path, SourceStore& store) {
  if (isShaderPath(path) || !isOfKind(path, kinds::possibleShaders))
    return isShaderPath(path);
  std::uint64_t size = 0;
  try {
    return (profileBySuffix(path).empty() || llvm::sys::fs::file_size(path, size) ||
            size <= largestSniffedFile) &&
           isHlslShader(*store.read(path));
  } catch (const InputError&) {
    return false;
  }
}

bool isOtherLanguage(const std::string& path, SourceStore& store) {
  try {
    if (extensionOf(path) == ".shader")
      return !isHlslShader(*store.read(path));
    return !profileBySuffix(path).empty() && leaningOfText(*store.read(path)) < 0;
  } catch (const InputError&) {
    return false;
  }
}

bool isSoleEntryPoint(const SourceFile& file, std::string_view name, std::string_view profile) {
  bool isThere = false;
  std::size_t kernels = 0;
  for (cpp::RawLexer lexer(file); !lexer.isDone();) {
    const llvm::StringRef word = lexer.take().text;
    if (!lexer.peek().is('('))
      continue;
    isThere |= std::string_view(word) == name;
    kernels += word.equals_insensitive("numthreads") ? 1 : 0;
  }
  const bool hasThreads = llvm::is_contained({"cs", "ms", "as"}, profile.substr(0, 2));
  return isThere && kernels == (hasThreads ? 1 : 0);
}

std::vector<cpp::Include> includesOfShader(const std::string& path, SourceStore& store) {
  std::vector<cpp::Include> includes;
  try {
    const cpp::DirectiveTree tree(*store.read(path));
    for (const auto [line, isDead] :
         llvm::zip(tree.lines(), cpp::deadCodeAfter(tree, cpp::macroInHlsl)))
      if (auto include = isDead ? std::nullopt : line.include())
        includes.push_back(std::move(*include));
  } catch (const InputError&) {
    return {};
  }
  return includes;
}

} // namespace hlsl_layout
