#include "analysis/host/cpp/calls/outline.h"

#include "analysis/files/paths.h"
#include "analysis/host/cpp/calls/api.h"
#include "analysis/host/model/backends.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::calls {
namespace {

/// How many helpers may lie between a function and the API.
constexpr std::size_t helperLevels = 2;
/// One for each backend of an engine.
constexpr std::size_t mostDefiners = 4;
constexpr std::size_t mostNamesakes = 256;
/// A name with more, such as `Get`, would make most of an engine lead to the API.
constexpr std::size_t mostNamesakesAfar = 8;

llvm::StringRef ownNameOf(const HostFunction& function) {
  return llvm::StringRef(function.name).substr(function.name.rfind(':') + 1);
}

/// Those in the same folder as `near`, or else those that share most folders with it.
std::vector<const HostFile*> nearestOf(std::vector<const HostFile*> files, llvm::StringRef near) {
  files.erase(llvm::unique(files), files.end());
  std::size_t most = 0;
  for (const HostFile* file : files)
    most = std::max(most, sharedFolders(file->path(), near));
  std::erase_if(files,
                [&](const HostFile* file) { return sharedFolders(file->path(), near) < most; });
  files.resize(std::min(files.size(), mostDefiners));
  return files;
}

bool hasWord(std::string_view text, std::string_view word) {
  const auto isInWord = [&](std::size_t at) {
    return at < text.size() && (llvm::isAlnum(text[at]) || text[at] == '_');
  };
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1))
    if (!isInWord(at - 1) && !isInWord(at + word.size()))
      return true;
  return false;
}

} // namespace

bool isHeaderOfApi(llvm::StringRef path) {
  const llvm::StringRef name = llvm::sys::path::filename(path);
  return name.starts_with_insensitive("d3dx12") || name == "d3d11.h" || name == "d3d12.h" ||
         (name.starts_with("vulkan") && llvm::sys::path::parent_path(path).ends_with("/vulkan") &&
          !name.ends_with(".cpp"));
}

ApiOutline::ApiOutline(llvm::ArrayRef<std::shared_ptr<const HostFile>> files,
                       IncluderFinder includersOf)
    : includersOf_(std::move(includersOf)) {
  std::vector<Definition> users;
  std::vector<Definition> undecided;
  for (const auto& file : files) {
    if (isHeaderOfApi(file->path()))
      continue;
    for (const HostFunction& function : file->functions) {
      functions_[ownNameOf(function)].push_back({file.get(), &function});
      (function.usesApi ? users : undecided).push_back({file.get(), &function});
    }
    if (file->topics != 0)
      for (const HostVariable& variable : file->variables)
        if (variable.function.empty() && llvm::any_of(variable.typeNames, isApiWord))
          variables_[variable.name].push_back(file.get());
  }
  addLeading(users);
  for (std::size_t level = 1; level < helperLevels && !leading_.empty(); ++level) {
    std::vector<Definition> callers;
    llvm::copy_if(undecided, std::back_inserter(callers), [&](const Definition& one) {
      return !isCommon(one) && leadsToApi(*one.function);
    });
    addLeading(callers);
  }
}

bool ApiOutline::isCommon(const Definition& one) const {
  // The `Create` of a wrapper for constants is what its callers are followed for.
  const llvm::StringRef qualified = one.function->name;
  return functions_.at(ownNameOf(*one.function)).size() > mostNamesakesAfar &&
         !qualified.contains_insensitive("constant") && !qualified.contains_insensitive("uniform");
}

bool ApiOutline::isOverride(const HostFunction& function) const {
  const llvm::StringRef name = ownNameOf(function);
  const auto classOf = [&](const HostFunction& one) {
    return splitBackend(llvm::StringRef(one.name).drop_back(name.size()));
  };
  const BackendName own = classOf(function);
  const auto isTwin = [&](const Definition& one) {
    const BackendName other = classOf(*one.function);
    return other.rest == own.rest && !other.backend.empty() && other.backend != own.backend;
  };
  return !own.backend.empty() &&
         llvm::any_of(llvm::ArrayRef(functions_.at(name)).take_front(mostNamesakes), isTwin);
}

void ApiOutline::addLeading(std::vector<Definition> functions) {
  std::erase_if(functions, [&](const Definition& one) {
    if (!isOverride(*one.function))
      return false;
    dispatched_.insert(ownNameOf(*one.function));
    backendFiles_.insert(one.file);
    return true;
  });
  for (const Definition& one : functions)
    // Nearly all calls of such names are to a container, or to code outside the backend.
    if (const llvm::StringRef name = ownNameOf(*one.function);
        !llvm::is_contained({"clear", "resize", "reserve"}, name) &&
        !(isCommon(one) && isInBackend(*one.file)))
      leading_.insert(name);
}

bool ApiOutline::isInBackend(const HostFile& file) const {
  return llvm::any_of(backendFiles_, [&](const HostFile* backend) {
    return llvm::sys::path::stem(backend->path()) == llvm::sys::path::stem(file.path());
  });
}

bool ApiOutline::leadsToApi(llvm::StringRef word) const {
  return isApiWord(word) || leading_.contains(word);
}

bool ApiOutline::leadsToApi(const HostFunction& function) const {
  return function.usesApi || llvm::any_of(function.callees, [&](llvm::StringRef callee) {
           return leading_.contains(callee);
         });
}

bool ApiOutline::leadsToApi(const HostFile& file) const {
  return !isHeaderOfApi(file.path()) &&
         (file.topics != 0 ||
          llvm::any_of(file.functions, [&](const HostFunction& one) { return leadsToApi(one); }));
}

std::vector<const HostFile*> ApiOutline::definersOf(llvm::StringRef owner, llvm::StringRef function,
                                                    bool givesHandle, llvm::StringRef near) const {
  const auto found = functions_.find(function);
  if (found == functions_.end())
    return {};
  std::vector<const HostFile*> files;
  for (const Definition& one : found->second)
    if (llvm::StringRef(one.function->name).contains(owner) &&
        (givesHandle || leadsToApi(*one.function)))
      files.push_back(one.file);
  return nearestOf(std::move(files), near);
}

std::vector<const HostFile*> ApiOutline::definersOfVariable(llvm::StringRef name,
                                                            llvm::StringRef near) const {
  return nearestOf(variables_.lookup(name), near);
}

std::vector<const HostFile*> ApiOutline::filesWith(llvm::StringRef word,
                                                   const HostFile& home) const {
  llvm::SetVector<const HostFile*> seers;
  seers.insert(&home);
  std::vector<const HostFile*> found;
  for (std::size_t next = 0; next < seers.size(); ++next) {
    const HostFile* file = seers[next];
    seers.insert_range(includersOf_(*file));
    if (hasWord(file->source->text(), word))
      found.push_back(file);
  }
  return found;
}

} // namespace hlsl_layout::calls
