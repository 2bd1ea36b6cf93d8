#include "analysis/host/csharp/unity_assets.h"

#include "analysis/files/file_io.h"
#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"
#include "analysis/model/text.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::csharp {
namespace {

bool isShaderText(std::string_view path) {
  return isOfKind(path, {FileKind::Shader, FileKind::UnityShader, FileKind::ShaderHeader});
}

bool isAssetPath(std::string_view path) {
  return fileKindOf(path) == FileKind::UnityAsset;
}

/// Facts that say only what state the file is in.
AssetFacts stateOf(const std::string& path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status) || !is_regular_file(status))
    return {};
  return {.exists = true, .stamp = stampOf(status)};
}

bool stillHold(const AssetFacts& facts, const std::string& path) {
  const AssetFacts now = stateOf(path);
  return facts.exists ? facts.stamp && facts.stamp == now.stamp : !now.exists;
}

llvm::StringRef leadingName(llvm::StringRef text) {
  return text.ltrim().take_while([](char byte) { return llvm::isAlnum(byte) || byte == '_'; });
}

AssetFacts readFacts(const std::string& path) {
  if (isShaderText(path)) {
    try {
      return shaderFactsIn(*readSourceFile(path));
    } catch (const InputError&) {
      return {};
    }
  }
  // Scenes may be larger than any source, and assets may be binary.
  constexpr std::size_t headBytes = 16;
  if (!path.ends_with(".meta") && !llvm::StringRef(readBytes(path, headBytes)).contains("%YAML"))
    return {};
  const std::string bytes = readBytes(path, SIZE_MAX);
  llvm::StringRef text = bytes;
  text.consume_front(utf8Bom);
  return assetFactsIn(text);
}

/// `tokens` follow the name of a buffer's type: `<Light> a, b : register(u1);`.
void addBuffers(cpp::Tokens tokens, AssetFacts& facts) {
  if (tokens.empty() || !tokens.front().is('<'))
    return;
  constexpr std::size_t longestDeclaration = 256;
  tokens = tokens.drop_front(cpp::afterAngles(tokens, 0))
               .take_front(longestDeclaration)
               .take_until([](const cpp::Token& token) {
                 return token.is(';') || token.is('{') || token.startsDirective();
               });
  for (const cpp::Tokens declarator : cpp::splitAtCommas(tokens)) {
    if (declarator.empty() || !declarator.front().isName())
      continue;
    facts.buffers.insert(declarator.front().text.str());
    const cpp::Tokens binding =
        declarator.drop_until([](const cpp::Token& token) { return token.text == "register"; });
    llvm::StringRef slot = binding.size() > 2 ? binding[2].text : "";
    if (std::int64_t number = 0; slot.consume_front("u") && !slot.getAsInteger(10, number))
      facts.buffers.insert(slotKey(number));
  }
}

} // namespace

std::string slotKey(std::int64_t slot) {
  return format("register(u{0})", slot);
}

// Unity writes a dialect of YAML that parsers reject, but always in the same lines.
AssetFacts assetFactsIn(llvm::StringRef text) {
  AssetFacts facts;
  llvm::StringRef script;
  llvm::StringRef field;
  for (const llvm::StringRef line : llvm::split(text, text.contains('\n') ? '\n' : '\r')) {
    if (line.starts_with("---"))
      script = {};
    // The hidden field of a property is `<Name>k__BackingField`.
    if (const llvm::StringRef key = leadingName(line.ltrim(" -<"));
        !key.empty() && key != "guid" && key != "type")
      field = key;
    const llvm::StringRef guid = leadingName(line.split("guid:").second);
    if (guid.empty())
      continue;
    if (line.starts_with("guid:"))
      facts.guid = guid;
    else if (field == "m_Script")
      script = guid;
    if (!line.starts_with("guid:"))
      facts.references.insert({script.str(), field.str(), guid.str()});
  }
  return facts;
}

AssetFacts shaderFactsIn(const SourceFile& file) {
  AssetFacts facts;
  const llvm::StringRef text = file.text();
  const bool declaresAny = text.contains("StructuredBuffer") || text.contains("cbuffer") ||
                           text.contains("CBUFFER_START") || text.contains("kernel");
  std::vector<cpp::Token> tokens;
  // Of most shaders, only the name at the start is of use.
  for (cpp::RawLexer lexer(file); !lexer.isDone() && (declaresAny || tokens.size() < 2);)
    tokens.push_back(lexer.take());
  if (tokens.size() > 1 && tokens[0].text.equals_insensitive("Shader"))
    facts.shaderName = tokens[1].text.trim('"');
  for (cpp::Tokens rest = tokens; rest.size() > 2;) {
    const llvm::StringRef word = rest.consume_front().text;
    if (word == "pragma" && rest[0].text == "kernel")
      facts.kernels.insert(rest[1].text.str());
    else if (word == "cbuffer" || word == "CBUFFER_START")
      facts.buffers.insert(rest[word == "cbuffer" ? 0 : 1].text.str());
    else if (word.ends_with("StructuredBuffer"))
      addBuffers(rest, facts);
  }
  return facts;
}

