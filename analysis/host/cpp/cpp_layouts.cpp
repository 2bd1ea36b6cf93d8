#include "analysis/host/cpp/cpp_layouts.h"

#include "analysis/host/cpp/clang/cpp_lookup.h"
#include "analysis/host/cpp/cpp_naming.h"
#include "analysis/host/cpp/scan/cpp_scanner.h"
#include "analysis/host/cpp/skeleton/skeleton_printer.h"
#include "analysis/model/text.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

constexpr std::size_t mostOutdatedBytes = 4U << 20;
constexpr std::size_t mostOptionalMacros = 3;
constexpr std::size_t mostLentHeaders = 6;

/// A type that a user spells out, such as "Lights<4>", read after the whole file.
cpp::SkeletonText skeletonOfSpelling(const std::string& type, const cpp::Translator& translator,
                                     const cpp::Translation& translation) {
  const SourceFile text("", type);
  const std::vector<cpp::Token> tokens = cpp::tokensOf(text);
  cpp::Selection selection(translation);
  selection.requireNamesIn(tokens);
  selection.finish();
  return printSkeleton(translator, translation, selection, {.type = cpp::spelled(tokens)});
}

std::optional<cpp::SkeletonText> skeletonOfType(const NamedType& type,
                                                const cpp::Translator& translator,
                                                const cpp::Translation& translation,
                                                FieldCut& cut) {
  cpp::Selection selection(translation);
  cpp::Node* node =
      type.entry == cpp::nowhere ? selection.reach(type.keyword) : &selection.nodeOf(type.entry);
  if (!node || (type.alias.empty() &&
                (node->statement->form != cpp::Form::Record || !node->statement->hasBody())))
    return std::nullopt;
  if (node->statement->isTemplate())
    throw InputError("it is a template, so name an instance of it");
  selection.require(*node, cpp::Need::Whole);
  selection.finish();
  cut.applyTo(*node);
  return printSkeleton(translator, translation, selection, {node, type.alias});
}

/// Unset if it is left out, or hangs on a variable.
std::optional<cpp::SkeletonText> skeletonOfValue(const SourceRange& expression,
                                                 const cpp::Translator& translator,
                                                 const cpp::Translation& translation) {
  cpp::Selection selection(translation);
  const cpp::Node* node = selection.reach(expression.begin);
  if (!node || node->level != cpp::Level::Block)
    return std::nullopt;
  const auto isInIt = [&](const cpp::Token& token) {
    return token.file == translation.focus && expression.begin <= token.offset &&
           token.offset < expression.end;
  };
  const cpp::Tokens value = node->statement->tokens.drop_until(isInIt).take_while(isInIt);
  selection.requireNamesIn(value);
  selection.finish();
  if (value.empty() || !selection.requiredVariable().empty())
    return std::nullopt;
  return printSkeleton(translator, translation, selection, {.node = node, .value = value});
}

void takeResult(const CppUnit& unit, const cpp::Translation& translation, HostDeclaration& result) {
  std::optional<Unknown> error;
  if (unit.failure) {
    result.unknown = unit.failure;
  } else if (unit.declarations.empty()) {
    error = unit.errors.empty() ? Unknown{"Clang could not read it"} : unit.errors.back();
  } else {
    error = unit.declarations.begin()->second.unknown;
    result.type = unit.declarations.begin()->second.type;
  }
  if (error)
    result.unknown = explained("of an error in the C++: " + withPlace(*error), error->where,
                               translation.missingIncludes);
  if (result.type && !result.where && !result.type->fields.empty())
    result.where = result.type->fields.front().where;
}

/// Whether all their bytes are in the same places. `seen` holds those of `first` that are.
bool isLaidOutAlike(const HostType& first, const HostType& second,
                    std::set<const HostType*>& seen) {
  const auto isAlike = [&](const HostField& one, const HostField& other) {
    return one.offset == other.offset && one.bitOffset == other.bitOffset &&
           isLaidOutAlike(*one.type, *other.type, seen);
  };
  return !seen.insert(&first).second ||
         (first.size == second.size && llvm::equal(first.fields, second.fields, isAlike) &&
          (!first.element || !second.element ||
           isLaidOutAlike(*first.element, *second.element, seen)));
}

