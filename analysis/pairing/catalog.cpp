#include "analysis/pairing/catalog.h"

#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"
#include "analysis/pairing/program_files.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

/// On each side of a shader's path, in the order of paths.
constexpr std::size_t neighbours = 16;
constexpr std::size_t mostKeysTried = 24;
constexpr std::size_t mostByMembers = 24;
constexpr std::size_t mostNamers = 4;
constexpr std::size_t manyShaders = 40;
constexpr std::size_t mostHomeFiles = 64;
constexpr std::size_t smallProgramSources = 12;

bool drivesGpu(const HostFile& file) {
  return file.tellsSizes() || llvm::any_of(file.calls, [](const HostCall& call) {
           return llvm::any_of(std::array{"constant", "cbv", "uniform", "pipelinestate",
                                          "bindpipeline", "createbuffer", "setshader"},
                               [&](const char* word) {
                                 return llvm::StringRef(call.callee).contains_insensitive(word);
                               });
         });
}

/// "Light" for "const gfx::Light".
llvm::StringRef lastNameOf(llvm::StringRef type) {
  return type.substr(type.find_last_of(": ") + 1);
}

llvm::StringRef withoutSuffix(llvm::StringRef path) {
  return path.rsplit('.').first;
}

/// By a suffix of its source or of what a compiler makes of it. `text` is in lower case.
bool namesShaderFile(llvm::StringRef text) {
  return llvm::any_of(llvm::drop_begin(llvm::split(text, '.')), [](llvm::StringRef suffix) {
    return llvm::is_contained(
        {"hlsl", "fx", "spv", "cso", "dxil", "dxbc", "vert", "frag", "comp", "usf"}, suffix);
  });
}

/// Of a header that the project lacks: a shader compiler may write it.
bool seemsCompiledShader(llvm::StringRef include) {
  return llvm::any_of(wordsOf(include), [](llvm::StringRef word) {
    return llvm::is_contained({"vs", "ps", "cs", "gs", "hs", "ds", "ms", "shader", "shaders"},
                              word);
  });
}

/// It says nothing about which of several shaders of one name is meant.
bool isFolderOfAnyShader(llvm::StringRef name) {
  return name.empty() || name.starts_with(".") || name.starts_with("shader") ||
         name.ends_with("shaders") || name.contains("compiled") || name.contains("generated");
}

/// A folder that only sorts shaders by their language says nothing of what they are for.
llvm::StringRef tellingFolderOf(llvm::StringRef path) {
  const llvm::StringRef folder = llvm::sys::path::parent_path(path);
  const bool isOfLanguage = llvm::is_contained({"hlsl", "glsl", "slang", "spirv", "dxil"},
                                               llvm::sys::path::filename(folder).lower());
  return isOfLanguage ? llvm::sys::path::parent_path(folder) : folder;
}

std::string folderNameOf(llvm::StringRef path) {
  return llvm::sys::path::filename(tellingFolderOf(path)).lower();
}

/// The file or its folder has the name that the shader's folder has.
bool isNamedAsFolder(const HostFile& file, const Surroundings& shader) {
  return !shader.folderKey.empty() && folderOf(file.path()) != shader.home &&
         (shader.folderKey == keyOf(topicOfFile(file.path())) ||
          shader.folderKey == keyOf(topicOfFile(folderOf(file.path()))));
}

/// "FOG" for "FOG", "FOG=1" and "-DFOG".
llvm::StringRef macroIn(llvm::StringRef text) {
  static_cast<void>(text.consume_front("-D") || text.consume_front("/D"));
  return text.split('=').first;
}

llvm::ArrayRef<HostEntry> nearest(const llvm::StringMap<std::vector<HostEntry>>& table,
                                  llvm::StringRef key, const std::string& path) {
  const auto found = table.find(key);
  if (key.empty() || found == table.end())
    return {};
  const llvm::ArrayRef<HostEntry> all = found->second;
  const auto middle = static_cast<std::size_t>(
      llvm::partition_point(all,
                            [&](const HostEntry& entry) { return entry.file->path() < path; }) -
      all.begin());
  const std::size_t width = std::min(all.size(), 2 * neighbours);
  return all.slice(std::min(middle - std::min(middle, neighbours), all.size() - width), width);
}

