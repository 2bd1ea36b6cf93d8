#include "analysis/host/cpp/clang/cpp_lookup.h"

#include "analysis/files/paths.h"
#include "analysis/host/cpp/setup/system_headers.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

constexpr std::size_t mostNamedIncludes = 3;

/// Exact names win over those with more namespaces, and the file's own over those it includes.
std::vector<const HostDeclaration*> candidatesFor(const CppUnit& unit, llvm::StringRef name,
                                                  const std::string& file, bool isInFileItself) {
  const bool isGlobal = name.consume_front("::");
  const llvm::StringRef last = name.contains("::") ? name.rsplit("::").second : name;
  std::map<std::pair<bool, bool>, std::vector<const HostDeclaration*>> ranks;
  for (const auto& [key, found] : llvm::make_range(unit.declarations.equal_range(last.str()))) {
    const bool isExact = found.qualifiedName == name;
    const bool isOwn = found.where && found.where.file->path() == file;
    if ((isExact || (!isGlobal && found.qualifiedName.ends_with("::" + name.str()))) &&
        (isOwn || !isInFileItself))
      ranks[{isExact, isOwn}].push_back(&found);
  }
  return ranks.empty() ? std::vector<const HostDeclaration*>() : ranks.rbegin()->second;
}

HostDeclaration select(const CppUnit& unit, const CppRequest& request, const HostTarget& target) {
  const std::string& file = request.files.back();
  HostDeclaration result{.qualifiedName = target.type, .unknown = unit.failure};
  if (result.unknown)
    return result;
  const auto found =
      candidatesFor(unit, request.typeExpression.empty() ? target.type : expressionAlias, file,
                    target.isInFileItself);
  if (found.empty()) {
    std::string reason = format("'{0}' declares no such type", llvm::sys::path::filename(file));
    const auto error = llvm::find_if(unit.errors, [&](const Unknown& candidate) {
      return candidate.where && candidate.where.file->path() == file;
    });
    if (error != unit.errors.end())
      reason += "; it has an error: " + withPlace(*error);
    result.unknown = explained(reason, error == unit.errors.end() ? SourceRange{} : error->where,
                               unit.missingIncludes);
    return result;
  }
  const HostDeclaration& first = *found.front();
  // `typedef struct Light { … } Light;` declares one type twice.
  for (const HostDeclaration* other : found)
    if (other->qualifiedName != first.qualifiedName && (other->type != first.type || !first.type)) {
      result.unknown = {
          format("it could be '{0}' or '{1}'", first.qualifiedName, other->qualifiedName),
          first.where};
      return result;
    }
  if (first.unknown) {
    result.unknown = explained("of an error in the C++: " + withPlace(*first.unknown),
                               first.unknown->where, unit.missingIncludes);
    return result;
  }
  result.type = first.type;
  result.where =
      first.where || first.type->fields.empty() ? first.where : first.type->fields.front().where;
  return result;
}

bool hasAllHeaders(const CppUnit& unit) {
  const std::string standIns = joinPath(bundledHeaders(), standInFolder);
  return unit.missingIncludes.empty() && llvm::none_of(unit.systemFiles, [&](const auto& file) {
           return isInside(file->path(), standIns);
         });
}

} // namespace

std::string withPlace(const Unknown& error) {
  return error.where ? format("{0} ({1})", error.reason, shortLocation(error.where)) : error.reason;
}

Unknown explained(std::string reason, SourceRange where,
                  llvm::ArrayRef<std::string> missingIncludes) {
  const auto missing = missingIncludes.take_front(mostNamedIncludes);
  if (bundledHeaders().empty())
    reason += "; Clang's built-in headers are missing, so keep 'share/hlsl-layout' with the binary";
  else if (!missing.empty())
    reason += format("; '{0}'{1} {2} not found", llvm::join(missing, "', '"),
                     missing.size() < missingIncludes.size() ? " and more" : "",
                     missing.size() == 1 ? "was" : "were");
  return {std::move(reason), where};
}

std::vector<std::string> CppLookup::paths(const std::vector<std::string>& others) const {
  std::vector<std::string> all;
  std::ranges::set_union(paths_, others, std::back_inserter(all));
  return all;
}

CppRequest CppLookup::requestFor(const HostTarget& target) {
  CppRequest request{.files = target.includesAfter(settings_.cpp.includeFirst)};
  request.files.push_back(target.file);
  for (std::string& file : request.files) {
    // A file that cannot be read is watched all the same.
    paths_.insert(store_.canonical(file));
    file = store_.read(file)->path();
  }
  if (target.type.find_first_of("<[") != std::string::npos)
    request.typeExpression = target.type;
  return request;
}

const CppUnit* CppLookup::unitFor(const CppRequest& request) {
  const auto [entry, isNew] = units_.try_emplace(request);
  if (isNew)
    entry->second = cache_.unitFor(request, store_, mayParse_);
  if (isNew && entry->second) {
    for (const auto& file : entry->second->files)
      paths_.insert(file->path());
    for (const std::string& path : entry->second->missingPaths)
      paths_.insert(joinPath({}, path));
  }
  return entry->second.get();
}

std::optional<HostDeclaration>
CppLookup::find(const HostTarget& target, const std::vector<std::string>& flags, Headers headers) {
  CppRequest request;
  try {
    request = requestFor(target);
  } catch (const InputError& error) {
    return HostDeclaration{.qualifiedName = target.type,
                           .unknown = Unknown{format("of a file: {0}", error.what())}};
  }
  request.flags = flags;
  for (request.usesStandardLibrary = headers == Headers::All;; request.usesStandardLibrary = true) {
    const CppUnit* unit = unitFor(request);
    if (!unit)
      return std::nullopt;
    if (headers == Headers::All && !hasAllHeaders(*unit))
      return HostDeclaration{.qualifiedName = target.type,
                             .unknown =
                                 explained("a header is missing", {}, unit->missingIncludes)};
    HostDeclaration found = select(*unit, request, target);
    // A struct that only the shader's half of a shared header declares is worth no second parse.
    const bool isAbsent = target.isInFileItself && found.unknown &&
                          candidatesFor(*unit, target.type, request.files.back(), true).empty();
    if (found.type || isAbsent || !unit->missesStandardLibrary)
      return found;
  }
}

std::vector<std::shared_ptr<const SourceFile>> CppLookup::files() const {
  std::vector<std::shared_ptr<const SourceFile>> files;
  for (const auto& [request, unit] : units_) {
    if (unit) {
      llvm::append_range(files, unit->files);
      llvm::append_range(files, unit->systemFiles);
    }
  }
  return files;
}

} // namespace hlsl_layout
