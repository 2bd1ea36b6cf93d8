#include "analysis/engine/analyzer.h"
#include "analysis/measure/cpp_header.h"
#include "server/batch/jobs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {

int runHeader(const Inputs& inputs, const HeaderOptions& options) {
  SourceStore store;
  Analyzer analyzer;
  const std::vector<Job> jobs = collectJobs(inputs);
  const Job& first = jobs.front();
  if (llvm::any_of(jobs, [&](const Job& job) { return job.file != first.file; }))
    throw InputError("'header' takes one shader");
  const HeaderSettings settings{
      .types = options.types.value_or(first.settings->header.types),
      .cppNamespace = options.cppNamespace.value_or(first.settings->header.cppNamespace),
      .roundsUp = options.roundsUp || first.settings->header.roundsUp};

  const auto headerOf = [&](const Analysis& measured) {
    return options.csharp ? writeCSharpStructs(measured.laidOutBuffers(),
                                               llvm::sys::path::filename(first.file), settings,
                                               *options.csharp)
                          : cppHeaderFor(measured, settings);
  };
  const auto analysis = analyzer.measure(first.file, first.options, store);
  CppHeader header = headerOf(*analysis);
  for (const Job& job : llvm::drop_begin(jobs))
    if (headerOf(*analyzer.measure(job.file, job.options, store)).text != header.text)
      throw InputError(format("the shader's buffers differ between '{0}' and '{1}'; choose one "
                              "variant with arguments after '--'",
                              llvm::join(first.args, " "), llvm::join(job.args, " ")));

  llvm::outs() << header.text;
  // A missing include may have held buffers.
  llvm::append_range(header.omissions, analysis->unit.problems);
  for (const Unknown& omission : header.omissions)
    llvm::errs() << (omission.where ? shortLocation(omission.where) : "hlsl-layout")
                 << ": error: " << omission.reason << "\n";
  return header.omissions.empty() ? 0 : 1;
}

} // namespace hlsl_layout
