#include "server/lsp/publisher.h"

#include "server/lsp/features/cautions.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::lsp {

std::vector<PlacedDiagnostic> Publisher::diagnosticsOf(const Review& review) const {
  std::vector<PlacedDiagnostic> diagnostics = documentDiagnosticsOf(review, documents_);
  llvm::append_range(diagnostics, cautionsAbout(review, documents_));
  return diagnostics;
}

void Publisher::update(const Review& review) {
  replaceReport(review.text, diagnosticsOf(review));
}

bool Publisher::carry(const Review& review, llvm::function_ref<bool(PlacedDiagnostic&)> move) {
  std::vector<PlacedDiagnostic> diagnostics = diagnosticsOf(review);
  if (!llvm::all_of(diagnostics, move))
    return false;
  replaceReport(documents_.at(review.text->path())->text, std::move(diagnostics));
  return true;
}

void Publisher::replaceReport(const std::shared_ptr<const SourceFile>& text,
                              std::vector<PlacedDiagnostic> diagnostics) {
  const std::string& document = text->path();
  Report report{.text = text};
  for (PlacedDiagnostic& diagnostic : diagnostics)
    report.byPath[diagnostic.path].push_back(std::move(diagnostic));

  std::set<std::string> paths = replaceChecked(document, {});
  for (const Report* one : {&report, &reports_[document]})
    for (const std::string& path : llvm::make_first_range(one->byPath))
      paths.insert(path);
  const bool isNewText = reports_[document].text != report.text;
  reports_[document] = std::move(report);
  paths.erase(document);
  for (const std::string& path : paths)
    publishFor(path);
  publishFor(document, isNewText);
}

void Publisher::close(const std::string& path) {
  if (!documents_.at(path))
    if (const auto report = reports_.extract(path))
      for (const std::string& file : llvm::make_first_range(report.mapped().byPath))
        publishFor(file);
  publishFor(path);
}

void Publisher::setChecked(const std::string& source, std::vector<PlacedDiagnostic> diagnostics) {
  if (reports_.contains(source))
    return;
  for (const std::string& path : replaceChecked(source, std::move(diagnostics)))
    publishFor(path);
}

void Publisher::clearChecked() {
  sources_.clear();
  for (const auto& [path, pool] : std::exchange(pools_, {}))
    publishFor(path);
}

std::vector<std::string> Publisher::moveChecked(llvm::function_ref<bool(PlacedDiagnostic&)> move) {
  llvm::DenseSet<const Pool::Entry*> stuck;
  llvm::DenseMap<const Pool::Entry*, PlacedDiagnostic> moved;
  for (const Pool& pool : llvm::make_second_range(pools_))
    for (const Pool::Entry& entry : llvm::make_second_range(pool.entries)) {
      PlacedDiagnostic now = entry.diagnostic;
      if (!move(now))
        stuck.insert(&entry);
      else if (now.textHash != entry.diagnostic.textHash || now.json != entry.diagnostic.json)
        moved.try_emplace(&entry, std::move(now));
    }

  std::vector<std::string> outdated;
  std::set<std::string> changed;
  llvm::DenseMap<const Pool::Entry*, Pool::Entries::iterator> successors;
  std::vector<Pool::Entries::iterator> left;
  for (auto& [source, entries] : sources_) {
    if (llvm::any_of(entries, [&](auto entry) { return stuck.contains(&entry->second); })) {
      outdated.push_back(source);
      continue;
    }
    for (Pool::Entries::iterator& entry : entries)
      if (const auto now = moved.find(&entry->second); now != moved.end()) {
        const auto [successor, isNew] = successors.try_emplace(now->first);
        if (isNew)
          successor->second = enter(std::move(now->second), changed);
        left.push_back(std::exchange(entry, successor->second));
        ++entry->second.sources;
      }
  }
  // Only now, as a new entry could take the address of one that is gone.
  for (const Pool::Entries::iterator entry : left)
    release(entry, changed);
  for (const std::string& path : changed)
    publishFor(path);
  return outdated;
}

