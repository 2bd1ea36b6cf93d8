#pragma once

#include "analysis/host/model/host_file.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <functional>
#include <vector>

namespace hlsl_layout::calls {

/// What the raw index tells of where the API is used. It only chooses which code is followed.
class ApiOutline {
public:
  /// Gives the files that include one directly.
  using IncluderFinder = std::function<std::vector<const HostFile*>(const HostFile&)>;

  ApiOutline(llvm::ArrayRef<std::shared_ptr<const HostFile>> files, IncluderFinder includersOf);

  /// The word is the API's, or some function of that name uses the API, or calls one that does.
  bool leadsToApi(llvm::StringRef word) const;
  bool leadsToApi(const HostFile& file) const;
  /// Each of an engine's backends overrides a function of that name. Such a call is virtual, so
  /// following its callers would tell nothing, and they are most of a large engine.
  bool isDispatched(llvm::StringRef function) const { return dispatched_.contains(function); }
  /// Some file declares a function of that name.
  bool defines(llvm::StringRef function) const { return functions_.contains(function); }
  /// The nearest files with such a function that leads to the API, as it does if it `givesHandle`.
  /// `owner` is its class, if any.
  std::vector<const HostFile*> definersOf(llvm::StringRef owner, llvm::StringRef function,
                                          bool givesHandle, llvm::StringRef near) const;
  /// The same for a global or a static member that has one of the API's types.
  std::vector<const HostFile*> definersOfVariable(llvm::StringRef name, llvm::StringRef near) const;
  /// Of `home` and all that include it, those that have the word.
  std::vector<const HostFile*> filesWith(llvm::StringRef word, const HostFile& home) const;

private:
  struct Definition {
    const HostFile* file = nullptr;
    const HostFunction* function = nullptr;
  };

  bool isCommon(const Definition& one) const;
  bool isOverride(const HostFunction& function) const;
  bool isInBackend(const HostFile& file) const;
  void addLeading(std::vector<Definition> functions);
  bool leadsToApi(const HostFunction& function) const;

  IncluderFinder includersOf_;
  llvm::StringMap<std::vector<Definition>> functions_;
  llvm::StringMap<std::vector<const HostFile*>> variables_;
  llvm::StringSet<> leading_;
  llvm::StringSet<> dispatched_;
  /// Those that define them.
  llvm::DenseSet<const HostFile*> backendFiles_;
};

/// It is one of the API's own headers, whose helpers the table describes.
bool isHeaderOfApi(llvm::StringRef path);

} // namespace hlsl_layout::calls
