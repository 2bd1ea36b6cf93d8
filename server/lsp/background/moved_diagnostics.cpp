#include "server/lsp/background/moved_diagnostics.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::lsp {

DiagnosticMover::DiagnosticMover(const TextChange& change, const Documents& documents,
                                 bool hasNamesake)
    : change_(change), documents_(documents), hasNamesake_(hasNamesake),
      uri_(documents.uriOf(change.after().path())), hashBefore_(textHashOf(change.before())),
      hashAfter_(textHashOf(change.after())) {}

bool DiagnosticMover::move(PlacedDiagnostic& diagnostic) const {
  Json& json = diagnostic.json;
  const bool isInFile = diagnostic.path == change_.after().path();
  if (isInFile) {
    // How the parser recovers from an error goes by lines and indentation.
    if (diagnostic.textHash != hashBefore_ || json.at("code") == infoOf(Rule::Syntax).name ||
        !moveRange(json.at("range")))
      return false;
    diagnostic.offset = documents_.offsetOf(change_.after(), json["range"]["start"]);
    diagnostic.textHash = hashAfter_;
  }
  if (const auto all = json.find("relatedInformation"); all != json.end())
    for (Json& related : *all)
      if ((related["location"]["uri"] == uri_ && !moveRange(related["location"]["range"])) ||
          !moveMessage(related["message"].get_ref<std::string&>(), isInFile))
        return false;
  return moveMessage(json["message"].get_ref<std::string&>(), isInFile) &&
         moveMessage(diagnostic.subject, isInFile);
}

bool DiagnosticMover::moveRange(Json& range) const {
  const auto now = change_.moved(documents_.rangeIn(change_.before(), range));
  if (now)
    range = documents_.rangeOf(*now);
  return now.has_value();
}

bool DiagnosticMover::moveMessage(std::string& text, bool isInFile) const {
  const std::string lead = llvm::sys::path::filename(change_.after().path()).str() + ':';
  return moveLines(text, lead, !hasNamesake_) && (!isInFile || moveLines(text, "line ", false));
}

bool DiagnosticMover::moveLines(std::string& text, llvm::StringRef lead, bool isSure) const {
  for (std::size_t at = 0; (at = text.find(lead, at)) != std::string::npos;) {
    const bool startsName = at == 0 || text[at - 1] == ' ' || text[at - 1] == '(';
    at += lead.size();
    const llvm::StringRef digits = llvm::StringRef(text).substr(at).take_while(llvm::isDigit);
    std::uint32_t line = 0;
    if (!startsName || digits.getAsInteger(10, line))
      continue;
    const auto now = change_.movedLine(line - 1);
    if (!now || (!isSure && *now + 1 != line))
      return false;
    text.replace(at, digits.size(), std::to_string(*now + 1));
  }
  return true;
}

} // namespace hlsl_layout::lsp