std::set<std::string> Publisher::replaceChecked(const std::string& source,
                                                std::vector<PlacedDiagnostic> diagnostics) {
  std::set<std::string> changed;
  const auto old = sources_.extract(source);
  for (PlacedDiagnostic& diagnostic : diagnostics)
    ++sources_[source].emplace_back(enter(std::move(diagnostic), changed))->second.sources;
  if (old)
    for (const Pool::Entries::iterator entry : old.mapped())
      release(entry, changed);
  return changed;
}

Publisher::Pool::Entries::iterator Publisher::enter(PlacedDiagnostic diagnostic,
                                                    std::set<std::string>& changed) {
  Pool& pool = pools_[diagnostic.path];
  const auto [entry, isNew] =
      pool.entries.try_emplace({diagnostic.offset, diagnostic.subject, diagnostic.textHash,
                                std::hash<Json>()(diagnostic.json)});
  const bool isOtherText =
      diagnostic.textHash != 0 &&
      std::exchange(pool.newestText, diagnostic.textHash) != diagnostic.textHash;
  if (isNew || isOtherText)
    changed.insert(diagnostic.path);
  if (isNew)
    entry->second.diagnostic = std::move(diagnostic);
  return entry;
}

void Publisher::release(Pool::Entries::iterator entry, std::set<std::string>& changed) {
  if (--entry->second.sources != 0)
    return;
  const std::string& path = entry->second.diagnostic.path;
  changed.insert(path);
  pools_.at(path).entries.erase(entry);
}

Json Publisher::listFor(const std::string& path) const {
  const Document* document = documents_.at(path);
  const std::uint64_t openText = document ? textHashOf(*document->text) : 0;
  Json list = Json::array();
  std::set<std::pair<std::uint32_t, std::string_view>> seen;
  const auto fits = [](std::uint64_t text, std::uint64_t shown) {
    return text == 0 || shown == 0 || text == shown;
  };
  const auto addFrom = [&](const Report& report) {
    if (const auto file = report.byPath.find(path); file != report.byPath.end())
      for (const PlacedDiagnostic& one : file->second)
        if (fits(one.textHash, openText) && seen.emplace(one.offset, one.subject).second)
          list.push_back(one.json);
  };
  if (document)
    addFrom(reports_.at(path));
  for (const Report& report : llvm::make_second_range(reports_))
    addFrom(report);
  if (const auto pool = pools_.find(path); pool != pools_.end())
    for (const auto& [key, entry] : pool->second.entries)
      if (const auto& [offset, subject, text, hash] = key;
          fits(text, document ? openText : pool->second.newestText) &&
          seen.emplace(offset, subject).second)
        list.push_back(entry.diagnostic.json);
  return list;
}

void Publisher::publishFor(const std::string& path, bool evenIfSame) {
  const llvm::ArrayRef<Document> open = documents_.allAt(path);
  const auto own = reports_.find(path);
  // Its own review is on the way.
  if (!open.empty() && (own == reports_.end() || own->second.text != open.front().text))
    return;

  const Json list = listFor(path);
  std::map<std::string, const Document*> targets;
  for (const Document& document : open)
    if (document.text == open.front().text || document.text->text() == open.front().text->text())
      targets[document.uri] = &document;
  if (open.empty() && !list.empty())
    targets[documents_.uriOf(path)] = nullptr;

  // First, since the client may take two spellings for one file.
  std::map<std::string, std::size_t>& shown = published_[path];
  const std::size_t erased = std::erase_if(shown, [&](const auto& old) {
    const bool isGone = !targets.contains(old.first);
    if (isGone)
      publish_({{"uri", old.first}, {"diagnostics", Json::array()}});
    return isGone;
  });
  const std::size_t hash = std::hash<Json>()(list);
  for (const auto& [uri, document] : targets) {
    if (std::exchange(shown[uri], hash) == hash && !evenIfSame && erased == 0)
      continue;
    Json params{{"uri", uri}, {"diagnostics", list}};
    if (document)
      params["version"] = document->version;
    publish_(std::move(params));
  }
  if (shown.empty())
    published_.erase(path);
}

} // namespace hlsl_layout::lsp
