#include "analysis/frontend/preprocess/preprocessor.h"

#include "analysis/files/include_search.h"
#include "analysis/files/paths.h"
#include "analysis/files/source_provider.h"
#include "analysis/frontend/clang/crash_guard.h"
#include "analysis/frontend/preprocess/clang_locator.h"
#include "analysis/frontend/preprocess/doubt_tracker.h"
#include "analysis/frontend/preprocess/header_copier.h"
#include "analysis/frontend/preprocess/legacy_pasting.h"
#include "analysis/frontend/preprocess/legacy_types.h"
#include "analysis/frontend/preprocess/preamble.h"
#include "analysis/frontend/preprocess/predefined_macros.h"
#include "analysis/frontend/preprocess/symbol_interner.h"
#include "analysis/model/limits.h"
#include "analysis/model/text.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Lex/Pragma.h>
#include <llvm/Support/BuryPointer.h>

namespace hlsl_layout {
namespace {

namespace tok = clang::tok;

IncludeStyle styleOf(bool isAngled) {
  return isAngled ? IncludeStyle::Angled : IncludeStyle::Quoted;
}

class PackMatrixHandler final : public clang::PragmaHandler {
public:
  explicit PackMatrixHandler(Preprocessed& result)
      : PragmaHandler("pack_matrix"), result_(result) {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer,
                    clang::Token& token) override {
    preprocessor.Lex(token);
    if (token.isNot(tok::l_paren))
      return;
    preprocessor.Lex(token);
    const llvm::StringRef word =
        token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
    if (word == "row_major" || word == "column_major")
      result_.packMatrix.push_back({result_.tokens.size(), word == "row_major"
                                                               ? Orientation::RowMajor
                                                               : Orientation::ColumnMajor});
  }

private:
  Preprocessed& result_;
};

/// Drives the preprocessor. Clang's own file system is empty, so every include arrives here as
/// "not found", and we search and enter it ourselves.
class Reader final : public clang::PPCallbacks, public clang::DiagnosticConsumer {
public:
  Reader(ClangLocator& locator, const CompileOptions& options, SourceStore& store,
         Preprocessed& result)
      : locator_(locator), session_(locator.session), pp_(session_.preprocessor), options_(options),
        store_(&store), result_(result), symbols_(session_, result.tokens),
        headers_(pp_, symbols_, result.tokens) {}

  void read(const std::shared_ptr<const SourceFile>& file) {
    const SourceProvider* const provider = options_.provider.get();
    pp_.setPredefines(predefinedMacros(options_) + (provider ? provider->prelude() : ""));
    pp_.setPreprocessToken(true);
    pp_.setTokenWatcher([this](const clang::Token& token) { watch(token); });
    const clang::FileEntryRef entry = entryFor(file, {});
    regions_ = provider ? provider->regionsOf(*file) : std::nullopt;
    session_.sources.setMainFileID(regions_ ? listRegions() : createFileId(entry, *file, {}));
    folders_.push_back(folderOf(file->path()));
    pp_.EnterMainSourceFile();
    readTokens();
  }

  /// Reads what follows the preamble in a later version of the main file. On false, the result is
  /// no longer of use.
  bool readAgain(const std::shared_ptr<const SourceFile>& file, SourceStore& store) {
    // Clang keeps each version, so from time to time it must start afresh.
    constexpr std::uint64_t mostKeptBytes = 1U << 20;
    constexpr std::uint64_t leastVersionBytes = 8U << 10;
    const SourceFile* const before = locator_.mainFile;
    keptBytes_ += std::max<std::uint64_t>(before->text().size(), leastVersionBytes);
    const std::optional<Preamble::End> end = preamble_.end();
    if (!end || keptBytes_ > mostKeptBytes || !preamble_.holdsFor(*before, *file, options_, store))
      return false;

    store_ = &store;
    versions_.push_back(std::exchange(result_.files.front(), file));
    for (Inclusion& inclusion : result_.inclusions)
      if (inclusion.directive.file == before)
        inclusion.directive.file = file.get();
    const clang::FileID id = session_.sources.createFileID(
        llvm::MemoryBufferRef(file->text(), file->path()), clang::SrcMgr::C_System);
    locator_.mainFile = file.get();
    locator_.files[id] = locator_.files[session_.sources.getMainFileID()] = file.get();
    result_.tokens.truncate(end->tokens);
    spentAtRest_ = spent_ = end->spent;
    pp_.setCounterValue(end->counter);
    pp_.EnterSourceFile(id, nullptr, {});
    // NOLINTNEXTLINE(*-static-cast-downcast): Clang has only this kind of lexer for a file.
    static_cast<clang::Lexer*>(pp_.getCurrentLexer())->seek(end->offset, false);
    readTokens();
    // A new directive has changed the state that the rest starts from.
    return preamble_.end() && preamble_.end()->offset == end->offset;
  }

