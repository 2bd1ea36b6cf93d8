#include "server/render/llvm_report.h"

#include "analysis/layout/padded_types.h"
#include "server/render/summaries.h"

#include <llvm/IR/DerivedTypes.h>

namespace hlsl_layout {
namespace {

void printComment(llvm::raw_ostream& out, std::string text) {
  // A path may hold a line end.
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  out << "; " << text << "\n";
}

} // namespace

std::string layoutAsLlvm(const Analysis& analysis, const Style& style) {
  std::string text;
  llvm::raw_string_ostream out(text);
  PaddedTypes types(analysis.unit.options.spirv);
  printComment(out, style.path(analysis.unit.mainFile().path()));
  for (const Unknown& problem : analysis.unit.problems)
    printComment(out, format("{0}: {1}", shortLocation(problem.where), problem.reason));
  out << "target datalayout = \"" << types.dataLayout().getStringRepresentation() << "\"\n\n";

  for (const BufferLayout& layout : analysis.buffers) {
    const Buffer& buffer = *layout.buffer;
    if (!buffer.holdsConstants())
      continue;
    std::string summary = summarize(layout);
    if (!layout.unknown) {
      const auto type = types.typeOf(layout.placed, layout.packing);
      if (const auto* failure = std::get_if<std::string>(&type))
        summary = "no LLVM type, because " + *failure;
    }
    printComment(out, format("{0} {1}: {2}", spelling(buffer.kind), buffer.name(), summary));
    for (const llvm::StructType* type : types.takeNew())
      out << *type << "\n";
    out << "\n";
  }
  return text;
}

} // namespace hlsl_layout
