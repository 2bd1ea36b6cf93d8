#pragma once

#include "analysis/pairing/found_candidates.h"
#include "analysis/pairing/pair.h"
#include "analysis/project/settings.h"

#include <mutex>

namespace hlsl_layout {

/// The candidates that one index has for each buffer, kept for the shader's other variants and
/// later versions. Threads may share it.
class CandidateCache {
public:
  explicit CandidateCache(std::shared_ptr<const HostIndex> index) : index_(std::move(index)) {}

  const HostIndex& index() const { return *index_; }
  const Catalog& catalog() {
    std::call_once(isCatalogued_, [&] { catalog_.emplace(index_); });
    return *catalog_;
  }
  std::vector<Candidate> candidatesFor(const PartnerQuery& query);

private:
  std::shared_ptr<const HostIndex> index_;
  std::once_flag isCatalogued_;
  std::optional<Catalog> catalog_;
  std::mutex mutex_;
  llvm::StringMap<std::vector<Candidate>> known_;
};

struct Inference {
  /// One whose mirror is unknown needs no comparison.
  std::vector<Pair> pairs;
  std::vector<std::shared_ptr<const Contest>> contests;
};

/// Follows the program's calls to a constant buffer. It is told the structs that a search has
/// found.
using BindingTracer = llvm::function_ref<std::vector<HostBinding>(
    const Buffer& buffer, llvm::ArrayRef<const HostStruct*> alike)>;

/// Pairs by evidence what `mirrors` do not cover, in any language.
Inference inferPairs(const Unit& unit, llvm::ArrayRef<LaidOutBuffer> buffers,
                     llvm::ArrayRef<Mirror> mirrors, const Settings& settings,
                     CandidateCache& cache, BindingTracer trace);

/// Some buffer could have a partner.
bool hasAnythingToPair(llvm::ArrayRef<LaidOutBuffer> buffers);

} // namespace hlsl_layout