void addOnce(std::vector<HostEntry>& entries, const HostEntry& entry) {
  if (entries.empty() || entries.back().file != entry.file || entries.back().host != entry.host)
    entries.push_back(entry);
}

/// Counts how many of a shader's members speak for each struct.
class Ballot {
public:
  void vote(const HostEntry& entry) {
    ++votes_.try_emplace(entry.host, entry, 0).first->second.second;
  }

  /// The best of those that have the least, and first those at home.
  std::vector<HostEntry> winners(std::size_t least, const std::string& home) {
    auto ranked = votes_.takeVector();
    llvm::erase_if(ranked, [&](const auto& one) { return one.second.second < least; });
    std::ranges::stable_sort(ranked, std::greater(), [&](const auto& one) {
      return std::pair(isInside(one.second.first.file->path(), home), one.second.second);
    });
    std::vector<HostEntry> found;
    for (const auto& one : llvm::ArrayRef(ranked).take_front(mostByMembers))
      found.push_back(one.second.first);
    return found;
  }

private:
  llvm::MapVector<const HostStruct*, std::pair<HostEntry, std::size_t>> votes_;
};

} // namespace

std::string stemOf(llvm::StringRef path) {
  return llvm::sys::path::filename(path).split('.').first.lower();
}

Catalog::Catalog(std::shared_ptr<const HostIndex> index) : index_(std::move(index)) {
  for (const auto& file : index_->files())
    fileNames_.insert(llvm::sys::path::filename(file->path()).lower());
  for (const auto& file : index_->files())
    addFile(*file);
}

void Catalog::addFile(const HostFile& file) {
  const bool isSource = isOfKind(file.path(), {FileKind::CppSource, FileKind::CSharp});
  const bool isProgram = isSource && drivesGpu(file);
  for (llvm::StringRef folder = file.path();
       isSource && !(folder = llvm::sys::path::parent_path(folder)).empty();) {
    ++sourceCounts_[folder];
    if (isProgram)
      programs_.insert(folder);
  }
  for (const HostString& include : file.includes)
    includedNames_.insert(llvm::sys::path::filename(include.text).lower());
  for (const HostString& string : file.strings) {
    addShaderName(file, llvm::StringRef(string.text).lower());
    macros_.try_emplace(macroIn(string.text), string.where);
  }
  for (const HostString& include : file.includes)
    if (const std::string text = llvm::StringRef(include.text).lower();
        namesShaderFile(text) || text.find("compiled") != std::string::npos ||
        text.find("generated") != std::string::npos ||
        (text.ends_with(".h") && !fileNames_.contains(llvm::sys::path::filename(text)) &&
         seemsCompiledShader(include.text)))
      addShaderName(file, text);
    else if (text.ends_with(".inc"))
      // One for each entry point: "Bloom_PSMain.inc".
      addShaderName(file, llvm::StringRef(text).rsplit('_').first);

  const std::string stem = stemOf(file.path());
  const std::string topic = keyOf(topicOfFile(file.path()));
  const std::string folder = keyOf(topicOfFile(folderOf(file.path())));
  for (const HostStruct& host : file.structs) {
    if (host.members.empty() && host.bases.empty())
      continue;
    addStruct({&file, &host});
    if (!host.looksLikePlainData)
      continue;
    addOnce(byStem_[stem], {&file, &host});
    addOnce(byPlace_[topic], {&file, &host});
    addOnce(byPlace_[folder], {&file, &host});
  }
}

void Catalog::addStruct(const HostEntry& entry) {
  addOnce(byName_[topicKeyOf(entry.host->name)], entry);
  for (const std::string& variable : entry.host->variables)
    addOnce(byName_[topicKeyOf(variable)], entry);
  addOnce(byOwnName_[entry.host->name], entry);
  for (const WrittenMember& member : entry.host->members) {
    addOnce(byMemberType_[lastNameOf(member.typeName)], entry);
    if (entry.host->looksLikePlainData)
      addOnce(byMember_[keyOf(wordsOf(member.name))], entry);
  }
}

