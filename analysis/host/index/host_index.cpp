#include "analysis/host/index/host_index.h"

#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"
#include "analysis/frontend/clang/worker_pool.h"
#include "analysis/host/cpp/calls/call_tracer.h"
#include "analysis/host/cpp/cpp_layouts.h"
#include "analysis/host/cpp/scan/cpp_scanner.h"
#include "analysis/host/csharp/program.h"
#include "analysis/host/csharp/struct_scan.h"
#include "analysis/host/index/host_sources.h"
#include "analysis/host/index/host_uses.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <future>

namespace hlsl_layout {

struct HostIndex::State {
  std::shared_ptr<const FileTree> tree;
  std::shared_ptr<const HostSources> sources;
  std::vector<std::shared_ptr<const HostFile>> files;
  std::vector<const HostFile*> filesWithApi;
  llvm::StringMap<const HostFile*> byPath;
  /// Kept to tell when they change.
  std::map<std::string, std::shared_ptr<const SourceFile>> buildFiles;
  std::optional<CppLayouts> layouts;
  std::optional<CallTracer> tracer;
  std::shared_ptr<csharp::Program> scripts;
  std::shared_ptr<const UnsearchedFiles> unsearched;

  std::once_flag includersFound;
  /// By the path of what they include.
  llvm::StringMap<std::vector<const HostFile*>> includers;

  std::once_flag namersFound;
  /// The scripts that make calls, by the types that they name.
  llvm::StringMap<std::vector<const HostFile*>> namers;

  std::once_flag shadersNamed;
  std::optional<ShaderNames> shaderNames;

  std::mutex usersMutex;
  std::map<const HostStruct*, std::vector<const HostFile*>> users;

  std::array<HostProgram*, 2> programs() { return {&*layouts, scripts.get()}; }
  HostProgram& programOf(std::string_view path) {
    return *programs()[fileKindOf(path) == FileKind::CSharp ? 1 : 0];
  }
  /// The canonical path of what an include most likely means, or empty.
  std::string pathOf(const HostString& include, const HostFile& includer) const;
  llvm::ArrayRef<const HostFile*> includersOf(llvm::StringRef path);
  /// C# needs no include to see a type.
  std::vector<const HostFile*> scriptsThatName(llvm::StringRef type);
  /// Its own first.
  std::vector<const HostFile*> filesThatSee(const HostStruct& host);
  std::string sourceThatIncludes(const std::string& header);
};

namespace {

std::shared_ptr<const SourceFile> readIfSmall(const std::string& path, SourceStore& store) {
  try {
    std::uint64_t size = 0;
    if (!llvm::sys::fs::file_size(path, size) && size > largestIndexedFile)
      return nullptr;
    return store.read(path);
  } catch (const InputError&) {
    return nullptr;
  }
}

std::shared_ptr<const HostFile> scanned(std::shared_ptr<const SourceFile> source,
                                        std::string link) {
  const bool isScript = fileKindOf(source->path()) == FileKind::CSharp;
  HostFile file = (isScript ? csharp::scanScript : scanCpp)(std::move(source));
  file.link = std::move(link);
  return std::make_shared<const HostFile>(std::move(file));
}

bool isSearched(FileKind kind) {
  return kinds::cpp.contains(kind) || kind == FileKind::CSharp;
}

bool readsTheSame(const SourceFile* first, const SourceFile* second) {
  return first == second || (first && second && first->text() == second->text());
}

/// Makes the next state of an index.
class IndexBuilder {
public:
  /// `earlier` may be null. Unless `looksAtAll`, only what is `noted` can have changed.
  IndexBuilder(HostIndex::State* earlier, const std::set<std::string>& noted, bool looksAtAll,
               SourceStore& store, SourceStore& notedStore)
      : earlier_(earlier), noted_(noted), looksAtAll_(looksAtAll || !earlier), store_(store),
        notedStore_(notedStore) {}

