#include "server/lsp/state/projects.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::lsp {

Projects::Projects(Arguments defaults, std::vector<std::string> folders, Overlays unsaved)
    : defaults_(std::move(defaults)), folders_(std::move(folders)), unsaved_(std::move(unsaved)),
      reader_(std::make_unique<Reader>(*this)) {}

std::vector<Job> Projects::jobsFor(const SourceFile& file) {
  const std::scoped_lock lock(mutex_);
  return reader_->workspace.jobsFor(file);
}

bool Projects::isListed(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  try {
    return reader_->workspace.isListed(path);
  } catch (const InputError&) {
    return false;
  }
}

std::vector<FileError> Projects::problemsOf(const std::string& projectFile) const {
  return Reader(*this).workspace.problemsOf(projectFile);
}

ShaderListing Projects::searchForShaders(const std::vector<std::string>& folders) {
  auto reader = std::make_unique<Reader>(*this);
  ShaderListing all;
  for (const std::string& folder : folders) {
    const ShaderListing listing = reader->workspace.shadersUnder(folder);
    llvm::append_range(all.shaders, listing.shaders);
    llvm::append_range(all.unlisted, listing.unlisted);
    llvm::append_range(all.problems, listing.problems);
    llvm::append_range(all.idleArguments, listing.idleArguments);
  }
  const std::scoped_lock lock(mutex_);
  reader_.swap(reader);
  return all;
}

std::vector<std::string> Projects::takeNotes() {
  const std::scoped_lock lock(mutex_);
  return reader_->workspace.takeNotes();
}

} // namespace hlsl_layout::lsp
