#include "server/lsp/features/cautions.h"

#include "analysis/files/paths.h"
#include "analysis/input/dxc_arguments.h"
#include "analysis/project/idle_arguments.h"
#include "server/lsp/features/cpp_side.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::lsp {
namespace {

PlacedDiagnostic cautionAt(const SourceRange& place, const std::string& message,
                           const Review& review, const Documents& documents) {
  const Origin origin{place.file->path(), place.line() + 1, place.begin, place.end};
  PlacedDiagnostic caution = diagnosticOf(FileError(origin, message), *review.store, documents,
                                          Severity::Info, Rule::MirrorMismatch);
  caution.offset = place.begin;
  caution.textHash = textHashOf(*place.file);
  return caution;
}

/// In a shared header both sides are one declaration.
std::vector<const Mirror*> unknownMirrorsOf(const Review& review) {
  std::vector<const Mirror*> mirrors = mirrorsOf(review);
  if (review.analysis)
    for (const Mirror& mirror : review.analysis->mirrors)
      if (mirror.pairing == Pairing::SharedHeader && mirror.hlslWhere)
        mirrors.push_back(&mirror);
  std::erase_if(mirrors, [](const Mirror* mirror) { return !mirror->unknown; });
  return mirrors;
}

} // namespace

std::vector<PlacedDiagnostic> cautionsAbout(const Review& review, const Documents& documents) {
  std::vector<PlacedDiagnostic> cautions;
  for (const Mirror* mirror : unknownMirrorsOf(review)) {
    const SourceRange place =
        inDocument(mirror->hostWhere ? mirror->hostWhere : mirror->hlslWhere, review);
    if (!place)
      continue;
    const Unknown& why = *mirror->unknown;
    const std::string cause =
        why.where && !llvm::StringRef(why.reason).contains(shortLocation(why.where))
            ? format("{0} ({1})", why.reason, shortLocation(why.where))
            : why.reason;
    cautions.push_back(cautionAt(place,
                                 format("not compared with HLSL '{0}' ({1}), because {2}",
                                        mirror->hlslName, shortLocation(mirror->hlslWhere), cause),
                                 review, documents));
  }
  for (const std::string& shader : review.lostPartners)
    cautions.push_back(cautionAt({.file = review.text.get()},
                                 format("not compared with {0} any more, because this file no "
                                        "longer has a struct that can be paired with it",
                                        llvm::sys::path::filename(shader)),
                                 review, documents));
  const std::string& path = review.text->path();
  if (review.analysis)
    for (const FileError& idle : absentIncludeFolders(
             {argumentsInFirstLine(*review.text), folderOf(path), {path}}, *review.store))
      cautions.push_back(diagnosticOf(idle, *review.store, documents, Severity::Warning));
  return cautions;
}

} // namespace hlsl_layout::lsp
