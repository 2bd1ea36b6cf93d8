#pragma once

#include "analysis/files/source_store.h"
#include "analysis/host/cpp/setup/include_search.h"
#include "analysis/host/cpp/syntax/segment.h"
#include "analysis/model/unit.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace hlsl_layout::cpp {

struct Namespace {
  /// Null for the global one.
  const Namespace* parent = nullptr;
  llvm::StringRef name;
  bool isInline = false;
};

/// "a::b::", without anonymous and inline ones.
std::string prefixOf(const Namespace& space);

/// A declaration in a namespace. For `NamespaceBegin`, `space` is the one that it opens.
struct Entry {
  const Statement* statement = nullptr;
  const Namespace* space = nullptr;
  bool isStandIn = false;
};

struct TranslatedFile {
  std::shared_ptr<const SourceFile> source;
  bool isStandIn = false;
  /// In the order of the text.
  std::vector<Fork> forks;
  std::vector<Include> missing;
  /// From this offset on, the header `Translation::missingOwnHeader` had been included.
  std::uint32_t lacksHeaderFrom = nowhere;
};

/// The declarations that a compiler would have seen by the end of one file, the focus. It points
/// into the `Translator` that made it.
struct Translation {
  const SourceFile* focus = nullptr;
  std::vector<Entry> entries;
  /// These hold indices of `entries`, ascending.
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<std::uint32_t, 1>> byName;
  /// `byName` has only those that are `constexpr`.
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<std::uint32_t, 1>> functions;
  std::vector<std::uint32_t> usingDirectives;
  std::vector<std::uint32_t> inFocus;

  std::map<const SourceFile*, TranslatedFile> files;
  std::vector<std::string> missingIncludes;
  /// Where each of those would lie beside its includer.
  std::vector<std::string> missingPaths;
  /// The first `#include "…"` that was not found.
  std::string missingOwnHeader;
  /// No `#if` left the focus out.
  bool reachesFocus = false;
  bool isForWindows = false;
  std::optional<Unknown> failure;

  std::deque<Namespace> namespaces;
  /// Of declarations that an `#include` cuts.
  std::deque<std::vector<Token>> joinedTokens;
  std::deque<std::vector<Statement>> joinedStatements;
};

struct TranslationRequest {
  /// Texts of directives that come first.
  std::vector<std::string> preludes;
  /// Included in this order, until the focus has been read.
  std::vector<std::string> files;
  std::string focus;
};

/// Preprocesses C++, and keeps what it has read for the next file that includes the same. For one
/// thread at a time.
class Translator {
public:
  Translation translate(const TranslationRequest& request, IncludeSearch& search,
                        SourceStore& store);

  const DoubtCause& causeOf(Doubt doubt) const { return macros_.causeOf(doubt); }
  /// Of a file that it has read.
  const DirectiveTree& directivesOf(const SourceFile& file) const { return directives_.at(&file); }
  /// Of texts that have since changed, which it cannot let go.
  std::size_t outdatedBytes() const { return outdatedBytes_; }

private:
  class Walk;
  const std::shared_ptr<const SourceFile>& keep(std::shared_ptr<const SourceFile> file);

  MacroTable macros_;
  std::map<std::string, std::shared_ptr<const SourceFile>> files_;
  std::map<std::string, SourceFile> preludes_;
  std::vector<std::shared_ptr<const SourceFile>> outdated_;
  std::size_t outdatedBytes_ = 0;
  /// In the last translation. The next mostly has the same headers, and growing a table is dear.
  std::size_t nameCount_ = 0;
  std::size_t functionCount_ = 0;
  std::map<const SourceFile*, DirectiveTree> directives_;
  std::map<std::pair<const SourceFile*, Cursor>, std::vector<std::unique_ptr<Segment>>> segments_;
};

} // namespace hlsl_layout::cpp