void Catalog::addShaderName(const HostFile& file, llvm::StringRef text) {
  // A loader's pattern, as "{name}.cso", may mean any shader.
  if (llvm::sys::path::filename(text).find_first_of("{%") != llvm::StringRef::npos)
    return;
  const bool isSure = namesShaderFile(text);
  // A picture or a model may well have the name of a shader.
  if (!isSure && text.contains('.') && !isOfKind(text, kinds::cpp) && !text.ends_with(".inc"))
    return;
  const std::string folder = folderNameOf(text);
  addOnce(namers_[isFolderOfAnyShader(folder) ? stemOf(text) : folder + "/" + stemOf(text)],
          {&file});
  if (isSure && !stemOf(text).empty()) {
    ++namings_[withoutSuffix(file.path())];
    namingFolders_.insert(folderOf(file.path()));
    llvm::StringRef tree = llvm::sys::path::parent_path(file.path());
    while (!tree.empty() && namingTrees_.insert(tree).second)
      tree = llvm::sys::path::parent_path(tree);
  }
}

llvm::StringSet<> Catalog::borrowedBy(const std::string& folder) const {
  const auto all = index_->files();
  const auto* first = std::ranges::lower_bound(all, folder + "/", {}, &HostFile::path);
  const auto own =
      llvm::ArrayRef(first, all.end()).take_front(mostHomeFiles).take_while([&](const auto& file) {
        return isInside(file->path(), folder);
      });
  llvm::StringSet<> stems;
  for (const auto& file : own)
    for (const HostString& include : file->includes)
      stems.insert(stemOf(include.text));
  for (const auto& file : own)
    stems.erase(stemOf(file->path()));
  return stems;
}

Surroundings Catalog::surroundingsOf(const std::string& shader, bool isLiteral) const {
  Surroundings result{.home = folderOf(shader),
                      .topic = topicOfFile(shader),
                      .folderKey = keyOf(topicOfFile(tellingFolderOf(shader)))};
  const std::string& root = index_->root();
  for (; !programs_.contains(result.home) && result.home != root && isInside(result.home, root);
       result.home = folderOf(result.home))
    if (const std::size_t count = sourceCounts_.lookup(result.home);
        result.nearest.empty() && count > 0 && count <= smallProgramSources)
      result.nearest = result.home;
  if (!isInside(result.home, root))
    result.home = root;
  result.isHomeSmall = sourceCounts_.lookup(result.home) <= smallProgramSources;
  if (!result.nearest.empty() || (result.isHomeSmall && result.home != root))
    result.borrowed =
        borrowedBy(result.isHomeSmall && result.home != root ? result.home : result.nearest);
  if (const HostFile* holder = isLiteral ? index_->fileAt(shader) : nullptr) {
    result.namers = index_->includersOf(*holder);
    if (result.namers.size() > 2 * mostNamers)
      result.namers.clear();
    result.namers.insert(result.namers.begin(), holder);
    return result;
  }
  const auto take = [&](const std::string& key, bool isAtHomeOnly) {
    for (const HostEntry& entry : nearest(namers_, key, shader))
      if (!isAtHomeOnly || isInside(entry.file->path(), result.home))
        result.namers.push_back(entry.file);
    return !result.namers.empty();
  };
  const std::string inFolder = folderNameOf(shader) + "/" + stemOf(shader);
  static_cast<void>(take(inFolder, true) || take(stemOf(shader), true) || take(inFolder, false));
  result.isLeftOut = !namers_.contains(stemOf(shader)) && index_->shaderNames().isLeftOut(shader);
  // The others mean a shader of the same name in a folder of their own.
  const auto isElsewhere = [&](const HostFile* file) { return !isNamedAsFolder(*file, result); };
  if (!llvm::all_of(result.namers, isElsewhere))
    std::erase_if(result.namers, isElsewhere);
  if (result.namers.size() > mostNamers)
    result.namers.clear();
  return result;
}