/// A layout holds only if it is the same with each flag that some builds may pass.
void doubtByPossibleFlags(const cpp::SkeletonText& skeleton, const CppContext& context,
                          HostDeclaration& result) {
  for (const std::string& flag : context.possibleFlags) {
    if (!result.type)
      return;
    std::vector<std::string> flags = context.flags;
    flags.push_back(flag);
    HostDeclaration other;
    takeResult(readSkeleton(skeleton, flags), context.translation, other);
    if (std::set<const HostType*> seen;
        other.type && isLaidOutAlike(*result.type, *other.type, seen))
      continue;
    std::string effect = "changes its layout";
    if (other.type)
      for (const auto [one, moved] : llvm::zip(result.type->fields, other.type->fields))
        if (one.offset != moved.offset && !effect.starts_with("moves"))
          effect = format("moves '{0}' from byte {1} to {2}", one.name, one.offset, moved.offset);
    result.type = nullptr;
    result.unknown = {format("only some builds pass {0}, which {1}", flag, effect), result.where};
  }
}

/// No other struct of the file has the name of the one at `offset`.
bool hasNoRival(const HostFile& file, std::uint32_t offset) {
  const auto own = llvm::find_if(file.structs,
                                 [&](const HostStruct& one) { return one.extent.begin == offset; });
  return own != file.structs.end() && llvm::count_if(file.structs, [&](const HostStruct& one) {
                                        return one.qualifiedName == own->qualifiedName;
                                      }) == 1;
}

} // namespace

std::string CppLayouts::optionalMacroBefore(std::uint32_t offset,
                                            const cpp::Translation& translation) const {
  const std::scoped_lock lock(memory_->translating);
  const cpp::DirectiveTree& tree = memory_->translator.directivesOf(*translation.focus);
  const HostFile* file = fileAt_(translation.focus->path());
  // What a header leaves out may be a shader's half, and a struct with a rival may be dead code.
  const bool isOnlyOne =
      file && fileKindOf(file->path()) == FileKind::CppSource && hasNoRival(*file, offset);
  for (const cpp::Fork& fork : llvm::reverse(translation.files.at(translation.focus).forks)) {
    if (fork.offset >= offset)
      continue;
    const cpp::DirectiveLine& line = tree[fork.line];
    if (isOnlyOne && !fork.undefined.empty() && line.verb == cpp::Verb::If &&
        tree[line.next].verb == cpp::Verb::Endif && offset < tree[line.next].begin)
      return fork.undefined.str();
    if (fork.doubt != 0)
      return memory_->translator.causeOf(fork.doubt).macro;
  }
  return {};
}

std::optional<cpp::SkeletonText>
CppLayouts::skeletonFor(const Query& query, const CppContext& context, Answer& answer) const {
  HostLayout& layout = answer.layout;
  const cpp::Translation& translation = context.translation;
  HostDeclaration& result = layout.declaration;
  result.unknown = translation.failure;
  if (result.unknown)
    return std::nullopt;
  if (query.expression) {
    result.where = {translation.focus, query.expression.begin, query.expression.end};
    return skeletonOfValue(query.expression, memory_->translator, translation);
  }
  if (const HostStruct* host = query.host) {
    result.where = {translation.focus, host->where.begin, host->where.end};
    auto skeleton = skeletonOfType({.keyword = host->extent.begin}, memory_->translator,
                                   translation, answer.cut);
    if (!skeleton)
      result.unknown = {"an #if or a macro leaves it out of the C++", result.where};
    layout.isAbsent = !skeleton;
    return skeleton;
  }
  const std::string& name = query.target.type;
  if (name.find_first_of("<[") != std::string::npos)
    return skeletonOfSpelling(name, memory_->translator, translation);
  std::optional<HostFile> scanned;
  const std::vector<NamedType> types =
      typesNamedBy(query.target, translation, [&]() -> const HostFile& {
        const HostFile* indexed = fileAt_(translation.focus->path());
        return indexed && indexed->source->text() == translation.focus->text()
                   ? *indexed
                   : scanned.emplace(scanCpp(translation.files.at(translation.focus).source));
      });
  if (types.size() > 1) {
    result.unknown = {
        format("it could be '{0}' or '{1}'", types[0].qualifiedName, types[1].qualifiedName),
        types[0].where};
    return std::nullopt;
  }
  if (!types.empty())
    if (auto skeleton =
            skeletonOfType(types.front(), memory_->translator, translation, answer.cut)) {
      result.where = types.front().where;
      return skeleton;
    }
  const cpp::Token* call = macroCallWith(name, translation);
  layout.isAbsent = !call;
  result.unknown = explained(
      call ? format("the macro '{0}' is not defined in C++", call->text)
           : format("'{0}' declares no such type", llvm::sys::path::filename(query.target.file)),
      call ? call->where() : SourceRange{}, translation.missingIncludes);
  return std::nullopt;
}

