#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout::lsp {

/// The files that one shader's answers rest on.
struct Footprint {
  /// Its own, and those that it includes.
  std::set<std::string> included;
  /// Those, and C++ files.
  std::set<std::string> read;
  /// For each file that declares members of its C++ mirrors, a key for each such pair.
  std::map<std::string, std::set<std::string>> pairs;
  /// An include was not found.
  bool missesFile = false;
  /// The last names of those, in lower case.
  std::set<std::string> missedNames;
  /// A C++ file that it does not read may come to hold a partner.
  bool searchesCpp = false;
};

/// Which shaders rest on which files. It may name too many, so a review checks what it says. Lists
/// are sorted by path.
class ReaderIndex {
public:
  /// Returns the files that no shader had read before. What a shader once read stays on record, so
  /// that a pair which a half-typed name has broken is looked for again.
  std::vector<std::string> record(const std::string& shader, const Footprint& footprint);
  void forget(const std::string& shader);
  void dropPartners(const std::string& path, const std::vector<std::string>& shaders);

  bool isRead(const std::string& path) const { return files_.contains(path); }
  /// It is read, or would be if it were there.
  bool isWanted(const std::string& path) const;
  bool includes(const std::string& shader, const std::string& path) const;
  std::vector<std::string> includersOf(const std::string& path, std::size_t most = SIZE_MAX) const;
  std::vector<std::string> readersOf(const std::string& path) const;
  /// One shader for each pair that has its C++ side in the file.
  std::vector<std::string> partnersOf(const std::string& path) const;
  const std::set<std::string>& missingFiles() const { return missingFiles_; }
  const std::set<std::string>& searchingCpp() const { return searchingCpp_; }

private:
  struct Partner {
    std::string_view shader;
    /// Once it has not, another shader with the same pair may take its place.
    bool hasPair = false;
  };
  struct File {
    /// These point at the keys of `shaders_`.
    std::set<std::string_view> includers;
    std::set<std::string_view> readers;
    std::map<std::string, Partner> partners;
  };

  std::map<std::string, File> files_;
  std::map<std::string, std::vector<File*>> shaders_;
  std::set<std::string> missingFiles_;
  /// In lower case, the last names of all that was ever read or missed.
  std::set<std::string> names_;
  std::set<std::string> searchingCpp_;
};

} // namespace hlsl_layout::lsp
