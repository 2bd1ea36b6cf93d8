#include "analysis/pairing/named_pairs.h"

#include "analysis/files/directives.h"
#include "analysis/files/paths.h"
#include "analysis/host/model/namesakes.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace hlsl_layout {
namespace {

/// Someone's word that a buffer or struct has a mirror.
struct Claim {
  HostTarget target;
  SourceRange origin;
  std::optional<Unknown> malformed;
  /// It holds only in buffers of these names. Empty for all.
  llvm::ArrayRef<std::string> buffers;
};

bool bearsOn(const MirrorSetting& setting, const Unit& unit) {
  const auto isMain = [&](const std::string& shader) {
    return canonicalPath(shader) == unit.mainFile().path();
  };
  return (setting.hlslFile.empty() || unit.fileAt(canonicalPath(setting.hlslFile))) &&
         (setting.shaders.empty() || llvm::any_of(setting.shaders, isMain));
}

bool holdsIn(llvm::ArrayRef<std::string> buffers, const Buffer* buffer) {
  return buffers.empty() || (buffer && llvm::is_contained(buffers, buffer->name()));
}

/// Blank lines may stand between the comment and the declaration.
std::vector<Directive> mirrorComments(const SourceRange& place) {
  if (!place)
    return {};
  std::vector<Directive> found = directivesFor(*place.file, place.line());
  std::uint32_t line = place.line();
  while (line > 0 && llvm::StringRef(place.file->line(line - 1)).trim().empty())
    --line;
  if (line != place.line())
    llvm::append_range(found, directivesFor(*place.file, line));
  std::erase_if(found, [](const Directive& directive) { return directive.verb != "mirror"; });
  return found;
}

Claim claimOf(const Directive& comment) {
  Claim claim{.origin = comment.where};
  if (comment.arguments.size() < 2)
    claim.malformed = {"the comment must read 'hlsl-layout: mirror PATH TYPE'"};
  else
    claim.target = {.file = joinPath(folderOf(comment.where.file->path()), comment.arguments[0]),
                    .type = llvm::join(llvm::drop_begin(comment.arguments), " ")};
  return claim;
}

class PairFinder {
public:
  PairFinder(const Unit& unit, const Settings& settings, SharedHeaders* shared)
      : unit_(unit), shared_(shared) {
    for (const MirrorSetting& setting : settings.mirrors)
      if (bearsOn(setting, unit))
        listed_.push_back(&setting);
  }

  void addBuffer(const LaidOutBuffer& entry) {
    const Buffer& buffer = *entry.buffer;
    const Use use{.buffer = &buffer, .root = entry.unknown ? nullptr : entry.placed};
    const bool isClaimed =
        !buffer.isLocal && addClaims(claimsOn(buffer.name(), buffer.contents.site), buffer.name(),
                                     buffer.contents.site, use);
    if (use.root)
      addStructs(use, !isClaimed && shared_ != nullptr);
  }

  void addLooseStruct(const NamedStruct& named) {
    const Field& contents = named.contents;
    if (seenStructs_.contains({contents.site.name.file, contents.site.name.begin}))
      return;
    const std::vector<Claim> claims = claimsOn(contents.name, contents.site);
    if (claims.empty())
      return;
    const std::size_t first = pairs_.size();
    const std::optional<Unknown> unknown = named.unknown ? named.unknown : refusalOf(contents);
    addClaims(claims, contents.name, contents.site, {});
    for (Pair& pair : llvm::drop_begin(pairs_, first)) {
      if (unknown) {
        pair.mirror.unknown = {"the shader's struct is: " + unknown->reason, unknown->where};
        continue;
      }
      const auto layOutAs = [&](BufferKind kind) {
        return std::make_shared<const Placed>(layOut(contents, packingOf(kind, unit_.options)));
      };
      pair.mirror.ownRoot = layOutAs(BufferKind::Constant);
      pair.mirror.root = pair.mirror.ownRoot.get();
      pair.alternative = layOutAs(BufferKind::Structured);
      pair.alternativeStride = pair.alternative->size;
    }
  }

  /// A name that no variant could declare is a slip, which must not pass for a match.
  void addMisspelt() {
    for (const MirrorSetting* setting : listed_) {
      const llvm::StringRef name = llvm::StringRef(setting->hlslName).rsplit("::").second;
      const auto holdsName = [&](const auto& file) {
        return llvm::StringRef(file->text()).contains(name.empty() ? setting->hlslName : name);
      };
      if (setting->hlslFile.empty() || used_.contains(setting) || setting->hlslName == "$Globals" ||
          llvm::any_of(unit_.files, holdsName))
        continue;
      const SourceRange top{.file = unit_.fileAt(canonicalPath(setting->hlslFile))};
      pairs_.push_back(
          {.mirror = {.hlslName = setting->hlslName,
                      .hlslWhere = top,
                      .origin = top,
                      .hostName = setting->cppType,
                      .unknown = Unknown{"the project file names a buffer or struct that this "
                                         "shader does not have"}}});
    }
  }

  std::vector<Pair> take() { return std::move(pairs_); }

private:
  struct Use {
    const Buffer* buffer = nullptr;
    const Placed* root = nullptr;
  };

  /// If the setting's file declares the name, a namesake in another file is not meant.
  bool isMeant(const SourceRange& name, const MirrorSetting& setting) const {
    const SourceFile* own =
        setting.hlslFile.empty() ? nullptr : unit_.fileAt(canonicalPath(setting.hlslFile));
    const auto declares = [&](const Field& declared) {
      return declared.site.name.file == own && isCalled(declared.name, setting.hlslName);
    };
    return !own || name.file == own ||
           (llvm::none_of(unit_.buffers,
                          [&](const Buffer& buffer) {
                            return !buffer.isLocal && declares(buffer.contents);
                          }) &&
            llvm::none_of(unit_.structs,
                          [&](const NamedStruct& named) { return declares(named.contents); }));
  }