  /// False if `progress` gave up.
  bool read(const std::string& root, const IndexProgress& progress, std::size_t threads) {
    list(root);
    std::vector<const std::string*> paths;
    std::set<std::string> programPaths;
    for (const auto& [path, source] : *state_->sources) {
      if (!kinds::cpp.contains(source.kind))
        programPaths.insert(programPaths.end(), path);
      if (isSearched(source.kind) && !source.isForeign)
        paths.push_back(&path);
    }
    WorkerPool scanners(earlier_ || threads < 2 ? 0 : threads);
    if (!earlier_ && threads > 1)
      scanAhead(paths, scanners);
    // A build that is generated, and so ignored, tells as much as any other.
    for (const ListedFile& file : state_->tree->files())
      if (kinds::hostBuilds.contains(file.kind) && !state_->tree->isForeign(file.path))
        paths.push_back(&file.path);
    for (const auto [done, path] : llvm::enumerate(paths)) {
      if (progress && !progress(done, paths.size()))
        return false;
      if (isSearched(fileKindOf(*path)))
        readHostFile(*path);
      else
        readBuildFile(*path);
    }
    readIncludedShaders();
    std::ranges::stable_sort(state_->files, {}, &HostFile::path);
    state_->scripts = csharp::Program::read(
        programPaths, earlier_ ? earlier_->scripts : nullptr,
        [&](const std::string& path, const std::shared_ptr<const SourceFile>& before) {
          return before && !mayHaveChanged(path) ? before : readIfSmall(path, storeFor(path));
        });
    if (earlier_)
      for (const auto& file : earlier_->layouts->filesRead())
        if (mayHaveChanged(file->path()) && !isUnchanged(*file, storeFor(file->path())))
          changed_.insert(file->path());
    return true;
  }

  /// Null if nothing has changed.
  std::unique_ptr<HostIndex::State> finish() {
    if (!changesSetUp_ && changed_.empty() && state_->scripts == earlier_->scripts)
      return nullptr;
    HostIndex::State* state = state_.get();
    findUnsearched();
    state->layouts.emplace(
        *state->tree, earlier_ ? earlier_->layouts->memoryToKeep() : std::make_shared<CppMemory>(),
        [state](const std::string& path) { return state->byPath.lookup(path); },
        [state](const std::string& header) { return state->sourceThatIncludes(header); });
    state->tracer.emplace(
        state->files, *state->layouts,
        [state](const std::string& path) { return state->byPath.lookup(path); },
        [state](const HostFile& file) { return state->includersOf(file.path()).vec(); });
    if (!changesSetUp_) {
      state->layouts->inherit(*earlier_->layouts, changed_);
      state->tracer->inherit(*earlier_->tracer, changed_);
    }
    return std::move(state_);
  }

private:
  bool mayHaveChanged(const std::string& path) const {
    return looksAtAll_ || noted_.contains(path);
  }
  SourceStore& storeFor(const std::string& path) const {
    return noted_.contains(path) ? notedStore_ : store_;
  }

  void list(const std::string& root) {
    FileListing listing = looksAtAll_ ? listHostFiles(root) : earlier_->tree->listing();
    updateHostFiles(listing, root, noted_, notedStore_);
    changesSetUp_ = !earlier_ || listing != earlier_->tree->listing();
    if (changesSetUp_) {
      state_->tree = std::make_shared<const FileTree>(root, std::move(listing));
      state_->sources = std::make_shared<const HostSources>(sourcesIn(*state_->tree));
    } else {
      state_->tree = earlier_->tree;
      state_->sources = earlier_->sources;
    }
  }

  void scanAhead(llvm::ArrayRef<const std::string*> paths, WorkerPool& scanners) {
    for (const std::string* path : paths) {
      const auto task =
          std::make_shared<std::packaged_task<std::shared_ptr<const HostFile>()>>([this, path] {
            std::shared_ptr<const SourceFile> source = readIfSmall(*path, storeFor(*path));
            return source ? scanned(std::move(source), state_->sources->at(*path).link) : nullptr;
          });
      scans_.emplace(*path, task->get_future());
      scanners.post([task] { (*task)(); });
    }
  }

  void findUnsearched() {
    using Cause = UnsearchedFiles::Cause;
    UnsearchedFiles::Causes causes;
    for (const auto& [path, source] : *state_->sources) {
      const bool isOtherLanguage = source.kind == FileKind::UnreadProgram;
      if (state_->byPath.contains(path) || (!isOtherLanguage && !isSearched(source.kind)))
        continue;
      std::uint64_t size = 0;
      causes.emplace_hint(causes.end(), path,
                          source.isForeign  ? Cause::OthersCode
                          : isOtherLanguage ? Cause::Language
                          : !llvm::sys::fs::file_size(path, size) && size > largestIndexedFile
                              ? Cause::TooLarge
                              : Cause::Unreadable);
    }
    for (const UnreadablePath& unreadable : state_->tree->listing().unreadable)
      if (!state_->tree->isForeign(joinPath(unreadable.path, "_")))
        causes.emplace(unreadable.path, Cause::Unreadable);
    // They are read again only when files come or go.
    if (earlier_ && earlier_->unsearched->causes() == causes)
      state_->unsearched = earlier_->unsearched;
    else
      state_->unsearched = std::make_shared<const UnsearchedFiles>(std::move(causes));
  }

