#include "server/lsp/background/host_facts.h"

#include "analysis/files/file_kinds.h"
#include "analysis/host/cpp/calls/api.h"
#include "analysis/host/cpp/calls/outline.h"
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
  facts.reserve(file.strings.size() + file.calls.size());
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

llvm::StringRef nameOfFunctionWith(const SourceRange& body) {
  const std::vector<cpp::Token> before = cpp::allTokensIn({body.file, 0, body.begin});
  llvm::StringRef name;
  for (cpp::Tokens rest = before; rest.size() > 1 && !rest.back().is(';') && !rest.back().is('}');
       rest = rest.drop_back())
    if (rest.back().is('('))
      name = rest.drop_back().back().text;
  return name;
}

bool isCalledNearApi(llvm::StringRef name, const calls::ApiOutline& outline,
                     const HostIndex& index) {
  for (const auto& file : index.files())
    for (const HostFunction& function : file->functions)
      if (llvm::is_contained(function.callees, std::string_view(name)) &&
          (function.usesApi || llvm::any_of(function.callees, [&](llvm::StringRef callee) {
             return outline.leadsToApi(callee);
           })))
        return true;
  return false;
}

/// What the API is told may rest on any statement of a function that leads to it or takes a size,
/// and on what such a one gets back from another.
bool tellsApi(const SourceRange& body, const calls::ApiOutline& outline, const HostIndex& index) {
  const std::vector<cpp::Token> tokens = cpp::allTokensIn(body);
  for (const auto [token, next] : llvm::zip(tokens, llvm::drop_begin(tokens)))
    if (token.text == "sizeof" || calls::isApiWord(token.text) ||
        ((next.is('(') || next.is('<') || next.is('{')) && outline.leadsToApi(token.text)))
      return true;
  const bool givesValue = llvm::any_of(llvm::zip(tokens, llvm::drop_begin(tokens)), [](auto two) {
    return std::get<0>(two).text == "return" && !std::get<1>(two).is(';');
  });
  return givesValue && isCalledNearApi(nameOfFunctionWith(body), outline, index);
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
  const calls::ApiOutline outline(index.files(), {});
  return !tellsApi(change.bodyBefore(), outline, index) &&
         !tellsApi(change.bodyAfter(), outline, index) && factsOf(before) == factsOf(*after);
}

} // namespace hlsl_layout::lsp