Tie Catalog::tieOf(const HostFile& file, const Surroundings& shader) const {
  const std::string stem = stemOf(file.path());
  const bool isAtHome = isInside(file.path(), shader.home);
  bool isIncluded = false;
  for (const HostFile* namer : shader.namers) {
    const bool isBeside = folderOf(namer->path()) == folderOf(file.path());
    if (!isAtHome && !isBeside)
      continue;
    const bool includes = llvm::any_of(
        namer->includes, [&](const HostString& include) { return stemOf(include.text) == stem; });
    if (stemOf(namer->path()) == stem && (isBeside || includes))
      return namings_.lookup(withoutSuffix(namer->path())) > manyShaders ? Tie::NamesManyShaders
                                                                         : Tie::NamesShader;
    isIncluded |= includes;
  }
  if (!isAtHome)
    return isIncluded || shader.borrowed.contains(stem) ? Tie::Included : Tie::Foreign;
  const NameWords topic = topicOfFile(file.path());
  const std::string key = keyOf(topic);
  const bool namesOthers = namings_.contains(withoutSuffix(file.path()));
  if ((!key.empty() && key == keyOf(shader.topic) && !namesOthers) || isNamedAsFolder(file, shader))
    return Tie::SameFileName;
  if ((shader.isHomeSmall || shader.isNearest(file)) && (!namesOthers || shader.namers.empty()))
    return Tie::SameProgram;
  if (isIncluded)
    return Tie::Included;
  if (namesOthers)
    return Tie::Foreign;
  return similarity(topic, shader.topic) >= 0.5 ? Tie::SimilarFileName : Tie::None;
}

bool Catalog::isInOtherProgram(const HostFile& file, const Surroundings& shader) const {
  const std::string folder = folderOf(file.path());
  return !shader.isHomeSmall && namingFolders_.contains(folder) &&
         sourceCounts_.lookup(folder) <= smallProgramSources &&
         llvm::none_of(shader.namers,
                       [&](const HostFile* namer) { return folderOf(namer->path()) == folder; });
}

bool Catalog::isInLibrary(const HostFile& file, const Surroundings& shader) const {
  if (isInside(file.path(), shader.home) || !isInside(file.path(), index_->root()))
    return false;
  std::string branch = file.path();
  while (!isInside(shader.home, folderOf(branch)) && folderOf(branch) != index_->root())
    branch = folderOf(branch);
  return branch != file.path() && !namingTrees_.contains(branch);
}

bool Surroundings::isNearest(const HostFile& file) const {
  return !nearest.empty() &&
         (isInside(file.path(), nearest) || borrowed.contains(stemOf(file.path())));
}

bool Catalog::isShaderCode(const HostFile& file) const {
  const std::scoped_lock lock(mutex_);
  const auto [known, isNew] = shaderCode_.try_emplace(&file);
  if (isNew)
    known->second = hlsl_layout::isShaderCode(file, *index_);
  return known->second;
}

bool Catalog::isIncluded(llvm::StringRef path) const {
  return includedNames_.contains(llvm::sys::path::filename(path).lower());
}

const StructFacts& Catalog::factsOf(const HostEntry& entry) const {
  const std::scoped_lock lock(mutex_);
  const auto [known, isNew] = facts_.try_emplace(entry.host);
  StructFacts& facts = known->second;
  if (!isNew)
    return facts;
  facts.bindings = index_->usesOf(*entry.host);
  std::erase_if(facts.bindings, [](const HostUse& use) {
    const llvm::StringRef callee = use.call->callee;
    return callee.contains_insensitive("destroy") || callee.contains_insensitive("pipeline");
  });
  return facts;
}

const HostStruct* Catalog::structOf(const HostStruct& outer, llvm::StringRef typeName,
                                    llvm::StringRef memberName) const {
  const HostFile* file = index_->fileAt(outer.where.file->path());
  // The structs inside it follow it.
  for (const HostStruct& inner :
       llvm::drop_begin(file->structs, &outer - file->structs.data() + 1)) {
    if (inner.extent.end > outer.extent.end)
      break;
    if (llvm::is_contained(inner.variables, memberName))
      return &inner;
  }
  const llvm::ArrayRef<HostEntry> namesakes =
      nearest(byOwnName_, lastNameOf(typeName), file->path());
  const HostStruct* found = namesakes.size() == 1 ? namesakes.front().host : nullptr;
  for (const HostEntry& entry : namesakes)
    if (entry.file == file && entry.host->extent.end < outer.extent.end)
      found = entry.host;
  return found == &outer ? nullptr : found;
}