  void readBuildFile(const std::string& path) {
    std::shared_ptr<const SourceFile> before;
    if (earlier_ && earlier_->buildFiles.contains(path))
      before = earlier_->buildFiles.at(path);
    const auto& now = state_->buildFiles[path] =
        mayHaveChanged(path) ? readIfSmall(path, storeFor(path)) : before;
    changesSetUp_ = changesSetUp_ || !readsTheSame(before.get(), now.get());
  }

  /// What the program includes is a part of it, whatever its suffix.
  void readIncludedShaders() {
    for (std::size_t next = 0; next < state_->files.size(); ++next) {
      const HostFile& file = *state_->files[next];
      for (const HostString& include : file.includes)
        if (isOfKind(include.text, {FileKind::Shader, FileKind::ShaderHeader}))
          if (const std::string path = state_->pathOf(include, file);
              state_->sources->contains(path) && !state_->byPath.contains(path))
            readHostFile(path);
    }
  }

  void readHostFile(const std::string& path) {
    std::shared_ptr<const HostFile> file;
    if (earlier_ && earlier_->byPath.contains(path))
      file = *std::ranges::lower_bound(earlier_->files, earlier_->byPath.lookup(path)->path(), {},
                                       &HostFile::path);
    const std::string& link = state_->sources->at(path).link;
    if (file && file->link != link)
      file = nullptr;
    if (auto scan = scans_.extract(path)) {
      file = scan.mapped().get();
    } else if (mayHaveChanged(path) ||
               (!file && (changesSetUp_ || !isSearched(fileKindOf(path))))) {
      std::shared_ptr<const SourceFile> source = readIfSmall(path, storeFor(path));
      if (!readsTheSame(source.get(), file ? file->source.get() : nullptr)) {
        file = source ? scanned(std::move(source), link) : nullptr;
        changed_.insert(path);
      }
    }
    if (file) {
      state_->byPath[path] = state_->byPath[file->path()] = file.get();
      if (file->topics != 0 && !calls::isHeaderOfApi(file->path()))
        state_->filesWithApi.push_back(file.get());
      state_->files.push_back(std::move(file));
    }
  }

