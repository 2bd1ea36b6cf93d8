#include "server/render/byte_map/byte_map_page.h"

#include "analysis/model/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/SHA256.h>

namespace hlsl_layout::byte_map {
namespace {

// A constant for each file in `assets`.
#include "byte_map_assets.inc"

std::vector<std::string_view> scriptsOf(PageKind kind) {
  if (kind == PageKind::Report)
    return {keyboardMjs, reportMjs, alignMjs};
  return {keyboardMjs, alignMjs};
}

} // namespace

std::string openingOf(PageKind kind) {
  const bool isReport = kind == PageKind::Report;
  std::string hashes;
  for (const std::string_view script : scriptsOf(kind))
    hashes += format(" 'sha256-{0}'",
                     llvm::encodeBase64(llvm::SHA256::hash(llvm::arrayRefFromStringRef(script))));
  return format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src{0}">
<title>{1}</title>
<style>
{2}{3}{4}{5}{6}</style>
</head>
<body>
<main>
)",
                hashes, isReport ? "Shader memory report" : "Byte map", pageCss, mapCss, budgetCss,
                witnessCss, isReport ? reportCss : "");
}

std::string closingOf(PageKind kind) {
  std::string html = "</main>\n";
  for (const std::string_view script : scriptsOf(kind))
    html += format("<script type=\"module\">{0}</script>\n", script);
  return html + "</body>\n</html>\n";
}

} // namespace hlsl_layout::byte_map