  std::vector<Claim> claimsOn(const std::string& name, const Site& site) {
    std::vector<Claim> claims;
    for (const SourceRange& place : {site.statement, site.name})
      for (const Directive& comment : mirrorComments(place))
        if (llvm::none_of(claims,
                          [&](const Claim& claim) { return claim.origin == comment.where; }))
          claims.push_back(claimOf(comment));
    for (const MirrorSetting* setting : listed_) {
      if (site.name && isCalled(name, setting->hlslName) && isMeant(site.name, *setting)) {
        used_.insert(setting);
        claims.push_back({{setting->cppFile, setting->cppType, setting->includeFirst},
                          site.name,
                          {},
                          setting->buffers});
      }
    }
    return claims;
  }

  bool addClaims(const std::vector<Claim>& claims, const std::string& name, const Site& site,
                 const Use& use) {
    const std::size_t known = pairs_.size();
    for (const Claim& claim : claims) {
      if (!holdsIn(claim.buffers, use.buffer))
        continue;
      Pair& pair = pairs_.emplace_back(pairFor(use.buffer, use.root, name, site));
      pair.target = claim.target;
      pair.mirror.origin = claim.origin;
      pair.mirror.pairing = claim.target.isInFileItself ? Pairing::SharedHeader : Pairing::Named;
      pair.mirror.hostName = withoutMembers(claim.target.type);
      pair.mirror.unknown = claim.malformed;
      if (extensionOf(claim.target.file) == ".cs")
        pair.mirror.language = HostLanguage::CSharp;
    }
    return pairs_.size() > known;
  }

  /// Only the outermost struct of a shared header is paired automatically: it covers the others.
  void addStructs(const Use& use, bool mayBeAutomatic) {
    const Type& type = use.root->type();
    if (type.shape != Shape::Struct)
      return;
    const Record& record = *type.record;
    const auto [entry, isNew] = claims_.try_emplace(&record);
    if (isNew && !record.isBlock)
      entry->second = claimsOn(record.name, record.site);
    seenStructs_.insert({record.site.name.file, record.site.name.begin});
    std::vector<Claim> claims = entry->second;
    std::erase_if(claims, [&](const Claim& claim) { return !holdsIn(claim.buffers, use.buffer); });
    if (claims.empty() && mayBeAutomatic && record.site.name && !record.name.empty() &&
        !record.isTemplateInstance && shared_->contains(*record.site.name.file))
      claims.push_back(
          {{.file = record.site.name.file->path(), .type = record.name, .isInFileItself = true},
           record.site.name});
    // A `cbuffer` in a shared header may well have no C++ twin, though its structs do.
    const bool isCovered = addClaims(claims, record.name, record.site, use) && !record.isBlock;
    for (const Placed& member : use.root->members)
      addStructs({use.buffer, &member}, mayBeAutomatic && !isCovered);
  }

  const Unit& unit_;
  SharedHeaders* shared_;
  std::vector<const MirrorSetting*> listed_;
  std::set<const MirrorSetting*> used_;
  std::map<const Record*, std::vector<Claim>> claims_;
  std::set<std::pair<const SourceFile*, std::uint32_t>> seenStructs_;
  std::vector<Pair> pairs_;
};

} // namespace

bool isNamedAsMirror(const SourceRange& name, const Settings& settings) {
  if (!name)
    return false;
  const auto isListed = [&](const MirrorSetting& setting) {
    return setting.hlslName == name.text() ||
           setting.hlslName.ends_with("::" + std::string(name.text()));
  };
  return llvm::any_of(settings.mirrors, isListed) || !mirrorComments(name).empty();
}

std::vector<const MirrorSetting*> settingsNaming(const Mirror& mirror, const Unit& unit,
                                                 const Settings& settings) {
  std::vector<const MirrorSetting*> found;
  if (mirror.pairing != Pairing::Named || mirror.origin != mirror.hlslWhere)
    return found;
  for (const MirrorSetting& setting : settings.mirrors)
    if (isCalled(mirror.hlslName, setting.hlslName) &&
        withoutMembers(setting.cppType) == withoutMembers(mirror.hostName) &&
        holdsIn(setting.buffers, mirror.buffer) && bearsOn(setting, unit))
      found.push_back(&setting);
  // Those that name the very files are meant, if there are any.
  for (const auto& [place, file] : {std::pair(mirror.hlslWhere, &MirrorSetting::hlslFile),
                                    std::pair(mirror.hostWhere, &MirrorSetting::cppFile)}) {
    const auto isElsewhere = [&](const MirrorSetting* setting) {
      return !place || canonicalPath(setting->*file) != place.file->path();
    };
    if (!llvm::all_of(found, isElsewhere))
      std::erase_if(found, isElsewhere);
  }
  return found;
}

bool isWrittenAs(const std::string& spelling, const HostFile* file, const std::string& written) {
  if (withoutMembers(written) == written)
    return isCalled(spelling, written);
  const HostStruct* meant = file ? structWithMembers(written, *file) : nullptr;
  return meant && meant->spelling == spelling;
}

std::vector<Pair> findPairs(const Unit& unit, llvm::ArrayRef<LaidOutBuffer> buffers,
                            const Settings& settings, SharedHeaders* shared) {
  PairFinder finder(unit, settings, shared);
  for (const LaidOutBuffer& buffer : buffers)
    if (!buffer.buffer->isPayload())
      finder.addBuffer(buffer);
  for (const NamedStruct& named : unit.structs)
    finder.addLooseStruct(named);
  finder.addMisspelt();
  return finder.take();
}

} // namespace hlsl_layout
