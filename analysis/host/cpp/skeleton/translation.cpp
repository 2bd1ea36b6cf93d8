#include "analysis/host/cpp/skeleton/translation.h"

#include "analysis/files/paths.h"
#include "analysis/host/cpp/syntax/build_condition.h"
#include "analysis/model/limits.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::cpp {
namespace {

/// Real C++ has many more includes than a shader, most of them skipped by their guards.
constexpr std::size_t mostIncludes = limits::includeCount * 10;
/// How many readings of one segment are tried, the latest first.
constexpr std::size_t mostReadings = 32;

} // namespace

std::string prefixOf(const Namespace& space) {
  if (!space.parent)
    return {};
  return prefixOf(*space.parent) +
         (space.isInline || space.name.empty() ? "" : space.name.str() + "::");
}

/// Follows the includes of one request.
class Translator::Walk {
public:
  Walk(Translator& owner, const TranslationRequest& request, IncludeSearch& search,
       SourceStore& store, Translation& result)
      : owner_(owner), request_(request), search_(search), store_(store), result_(result),
        open_{&result.namespaces.emplace_back()} {}

  void run() {
    owner_.macros_.clear();
    result_.focus = owner_.keep(store_.read(request_.focus)).get();
    for (const std::string& text : request_.preludes)
      read(owner_.preludes_.try_emplace(text, "", text).first->second, 0);
    enter({.path = standInPath("standard.h"), .isStandIn = true}, 0);
    for (const std::string& file : request_.files)
      if (!result_.reachesFocus)
        follow({.name = file}, request_.files.back(), nullptr, 0);
  }

private:
  void follow(const Include& include, const std::string& includer, TranslatedFile* from,
              std::size_t depth, Doubt doubt = 0) {
    if (depth > limits::includeDepth)
      throw InputError(format("includes nest deeper than the limit of {0}", limits::includeDepth));
    if (++includeCount_ > mostIncludes)
      throw InputError(format("it has more than the limit of {0:N} includes", mostIncludes));
    FoundInclude found = search_.find(include, includer, request_.files.back(), store_);
    found.isStandIn = found.isStandIn || (from && from->isStandIn);
    result_.isForWindows = result_.isForWindows || found.isOfWindows;
    const bool isRead = enter(found, depth, doubt);
    if ((!isRead || found.isStandIn) && !(from && from->isStandIn) &&
        unread_.insert(include.name).second)
      noteUnreadHeader(include.name, owner_.macros_);
    if (isRead || found.isSystem)
      return;
    if (from)
      from->missing.push_back(include);
    if (missing_.insert(include.name).second) {
      result_.missingIncludes.push_back(include.name);
      result_.missingPaths.push_back(joinPath(folderOf(includer), include.name));
    }
    if (!include.isAngled && result_.missingOwnHeader.empty() && !search_.isOthersCode(includer))
      result_.missingOwnHeader = include.name;
  }

  bool enter(const FoundInclude& found, std::size_t depth, Doubt doubt = 0) {
    if (found.path.empty())
      return false;
    std::shared_ptr<const SourceFile> source;
    try {
      source = owner_.keep(store_.read(found.path));
    } catch (const InputError&) {
      return false;
    }
    if (once_.contains(source.get()))
      return true;
    const bool isFirst =
        result_.files.try_emplace(source.get(), TranslatedFile{source, found.isStandIn}).second;
    read(*source, depth, isFirst, doubt);
    result_.reachesFocus = result_.reachesFocus || (isFirst && source.get() == result_.focus);
    return true;
  }

  void read(const SourceFile& file, std::size_t depth, bool isFirst = false, Doubt doubt = 0) {
    const auto known = result_.files.find(&file);
    TranslatedFile* translated = known == result_.files.end() ? nullptr : &known->second;
    const bool isInDeclaration = !pending_.empty();
    const DirectiveTree& tree = owner_.directives_.try_emplace(&file, file).first->second;
    for (Cursor cursor{.conditions = {doubt}}; !result_.reachesFocus;) {
      const Segment& segment = segmentAt(file, tree, cursor);
      tokenCount_ += segment.tokens.size();
      if (tokenCount_ > limits::preprocessedTokens)
        throw InputError(
            format("it has more than the limit of {0:N} tokens", limits::preprocessedTokens));
      if (isFirst) {
        llvm::append_range(translated->forks, segment.forks);
        if (!result_.missingOwnHeader.empty())
          translated->lacksHeaderFrom =
              std::min(translated->lacksHeaderFrom, tree.textBefore(cursor.line).begin);
      }
      if (segment.hasPragmaOnce)
        once_.insert(&file);
      add(segment, isInDeclaration, translated && translated->isStandIn);
      if (!segment.include)
        break;
      follow(*segment.include, file.path(), translated, depth + 1, segment.includeDoubt);
      cursor = segment.next;
    }
    // What a file leaves open must not swallow the rest.
    if (!isInDeclaration)
      pending_.clear();
  }

