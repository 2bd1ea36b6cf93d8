#include "server/lsp/background/host_facts.h"

#include "analysis/files/file_kinds.h"
#include "analysis/host/cpp/calls/api.h"
#include "analysis/host/cpp/scan/cpp_scanner.h"
#include "analysis/host/csharp/struct_scan.h"
#include "analysis/host/index/host_index.h"
#include "analysis/model/text.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::lsp {
namespace {

/// What pairing goes by.
std::vector<std::string> factsOf(const HostFile& file) {
  std::vector<std::string> facts;
  for (const HostString& string : file.strings)
    facts.push_back(format("{0} {1}", string.function, string.text));
  std::set<std::string_view> handedOver;
  for (const HostCall& call : file.calls) {
    facts.push_back(format("{0} {1}", call.function, call.callee));
    for (const HostArgument& argument : call.arguments) {
      handedOver.insert(argument.subject);
      facts.push_back(format("{0} {1}", argument.where ? argument.where.text() : "",
                             argument.value.value_or(-1)));
    }
  }
  for (const HostVariable& variable : file.variables)
    if (handedOver.contains(variable.name) || file.topics != 0)
      facts.push_back(format("{0} {1} {2}", variable.function, variable.name,
                             llvm::join(variable.typeNames, " ")));
  return facts;
}

/// What the API is told may rest on any statement of a function that uses it, or takes a size.
bool tellsApi(const SourceRange& body) {
  return llvm::any_of(cpp::allTokensIn(body), [](const cpp::Token& token) {
    return calls::isApiWord(token.text) || token.text == "sizeof";
  });
}

} // namespace

bool isIndexedPath(std::string_view path) {
  return isOfKind(path, kinds::hostProgram);
}

bool keepsHostFacts(const TextChange& change, const HostIndex& index) {
  const std::string& path = change.after().path();
  const HostFile* after = index.fileAt(path);
  if (!after || after->source->text() != change.after().text())
    return false;
  const auto scan = fileKindOf(path) == FileKind::CSharp ? csharp::scanScript : scanCpp;
  const HostFile before = scan(std::make_shared<const SourceFile>(path, change.before().text()));
  return !tellsApi(change.bodyBefore()) && !tellsApi(change.bodyAfter()) &&
         factsOf(before) == factsOf(*after);
}

} // namespace hlsl_layout::lsp
