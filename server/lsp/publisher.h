#pragma once

#include "server/lsp/features/diagnostics.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <functional>
#include <map>

namespace hlsl_layout::lsp {

/// Publishes, for each file, what the reviews of open documents and the check of the project find
/// in it. For the event loop's thread.
class Publisher {
public:
  using Publish = std::function<void(Json params)>;

  Publisher(const Documents& documents, Publish publish)
      : documents_(documents), publish_(std::move(publish)) {}

  /// Replaces all that was known of the document, from the check of the project too.
  void update(const Review& review);
  /// The same for a later text of the document. False, with no effect, if `move` fails.
  bool carry(const Review& review, llvm::function_ref<bool(PlacedDiagnostic&)> move);
  /// For a document that is no longer open under some name.
  void close(const std::string& path);
  /// Replaces what the check of the project had from `source`: a shader, or any other name.
  void setChecked(const std::string& source, std::vector<PlacedDiagnostic> diagnostics);
  void clearChecked();
  /// Has `move` bring each of those up to date. Returns the sources of the ones that it could not.
  std::vector<std::string> moveChecked(llvm::function_ref<bool(PlacedDiagnostic&)> move);
  bool hasChecked(const std::string& source) const { return sources_.contains(source); }

private:
  struct Report {
    std::shared_ptr<const SourceFile> text;
    std::map<std::string, std::vector<PlacedDiagnostic>> byPath;
  };
  /// Hundreds of shaders may find the same in one header, so each diagnostic is kept once.
  struct Pool {
    /// Offset, subject, and hashes of the text and of the diagnostic.
    using Key = std::tuple<std::uint32_t, std::string, std::uint64_t, std::size_t>;
    struct Entry {
      PlacedDiagnostic diagnostic;
      std::size_t sources = 0;
    };
    using Entries = std::map<Key, Entry>;

    Entries entries;
    /// Shaders are checked one by one after a change, and until then hold places in an older text.
    std::uint64_t newestText = 0;
  };

  std::vector<PlacedDiagnostic> diagnosticsOf(const Review& review) const;
  void replaceReport(const std::shared_ptr<const SourceFile>& text,
                     std::vector<PlacedDiagnostic> diagnostics);
  /// Returns the files whose diagnostics have changed.
  std::set<std::string> replaceChecked(const std::string& source,
                                       std::vector<PlacedDiagnostic> diagnostics);
  /// Both add its file to `changed` if that must be published again. A new entry has no source yet.
  Pool::Entries::iterator enter(PlacedDiagnostic diagnostic, std::set<std::string>& changed);
  void release(Pool::Entries::iterator entry, std::set<std::string>& changed);
  Json listFor(const std::string& path) const;
  void publishFor(const std::string& path, bool evenIfSame = false);

  const Documents& documents_;
  Publish publish_;
  /// By the path of the document that was reviewed.
  std::map<std::string, Report> reports_;
  /// By path.
  std::map<std::string, Pool> pools_;
  std::map<std::string, std::vector<Pool::Entries::iterator>> sources_;
  /// What the client shows: by path and URI, a hash of the diagnostics.
  std::map<std::string, std::map<std::string, std::size_t>> published_;
};

} // namespace hlsl_layout::lsp