CppLayouts::Answer CppLayouts::attempt(const Query& query,
                                       const std::vector<std::string>& includeFirst,
                                       const HostSettings& settings, SourceStore& store) {
  Answer answer{.layout = {.declaration = {.qualifiedName = query.target.type}},
                .cut = {query.keptFields}};
  HostLayout& layout = answer.layout;
  std::shared_ptr<const CppContext> context;
  std::optional<cpp::SkeletonText> skeleton;
  try {
    const std::scoped_lock lock(memory_->translating);
    context =
        contexts_.contextOf(store.read(query.target.file)->path(), includeFirst, settings, store);
    skeleton = skeletonFor(query, *context, answer);
  } catch (const InputError& error) {
    layout.declaration.unknown = {context ? error.what() : format("of a file: {0}", error.what())};
  }
  if (!context) {
    layout.paths =
        std::make_shared<const std::vector<std::string>>(1, store.canonical(query.target.file));
    return answer;
  }
  const cpp::Translation& translation = context->translation;
  std::set<const SourceFile*> used{translation.focus, layout.declaration.where.file};
  if (skeleton) {
    takeResult(readSkeleton(*skeleton, context->flags), translation, layout.declaration);
    answer.gaps = skeleton->gaps;
    // A whole parse would not try the other flags.
    answer.gaps.inBuilds = answer.gaps.inBuilds || !context->possibleFlags.empty();
    doubtByPossibleFlags(*skeleton, *context, layout.declaration);
    for (const auto& [offset, place] : skeleton->places)
      used.insert(place.file);
  }
  for (const HostField& field : answer.cut.removed)
    used.insert(field.where.file);
  if (query.host && layout.isAbsent)
    answer.optionalMacro = optionalMacroBefore(query.host->extent.begin, translation);
  if (HostDeclaration& result = layout.declaration;
      query.expression && (!result.type || result.type->kind != HostKind::Array)) {
    result.type = nullptr;
    result.unknown = {format("'{0}' is no constant that Clang could work out", query.target.type),
                      result.where};
  }
  if (layout.declaration.unknown) {
    used.insert(layout.declaration.unknown->where.file);
    answer.missingPaths = translation.missingPaths;
  }
  layout.paths = context->paths;
  answer.database = context->database;
  answer.command = context->command;
  const std::scoped_lock lock(mutex_);
  for (const auto& [source, file] : translation.files) {
    if (used.contains(source))
      layout.files.push_back(file.source);
    filesRead_.insert(file.source);
  }
  return answer;
}

CppLayouts::Answer CppLayouts::work(const Query& query, const HostSettings& settings,
                                    SourceStore& store, Basis& basis) {
  const auto tryWith = [&](const std::vector<std::string>& headers, const HostSettings& tried) {
    Answer answer = attempt(query, headers, tried, store);
    basis.paths.push_back(answer.layout.paths);
    return answer;
  };
  const std::vector<std::string> includeFirst =
      query.target.includesAfter(settings.cpp.includeFirst);
  basis.includer = contexts_.includerOf(query.target.file);
  Answer first = tryWith(includeFirst, settings);
  // A struct of an optional feature is read as the builds that have it do.
  HostSettings enabled = settings;
  std::string macro = first.optionalMacro;
  for (std::size_t count = 0; count < mostOptionalMacros && !macro.empty(); ++count) {
    enabled.cpp.args.push_back("-D" + macro);
    Answer second = tryWith(includeFirst, enabled);
    if (!second.layout.isAbsent)
      return second;
    macro = second.optionalMacro;
  }
  if (first.layout.declaration.type || first.layout.isAbsent || first.database ||
      !includeFirst.empty())
    return first;
  // A build file that we cannot read may force a precompiled header on every source.
  for (const std::string& header :
       {contexts_.usualPrecompiledHeader(query.target.file),
        first.missingPaths.empty() || query.expression ? "" : cpp::standInPath("unseen.h")})
    if (!header.empty() && !llvm::binary_search(*first.layout.paths, header))
      if (Answer second = tryWith({header}, settings); second.layout.declaration.type)
        return second;
  // Or one of any name, which brings the headers of the types that are lacking.
  HostSettings lending = settings;
  Answer last = first;
  for (std::size_t count = 0; count < mostLentHeaders && !query.expression; ++count) {
    const SourceRange cause = last.layout.declaration.unknown->where;
    if (!cause)
      break;
    const auto rivals = last.missingPaths.empty() ? cpp::Rivals::None : cpp::Rivals::MissingHeaders;
    const std::string home = contexts_.homeOfType(cause.text(), rivals, fileAt_);
    basis.homes[{std::string(cause.text()), rivals}] = home;
    if (home.empty() || llvm::binary_search(*last.layout.paths, home))
      break;
    lending.cpp.args.insert(lending.cpp.args.begin(), "--include=" + home);
    last = tryWith({}, lending);
    if (last.layout.declaration.type)
      return last;
  }
  return first;
}

