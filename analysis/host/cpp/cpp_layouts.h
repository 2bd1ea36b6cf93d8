#pragma once

#include "analysis/host/cpp/cpp_contexts.h"
#include "analysis/host/cpp/field_cut.h"
#include "analysis/host/model/host_program.h"

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <tuple>

namespace hlsl_layout {

/// The layouts of one index's C++ types. Threads may share it.
class CppLayouts : public HostProgram {
public:
  /// Null if the index has not read the file.
  using FileFinder = std::function<const HostFile*(const std::string& path)>;

  CppLayouts(const FileTree& tree, std::shared_ptr<CppMemory> memory, FileFinder fileAt,
             CppContexts::IncluderFinder includerOf)
      : memory_(std::move(memory)), fileAt_(std::move(fileAt)),
        contexts_(tree, *memory_, std::move(includerOf)) {}

  std::shared_ptr<const HostLayout> layoutOf(const HostStruct& host, const HostSettings& settings,
                                             SourceStore& store, bool mayParse) override;
  std::shared_ptr<const HostLayout> layoutOf(const HostTarget& target, const HostSettings& settings,
                                             SourceStore& store, bool mayParse) override;

  std::optional<HostValue> valueOf(const SourceRange& expression, const HostSettings& settings,
                                   SourceStore& store, bool mayParse);

  /// The file as its compiler comes to it; null if it cannot be read.
  std::shared_ptr<const CppContext> contextOf(const std::string& file, const HostSettings& settings,
                                              SourceStore& store);

  /// Takes over the layouts that rest on none of `changed`.
  void inherit(const CppLayouts& earlier, const std::set<std::string>& changed);
  /// All that some layout has read.
  std::vector<std::shared_ptr<const SourceFile>> filesRead() const;
  /// For the next index: this one's, unless it has grown heavy with old texts.
  std::shared_ptr<CppMemory> memoryToKeep() const;

private:
  /// A struct of the index, an expression, or else the target's type.
  struct Query {
    HostTarget target;
    const HostStruct* host = nullptr;
    SourceRange expression;
    std::optional<std::size_t> keptFields;
  };
  using Key = std::tuple<std::string, std::string, std::uint32_t, std::vector<std::string>, bool,
                         std::size_t>;
  /// What all attempts at an answer have taken from the index. It holds in a later index that says
  /// the same.
  struct Basis {
    std::vector<std::shared_ptr<const std::vector<std::string>>> paths;
    std::string includer;
    std::map<std::pair<std::string, cpp::Rivals>, std::string> homes;
  };
  struct Answer {
    HostLayout layout;
    std::shared_ptr<const SourceFile> database;
    std::vector<std::string> missingPaths;
    /// For a struct that is left out: the last macro tested before it that only some builds define.
    std::string optionalMacro;
    /// Why it is in doubt, if it is. A parse of the whole file knows no more of the builds.
    cpp::SkeletonText::Gaps gaps;
    /// For such a parse.
    std::shared_ptr<const std::vector<std::string>> command;
    FieldCut cut;
    Basis basis;
  };

  /// Null only if `mayParse` is false and it is not known yet.
  std::shared_ptr<const Answer> answer(const Query& query, const HostSettings& settings,
                                       SourceStore& store, bool mayParse);
  std::shared_ptr<const HostLayout> answerInIndexedText(const Query& query,
                                                        const HostSettings& settings,
                                                        SourceStore& store, bool mayParse);
  bool stillHolds(const Basis& basis, const std::string& file) const;
  Answer work(const Query& query, const HostSettings& settings, SourceStore& store, Basis& basis);
  void addKnownPart(Query query, const HostSettings& settings, SourceStore& store, Answer& whole);
  Answer attempt(const Query& query, const std::vector<std::string>& includeFirst,
                 const HostSettings& settings, SourceStore& store);
  std::string optionalMacroBefore(std::uint32_t offset, const cpp::Translation& translation) const;
  std::optional<cpp::SkeletonText> skeletonFor(const Query& query, const CppContext& context,
                                               Answer& answer) const;

  std::shared_ptr<CppMemory> memory_;
  FileFinder fileAt_;
  CppContexts contexts_;

  mutable std::mutex mutex_;
  std::vector<std::pair<CppSettings, std::string>> settings_;
  std::map<Key, std::shared_ptr<const Answer>> answers_;
  /// Earlier indexes' answers, until one is asked for and its basis is looked at.
  std::map<Key, std::shared_ptr<const Answer>> inherited_;
  std::set<std::shared_ptr<const SourceFile>> filesRead_;
};

} // namespace hlsl_layout
