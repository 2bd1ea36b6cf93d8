#pragma once

#include "analysis/host/index/host_index.h"
#include "analysis/pairing/likeness.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace hlsl_layout {

/// What ties a file of the host program to a shader, weakest first.
enum class Tie : std::uint8_t {
  /// The shader has a program of its own around it, or the file names other shaders only.
  Foreign,
  /// Nothing does but that the struct is uploaded, has many of the shader's names, and belongs to
  /// no rival: as an engine's does for a shader that a sample or a user supplies.
  OnlyTaker,
  None,
  SimilarFileName,
  /// By a file that names the shader, or by the small program around it.
  Included,
  /// It names so many shaders that its structs may be for any.
  NamesManyShaders,
  /// Both lie in a folder that has only a few source files.
  SameProgram,
  /// Of the files, or of their folders.
  SameFileName,
  NamesShader,
};

/// Where a shader's file stands among those of the host program.
struct Surroundings {
  /// The nearest folder above it whose sources, at any depth, hand anything to a GPU.
  std::string home;
  bool isHomeSmall = false;
  /// A folder below that with a few other sources, which may be a program or just a tool; or empty.
  std::string nearest;
  /// The stems of the headers that a small home, or that folder, includes from elsewhere.
  llvm::StringSet<> borrowed;
  NameWords topic;
  std::string folderKey;
  /// The files that have its name in a string or an include.
  std::vector<const HostFile*> namers;
  /// None has, though most shaders beside it are named. It may be one that has fallen out of use.
  bool isLeftOut = false;

  bool isNearest(const HostFile& file) const;
};

struct HostEntry {
  const HostFile* file = nullptr;
  const HostStruct* host = nullptr;
};

/// What the program does with a struct.
struct StructFacts {
  /// The calls that take it to the GPU.
  std::vector<HostUse> bindings;
};

/// Finds an index's structs by name, by member and by file. A lookup gives only the few that lie
/// nearest, so its time does not grow with the project. Threads may share it.
class Catalog {
public:
  explicit Catalog(std::shared_ptr<const HostIndex> index);

  const HostIndex& index() const { return *index_; }
  /// `isLiteral` says that it is a file of the program, which has the shader in a string.
  Surroundings surroundingsOf(const std::string& shader, bool isLiteral = false) const;
  /// As `hlsl_layout::isShaderCode`.
  bool isShaderCode(const HostFile& file) const;
  Tie tieOf(const HostFile& file, const Surroundings& shader) const;
  /// The few sources of its folder name shaders, as a sample does among many.
  bool isInOtherProgram(const HostFile& file, const Surroundings& shader) const;
  /// It lies outside the shader's program, in a part of the project that names no shaders.
  bool isInLibrary(const HostFile& file, const Surroundings& shader) const;
  /// A string with which the program may define the macro for its shaders, or nothing.
  SourceRange mentionOf(llvm::StringRef macro) const { return macros_.lookup(macro); }
  /// Some file of the program includes one of this name.
  bool isIncluded(llvm::StringRef path) const;
  const StructFacts& factsOf(const HostEntry& entry) const;
  const MemberLists& membersOf(const HostEntry& entry) const;
  /// The structs that have a member of its type.
  std::vector<HostEntry> holdersOf(const HostEntry& entry) const;
  /// `outer` is one of those, or `inner` is declared in it.
  bool holds(const HostEntry& outer, const HostEntry& inner) const;
  /// The structs that share a name or most members with a shader's, or whose file is tied to it.
  std::vector<HostEntry> candidatesFor(llvm::ArrayRef<std::string> names,
                                       const MemberLists& members, const std::string& shader,
                                       const Surroundings& surroundings) const;
  /// Those whose members have words in common with most of the shader's, as "fogTint" and
  /// "FOG_Tint".
  std::vector<HostEntry> candidatesByWords(const MemberLists& members, const std::string& shader,
                                           const Surroundings& surroundings) const;

private:
  /// In the order of the paths.
  using Entries = std::vector<HostEntry>;

  void addFile(const HostFile& file);
  void addStruct(const HostEntry& entry);
  llvm::StringSet<> borrowedBy(const std::string& folder) const;
  const HostStruct* structOf(const HostStruct& outer, llvm::StringRef typeName,
                             llvm::StringRef memberName) const;
  void addShaderName(const HostFile& file, llvm::StringRef text);

  std::shared_ptr<const HostIndex> index_;
  llvm::StringMap<Entries> byName_;
  llvm::StringMap<Entries> byMember_;
  /// By the exact name of the struct, and by that of a member's type.
  llvm::StringMap<Entries> byOwnName_;
  llvm::StringMap<Entries> byMemberType_;
  llvm::StringMap<Entries> byStem_;
  /// By the topic of the file and by that of its folder.
  llvm::StringMap<Entries> byPlace_;
  /// By "stem", and by "folder/stem" where a string has both. They have no `host`.
  llvm::StringMap<Entries> namers_;
  /// How often shaders are named, by a file's path without its suffix.
  llvm::StringMap<std::size_t> namings_;
  llvm::StringSet<> namingFolders_;
  /// Those, and all above them.
  llvm::StringSet<> namingTrees_;
  llvm::StringMap<SourceRange> macros_;
  /// By folder, at any depth.
  llvm::StringMap<std::size_t> sourceCounts_;
  /// The folders that have, at any depth, a source that hands something to a GPU.
  llvm::StringSet<> programs_;
  /// In lower case, without folders.
  llvm::StringSet<> includedNames_;
  llvm::StringSet<> fileNames_;
  /// Few searches need it.
  mutable llvm::StringMap<Entries> byMemberWord_;
  mutable std::once_flag areWordsListed_;
  mutable std::mutex mutex_;
  mutable std::map<const HostFile*, bool> shaderCode_;
  mutable std::map<const HostStruct*, StructFacts> facts_;
  mutable std::map<const HostStruct*, MemberLists> members_;
};

/// The stem of a file's name, in lower case and up to its first dot.
std::string stemOf(llvm::StringRef path);

} // namespace hlsl_layout