/// Looks for the most members that can stay, by halving.
void CppLayouts::addKnownPart(Query query, const HostSettings& settings, SourceStore& store,
                              Answer& whole) {
  const std::vector<std::string> includeFirst =
      query.target.includesAfter(settings.cpp.includeFirst);
  for (std::size_t low = 0, high = whole.cut.total; low < high;) {
    const std::size_t kept = (low + high) / 2;
    query.keptFields = kept;
    const Answer part = attempt(query, includeFirst, settings, store);
    if (!part.layout.declaration.type) {
      high = kept;
      continue;
    }
    low = kept + 1;
    whole.layout.declaration.knownPart = part.cut.partOf(*part.layout.declaration.type);
    for (const auto& file : part.layout.files)
      if (!llvm::is_contained(whole.layout.files, file))
        whole.layout.files.push_back(file);
  }
}

bool CppLayouts::stillHolds(const Basis& basis, const std::string& file) const {
  return contexts_.includerOf(file) == basis.includer &&
         llvm::all_of(basis.homes, [&](const auto& home) {
           const auto& [type, rivals] = home.first;
           return contexts_.homeOfType(type, rivals, fileAt_) == home.second;
         });
}

std::shared_ptr<const CppLayouts::Answer> CppLayouts::answer(const Query& query,
                                                             const HostSettings& settings,
                                                             SourceStore& store, bool mayParse) {
  std::unique_lock lock(mutex_);
  auto known = llvm::find_if(settings_, [&](const auto& other) {
    return other.first == settings.cpp && other.second == settings.folder;
  });
  if (known == settings_.end())
    known = settings_.emplace(known, settings.cpp, settings.folder);
  const HostTarget& target = query.target;
  const Key key{target.file,
                target.type,
                query.host ? query.host->extent.begin : query.expression.begin,
                target.includeFirst,
                target.isInFileItself,
                known - settings_.begin()};
  if (auto earlier = inherited_.extract(key);
      earlier && stillHolds(earlier.mapped()->basis, target.file))
    answers_.insert(std::move(earlier));
  std::shared_ptr<const Answer> found = answers_[key];
  lock.unlock();

  // The store may be a fix on trial, or newer than the index.
  const bool isGood = found && !found->layout.files.empty() &&
                      (!found->database || isUnchanged(*found->database, store)) &&
                      llvm::all_of(found->layout.files,
                                   [&](const auto& file) { return isUnchanged(*file, store); }) &&
                      llvm::none_of(found->missingPaths,
                                    [&](const std::string& path) { return store.isFile(path); });
  if (!isGood) {
    if (!mayParse)
      return nullptr;
    Basis basis;
    Answer fresh = work(query, settings, store, basis);
    fresh.basis = std::move(basis);
    if (fresh.layout.declaration.unknown)
      addKnownPart(query, settings, store, fresh);
    found = std::make_shared<const Answer>(std::move(fresh));
    lock.lock();
    answers_[key] = found;
  }
  return found;
}

/// The query's offsets hold in the text that the index has read.
std::shared_ptr<const HostLayout> CppLayouts::answerInIndexedText(const Query& query,
                                                                  const HostSettings& settings,
                                                                  SourceStore& store,
                                                                  bool mayParse) {
  const HostFile* file = fileAt_(query.target.file);
  SourceStore view(file ? Overlays{{file->source->path(), file->source}} : Overlays{}, &store);
  const std::shared_ptr<const Answer> found = answer(query, settings, view, mayParse);
  return found ? std::shared_ptr<const HostLayout>(found, &found->layout) : nullptr;
}