  HostIndex::State* earlier_;
  const std::set<std::string>& noted_;
  bool looksAtAll_;
  SourceStore& store_;
  SourceStore& notedStore_;
  std::unique_ptr<HostIndex::State> state_ = std::make_unique<HostIndex::State>();
  std::map<std::string_view, std::future<std::shared_ptr<const HostFile>>> scans_;
  std::set<std::string> changed_;
  /// Files came or went, or a build file changed, so that any layout may differ.
  bool changesSetUp_ = false;
};

} // namespace

std::string HostIndex::State::pathOf(const HostString& include, const HostFile& includer) const {
  std::string beside = joinPath(folderOf(includer.path()), include.text);
  if (const HostFile* header = byPath.lookup(beside))
    return header->source->path();
  if (sources->contains(beside))
    return beside;
  const FileTree::Files near = tree->nearest(include.text, {includer.path()});
  return near.size() == 1 ? near.front()->canonical() : "";
}

llvm::ArrayRef<const HostFile*> HostIndex::State::includersOf(llvm::StringRef path) {
  std::call_once(includersFound, [&] {
    for (const auto& file : files)
      for (const HostString& include : file->includes)
        if (const std::string included = pathOf(include, *file); !included.empty())
          includers[included].push_back(file.get());
  });
  const HostFile* file = byPath.lookup(path);
  const auto found = includers.find(file ? file->source->path() : path);
  if (found == includers.end())
    return {};
  return found->second;
}

std::vector<const HostFile*> HostIndex::State::scriptsThatName(llvm::StringRef type) {
  std::call_once(namersFound, [&] {
    for (const auto& file : files) {
      if (file->calls.empty() || fileKindOf(file->path()) != FileKind::CSharp)
        continue;
      llvm::StringSet<> names;
      for (const HostVariable& variable : file->variables)
        names.insert_range(variable.typeNames);
      for (const HostCall& call : file->calls)
        names.insert_range(llvm::map_range(call.arguments, std::mem_fn(&HostArgument::subject)));
      for (const llvm::StringRef name : names.keys())
        namers[name].push_back(file.get());
    }
  });
  return namers.lookup(type);
}

std::vector<const HostFile*> HostIndex::State::filesThatSee(const HostStruct& host) {
  const HostFile* home = byPath.lookup(host.extent.file->path());
  if (!home)
    return {};
  std::vector<const HostFile*> found{home};
  if (fileKindOf(home->path()) == FileKind::CSharp)
    llvm::copy_if(scriptsThatName(host.name), std::back_inserter(found),
                  [&](const HostFile* file) { return file != home; });
  else if (host.function.empty())
    llvm::append_range(found, includersOf(home->path()));
  return found;
}

/// By the fewest includes; of those, the one of the header's name, or else the nearest.
std::string HostIndex::State::sourceThatIncludes(const std::string& header) {
  const auto rankOf = [&](const std::string& path) {
    return std::pair(llvm::sys::path::stem(path) == llvm::sys::path::stem(header),
                     sharedFolders(path, header));
  };
  std::set<const HostFile*> seen;
  for (std::vector<llvm::StringRef> headers{header}; !headers.empty();) {
    const std::string* best = nullptr;
    for (const llvm::StringRef included : std::exchange(headers, {}))
      for (const HostFile* file : includersOf(included)) {
        const bool isSource = fileKindOf(file->path()) == FileKind::CppSource;
        if (!isSource && seen.insert(file).second)
          headers.emplace_back(file->path());
        if (isSource && (!best || rankOf(file->path()) > rankOf(*best)))
          best = &file->path();
      }
    if (best)
      return *best;
  }
  return {};
}

HostIndex::HostIndex(std::unique_ptr<State> state) : state_(std::move(state)) {}

HostIndex::~HostIndex() = default;

const std::string& HostIndex::root() const {
  return state_->tree->root();
}

llvm::ArrayRef<std::shared_ptr<const HostFile>> HostIndex::files() const {
  return state_->files;
}

llvm::ArrayRef<const HostFile*> HostIndex::filesWithApi() const {
  return state_->filesWithApi;
}

const HostFile* HostIndex::fileAt(const std::string& path) const {
  return state_->byPath.lookup(path);
}

const UnsearchedFiles& HostIndex::unsearched() const {
  return *state_->unsearched;
}

std::vector<HostBinding> HostIndex::bindingsOf(const Unit& unit, const Buffer& buffer) const {
  std::vector<HostBinding> bindings;
  for (const HostProgram* program : state_->programs())
    llvm::append_range(bindings, program->bindingsOf(unit, buffer));
  return bindings;
}

std::string HostIndex::tracedFacts() const {
  return state_->scripts->routes().facts();
}

std::vector<const HostFile*> HostIndex::includersOf(const HostFile& file) const {
  return state_->includersOf(file.path());
}

std::vector<HostUse> HostIndex::usesOf(const HostStruct& host) const {
  std::vector<HostUse> uses;
  const std::vector<const HostFile*> files = state_->filesThatSee(host);
  for (const HostFile* file : files) {
    if (file->calls.empty())
      continue;
    const StructReferences references(host, *files.front(), *file);
    for (const HostCall& call : file->calls) {
      const auto argument = llvm::find_if(call.arguments, [&](const HostArgument& tried) {
        return references.includes(tried.subject, call.function, call.where.begin);
      });
      if (argument != call.arguments.end())
        uses.push_back({file, &call, &*argument});
    }
  }
  return uses;
}

const std::vector<const HostFile*>& HostIndex::usersOf(const HostStruct& host) const {
  const std::scoped_lock lock(state_->usersMutex);
  const auto [known, isNew] = state_->users.try_emplace(&host);
  const HostFile* home = fileAt(host.extent.file->path());
  if (!isNew || !home)
    return known->second;
  llvm::SetVector<const HostFile*> users;
  users.insert(home);
  if (host.function.empty()) {
    if (!host.name.empty())
      users.insert_range(state_->tracer->filesWith(host.name, *home));
    for (const HostFile* file : users.getArrayRef().vec())
      for (const HostVariable& variable : file->variables)
        if (variable.function.empty() &&
            (llvm::is_contained(variable.typeNames, host.name) ||
             (file == home && llvm::is_contained(host.variables, variable.name))))
          users.insert_range(state_->tracer->filesWith(variable.name, *file));
  }
  known->second.assign(users.begin(), users.end());
  return known->second;
}

const ShaderNames& HostIndex::shaderNames() const {
  std::call_once(state_->shadersNamed,
                 [&] { state_->shaderNames.emplace(*state_->tree, state_->files); });
  return *state_->shaderNames;
}

std::shared_ptr<const HostFacts> HostIndex::factsOf(llvm::ArrayRef<const HostFile*> files,
                                                    const HostSettings& settings,
                                                    SourceStore& store, bool mayParse) const {
  return state_->tracer->factsOf(files, settings, store, mayParse);
}

std::optional<HostValue> HostIndex::valueOf(const SourceRange& expression,
                                            const HostSettings& settings, SourceStore& store,
                                            bool mayParse) const {
  return state_->layouts->valueOf(expression, settings, store, mayParse);
}

std::shared_ptr<const HostLayout> HostIndex::layoutOf(const HostStruct& host,
                                                      const HostSettings& settings,
                                                      SourceStore& store, bool mayParse) const {
  return state_->programOf(host.where.file->path()).layoutOf(host, settings, store, mayParse);
}

std::shared_ptr<const HostLayout> HostIndex::layoutOf(const HostTarget& target,
                                                      const HostSettings& settings,
                                                      SourceStore& store, bool mayParse) const {
  const llvm::StringRef language = unreadLanguageOf(target.file);
  if (language.empty())
    return state_->programOf(target.file).layoutOf(target, settings, store, mayParse);
  const Unknown why{format("{0} is {1}, and only mirrors in C, C++ and C# can be read",
                           llvm::sys::path::filename(target.file), language)};
  return std::make_shared<const HostLayout>(
      HostLayout{.declaration = {.unknown = why},
                 .paths = std::make_shared<const std::vector<std::string>>()});
}

std::shared_ptr<const HostIndex> HostIndexes::indexOf(const std::string& root, SourceStore& store,
                                                      const IndexProgress& progress) {
  std::unique_lock lock(mutex_);
  Root& entry = roots_[root];
  if (entry.isCurrent())
    return entry.index;
  lock.unlock();
  const std::scoped_lock building(entry.building);
  lock.lock();
  if (entry.isCurrent())
    return entry.index;
  std::set<std::string> noted = std::exchange(entry.changed, {});
  const bool looksAtAll = std::exchange(entry.needsListing, false);
  if (looksAtAll)
    noted.insert(everNoted_.begin(), everNoted_.end());
  SourceStore notedStore(unsaved_);
  const std::shared_ptr<const HostIndex> earlier = entry.index;
  entry.isBuilding = true;
  lock.unlock();

  std::shared_ptr<const HostIndex> index;
  const llvm::scope_exit publish([&] {
    lock.lock();
    entry.isBuilding = false;
    entry.needsListing = entry.needsListing || !index;
    entry.index = index ? index : earlier;
    lock.unlock();
  });
  IndexBuilder builder(earlier ? earlier->state_.get() : nullptr, noted, looksAtAll, store,
                       notedStore);
  if (builder.read(root, progress, scanningThreads_)) {
    if (std::unique_ptr<HostIndex::State> state = builder.finish())
      index = std::make_shared<const HostIndex>(std::move(state));
    else
      index = earlier;
  }
  return std::shared_ptr(index);
}

std::shared_ptr<const HostIndex> HostIndexes::latest(const std::string& root) const {
  const std::scoped_lock lock(mutex_);
  const auto found = roots_.find(root);
  return found == roots_.end() ? nullptr : found->second.index;
}

bool HostIndexes::isCurrent(const std::string& root) const {
  const std::scoped_lock lock(mutex_);
  const auto found = roots_.find(root);
  return found != roots_.end() && found->second.isCurrent();
}

bool HostIndexes::noteChange(const std::string& path, std::shared_ptr<const SourceFile> unsaved) {
  const std::scoped_lock lock(mutex_);
  if (!isOfKind(path, kinds::hostProgram | kinds::hostBuilds) && !everNoted_.contains(path) &&
      llvm::none_of(llvm::make_second_range(roots_),
                    [&](const Root& root) { return root.index && root.index->fileAt(path); }))
    return false;
  everNoted_.insert(path);
  if (unsaved)
    unsaved_[path] = std::move(unsaved);
  else
    unsaved_.erase(path);
  for (auto& [root, entry] : roots_)
    entry.changed.insert(path);
  return true;
}

void HostIndexes::startFrom(const HostIndexes& other) {
  const std::scoped_lock lock(mutex_, other.mutex_);
  unsaved_ = other.unsaved_;
  everNoted_ = other.everNoted_;
  for (const auto& [root, theirs] : other.roots_) {
    Root& entry = roots_[root];
    entry.index = theirs.index;
    entry.changed = theirs.changed;
    entry.needsListing = theirs.needsListing || theirs.isBuilding;
  }
}

void HostIndexes::noteUnknownChanges() {
  const std::scoped_lock lock(mutex_);
  for (auto& [root, entry] : roots_)
    entry.needsListing = true;
}

} // namespace hlsl_layout
