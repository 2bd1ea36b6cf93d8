#pragma once

#include "analysis/compare/mirror.h"
#include "analysis/frontend/reads/reads.h"
#include "analysis/host/model/host_binding.h"
#include "analysis/project/settings.h"

namespace hlsl_layout {

class HostIndex;
struct HostStruct;

/// A mirror whose shader side is filled in, and the host's side that it asks for.
struct Pair {
  Mirror mirror;
  /// One of these three. A binding is compared by the struct in `element`, or else by its stride.
  HostTarget target;
  const HostStruct* host = nullptr;
  std::shared_ptr<const HostBinding> binding;
  const HostDeclaration* element = nullptr;
  /// The host's struct must have this size.
  std::optional<std::uint64_t> stride;
  /// Another layout that the host may mirror instead, and its stride: the structured one of a
  /// struct that no buffer holds, or the range of a push-constant block that does not start at 0.
  std::shared_ptr<const Placed> alternative;
  std::optional<std::uint64_t> alternativeStride;
  /// Set for a struct that the host uploads as one piece of a buffer: the shader's struct around
  /// it.
  const Placed* container = nullptr;
};

/// For `root`, which is `buffer` or a struct in it; null if its layout is unknown.
Pair pairFor(const Buffer* buffer, const Placed* root, std::string name, const Site& site);

/// `wanted` is `name`, or its end without some of the scopes.
bool isCalled(llvm::StringRef name, const std::string& wanted);

/// Whether `notMirrors` lists the pair of `mirror`'s shader side with this type of the host.
bool isRejected(const Mirror& mirror, const std::string& path, const std::string& type,
                const Unit& unit, const Settings& settings, const HostIndex& index);

/// Compares, or says why that cannot be done.
Mirror complete(Pair pair, const HostDeclaration& host, Reads& reads);
/// The same for a pair that has a `binding`.
Mirror completeTraced(Pair pair, Reads& reads);

} // namespace hlsl_layout