std::shared_ptr<const HostLayout> CppLayouts::layoutOf(const HostStruct& host,
                                                       const HostSettings& settings,
                                                       SourceStore& store, bool mayParse) {
  return answerInIndexedText({{.file = host.extent.file->path(), .type = host.spelling}, &host},
                             settings, store, mayParse);
}

std::optional<HostValue> CppLayouts::valueOf(const SourceRange& expression,
                                             const HostSettings& settings, SourceStore& store,
                                             bool mayParse) {
  const std::shared_ptr<const HostLayout> basis = answerInIndexedText(
      {{.file = expression.file->path(), .type = std::string(expression.text())},
       nullptr,
       expression},
      settings, store, mayParse);
  if (!basis)
    return std::nullopt;
  return HostValue{basis->declaration.type ? basis->declaration.type->size - 1 : 0, basis};
}

std::shared_ptr<const HostLayout> CppLayouts::layoutOf(const HostTarget& target,
                                                       const HostSettings& settings,
                                                       SourceStore& store, bool mayParse) {
  const std::shared_ptr<const Answer> found = answer({target}, settings, store, mayParse);
  if (!found)
    return nullptr;
  std::shared_ptr<const HostLayout> quick(found, &found->layout);
  if (quick->declaration.type || target.isInFileItself || !found->command || found->gaps.inBuilds)
    return quick;
  // It may need the system's headers, which only a whole parse reads.
  CppLookup lookup(memory_->cache, store, settings, mayParse);
  const std::optional<HostDeclaration> whole = lookup.find(
      target, *found->command,
      found->gaps.inHeaders ? CppLookup::Headers::All : CppLookup::Headers::ThoseAtHand);
  if (!whole)
    return nullptr;
  if (!whole->type && !quick->isAbsent)
    return quick;
  return std::make_shared<const HostLayout>(HostLayout{
      .declaration = *whole,
      .files = lookup.files(),
      .paths = std::make_shared<const std::vector<std::string>>(lookup.paths(*quick->paths))});
}

void CppLayouts::inherit(const CppLayouts& earlier, const std::set<std::string>& changed) {
  const std::scoped_lock lock(earlier.mutex_);
  settings_ = earlier.settings_;
  // Each new `CppMemory` reads its own copies, of which one is enough.
  std::set<std::pair<std::string_view, std::string_view>> texts;
  for (const auto& file : earlier.filesRead_)
    if (!changed.contains(file->path()) && texts.emplace(file->path(), file->text()).second)
      filesRead_.insert(file);
  const auto hasChanged = [&](const auto& paths) {
    return llvm::any_of(changed,
                        [&](const std::string& path) { return llvm::binary_search(*paths, path); });
  };
  for (const auto* answers : {&earlier.answers_, &earlier.inherited_})
    for (const auto& [key, kept] : *answers)
      if (kept && llvm::none_of(kept->basis.paths, hasChanged))
        inherited_.emplace(key, kept);
}

std::vector<std::shared_ptr<const SourceFile>> CppLayouts::filesRead() const {
  const std::scoped_lock lock(mutex_);
  return {filesRead_.begin(), filesRead_.end()};
}

std::shared_ptr<CppMemory> CppLayouts::memoryToKeep() const {
  const std::scoped_lock lock(memory_->translating);
  return memory_->translator.outdatedBytes() > mostOutdatedBytes ? std::make_shared<CppMemory>()
                                                                 : memory_;
}

std::shared_ptr<const CppContext>
CppLayouts::contextOf(const std::string& file, const HostSettings& settings, SourceStore& store) {
  std::shared_ptr<const CppContext> context;
  try {
    const std::scoped_lock lock(memory_->translating);
    context =
        contexts_.contextOf(store.read(file)->path(), settings.cpp.includeFirst, settings, store);
  } catch (const InputError&) {
    return nullptr;
  }
  const std::scoped_lock lock(mutex_);
  for (const auto& [source, read] : context->translation.files)
    filesRead_.insert(read.source);
  return context->translation.failure ? nullptr : context;
}

} // namespace hlsl_layout