UnityAssets::UnityAssets(const Paths& paths, const UnityAssets* earlier) {
  for (const std::string& path : paths)
    if (isAssetPath(path) || isShaderText(path))
      (isAssetPath(path) ? assets_ : shaders_).push_back(path);
  if (earlier)
    for (const auto& [path, facts] : earlier->facts_)
      if (stillHold(*facts, path))
        facts_[path] = facts;
}

bool UnityAssets::hasChanged() const {
  return llvm::any_of(facts_,
                      [](const auto& entry) { return !stillHold(*entry.second, entry.first); });
}

const AssetFacts& UnityAssets::factsOf(const std::string& path) {
  std::shared_ptr<const AssetFacts>& known = facts_[path];
  if (!known) {
    const AssetFacts state = stateOf(path);
    AssetFacts facts = state.exists ? readFacts(path) : AssetFacts();
    facts.exists = state.exists;
    facts.stamp = state.stamp;
    known = std::make_shared<const AssetFacts>(std::move(facts));
  }
  return *known;
}

void UnityAssets::readAssets() {
  if (std::exchange(areAssetsRead_, true))
    return;
  for (const std::string& path : llvm::concat<std::string>(assets_, shaders_)) {
    const std::string extension = extensionOf(path);
    if (llvm::is_contained({".mat", ".shader", ".compute", ".raytrace"}, extension))
      pathsByGuid_[factsOf(path + ".meta").guid] = path;
    else if (isAssetPath(path))
      for (const AssetFacts::Reference& reference : factsOf(path).references)
        if (!reference.script.empty())
          usesByScript_[reference.script].push_back({&path, &reference});
  }
}

llvm::ArrayRef<UnityAssets::Use> UnityAssets::usesOf(const std::string& script) {
  readAssets();
  return usesByScript_[factsOf(script + ".meta").guid];
}

void UnityAssets::addShaderOf(const std::string& path, Paths& shaders) {
  if (isShaderText(path)) {
    shaders.insert(path);
    return;
  }
  readAssets();
  for (const AssetFacts::Reference& reference : factsOf(path).references)
    if (const std::string shader = pathsByGuid_.lookup(reference.guid);
        reference.field == "m_Shader" && isShaderText(shader))
      shaders.insert(shader);
}

void UnityAssets::addShaderOfGuid(const std::string& guid, Paths& shaders) {
  if (const auto found = pathsByGuid_.find(guid); found != pathsByGuid_.end())
    addShaderOf(found->second, shaders);
}

std::optional<Paths> UnityAssets::shadersIn(const Paths& scripts, const std::string& field) {
  Paths shaders;
  bool isFilled = false;
  const auto add = [&](const AssetFacts::Reference& reference) {
    if (reference.field != field)
      return;
    isFilled = true;
    addShaderOfGuid(reference.guid, shaders);
  };
  for (const std::string& script : scripts) {
    for (const Use& use : usesOf(script))
      add(*use.reference);
    // A script's own defaults.
    llvm::for_each(factsOf(script + ".meta").references, add);
  }
  return isFilled ? std::optional(shaders) : std::nullopt;
}

Paths UnityAssets::shadersBeside(const Paths& scripts) {
  std::set<const std::string*> assets;
  for (const std::string& script : scripts)
    for (const Use& use : usesOf(script))
      assets.insert(use.asset);
  Paths shaders;
  for (const std::string* asset : assets)
    for (const AssetFacts::Reference& reference : factsOf(*asset).references)
      addShaderOfGuid(reference.guid, shaders);
  return shaders;
}

Paths UnityAssets::shadersNamed(const std::string& name) {
  Paths shaders;
  for (const std::string& path : shaders_)
    if (extensionOf(path) == ".shader" && factsOf(path).shaderName == name)
      shaders.insert(path);
  return shaders;
}

Paths UnityAssets::shadersOfResource(const std::string& name) {
  const std::string ending = "/Resources/" + name;
  Paths shaders;
  for (const std::string& path : llvm::concat<std::string>(assets_, shaders_))
    if (llvm::StringRef(llvm::sys::path::convert_to_slash(path))
            .rsplit('.')
            .first.ends_with_insensitive(ending))
      addShaderOf(path, shaders);
  return shaders;
}

const Paths& UnityAssets::declarersOf(const std::string& key) {
  if (!declarers_) {
    declarers_.emplace();
    for (const std::string& path : shaders_)
      for (const std::string& buffer : factsOf(path).buffers)
        (*declarers_)[buffer].insert(path);
  }
  return (*declarers_)[key];
}

} // namespace hlsl_layout::csharp
