#include "server/lsp/session.h"

#include "analysis/builds/build_files.h"
#include "analysis/builds/shader_tools_config.h"
#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"
#include "analysis/host/index/host_index.h"
#include "analysis/project/baseline.h"
#include "analysis/project/inferred/shader_kind.h"
#include "protocol/process.h"
#include "server/lsp/background/moved_diagnostics.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace hlsl_layout::lsp {
namespace {

using namespace std::chrono_literals;

constexpr auto pollInterval = 1s;
/// Of the files that only closed shaders read, so that a large project costs the loop no more.
constexpr std::size_t projectFilesPerPoll = 100;
/// A review tries no more of a file's hosts, and shows no more of its partners.
constexpr std::size_t mostHosts = 4;
constexpr std::size_t mostPartners = 64;
/// Listing the folders takes a fiftieth of the time, or less if it only backs up the client.
constexpr unsigned ownLaziness = 50;
constexpr unsigned backUpLaziness = 500;

constexpr const char* sectionName = "hlslLayout";

/// Where a file that says how `document` is compiled is, or might appear.
std::vector<std::string> projectFilesAbove(const std::string& document) {
  std::vector<std::string> paths;
  for (std::string folder = folderOf(document); !folder.empty(); folder = folderOf(folder))
    for (const std::string_view name :
         {projectFileName, lockFileName, baselineFileName, shaderToolsConfigName})
      paths.push_back(joinPath(folder, name));
  return paths;
}

std::vector<std::string> pathsOf(const std::vector<Folder>& folders) {
  const auto paths = llvm::map_range(folders, std::mem_fn(&Folder::path));
  return {paths.begin(), paths.end()};
}

/// Null if it could not be read.
std::shared_ptr<const SourceFile> textReadBy(const Review& review, const std::string& path) {
  try {
    return review.store->read(path);
  } catch (const InputError&) {
    return nullptr;
  }
}

} // namespace

Session::Session(protocol::Transport& loop, protocol::Connection& connection, Client client)
    : loop_(loop), connection_(connection), client_(std::move(client)), documents_(client_),
      choices_(client_.stateFile),
      tree_(loop, backgroundWorker_, client_.registersWatchers ? backUpLaziness : ownLaziness,
            std::bind_front(&Session::treeChanged, this)),
      publisher_(documents_,
                 [this](Json params) {
                   connection_.notify("textDocument/publishDiagnostics", std::move(params));
                 }),
      progress_(connection, "Checking shaders"),
      scheduler_(loop, workers_, groupWorker_, analyzer_,
                 {.orderFor = std::bind_front(&Session::orderFor, this),
                  .relativesOf = std::bind_front(&Session::relativesOf, this),
                  .mayFindHost =
                      [this](const std::string& path) {
                        return check_.isScanning() && !views_.at(path).review &&
                               (isShaderHeaderPath(path) || !documents_.at(path)->isForeign);
                      },
                  .onReview = std::bind_front(&Session::onReview, this)}),
      check_(loop, backgroundWorker_, analyzer_, documents_, readers_, publisher_,
             {.orderFor = std::bind_front(&Session::commonOrderFor, this),
              .readProjects = std::bind_front(&Session::readProjects, this),
              .onProjects =
                  [this](std::shared_ptr<Projects> projects) {
                    projects_ = std::move(projects);
                    for (const std::string& path : llvm::make_first_range(views_))
                      scheduler_.improve(path);
                  },
              .hasNamesake = std::bind_front(&TreeWatch::hasNamesake, &tree_),
              .onNewFacts = std::bind_front(&Session::catchUpWithFacts, this),
              .onListing = std::bind_front(&Session::onListing, this),
              .onNote =
                  [this](const std::string& note) {
                    if (loggedNotes_.insert(note).second)
                      connection_.notify("window/logMessage", {{"type", 2}, {"message", note}});
                  },
              .onFootprint = std::bind_front(&Session::onFootprint, this),
              .onMisses =
                  [this](const std::vector<std::string>& folders, llvm::sys::TimePoint<> since) {
                    for (const std::string& folder : folders)
                      projectDisk_.watch(folder, since);
                  },
              .onIndex = std::bind_front(&Session::onIndex, this),
              .onProgress = std::bind_front(&Session::onProgress, this)}) {
  reloadProjects();
  pollDisk();
}

