#pragma once

#include "analysis/compare/mirror.h"
#include "analysis/project/settings.h"

// Pairs as the project file has them, for `pairs` and the editors alike.
namespace hlsl_layout {

class HostIndex;

/// With names that outlast edits around the two structs. `index` may be null.
MirrorSetting entryFor(const Mirror& mirror, const HostIndex* index);

/// The text of the project file in `folder`, or of a new one if `old` is empty, with more entries
/// in `mirrors`. The rest stays as it is. Throws `FileError`.
std::string withPairsAccepted(const SourceFile& old, const std::string& folder,
                              llvm::ArrayRef<MirrorSetting> entries);

/// The same for `notMirrors`. The entries of `mirrors` that have one of the texts `withdrawn` go.
std::string withPairsRejected(const SourceFile& old, const std::string& folder,
                              llvm::ArrayRef<MirrorSetting> entries,
                              llvm::ArrayRef<std::string> withdrawn);

} // namespace hlsl_layout
