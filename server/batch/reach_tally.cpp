#include "server/batch/reach_tally.h"

#include "analysis/files/paths.h"
#include "analysis/files/source_provider.h"
#include "analysis/model/text.h"
#include "analysis/project/written_buffers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout {
namespace {

constexpr std::size_t mostNamedKinds = 5;

/// "a, b and 3 more".
std::string firstFewOf(const std::vector<std::string>& items) {
  const llvm::ArrayRef<std::string> named = llvm::ArrayRef(items).take_front(mostNamedKinds);
  return llvm::join(named, ", ") + (named.size() < items.size()
                                        ? format(" and {0:N} more", items.size() - named.size())
                                        : "");
}

/// Those of one folder are one library: "donut/ (12 files)".
std::vector<std::string> librariesOf(const std::vector<llvm::StringRef>& includes) {
  std::map<llvm::StringRef, std::vector<llvm::StringRef>> byFolder;
  for (const llvm::StringRef name : includes) {
    const std::size_t end = name.find_first_of("/\\", name.find_first_not_of("./\\"));
    byFolder[end == llvm::StringRef::npos ? name : name.take_front(end + 1)].push_back(name);
  }
  std::vector<std::string> libraries;
  libraries.reserve(byFolder.size());
  for (const auto& [folder, names] : byFolder)
    libraries.push_back(names.size() == 1 ? format("'{0}'", names.front())
                                          : format("{0:N} in '{1}'", names.size(), folder));
  return libraries;
}

} // namespace

void ReachTally::add(const Analysis& analysis, const Job& job) {
  const Unit& unit = analysis.unit;
  const SourceProvider* const provider = unit.options.provider.get();
  const std::scoped_lock lock(mutex_);
  skipsPairs_ |= !comparesMirrors(*job.settings);
  for (const auto& file : unit.files) {
    auto known = read_.find(file->path());
    if (known == read_.end() && !(provider && provider->isReadOnly(file->path())))
      known = read_.try_emplace(file->path()).first;
    // Units come in any order, so the least reason stands.
    if (known != read_.end() && !unit.problems.empty() &&
        (known->second.empty() || unit.problems.front().reason < known->second))
      known->second = unit.problems.front().reason;
  }
  for (const Unknown& problem : unit.problems)
    if (job.standing != Job::Standing::Extra && problem.missing &&
        problem.missing->kind == Missing::Kind::Include)
      absent_[problem.missing->name].insert(unit.mainFile().path());
}

void ReachTally::addUnreadBuffers(const std::vector<std::string>& headers, SourceStore& store,
                                  PairTable& table) const {
  if (skipsPairs_)
    return;
  std::set<std::string> paths(headers.begin(), headers.end());
  for (const std::string& path : llvm::make_first_range(read_))
    paths.insert(path);
  for (const std::string& path : paths) {
    std::shared_ptr<const SourceFile> file;
    try {
      file = store.read(path);
    } catch (const InputError&) {
      continue;
    }
    const auto reader = read_.find(path);
    for (const WrittenBuffer& buffer : buffersWrittenIn(*file)) {
      const Spot where = spotOf(buffer.name);
      const std::string name(buffer.name.text());
      if (table.hasBufferOnLineOf(where))
        continue;
      table.add(
          PairRow{.name = name,
                  .where = where,
                  .hlslName = name,
                  .hlslWhere = where,
                  .verdict = Verdict::Unknown,
                  .reason = reader == read_.end() ? "no shader that was read includes its file"
                            : !buffer.condition.empty()
                                ? format("no variant that was read passes {0}", buffer.condition)
                            : reader->second.empty() ? "its declaration cannot be read"
                                                     : reader->second});
    }
  }
}

std::vector<std::string> ReachTally::unreadFilesOf(const Plan& plan) const {
  std::vector<std::string> paths;
  llvm::copy_if(plan.unread(), std::back_inserter(paths),
                [&](const std::string& path) { return !read_.contains(path); });
  return paths;
}

std::vector<std::string> ReachTally::lines(const Plan& plan, const Style& style) const {
  std::vector<std::string> lines;
  std::set<std::string> shaders;
  std::vector<llvm::StringRef> includes;
  for (const auto& [name, lacking] : absent_) {
    includes.emplace_back(name);
    shaders.insert(lacking.begin(), lacking.end());
  }
  if (!includes.empty())
    lines.push_back(
        oneLine(format("Did not find {0} of {1}, so what rests on {2} is unknown: {3}.",
                       counted(includes.size(), "include"), counted(shaders.size(), "shader"),
                       includes.size() == 1 ? "it" : "them", firstFewOf(librariesOf(includes)))));
  if (const std::vector<std::string> unread = unreadFilesOf(plan); !unread.empty())
    lines.push_back(describeUnread(unread, style));
  return lines;
}

nlohmann::ordered_json ReachTally::asJson(const Plan& plan, const Style& style) const {
  nlohmann::ordered_json json{{"absentIncludes", nlohmann::ordered_json::array()},
                              {"unread", nlohmann::ordered_json::array()}};
  for (const auto& [name, shaders] : absent_)
    json["absentIncludes"].push_back({{"name", name}, {"shaders", shaders.size()}});
  for (const std::string& path : unreadFilesOf(plan))
    json["unread"].push_back(style.path(path));
  return json;
}

std::string describeUnread(const std::vector<std::string>& paths, const Style& style) {
  std::map<std::string, std::vector<const std::string*>> bySuffix;
  for (const std::string& path : paths)
    bySuffix[extensionOf(path)].push_back(&path);
  std::vector<std::string> kinds;
  kinds.reserve(bySuffix.size());
  for (const auto& [suffix, files] : bySuffix)
    kinds.push_back(
        style.path(*files.front()) +
        (files.size() == 1 ? "" : format(" with {0:N} more {1}", files.size() - 1, suffix)));
  return oneLine(format("Did not read {0} in another language or format: {1}.",
                        counted(paths.size(), "shader"), firstFewOf(kinds)));
}

} // namespace hlsl_layout