void Session::initialized(const Json& /*params*/) {
  if (std::exchange(isInitialized_, true))
    return;
  scanFolders();
  if (!client_.registersWatchers)
    return;
  Json watchers;
  for (const std::string& glob : watchedFileGlobs())
    watchers.push_back({{"globPattern", glob}});
  // A folder that is moved has one event, under its own name.
  constexpr int createdOrDeleted = 1 | 4;
  watchers.push_back({{"globPattern", "**/*"}, {"kind", createdOrDeleted}});
  const Json registration{{"id", "files"},
                          {"method", "workspace/didChangeWatchedFiles"},
                          {"registerOptions", {{"watchers", watchers}}}};
  connection_.request("client/registerCapability",
                      {{"registrations", Json::array({registration})}});
}

void Session::didOpen(const Json& params) {
  const std::string path = documents_.open(params);
  const Document& document = *documents_.at(path);
  views_.try_emplace(path);
  if (!document.isForeign || readers_.isRead(path))
    for (const std::string& file : projectFilesAbove(path))
      disk_.watch(file, projectsReadAfter_);
  catchUpWithDisk();
  coverFolderOf(document);
  textChanged(path, differsFromDisk(*document.text));
  scheduler_.renew(path);
}

/// A header needs the shaders around it, and a project file's faults show only in a search.
void Session::coverFolderOf(const Document& document) {
  const std::string& path = document.path();
  const auto holdsIt = [&](const std::string& folder) { return isInside(path, folder); };
  if ((document.isForeign && !isShaderHeaderPath(path)) ||
      llvm::any_of(pathsOf(client_.folders), holdsIt) || llvm::any_of(extraFolders_, holdsIt))
    return;
  SourceStore store;
  const auto project = findAbove(store, folderOf(path), projectFileName);
  if (project || (!document.isForeign && isShaderHeaderPath(path))) {
    extraFolders_.insert(folderOf(project.value_or(path)));
    scanFolders();
  }
}

void Session::didChange(const Json& params) {
  const Document* document = documents_.at(documents_.pathOf(params.at("textDocument").at("uri")));
  const auto before = document ? document->text : nullptr;
  const std::string path = documents_.change(params);
  textChanged(path, before->text() != documents_.at(path)->text->text(), before);
}

void Session::didSave(const Json& params) {
  filesChanged({documents_.pathOf(params.at("textDocument").at("uri"))});
}

void Session::didClose(const Json& params) {
  const Document* document = documents_.at(documents_.pathOf(params.at("textDocument").at("uri")));
  if (!document)
    return;
  const auto text = document->text;
  const std::string path = documents_.close(params);
  const Document* remaining = documents_.at(path);
  if (!remaining) {
    views_.erase(path);
    scheduler_.forget(path);
    if (!check_.lists(path))
      readers_.forget(path);
  }
  publisher_.close(path);
  textChanged(path, remaining ? remaining->text->text() != text->text() : differsFromDisk(*text),
              text);
  check_.fileSaved(path);
  check_.takeBack(path);
}

void Session::didChangeWatchedFiles(const Json& params) {
  constexpr int modified = 2;
  std::vector<std::string> paths;
  bool hasComeOrGone = false;
  for (const Json& change : params.at("changes")) {
    std::string path = documents_.pathOf(change.at("uri"));
    const bool isModified = change.value("type", modified) == modified;
    if (!isModified && !llvm::StringRef(llvm::sys::path::convert_to_slash(path)).contains("/.git/"))
      tree_.lookSoon();
    if (!bearsOnProject(path))
      continue;
    hasComeOrGone |= !isModified;
    paths.push_back(std::move(path));
  }
  filesChanged(paths);
  if (hasComeOrGone) {
    // Any `#include` may now find another file.
    scheduler_.renewAll();
    check_.filesAppeared();
  }
}

