#pragma once

#include "analysis/files/source_store.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <memory>
#include <string>
#include <vector>

namespace hlsl_layout {

/// Shows Clang the files of a `SourceStore`: unsaved texts, UTF-16 and any letter case. For one
/// parse.
class CppFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  /// A header in `systemFolders` wins over one that differs from it in case: `<time.h>` is not an
  /// engine's "Time.h".
  CppFileSystem(SourceStore& store, std::vector<std::string> systemFolders);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

  /// The file that Clang has read under this name, or null.
  std::shared_ptr<const SourceFile> fileNamed(llvm::StringRef name) const {
    return files_.lookup(name);
  }
  /// The paths that Clang tried in vain.
  const std::vector<std::string>& misses() const { return misses_; }

private:
  bool hidesSystemHeader(llvm::StringRef asked, llvm::StringRef found) const;

  SourceStore& store_;
  std::vector<std::string> systemFolders_;
  llvm::StringMap<std::shared_ptr<const SourceFile>> files_;
  std::vector<std::string> misses_;
};

} // namespace hlsl_layout