const MemberLists& Catalog::membersOf(const HostEntry& entry) const {
  const std::scoped_lock lock(mutex_);
  const auto [known, isNew] = members_.try_emplace(entry.host);
  if (isNew)
    known->second = hlsl_layout::membersOf(
        *entry.host, [&](const HostStruct& outer, llvm::StringRef type, llvm::StringRef name) {
          return structOf(outer, type, name);
        });
  return known->second;
}

bool Catalog::holds(const HostEntry& outer, const HostEntry& inner) const {
  const SourceRange& around = outer.host->extent;
  const SourceRange& within = inner.host->extent;
  return (around.file == within.file && around.begin < within.begin && within.end < around.end) ||
         llvm::any_of(outer.host->members, [&](const WrittenMember& member) {
           return lastNameOf(member.typeName) == inner.host->name &&
                  structOf(*outer.host, member.typeName, member.name) == inner.host;
         });
}

std::vector<HostEntry> Catalog::holdersOf(const HostEntry& entry) const {
  std::vector<HostEntry> holders = nearest(byMemberType_, entry.host->name, entry.file->path());
  if (!entry.host->variables.empty())
    for (const HostStruct& other :
         llvm::reverse(llvm::ArrayRef(entry.file->structs.data(), entry.host)))
      if (other.extent.end > entry.host->extent.end) {
        holders.push_back({entry.file, &other});
        break;
      }
  std::erase_if(holders, [&](const HostEntry& holder) { return !holds(holder, entry); });
  return holders;
}

std::vector<HostEntry> Catalog::candidatesFor(llvm::ArrayRef<std::string> names,
                                              const MemberLists& members, const std::string& shader,
                                              const Surroundings& surroundings) const {
  Ballot ballot;
  for (const MemberList& list : members)
    for (const MemberName& member : llvm::ArrayRef(list.names).take_front(mostKeysTried))
      for (const HostEntry& entry : nearest(byMember_, member.key(), shader))
        ballot.vote(entry);
  std::vector<HostEntry> found = ballot.winners(
      llvm::divideCeil(std::min(members.front().size(), mostKeysTried), 4), surroundings.home);
  for (const std::string& name : names)
    llvm::append_range(found, nearest(byName_, topicKeyOf(name), shader));
  for (const llvm::StringRef stem : surroundings.borrowed.keys())
    llvm::append_range(found, nearest(byStem_, stem, shader));
  for (const std::string& key : {keyOf(surroundings.topic), surroundings.folderKey})
    llvm::append_range(found, nearest(byPlace_, key, shader));
  for (const HostFile* namer : surroundings.namers) {
    llvm::append_range(found, nearest(byPlace_, keyOf(topicOfFile(namer->path())), namer->path()));
    for (const HostStruct& host : llvm::ArrayRef(namer->structs).take_front(4 * neighbours))
      if (host.looksLikePlainData && !host.members.empty())
        found.push_back({namer, &host});
  }
  return found;
}

std::vector<HostEntry> Catalog::candidatesByWords(const MemberLists& members,
                                                  const std::string& shader,
                                                  const Surroundings& surroundings) const {
  const auto names = llvm::ArrayRef(members.front().names).take_front(mostKeysTried);
  if (names.size() < 2)
    return {};
  std::call_once(areWordsListed_, [&] {
    for (const auto& file : index_->files())
      for (const HostStruct& host : file->structs)
        if (host.looksLikePlainData && !host.hasMethods)
          for (const WrittenMember& member : host.members)
            for (const std::string& word : wordsOf(member.name))
              addOnce(byMemberWord_[word], {file.get(), &host});
  });
  Ballot ballot;
  for (const MemberName& name : names) {
    llvm::SmallPtrSet<const HostStruct*, 32> counted;
    for (const std::string& word : name.words())
      for (const HostEntry& entry : nearest(byMemberWord_, word, shader))
        if (counted.insert(entry.host).second)
          ballot.vote(entry);
  }
  return ballot.winners((names.size() / 2) + 1, surroundings.home);
}

} // namespace hlsl_layout