void Session::didChangeWorkspaceFolders(const Json& params) {
  for (const Folder& folder : foldersIn(params.at("event").at("removed")))
    std::erase(client_.folders, folder);
  llvm::append_range(client_.folders, foldersIn(params.at("event").at("added")));
  documents_.setFolders(client_.folders);
  reloadProjects();
}

void Session::didChangeConfiguration(const Json& params) {
  const Json settings = params.value("settings", Json());
  if (settings.contains(sectionName))
    configure(settings[sectionName]);
  else if (client_.answersConfiguration)
    connection_.request("workspace/configuration",
                        {{"items", Json::array({{{"section", sectionName}}})}},
                        [this](const Json& result) {
                          if (!result.at(0).is_null())
                            configure(result[0]);
                        });
}

void Session::configure(const Json& section) {
  try {
    if (const EditorSettings settings(section); std::exchange(settings_, settings) != settings)
      reloadProjects();
  } catch (const InputError& error) {
    showError(error.what());
  }
}

void Session::showError(const std::string& message) {
  connection_.notify("window/showMessage", {{"type", 1}, {"message", "hlsl-layout: " + message}});
}

void Session::selectVariant(const VariantChoice& choice) {
  try {
    choices_.choose(choice);
  } catch (const InputError& error) {
    showError(format("the variant is chosen only until the next start: {0}", error.what()));
  }
  scheduler_.fileChanged(choice.shader);
  scheduler_.offerRelatives();
  scheduler_.awaitImprovements();
}

const std::deque<Places>& Session::placesOf(const std::shared_ptr<const Review>& review) {
  View& view = views_.at(review->text->path());
  if (view.places.empty())
    for (const ShownShader* region : review->regions())
      view.places.emplace_back(*region->analysis, *review->text);
  return view.places;
}

Bystanders Session::bystandersOf(const Review& review, bool wantsAll) const {
  Bystanders bystanders{.projects = projects_, .documents = documents_.overlays()};
  for (const auto& file : review.analysis->unit.files)
    bystanders.byFile[file->path()] =
        wantsAll ? readers_.includersOf(file->path()) : relativesOf(file->path()).hosts;
  // A fix may edit the host's code, which other shaders are compared with too.
  for (const auto& file : review.analysis->otherFiles)
    if (wantsAll || !review.analysis->unit.fileAt(file->path()))
      bystanders.byFile[file->path()] = readers_.readersOf(file->path());
  return bystanders;
}

ReviewOrder Session::orderFor(const std::string& path) {
  View& view = views_.at(path);
  view.orderedAt = std::chrono::system_clock::now();
  ReviewOrder order = commonOrderFor(path);
  order.document = *documents_.at(path);
  order.document.isForeign &= !check_.lists(path);
  order.store = std::make_shared<SourceStore>(documents_.overlays());
  order.earlierStore = view.review ? view.review->store : nullptr;
  return order;
}

ReviewOrder Session::commonOrderFor(const std::string& path) const {
  return {.projects = projects_,
          .relatives = relativesOf(path),
          .choices = choices_.all(),
          .isPortable = settings_.isPortable};
}

/// Of the hosts, those come first whose variant the user chose, and then the open ones.
Relatives Session::relativesOf(const std::string& path) const {
  Relatives relatives{.partners = readers_.partnersOf(path)};
  relatives.partners.resize(std::min(relatives.partners.size(), mostPartners));
  const std::vector<std::string> some = readers_.includersOf(path, mostHosts);
  if (some.empty())
    return relatives;
  const auto offer = [&](const std::string& shader) {
    if (readers_.includes(shader, path) && !llvm::is_contained(relatives.hosts, shader))
      relatives.hosts.push_back(shader);
  };
  for (const VariantChoice& choice : choices_.all())
    offer(choice.shader);
  llvm::for_each(llvm::make_first_range(views_), offer);
  llvm::for_each(some, offer);
  return relatives;
}

