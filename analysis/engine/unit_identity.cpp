#include "analysis/engine/unit_identity.h"

#include "analysis/model/text.h"
#include "analysis/project/lock.h"
#include "analysis/project/variant.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace hlsl_layout {
namespace {

std::string summaryOf(const Shader& shader, const CompileOptions& options) {
  const auto [high, low] = shader.fingerprint();
  return format("{0} {1} {2}", high, low, summaryBeyondTokens(options));
}

} // namespace

UnitIdentity identityOf(const Shader& shader, const Job& job, SourceStore& store) {
  std::string text = job.file + job.region + summaryOf(shader, job.options);
  text += format(" {0} {1}", static_cast<int>(job.standing), llvm::join(job.unsureMacros, " "));
  if (job.otherTarget)
    text += summaryOf(Shader(store.read(job.file), *job.otherTarget, store), *job.otherTarget);
  // Variants that are alike today may have been locked apart.
  if (const LockedShader* locked = job.lock ? job.lock->find(job.file) : nullptr)
    for (const auto& [name, buffer] : *locked)
      text += format(" {0}", static_cast<const void*>(buffer.layoutFor(job).value_or(nullptr)));
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return {hash.high64, hash.low64};
}

} // namespace hlsl_layout
