#include "analysis/frontend/preprocess/preprocessor.h"
#include "analysis/model/text.h"
#include "test/support/sandbox.h"

#include <gtest/gtest.h>

#include <random>

namespace hlsl_layout::test {
namespace {

/// Each token with its place, and all else that the preprocessor gives.
std::string preprocessed(const Sandbox& sandbox, const Overlays& files, const char* shader) {
  SourceStore store(files);
  const CompileOptions options;
  const Preprocessor preprocessor(store.read(sandbox.path(shader)), options, store);
  const Preprocessed& result = preprocessor.result();
  if (result.refusal)
    return format("{0} at {1}", result.refusal->reason, result.refusal->where.begin);
  std::string text;
  for (TokenIndex at = 0; at < result.tokens.size(); ++at)
    text += format("{0} {1} {2} {3}\n", result.tokens.text(at), result.tokens.rangeOf(at).begin,
                   static_cast<int>(result.tokens.kind(at)), result.tokens.isInMacro(at));
  for (const TokenError& error : result.tokenErrors)
    text += format("{0} {1}\n", error.at, error.error.reason);
  for (const Unknown& loss : result.losses)
    text += format("{0} {1}\n", loss.where.begin, loss.reason);
  for (const DoubtedSpan& doubt : result.doubts)
    text += format("{0} {1}\n", doubt.span.begin, doubt.span.end);
  return text;
}

Overlays filesWith(const Sandbox& sandbox, const std::string& header) {
  Overlays files;
  for (const auto& [name, text] : std::map<std::string, std::string>{
           {"common.h", header},
           {"once.hlsl", "#include \"common.h\"\nfloat last;"},
           {"other.hlsl", "#define B(x) [x]\n#include \"common.h\"\n#include \"common.h\"\n"}})
    files[sandbox.path(name)] = std::make_shared<SourceFile>(sandbox.path(name), text);
  return files;
}

TEST(HeaderCopier, AHeaderReadsTheSameHoweverOftenItWasReadBefore) {
  // clang-format off
  const std::vector<std::string> pieces = {
      "A", "B", "F", "x", "float", "true", "1", "2.5e+3f", "1.#INF", "$a", "caf\xC3\xA9", "\xE9",
      "a_name_of_more_than_thirty_two_letters", "__LINE__", "__COUNTER__", "__VA_ARGS__",
      "(", ")", ",", ";", "{", "}", "<", ">>", "::", "#", "##", "@", "\"a b\"", "'", "<#x#>",
      " ", " ", " ", "\n", "\r\n", "\\\n", "/* A */", "/*", "// B\n", "\x1A", std::string(1, '\0'),
      "\n#define A x\n", "\n#define F(a) a + A\n", "\n#undef A\n", "\n#ifdef A\n", "\n#if B\n",
      "\n#else\n", "\n#endif\n", "\n#pragma once\n", "\n#line 7\n", "\n#include <no/*where>\n",
      "\n#ifndef G\n#define G\n", "_Pragma(\"once\")", "\n<<<<<<< ours\n", "\n=======\n",
      "\n>>>>>>> theirs\n"};
  // clang-format on
  const Sandbox sandbox;
  for (unsigned seed = 0; seed < 600; ++seed) {
    std::mt19937 random(seed);
    std::string header;
    for (int count = 0; count < 60; ++count)
      header += pieces[random() % (random() % 2 == 0 ? pieces.size() : 8)] +
                (random() % 3 == 0 ? "" : " ");
    const Overlays files = filesWith(sandbox, header);
    const std::string byClang = preprocessed(sandbox, files, "once.hlsl");
    ASSERT_EQ(preprocessed(sandbox, files, "other.hlsl"),
              preprocessed(sandbox, filesWith(sandbox, header), "other.hlsl"))
        << header;
    ASSERT_EQ(preprocessed(sandbox, files, "once.hlsl"), byClang) << header;
  }
}

} // namespace
} // namespace hlsl_layout::test
