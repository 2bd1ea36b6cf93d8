#include "analysis/engine/fix_struct_harm.h"

#include "analysis/files/file_kinds.h"
#include "analysis/fixes/host_reliance.h"
#include "analysis/model/text.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

/// The innermost one.
const HostStruct* structAround(const SourceRange& place, const HostFile& file) {
  const HostStruct* found = nullptr;
  for (const HostStruct& host : file.structs)
    if (host.extent.begin <= place.begin && place.begin < host.extent.end)
      found = &host;
  return found;
}

/// By the name alone, so it may be another struct's member.
SourceRange useAmong(cpp::Tokens tokens, llvm::StringRef member, const HostStruct& host) {
  bool isDeclared = false;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const cpp::Token& token = tokens[at];
    if (token.text != member)
      continue;
    const bool isInside = token.file->path() == host.extent.file->path() &&
                          host.extent.begin <= token.offset && token.offset < host.extent.end;
    const bool isAssigned = at + 1 < tokens.size() && tokens[at + 1].is('=') &&
                            (tokens[at - 1].is('{') || tokens[at - 1].is(','));
    if (isInside ? std::exchange(isDeclared, true)
                 : isAssigned || llvm::is_contained({".", "->", "::"}, tokens[at - 1].text))
      return token.where();
  }
  return {};
}

class StructUsers {
public:
  StructUsers(const HostStruct& host, HostCode& code)
      : host_(host), file_(*host.extent.file), code_(code),
        isScript_(fileKindOf(file_.path()) == FileKind::CSharp),
        name_(host.name.empty() && !host.variables.empty() ? host.variables.front() : host.name) {
    if (!isScript_)
      code.focusOn(file_, isLocal() ? std::vector<std::string>() : std::vector{name_});
  }

  std::optional<Harm> harmBy(const HostChange& change) {
    for (const std::string& member : change.removed)
      if (const SourceRange use = useOf(member))
        return Harm{format("{0} may use '{1}'", shortLocation(use), member)};
    const HostReliance reliance = isScript_ ? HostReliance() : relianceOnIt(change);
    const std::string order =
        change.shiftsMembers || change.reorders ? reasonToKeepOrder(reliance, name_) : "";
    if (!order.empty() && !reliance.isFarFetched)
      return Harm{order};
    for (const std::string& member : change.altered)
      if (const SourceRange use = useOf(member))
        return Harm{format("{0} uses '{1}', and may have to follow", shortLocation(use), member),
                    false};
    if (reliance.onNumbers && reliance.onNumbers.text() == name_)
      return Harm{format("{0} asserts a size or an offset of '{1}'",
                         shortLocation(reliance.onNumbers), name_),
                  false};
    return order.empty() ? std::nullopt : std::optional(Harm{order, false});
  }

private:
  bool isLocal() const { return !host_.function.empty(); }

  HostReliance relianceOnIt(const HostChange& change) {
    llvm::StringSet<> members;
    members.insert_range(llvm::map_range(host_.members, std::mem_fn(&WrittenMember::name)));
    return relianceOn(name_, members,
                      change.reorders ? Reshaping::Reorders : Reshaping::AddsMembers, code_,
                      isLocal() ? host_.extent : SourceRange());
  }

  SourceRange useOf(const std::string& member) {
    if (llvm::none_of(host_.members, [&](const WrittenMember& own) { return own.name == member; }))
      return {};
    if (isScript_) {
      for (const auto& file : code_.index().files())
        if (fileKindOf(file->path()) == FileKind::CSharp &&
            llvm::StringRef(file->source->text()).contains(member))
          if (const SourceRange use = useAmong(cpp::tokensOf(*file->source), member, host_))
            return use;
      return {};
    }
    // Its own file is the likeliest to mean this member.
    SourceRange found = useAmong(cpp::tokensOf(file_), member, host_);
    for (const CppStatements* file : code_.filesWith(member))
      if (!found && !isLocal())
        found = useAmong(file->tokensIn({0, file->size()}), member, host_);
    return found;
  }

  const HostStruct& host_;
  const SourceFile& file_;
  HostCode& code_;
  bool isScript_;
  std::string name_;
};

} // namespace

std::optional<Harm> harmToStructUsers(const Fix& fix, HostCode& code) {
  llvm::SetVector<const HostStruct*> structs;
  for (const TextEdit& edit : fix.edits) {
    const std::string& path = edit.range.file->path();
    const HostFile* file = code.index().fileAt(path);
    if (!file && isOfKind(path, kinds::possibleShaders | FileKinds{FileKind::ShaderHeader}))
      continue;
    if (!file)
      return Harm{format("{0} is not the project's own", llvm::sys::path::filename(path))};
    if (const HostStruct* host = structAround(edit.range, *file))
      structs.insert(host);
    else if (fix.reshapedStructs.empty())
      return Harm{format("the struct at {0} is not declared plainly", shortLocation(edit.range))};
  }
  std::optional<Harm> worst;
  for (const HostStruct* host : structs)
    if (auto harm = StructUsers(*host, code).harmBy(*fix.hostChange);
        harm && (!worst || (harm->refuses && !worst->refuses)))
      worst = std::move(harm);
  return worst;
}

} // namespace hlsl_layout