  const Segment& segmentAt(const SourceFile& file, const DirectiveTree& tree,
                           const Cursor& cursor) {
    const auto exists = [&](const Include& include) {
      const FoundInclude found = search_.find(include, file.path(), request_.files.back(), store_);
      return !found.path.empty() && !found.isOfWindows;
    };
    auto& readings = owner_.segments_[{&file, cursor}];
    for (const auto& reading : llvm::reverse(llvm::ArrayRef(readings).take_back(mostReadings)))
      if (llvm::all_of(reading->probes,
                       [&](const auto& probe) { return exists(probe.first) == probe.second; }) &&
          owner_.macros_.replay(reading->trace))
        return *reading;
    auto reading = std::make_unique<Segment>();
    readSegment(tree, cursor, owner_.macros_, exists, *reading);
    return *readings.emplace_back(std::move(reading));
  }

  void add(const Segment& segment, bool isInDeclaration, bool isStandIn) {
    const std::vector<Statement>* statements = &segment.statements;
    if (!pending_.empty()) {
      llvm::append_range(pending_, segment.tokens);
      if (isInDeclaration || segment.tokens.empty())
        return;
      tokenCount_ += pending_.size();
      statements = &result_.joinedStatements.emplace_back(statementsIn(
          result_.joinedTokens.emplace_back(std::exchange(pending_, {})), Level::Namespace));
    }
    for (const Statement& statement : *statements) {
      if (statement.isCut)
        pending_ = statement.tokens;
      else
        add(statement, isStandIn);
    }
  }

  void add(const Statement& statement, bool isStandIn) {
    if (statement.form == Form::End) {
      open_.resize(std::max<std::size_t>(1, open_.size() - 1));
      return;
    }
    if (statement.form == Form::LinkageBegin || statement.form == Form::NamespaceBegin) {
      if (open_.size() > limits::nesting || statement.tokens.size() > limits::nesting)
        throw InputError(format("namespaces nest deeper than the limit of {0}", limits::nesting));
      open_.push_back(statement.form == Form::LinkageBegin ? open_.back() : opened(statement));
      return;
    }
    const auto index = static_cast<std::uint32_t>(result_.entries.size());
    result_.entries.push_back({&statement, open_.back(), isStandIn});
    for (const llvm::StringRef name : statement.declaredNames())
      if (auto& indices = result_.byName[name]; indices.empty() || indices.back() != index)
        indices.push_back(index);
    if (statement.form == Form::Function && !isStandIn)
      result_.functions[statement.name()].push_back(index);
    if (statement.form == Form::UsingDirective &&
        directives_.emplace(open_.back(), spelled(statement.tokens)).second)
      result_.usingDirectives.push_back(index);
    if (statement.tokens.back().file == result_.focus)
      result_.inFocus.push_back(index);
  }

  const Namespace* opened(const Statement& statement) {
    const Namespace* space = open_.back();
    const auto descend = [&](llvm::StringRef name, bool isInline) {
      const Namespace*& inner = namespaces_[{space, name}];
      if (!inner) {
        inner = &result_.namespaces.emplace_back(Namespace{space, name, isInline});
        result_.byName[name].push_back(static_cast<std::uint32_t>(result_.entries.size()));
        result_.entries.push_back({&statement, inner});
      }
      space = inner;
    };
    bool isInline = false;
    for (const auto [index, token] : llvm::enumerate(statement.tokens)) {
      isInline = isInline || token.text == "inline";
      if (!token.isName() || token.text == "inline" || token.text == "namespace")
        continue;
      const llvm::StringRef before = statement.tokens[index - 1].text;
      if (before == "namespace" || before == "::" || before == "inline")
        descend(token.text, std::exchange(isInline, false));
    }
    if (space == open_.back())
      descend("", isInline);
    return space;
  }

  Translator& owner_;
  const TranslationRequest& request_;
  IncludeSearch& search_;
  SourceStore& store_;
  Translation& result_;
  std::vector<const Namespace*> open_;
  std::map<std::pair<const Namespace*, llvm::StringRef>, const Namespace*> namespaces_;
  std::set<std::pair<const Namespace*, std::string>> directives_;
  std::set<const SourceFile*> once_;
  std::set<std::string> missing_;
  llvm::StringSet<> unread_;
  /// Of a declaration that is open at an `#include`.
  std::vector<Token> pending_;
  std::size_t includeCount_ = 0;
  std::uint64_t tokenCount_ = 0;
};

const std::shared_ptr<const SourceFile>& Translator::keep(std::shared_ptr<const SourceFile> file) {
  std::shared_ptr<const SourceFile>& kept = files_[file->path()];
  if (kept && (kept == file || kept->text() == file->text()))
    return kept;
  if (kept) {
    outdatedBytes_ += kept->text().size();
    outdated_.push_back(kept);
  }
  return kept = std::move(file);
}

Translation Translator::translate(const TranslationRequest& request, IncludeSearch& search,
                                  SourceStore& store) {
  Translation result;
  result.byName.reserve(nameCount_);
  result.functions.reserve(functionCount_);
  try {
    Walk(*this, request, search, store, result).run();
  } catch (const InputError& error) {
    result.failure = {error.what()};
  }
  nameCount_ = result.byName.size();
  functionCount_ = result.functions.size();
  return result;
}

} // namespace hlsl_layout::cpp
