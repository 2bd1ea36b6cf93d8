#include "analysis/project/settings_reader.h"

#include "analysis/files/directives.h"
#include "analysis/files/paths.h"
#include "analysis/input/glob.h"

#include <algorithm>
#include <bit>

namespace hlsl_layout {
namespace {

std::string readPath(const JsonValue& value, SourceStore& store) {
  return resolvePath(store, folderOf(value.file->path()), value.string());
}

std::vector<std::string> readPaths(const JsonValue& owner, std::string_view key,
                                   SourceStore& store) {
  std::vector<std::string> paths;
  if (const JsonValue* list = owner.find(key))
    for (const JsonValue& path : list->oneOrMany())
      paths.push_back(readPath(path, store));
  return paths;
}

void readRules(const JsonValue& rules, Settings& settings) {
  std::vector<std::string_view> names;
  names.reserve(allRules.size());
  for (const RuleInfo& rule : allRules)
    names.push_back(rule.name);
  rules.allowKeys(names);
  for (const JsonValue& rule : rules.items)
    settings.severities[*ruleNamed(rule.key)] = static_cast<Severity>(rule.choice(severityNames));
}

void readGroupshared(const JsonValue& groupshared, Settings& settings) {
  groupshared.allowKeys({"budget", "warnPercent", "waveSizes"});
  if (const JsonValue* sizes = groupshared.find("waveSizes")) {
    for (const JsonValue& size : sizes->oneOrMany()) {
      if (size.count() < 4 || size.count() > 128 || !std::has_single_bit(size.count()))
        size.failExpecting("4, 8, 16, 32, 64 or 128");
      settings.waveSizes.push_back(static_cast<std::uint32_t>(size.count()));
    }
    std::ranges::sort(settings.waveSizes);
  }
  if (const JsonValue* budget = groupshared.find("budget"))
    settings.groupsharedBudget = budget->count();
  if (const JsonValue* percent = groupshared.find("warnPercent")) {
    // Whoever writes 0.9 means 90.
    if (percent->number() < 1 || percent->number() > 100)
      percent->failExpecting("a number from 1 to 100");
    settings.groupsharedWarnPercent = percent->number();
  }
}

CppSettings readCpp(const JsonValue& object, SourceStore& store) {
  object.allowKeys({"args", "includeFirst", "compileCommands", "layout"});
  CppSettings cpp;
  cpp.includeFirst = readPaths(object, "includeFirst", store);
  if (const JsonValue* args = object.find("args"))
    cpp.args = readWords(*args);
  if (const JsonValue* database = object.find("compileCommands"))
    cpp.compileCommands = readPath(*database, store);
  if (const JsonValue* layout = object.find("layout"))
    cpp.layout = static_cast<CppLayout>(layout->choice({"host", "msvc"}));
  cpp.isLayoutStated = object.find("layout") != nullptr;
  return cpp;
}

MirrorSetting readMirror(const JsonValue& object, SourceStore& store) {
  object.allowKeys(
      {"hlslName", "hlslFile", "cppFile", "cppType", "includeFirst", "buffers", "shaders"});
  const JsonValue* hlslFile = object.find("hlslFile");
  const JsonValue* cppType = object.find("cppType");
  MirrorSetting mirror{.hlslName = object.at("hlslName").string(),
                       .hlslFile = hlslFile ? readPath(*hlslFile, store) : "",
                       .cppFile = readPath(object.at("cppFile"), store),
                       .cppType = (cppType ? *cppType : object.at("hlslName")).string(),
                       .includeFirst = readPaths(object, "includeFirst", store),
                       .shaders = readPaths(object, "shaders", store),
                       .origin = object.origin()};
  if (const JsonValue* buffers = object.find("buffers"))
    for (const JsonValue& buffer : buffers->oneOrMany())
      mirror.buffers.push_back(buffer.string());
  // No unit would ever meet this pair.
  if (hlslFile && !store.isFile(mirror.hlslFile))
    hlslFile->fail(format("'{0}' does not exist", hlslFile->text));
  return mirror;
}

RejectedPair readRejected(const JsonValue& object, SourceStore& store) {
  object.allowKeys({"hlslName", "hlslFile", "cppFile", "cppType"});
  const JsonValue* hlslFile = object.find("hlslFile");
  const JsonValue* cppFile = object.find("cppFile");
  const JsonValue* cppType = object.find("cppType");
  return {.hlslName = object.at("hlslName").string(),
          .hlslFile = hlslFile ? readPath(*hlslFile, store) : "",
          .cppFile = cppFile ? readPath(*cppFile, store) : "",
          .cppType = cppType ? cppType->string() : ""};
}

HeaderSettings readHeader(const JsonValue& object) {
  object.allowKeys({"types", "namespace", "roundUp"});
  HeaderSettings header;
  if (const JsonValue* types = object.find("types"))
    header.types = static_cast<TypeMap>(types->choice({"plain", "directxmath", "glm"}));
  if (const JsonValue* name = object.find("namespace"))
    header.cppNamespace = name->string();
  if (const JsonValue* roundUp = object.find("roundUp"))
    header.roundsUp = roundUp->boolean();
  return header;
}

} // namespace

std::vector<std::string> readWords(const JsonValue& value) {
  if (value.kind == JsonValue::Kind::String)
    return splitCommandLine(value.text);
  std::vector<std::string> words;
  for (const JsonValue& word : value.array())
    words.push_back(word.string());
  return words;
}

Settings readSettings(const JsonValue& root, SourceStore& store) {
  Settings settings;
  settings.folder = folderOf(root.file->path());
  if (const JsonValue* rules = root.find("rules"))
    readRules(*rules, settings);
  if (const JsonValue* groupshared = root.find("groupshared"))
    readGroupshared(*groupshared, settings);
  if (const JsonValue* pushConstants = root.find("pushConstants")) {
    pushConstants->allowKeys({"budget"});
    if (const JsonValue* budget = pushConstants->find("budget"))
      settings.pushConstantBudget = budget->count();
  }
  if (const JsonValue* cpp = root.find("cpp"))
    settings.cpp = readCpp(*cpp, store);
  if (const JsonValue* mirrors = root.find("mirrors"))
    for (const JsonValue& mirror : mirrors->array())
      settings.mirrors.push_back(readMirror(mirror, store));
  if (const JsonValue* pairs = root.find("notMirrors"))
    for (const JsonValue& pair : pairs->array())
      settings.notMirrors.push_back(readRejected(pair, store));
  if (const JsonValue* infers = root.find("inferMirrors"))
    settings.infersMirrors = infers->boolean();
  if (const JsonValue* header = root.find("header"))
    settings.header = readHeader(*header);
  return settings;
}

} // namespace hlsl_layout