  bool FileNotFound(llvm::StringRef) override { return true; }

  void InclusionDirective(clang::SourceLocation hash, const clang::Token&, llvm::StringRef name,
                          bool isAngled, clang::CharSourceRange nameRange,
                          clang::OptionalFileEntryRef, llvm::StringRef, llvm::StringRef,
                          const clang::Module*, bool, clang::SrcMgr::CharacteristicKind) override {
    if (regions_ && session_.sources.isWrittenInMainFile(hash))
      return enterRegion(regions_->at(std::stoul(name.str())), hash);
    const SourceRange where =
        locator_.rangeOf(nameRange.getBegin().getRawEncoding(), name.size() + 2);
    if (++includeCount_ > limits::includeCount)
      return refuse(
          {format("it has more than the limit of {0:N} includes", limits::includeCount), where});
    const auto path = find(name, isAngled);
    std::shared_ptr<const SourceFile> file;
    try {
      file = path ? store_->read(*path) : nullptr;
    } catch (const InputError& error) {
      return lose({error.what(), where});
    }
    preamble_.add({name.str(), styleOf(isAngled), folders_.size(), path, file.get()});
    if (file.get() == locator_.mainFile)
      preamble_.giveUp();
    if (path)
      enter(file, folderOf(*path), hash, where);
    else if (!isBuiltInHeader(name))
      missInclude(name.str(), hash, where);
  }

  void HasInclude(clang::SourceLocation, llvm::StringRef name, bool isAngled,
                  clang::OptionalFileEntryRef, clang::SrcMgr::CharacteristicKind) override {
    includeExists_ = find(name, isAngled) || isBuiltInHeader(name);
    preamble_.giveUp();
  }

  void FileChanged(clang::SourceLocation, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind, clang::FileID) override {
    // A `#line` holds only for the version that it stood in.
    if (reason == RenameFile && folders_.size() == 1)
      preamble_.giveUp();
  }

  void LexedFileChanged(clang::FileID, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID previous,
                        clang::SourceLocation) override {
    if (reason == LexedFileChangeReason::ExitFile && locator_.files.contains(previous))
      folders_.pop_back();
  }

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    const clang::MacroInfo& macro = *directive->getMacroInfo();
    preamble_.extend();
    doubts_.macroDefined(name.getIdentifierInfo()->getName(), macro.tokens_empty(), position());
    if (options_.legacyMacroExpansion)
      expandOperandsBeforePasting(pp_, *name.getIdentifierInfo(), macro);
  }
  void MacroUndefined(const clang::Token&, const clang::MacroDefinition&,
                      const clang::MacroDirective*) override {
    preamble_.extend();
  }
  void PragmaDirective(clang::SourceLocation, clang::PragmaIntroducerKind) override {
    preamble_.extend();
  }
  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro,
                    clang::SourceRange, const clang::MacroArgs*) override {
    // An expansion that comes to nothing yields no token to count.
    spend(1 + (macro.getMacroInfo()->getNumTokens() / 8), name);
    if (doubts_.isActive())
      doubts_.macroUsed(name.getIdentifierInfo()->getName(), pp_.isParsingIfOrElifDirective(),
                        position());
  }
  void If(clang::SourceLocation, clang::SourceRange, ConditionValueKind) override {
    doubts_.open(position());
  }
  void Elif(clang::SourceLocation, clang::SourceRange, ConditionValueKind,
            clang::SourceLocation) override {
    doubts_.branch();
  }
  void Else(clang::SourceLocation, clang::SourceLocation) override { doubts_.branch(); }
  void Ifdef(clang::SourceLocation, const clang::Token& name,
             const clang::MacroDefinition&) override {
    askFor(name);
    doubts_.open(position());
  }
  void Ifndef(clang::SourceLocation, const clang::Token& name,
              const clang::MacroDefinition&) override {
    askFor(name);
    doubts_.open(position(), name.getIdentifierInfo()->getName());
  }
  void Endif(clang::SourceLocation, clang::SourceLocation) override { doubts_.close(position()); }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    namespace diag = clang::diag;
    if (level < clang::DiagnosticsEngine::Error || result_.refusal)
      return;
    const unsigned id = diagnostic.getID();
    const SourceRange where = locator_.rangeOf(diagnostic.getLocation());
    const llvm::StringRef line = where.file->line(where.line());
    // DXC pastes what Clang will not, lexes `1.#INF` as one token, and has its own pragmas.
    if (id == diag::err_pp_bad_paste ||
        (id == diag::err_pp_stringize_not_parameter && where.text() == "INF") ||
        line.ltrim("# \t").starts_with("pragma"))
      return;
    Unknown error{messageOf(diagnostic), where};
    if (id == diag::err_pp_hash_error)
      error.reason.insert(0, "the shader stops at #error ");
    if (pp_.isParsingIfOrElifDirective())
      doubts_.conditionIsUnreadable();
    const bool takesTheRest =
        id == diag::err_unterm_macro_invoc || id == diag::err_unterminated_block_comment;
    if (takesTheRest || pp_.isParsingIfOrElifDirective() || line.ltrim().starts_with("#") ||
        where.end == 0)
      lose(std::move(error));
    else
      result_.tokenErrors.push_back({position(), std::move(error)});
    preamble_.giveUp();
  }

