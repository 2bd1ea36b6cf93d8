#include "analysis/files/paths.h"
#include "analysis/measure/checks.h"
#include "analysis/measure/sizes/member_reads.h"
#include "analysis/model/pipeline.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {

void checkInitializerDropped(const Analysis& analysis, const Context& context, Findings& findings) {
  if (!analysis.unit.pipeline)
    return;
  const Pipeline& pipeline = *analysis.unit.pipeline;
  const bool isEffect = pipeline.isEffect || extensionOf(context.job.file).starts_with(".fx");
  MemberReads reads(analysis.unit, context.store);
  for (const InitializedGlobal& global : pipeline.initializedGlobals) {
    // An effect's parameter is one value, or a few; an array is a table that was meant to be fixed.
    // Unity's scripts and materials set such values by name too.
    const bool isParameter =
        !global.isArray && (isEffect || (context.job.unity && !global.isConst));
    // Among declarations that cannot be read, it may be C++ that a missing macro has let in.
    const bool isAmidUnreadable = llvm::any_of(analysis.unit.problems, [&](const Unknown& problem) {
      return problem.where.file == global.site.name.file && !problem.missing &&
             problem.where.file != &analysis.unit.mainFile();
    });
    if (isParameter || isAmidUnreadable || !reads.names(global.site.name))
      continue;
    findings.push_back(
        {.where = global.site.name,
         .message = format("'{0}' is not static, so it is a member of $Globals and its initialiser "
                           "is dropped; the shader reads what the host binds there",
                           global.name),
         .owner = global.site.statement,
         .subject = global.name});
  }
}

std::vector<Fix> fixInitializerDropped(const Finding& finding, const Analysis& analysis,
                                       const Context&) {
  const auto& globals = analysis.unit.pipeline->initializedGlobals;
  const auto global = std::ranges::find(globals, finding.subject, &InitializedGlobal::name);
  if (global == globals.end() || !global->start)
    return {};
  return {{.title = "Make it 'static const' (it leaves $Globals, whose later members move)",
           .safety = Safety::Unsafe,
           .edits = {{global->start, global->isConst ? "static " : "static const "}}}};
}

} // namespace hlsl_layout
