#pragma once

#include <random>
#include <string>
#include <vector>

namespace hlsl_layout::test {

/// A seeded shader with structs and buffers of all kinds, as text.
class RandomShader {
public:
  explicit RandomShader(unsigned seed);

  /// `bufferComment` stands above each buffer, with the name of what it holds for `{0}`.
  std::string text(const char* bufferComment = "") const;
  /// For DXC.
  const std::string& arguments() const { return arguments_; }
  unsigned commentCount() const { return comments_; }

private:
  struct Declaration {
    std::string contents;
    std::string text;
  };

  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
  std::string numericType();
  std::string body(bool isStruct);

  std::mt19937 random_;
  bool hasHalves_;
  bool isSpirv_;
  std::string arguments_;
  std::string structs_;
  unsigned structCount_ = 0;
  std::vector<Declaration> buffers_;
  unsigned names_ = 0;
  unsigned comments_ = 0;
};

} // namespace hlsl_layout::test