void Session::onReview(const std::shared_ptr<const Review>& review) {
  const std::string& path = review->text->path();
  View& view = views_.at(path);
  // After an edit of the document itself, the client asks again unbidden.
  if (view.review && (view.review->text == review->text || view.change) &&
      (review->subject() || view.review->subject()))
    refreshAnnotations();
  view.places.clear();
  view.change.reset();
  view.review = review;
  hasFreedMemory_ = true;
  if (review->analysis && !review->hasHost()) {
    Footprint footprint = review->footprint;
    // A header that is read alone is no host for others.
    if (review->wantsHost && !check_.lists(path))
      footprint.included.clear();
    onFootprint(path, footprint, view.orderedAt);
  }
  publisher_.update(*review);
  announceReview(*review);

  view.watched = review->dependencies;
  if (review->failure)
    view.watched.insert(review->failure->origin().path);
  if (review->footprint.missesFile)
    for (std::string& folder : review->store->listedFolders())
      view.watched.insert(std::move(folder));
  for (const std::string& file : view.watched)
    if (!documents_.at(file))
      disk_.watch(file, view.orderedAt);
  if (!review->awaitedIndex.empty())
    check_.needIndex(review->awaitedIndex);
}

void Session::announceReview(const Review& review) {
  for (const Document& document : documents_.allAt(review.text->path()))
    connection_.notify("hlslLayout/analyzed", {{"uri", document.uri},
                                               {"version", document.version},
                                               {"hasShader", review.subject() != nullptr},
                                               {"awaitsGroups", review.awaitsGroups}});
}

/// A review that rests on host code may have to follow all the calls around it again, which is not
/// worth it for a comment. What a statement changes, the check of the project tells a moment later.
/// Returns the documents whose reviews still hold.
std::set<std::string> Session::carryReviewsOver(const std::string& edited) {
  std::set<std::string> carried;
  if (!scheduler_.isDone() || documents_.allAt(edited).size() != 1)
    return carried;
  std::optional<TextChange> change;
  for (const auto& [path, view] : views_) {
    const Review* review = view.review.get();
    if (!review || !review->subject() || (view.change && view.change->after().path() != edited) ||
        (path == edited ? review->analysis && !review->hasHost()
                        : !review->dependencies.contains(edited)))
      continue;
    const auto before = path == edited ? review->text : textReadBy(*review, edited);
    if (before && (!change || &change->before() != before.get()))
      change.emplace(before, documents_.at(edited)->text);
    if (before && carryReview(path, *change))
      carried.insert(path);
  }
  return carried;
}

bool Session::carryReview(const std::string& path, const TextChange& change) {
  View& view = views_.at(path);
  const std::string& edited = change.after().path();
  const bool isShaderCode = path == edited ? view.review->analysis != nullptr
                                           : view.review->footprint.included.contains(edited);
  if (change.reach() > (isShaderCode ? TextChange::Reach::Cosmetic : TextChange::Reach::Body))
    return false;
  const DiagnosticMover mover(change, documents_, tree_.hasNamesake(edited));
  if (!publisher_.carry(*view.review, std::bind_front(&DiagnosticMover::move, &mover)))
    return false;
  view.change = change;
  if (path == edited)
    announceReview(*view.review);
  return true;
}

const TextChange* Session::changeSinceReview(const std::string& path) const {
  const auto view = views_.find(path);
  return view != views_.end() && view->second.change && scheduler_.current(path) &&
                 view->second.change->after().path() == path
             ? &*view->second.change
             : nullptr;
}

void Session::catchUpWithText(const std::string& path) {
  if (const auto view = views_.find(path);
      view != views_.end() && view->second.change && scheduler_.current(path))
    scheduler_.renew(path);
}