private:
  TokenIndex position() const { return result_.tokens.size(); }

  void readTokens() {
    clang::Token token;
    for (pp_.Lex(token); token.isNot(tok::eof); pp_.Lex(token)) {
      if (const SymbolId symbol = symbols_.symbolOf(token))
        result_.tokens.append(symbol, token.getLocation().getRawEncoding());
      if (folders_.size() > 1 && !result_.refusal)
        spent_ += headers_.copyAfter(token, limits::preprocessedTokens - spent_);
      spentAtRest_ = spent_;
      if (folders_.size() == 1 && preamble_.seeksEnd())
        tryToEndPreamble(token);
    }
    result_.doubts = doubts_.take();
    // What was not read may define such a name.
    if (absent_.empty())
      respellLegacyTypes(pp_, symbols_, result_.tokens);
  }

  /// Nothing that follows these tokens can join them, or make them part of a macro's call.
  void tryToEndPreamble(const clang::Token& token) {
    if (token.isOneOf(tok::semi, tok::l_brace) && token.getLocation().isFileID() &&
        !doubts_.isInConditional())
      preamble_.endAt({session_.sources.getFileOffset(token.getLocation()) + token.getLength(),
                       position(), pp_.getCounterValue(), spent_});
  }

  /// A main file that includes each region by its number.
  clang::FileID listRegions() {
    preamble_.giveUp();
    std::string text;
    for (std::size_t index = 0; index < regions_->size(); ++index)
      text += format("#include <{0}>\n", index);
    return createBuffer(text, {});
  }

  clang::FileID createBuffer(llvm::StringRef text, clang::SourceLocation includedAt) {
    return session_.sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(text),
                                         clang::SrcMgr::C_System, 0, 0, includedAt);
  }

  /// The text before it stays in the buffer, so that offsets are the file's.
  void enterRegion(const SourceProvider::Region& part, clang::SourceLocation hash) {
    const SourceRange& region = part.range;
    std::string text = region.file->text().substr(0, region.end);
    if (!part.spelling.empty())
      text.replace(region.begin, part.spelling.size(), part.spelling);
    const std::optional<std::string> respelled = options_.provider->respelled(text);
    if (!fitsLimits(text.size(), region))
      return;
    const clang::FileID id = createBuffer(respelled ? *respelled : text, hash);
    locator_.files[id] = region.file;
    folders_.push_back(folderOf(region.file->path()));
    pp_.EnterSourceFile(id, nullptr, hash);
    // NOLINTNEXTLINE(*-static-cast-downcast): Clang has only this kind of lexer for a file.
    static_cast<clang::Lexer*>(pp_.getCurrentLexer())->seek(region.begin, true);
  }

  void missInclude(const std::string& name, clang::SourceLocation hash, SourceRange where) {
    Unknown error{format("the include '{0}' was not found", name), where,
                  Missing{Missing::Kind::Include, name}};
    const auto standIn = options_.provider ? options_.provider->standInFor(name) : std::nullopt;
    if (!standIn || !standIn->isHarmless) {
      lose(std::move(error), result_.absences, name);
    } else {
      preamble_.giveUp();
      doubts_.inputWasLost();
      absent_.try_emplace(name, std::move(error));
    }
    // It is in no file of the locator's, so what its macros write is placed where they are used.
    if (standIn && fitsLimits(standIn->macros.size(), where))
      pp_.EnterSourceFile(createBuffer(standIn->macros, hash), nullptr, hash);
  }

  void lose(Unknown error) { lose(std::move(error), result_.losses, {}); }

  /// `include` is the one that was not found, if that is the error.
  void lose(Unknown error, std::vector<Unknown>& list, const std::string& include) {
    absent_.try_emplace(include, error);
    preamble_.giveUp();
    if (result_.losses.empty() && result_.absences.empty())
      result_.causeOfDoubts = error;
    list.push_back(std::move(error));
    doubts_.inputWasLost();
  }

  void askFor(const clang::Token& name) {
    const clang::IdentifierInfo& word = *name.getIdentifierInfo();
    if (word.hasMacroDefinition())
      doubts_.macroUsed(word.getName(), true, position());
    else if (word.getName() != "defined" && mayBeLost(word.getName()))
      doubts_.conditionAsksFor(word.getName());
  }

  /// Whether what was lost could have defined a macro that the present condition asks for.
  bool mayBeLost(std::string_view macro) {
    if (!options_.provider || !doubts_.isActive())
      return true;
    // Stand-ins ask only so as not to define twice.
    if (!locator_.files.contains(pp_.getCurrentFileLexer()->getFileID()))
      return false;
    const auto cause = llvm::find_if(
        absent_, [&](const auto& lost) { return options_.provider->mayLack(lost.first, macro); });
    if (cause != absent_.end() && !result_.causeOfDoubts)
      result_.causeOfDoubts = cause->second;
    return cause != absent_.end();
  }

  std::optional<std::string> find(llvm::StringRef name, bool isAngled) {
    return findInclude(name, styleOf(isAngled), folders_, options_, *store_);
  }

  clang::FileEntryRef entryFor(const std::shared_ptr<const SourceFile>& file,
                               SourceRange directive) {
    if (const auto known = entries_.find(file.get()); known != entries_.end())
      return known->second;
    // A name that no directive can spell, or Clang would enter the file a second time.
    const clang::FileEntryRef entry = session_.files.getVirtualFileRef(
        format("/\">{0}", entries_.size()), static_cast<off_t>(file->text().size()), 0);
    if (const auto text =
            options_.provider ? options_.provider->respelled(file->text()) : std::nullopt)
      session_.sources.overrideFileContents(
          entry, llvm::MemoryBuffer::getMemBufferCopy(*text, file->path()));
    else
      session_.sources.overrideFileContents(entry,
                                            llvm::MemoryBufferRef(file->text(), file->path()));
    result_.files.push_back(file);
    if (directive)
      result_.inclusions.push_back({file.get(), directive});
    return entries_.try_emplace(file.get(), entry).first->second;
  }

  clang::FileID createFileId(clang::FileEntryRef entry, const SourceFile& file,
                             clang::SourceLocation includedAt) {
    // In a user's file, Clang would work out the line of each `#define`, for a warning.
    const clang::FileID id =
        session_.sources.createFileID(entry, includedAt, clang::SrcMgr::C_System);
    locator_.files[id] = &file;
    return id;
  }

  void enter(const std::shared_ptr<const SourceFile>& file, std::string folder,
             clang::SourceLocation hash, SourceRange where) {
    const clang::FileEntryRef entry = entryFor(file, where);
    bool isFirst = false;
    if (!session_.headers.ShouldEnterIncludeFile(pp_, entry, false, false, nullptr, isFirst))
      return;
    if (!fitsLimits(file->text().size(), where))
      return;
    folders_.push_back(std::move(folder));
    const clang::FileID id = createFileId(entry, *file, hash);
    // Its text may have been respelled.
    if (session_.sources.getBufferData(id).data() == file->text().data())
      headers_.add(id, *file);
    pp_.EnterSourceFile(id, nullptr, hash, isFirst);
  }

  /// Counts one more include, and refuses the unit if that is too much.
  bool fitsLimits(std::size_t bytes, SourceRange where) {
    includedBytes_ += bytes;
    if (folders_.size() >= limits::includeDepth)
      refuse({format("includes are nested deeper than the limit of {0}", limits::includeDepth),
              where});
    else if (includedBytes_ > limits::includedBytes)
      refuse({format("its includes add up to more than the limit of {0:N} bytes",
                     limits::includedBytes),
              where});
    return !result_.refusal;
  }

  void spend(std::uint64_t tokens, const clang::Token& at) {
    spent_ += tokens;
    if (spent_ > limits::preprocessedTokens)
      refuseAt(at, "it expands to more than the limit of {0:N} tokens", limits::preprocessedTokens);
    else if (spent_ - spentAtRest_ > limits::macroCallTokens)
      refuseAt(at, "a macro call expands to more than the limit of {0:N} tokens",
               limits::macroCallTokens);
  }

  void refuseAt(const clang::Token& at, const char* pattern, std::uint64_t limit) {
    if (!result_.refusal)
      refuse({format(pattern, limit), locator_.rangeOf(at.getLocation())});
  }

  /// Clang cannot be told to stop, and a leap out of it would leak what its locals hold. So it
  /// loses its macros here, and `watch` makes each further token the end of the input.
  void refuse(Unknown why) {
    result_.refusal = std::move(why);
    for (const auto& word : pp_.getIdentifierTable())
      word.getValue()->setHasMacroDefinition(false);
  }

  /// Sees every token, those of directives and macro arguments too.
  void watch(const clang::Token& token) {
    const bool mayBeLong = token.is(tok::identifier) || token.isLiteral();
    spend(mayBeLong ? 1 + (token.getLength() / limits::bytesPerToken) : 1, token);
    if (token.is(tok::l_paren) || pp_.isParsingIfOrElifDirective())
      watchClosely(token);
    if (token.is(tok::eod))
      spentAtRest_ = spent_;
    else if (result_.refusal)
      const_cast<clang::Token&>(token).setKind(tok::eof);
  }

  void watchClosely(const clang::Token& token) {
    if (guardedStackBytes() > limits::preprocessorStackBytes)
      refuseAt(token,
               "macro calls or a condition are nested past the limit of {0:N} bytes of stack",
               limits::preprocessorStackBytes);
    if (token.is(tok::identifier) && doubts_.isActive())
      askFor(token);
    // `__has_include` has just asked the empty file system; its answer is this token.
    if (token.is(tok::numeric_constant) && std::exchange(includeExists_, false))
      const_cast<clang::Token&>(token).setLiteralData("1");
  }

  ClangLocator& locator_;
  ClangSession& session_;
  clang::Preprocessor& pp_;
  const CompileOptions& options_;
  /// That of the reading under way.
  SourceStore* store_;
  Preprocessed& result_;

  SymbolInterner symbols_;
  HeaderCopier headers_;
  DoubtTracker doubts_;
  Preamble preamble_;
  /// Earlier versions of the main file, which Clang and the symbols still point into.
  std::vector<std::shared_ptr<const SourceFile>> versions_;
  std::uint64_t keptBytes_ = 0;
  /// Of the files being read, as their includes spelled them.
  std::vector<std::string> folders_;
  llvm::DenseMap<const SourceFile*, clang::FileEntryRef> entries_;
  std::optional<std::vector<SourceProvider::Region>> regions_;
  /// What was lost or stood in for, by the name of its include.
  std::map<std::string, Unknown> absent_;
  std::size_t includeCount_ = 0;
  std::uint64_t includedBytes_ = 0;
  std::uint64_t spent_ = 0;
  /// At the last token that came out, or the end of the last directive.
  std::uint64_t spentAtRest_ = 0;
  bool includeExists_ = false;
};

} // namespace

