#include "analysis/measure/pair_rejection.h"

#include "analysis/pairing/named_pairs.h"
#include "analysis/pairing/pair_entries.h"

namespace hlsl_layout {

std::optional<PairRejection> rejectionOf(const Mirror& mirror, const Analysis& analysis,
                                         const Context& context, const HostIndex* index) {
  PairRejection rejection;
  for (const MirrorSetting* setting :
       settingsNaming(mirror, analysis.unit, *context.job.settings)) {
    const Origin& origin = setting->origin;
    rejection.withdrawn.push_back(
        context.store.read(origin.path)->text().substr(origin.begin, origin.end - origin.begin));
  }
  if (mirror.hostName.empty() ||
      (mirror.pairing != Pairing::Inferred && rejection.withdrawn.empty()))
    return std::nullopt;
  if (mirror.hostWhere)
    rejection.entries = {entryFor(mirror, index)};
  return rejection;
}

} // namespace hlsl_layout