void Session::catchUpWithFacts(const std::string& edited) {
  for (const auto& [path, view] : views_)
    if (view.change && view.change->after().path() == edited)
      catchUpWithText(path);
}

void Session::onListing(const ShaderListing& listing,
                        const std::set<std::string>& listedDocuments) {
  std::vector<std::string> faulty;
  for (const FileError& problem : listing.problems)
    projectDisk_.watch(faulty.emplace_back(problem.origin().path), projectsReadAfter_);
  reportFilesRead(faulty);
  for (const Folder& folder : client_.folders)
    projectDisk_.watch(joinPath(folder.path, projectFileName), projectsReadAfter_);
  // Only a search tells that a `.frag` is HLSL, or that a project in another folder lists a file.
  for (const auto& [path, view] : views_)
    if ((documents_.at(path)->isForeign && check_.lists(path)) ||
        (listedDocuments.contains(path) && !(view.review && view.review->isListed)))
      scheduler_.improve(path);
}

void Session::onFootprint(const std::string& shader, const Footprint& footprint,
                          llvm::sys::TimePoint<> since) {
  const std::vector<std::string> news = readers_.record(shader, footprint);
  for (const std::string& path : news)
    projectDisk_.watch(path, since);
  reportFilesRead(news);
  loop_.post([this] { scheduler_.offerRelatives(); });
}

void Session::onIndex(const std::string& root, bool mayPairDifferently) {
  if (indexedFolders_.insert(root).second)
    watchFolders();
  for (const auto& [path, view] : views_)
    if (view.review && (view.review->awaitedIndex == root ||
                        (mayPairDifferently && view.review->footprint.searchesCpp)))
      scheduler_.improve(path);
}

void Session::onProgress(std::size_t done, std::size_t total, std::string message) {
  // Posted, as a review that is shown may give the check more to do.
  loop_.post([this, done, total, message = std::move(message)] {
    scheduler_.offerRelatives();
    // Whoever sees the end may count on all that the check has found.
    if (done == total)
      scheduler_.awaitImprovements();
    if (client_.showsProgress)
      progress_.report(done, total, message);
  });
}

void Session::reportFilesRead(const std::vector<std::string>& paths) {
  if (client_.sendsAnyLanguage && !paths.empty())
    connection_.notify("hlslLayout/filesRead", {{"paths", paths}});
}

void Session::refreshAnnotations() {
  if (std::exchange(isRefreshDue_, true))
    return;
  loop_.postAfter(50ms, [this] {
    isRefreshDue_ = false;
    if (client_.refreshesHints)
      connection_.request("workspace/inlayHint/refresh", nullptr);
    if (client_.refreshesLenses)
      connection_.request("workspace/codeLens/refresh", nullptr);
  });
}

void Session::textChanged(const std::string& path, bool isOtherText,
                          std::shared_ptr<const SourceFile> before) {
  scheduler_.fileChanged(path, before && documents_.at(path) ? carryReviewsOver(path)
                                                             : std::set<std::string>());
  const Document* document = documents_.at(path);
  // Once a document is closed, the index must not keep its text for the file's.
  if (isOtherText || !document)
    analyzer_.hostIndexes().noteChange(path, document ? document->text : nullptr);
  if (!isOtherText)
    return;
  check_.fileChanged(path, std::move(before));
  if (affectsWorkspace(path))
    reloadProjects();
}

void Session::filesChanged(const std::vector<std::string>& paths) {
  bool needsReload = false;
  for (const std::string& path : paths) {
    disk_.acknowledge(path);
    projectDisk_.acknowledge(path);
    tree_.acknowledge(path);
    const bool isProjects = affectsWorkspace(path);
    needsReload |= isProjects;
    // An open document's text is the editor's, whatever the disk says.
    if (isProjects && !documents_.at(path))
      analyzer_.hostIndexes().noteChange(path);
    else if (!documents_.at(path))
      textChanged(path, true);
    check_.fileSaved(path);
    if (const auto view = views_.find(path);
        view != views_.end() && view->second.review && !view->second.review->lostPartners.empty()) {
      readers_.dropPartners(path, view->second.review->lostPartners);
      scheduler_.renew(path);
    }
    if (!llvm::sys::fs::is_regular_file(path))
      tree_.lookSoon();
    if (llvm::sys::fs::is_directory(path))
      check_.filesAppeared();
  }
  if (needsReload)
    return reloadProjects();
  // The file that one of them misses may be there now.
  for (const auto& [document, view] : views_)
    if (!paths.empty() && view.review && view.review->footprint.missesFile)
      scheduler_.renew(document);
}