struct Preprocessor::State {
  ClangLocator locator;
  /// Owned by Clang.
  Reader* reader = nullptr;
};

Preprocessor::Preprocessor(const std::shared_ptr<const SourceFile>& file,
                           const CompileOptions& options, SourceStore& store) {
  state_ = std::make_unique<State>();
  state_->locator.mainFile = file.get();
  ClangSession& session = state_->locator.session;
  auto reader = std::make_unique<Reader>(state_->locator, options, store, result_);
  state_->reader = reader.get();
  session.diagnostics.setClient(reader.get(), false);
  session.preprocessor.addPPCallbacks(std::move(reader));
  session.preprocessor.AddPragmaHandler(new PackMatrixHandler(result_));
  run([&] { state_->reader->read(file); });
}

Preprocessor::~Preprocessor() = default;

bool Preprocessor::update(const std::shared_ptr<const SourceFile>& file, SourceStore& store) {
  bool isRead = false;
  if (!result_.refusal)
    run([&] { isRead = state_->reader->readAgain(file, store); });
  return isRead && !result_.refusal;
}

bool Preprocessor::hasDefined(std::string_view macro) const {
  const clang::IdentifierTable& words = state_->locator.session.preprocessor.getIdentifierTable();
  const auto word = words.find(macro);
  return word != words.end() && word->getValue()->hadMacroDefinition();
}

void Preprocessor::run(llvm::function_ref<void()> read) {
  if (std::optional<Unknown> crash = runGuarded(read)) {
    result_.refusal = std::move(crash);
    llvm::BuryPointer(std::move(state_));
  }
  if (result_.refusal)
    state_.reset();
  else if (const auto tooDeep = result_.tokens.finish(state_->locator))
    result_.refusal = {format("brackets are nested deeper than the limit of {0}", limits::nesting),
                       result_.tokens.rangeOf(*tooDeep)};
}

} // namespace hlsl_layout
