#include "analysis/project/baseline.h"

#include "analysis/files/paths.h"
#include "analysis/input/json_value.h"
#include "analysis/project/stored_text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

constexpr std::uint64_t baselineVersion = 1;

/// Keys and kinds of entry that it does not know are passed over, so that they can be added
/// without a new version.
void readBaselineEntry(const JsonValue& entry, Baseline& baseline) {
  const auto text = [&](std::string_view key) { return storedBytes(entry.at(key).string()); };
  if (const JsonValue* answered = entry.find("answered")) {
    baseline.shaders.try_emplace(text("file"), true).first->second &= answered->boolean();
  } else if (entry.find("pair")) {
    baseline.pairs.try_emplace({text("file"), text("pair"), text("partnerFile"), text("partner")},
                               text(entry.find("through") ? "through" : "file"));
  } else if (entry.find("rule")) {
    const JsonValue* amount = entry.find("amount");
    KnownFinding known{static_cast<Severity>(entry.at("severity").choice(severityNames)),
                       amount ? amount->count() : 0};
    if (const JsonValue* causes = entry.find("causes"))
      for (const JsonValue& cause : causes->array())
        known.causes.insert(storedBytes(cause.string()));
    baseline.findings[{text("file"), text("rule"), text("about")}].widen(known);
  }
}

} // namespace

void KnownFinding::widen(const KnownFinding& other) {
  severity = std::max(severity, other.severity);
  amount = std::max(amount, other.amount);
  causes.insert(other.causes.begin(), other.causes.end());
}

Baseline parseBaseline(const SourceFile& file) {
  Baseline baseline;
  bool hasVersion = false;
  for (std::uint32_t index = 0; index < file.lineCount(); ++index) {
    const llvm::StringRef text = llvm::StringRef(file.line(index)).trim();
    if (text.empty())
      continue;
    const Origin origin{file.path(), index + 1};
    if (text.starts_with("<<<<<<<"))
      throw FileError(origin, "it has a merge conflict; keep the lines of both sides");
    try {
      const SourceFile line(file.path(), text.str());
      const JsonValue entry = parseJson(line);
      if (const JsonValue* version = hasVersion ? entry.find("version") : &entry.at("version");
          version && version->count() != baselineVersion)
        version->fail(
            format("this hlsl-layout reads version {0}, not {1}", baselineVersion, version->text));
      hasVersion = true;
      readBaselineEntry(entry, baseline);
    } catch (const FileError& error) {
      throw FileError(origin, error.reason());
    }
  }
  if (!hasVersion)
    throw FileError({file.path()}, "it has no version");
  return baseline;
}

std::string printBaseline(const Baseline& baseline, std::string_view newline) {
  std::map<std::string, std::vector<std::string>> byFile;
  for (const auto& [file, isAnswered] : baseline.shaders)
    byFile[file].push_back(format(R"("answered": {0})", isAnswered));
  for (const auto& [pair, shader] : baseline.pairs)
    byFile[pair.file].push_back(
        format(R"("pair": {0}, "partner": {1}, "partnerFile": {2})", storedString(pair.name),
               storedString(pair.partner), storedString(pair.partnerFile)) +
        (shader == pair.file ? "" : R"(, "through": )" + storedString(shader)));
  for (const auto& [name, known] : baseline.findings) {
    std::string& line = byFile[name.file].emplace_back(
        format(R"("rule": {0}, "about": {1}, "severity": "{2}")", storedString(name.rule),
               storedString(name.about), spelling(known.severity)));
    if (known.amount != 0)
      line += format(R"(, "amount": {0})", known.amount);
    if (!known.causes.empty())
      line += format(R"(, "causes": [{0}])",
                     llvm::join(llvm::map_range(known.causes, storedString), ", "));
  }
  std::string text = format(R"({{"version": {0}}{1})", baselineVersion, newline);
  for (const auto& [file, lines] : byFile)
    for (const std::string& line : lines)
      text += format(R"({{"file": {0}, {1}}{2})", storedString(file), line, newline);
  return text;
}

std::string BaselineFile::folder() const {
  return folderOf(path);
}

std::optional<bool> BaselineFile::answers(const std::string& shader) const {
  const auto found = contents.shaders.find(relativePath(shader, folder()));
  return found == contents.shaders.end() ? std::nullopt : std::optional(found->second);
}

std::shared_ptr<const BaselineFile> Baselines::of(const Job& job, SourceStore& store) {
  auto nearest = above(folderOf(job.file), store);
  return nearest ? nearest : above(job.settings->folder, store);
}

std::shared_ptr<const BaselineFile> Baselines::above(const std::string& folder,
                                                     SourceStore& store) {
  std::string home = folder;
  while (!home.empty() && !store.isFileAsSpelled(joinPath(home, baselineFileName)))
    home = folderOf(home);
  if (home.empty())
    return nullptr;
  const auto fresh = std::make_shared<BaselineFile>();
  fresh->path = joinPath(home, baselineFileName);
  try {
    fresh->source = store.read(fresh->path);
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const BaselineFile>& known = known_[fresh->path];
    if (known && (known->source == fresh->source || known->source->text() == fresh->source->text()))
      return known;
    known = fresh;
    try {
      fresh->contents = parseBaseline(*fresh->source);
    } catch (const FileError& error) {
      fresh->error = error;
    }
  } catch (const InputError& error) {
    fresh->error.emplace(Origin{fresh->path}, error.what());
  }
  return fresh;
}

} // namespace hlsl_layout