void Session::treeChanged(const TreeWatch::Changes& changes) {
  std::vector<std::string> paths = changes.modified;
  llvm::copy_if(changes.comeOrGone, std::back_inserter(paths),
                std::bind_front(&Session::bearsOnProject, this));
  for (const std::string& path : llvm::ArrayRef(paths).drop_front(changes.modified.size())) {
    disk_.acknowledge(path);
    projectDisk_.acknowledge(path);
    if (!documents_.at(path))
      analyzer_.hostIndexes().noteChange(path);
  }
  filesChanged(changes.modified);
  if (paths.size() == changes.modified.size())
    return;
  // Includes, partners and builds are all looked for by name.
  analyzer_.hostIndexes().noteUnknownChanges();
  reloadProjects();
}

bool Session::bearsOnProject(const std::string& path) const {
  // Unity keeps the identity of each asset beside it.
  llvm::StringRef subject = path;
  subject.consume_back(".meta");
  return fileKindOf(subject) != FileKind::Other || readers_.isWanted(path) ||
         llvm::sys::path::filename(path) == "package.json";
}

std::shared_ptr<Projects> Session::readProjects() const {
  const std::vector<std::string> folders = pathsOf(client_.folders);
  Overlays unsaved = documents_.overlays();
  std::erase_if(unsaved, [](const auto& document) { return !affectsWorkspace(document.first); });
  return std::make_shared<Projects>(
      Arguments{settings_.defaultArgs, folders.empty() ? currentFolder() : folders.front()},
      folders, std::move(unsaved));
}

void Session::reloadProjects() {
  projectsReadAfter_ = std::chrono::system_clock::now();
  projects_ = readProjects();
  scheduler_.renewAll();
  scanFolders();
}

void Session::scanFolders() {
  if (!isInitialized_)
    return;
  watchFolders();
  std::vector<std::string> folders = pathsOf(client_.folders);
  llvm::append_range(folders, extraFolders_);
  check_.scan(projects_, std::move(folders), settings_.checksProject);
}

void Session::watchFolders() {
  std::vector<std::string> folders = pathsOf(client_.folders);
  llvm::append_range(folders, llvm::concat<const std::string>(extraFolders_, indexedFolders_));
  tree_.watch(folders);
}

void Session::lookAtDisk() {
  catchUpWithDisk();
  filesChanged(projectDisk_.changedFiles());
  tree_.lookSoon();
}

void Session::whenSettled(const std::function<void()>& then) {
  // After a wait, since each of them posts its news for the others.
  loop_.postAfter(20ms, [this, then] {
    if (tree_.isIdle() && check_.isIdle() && scheduler_.isDone())
      then();
    else
      whenSettled(then);
  });
}

void Session::pollDisk() {
  std::set<std::string> wanted;
  for (const auto& [path, view] : views_) {
    for (std::string& file : projectFilesAbove(path))
      wanted.insert(std::move(file));
    wanted.insert(view.watched.begin(), view.watched.end());
  }
  disk_.keepOnly(wanted);
  catchUpWithDisk();
  filesChanged(projectDisk_.changedFiles(projectFilesPerPoll));
  if (std::exchange(hasFreedMemory_, false))
    backgroundWorker_.post(protocol::releaseFreeMemory);
  loop_.postAfter(pollInterval, [this] { pollDisk(); });
}

} // namespace hlsl_layout::lsp
