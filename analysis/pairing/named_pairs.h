#pragma once

#include "analysis/pairing/pair.h"
#include "analysis/pairing/shared_headers.h"

namespace hlsl_layout {

struct HostFile;

/// Whether a comment or the project file asks for the struct with this name to be mirrored.
bool isNamedAsMirror(const SourceRange& name, const Settings& settings);

/// The entries of the project file that may have named this pair of the unit.
std::vector<const MirrorSetting*> settingsNaming(const Mirror& mirror, const Unit& unit,
                                                 const Settings& settings);

/// Whether a type as the project file writes it is the one that `file` spells so. `file` may be
/// null.
bool isWrittenAs(const std::string& spelling, const HostFile* file, const std::string& written);

/// The pairs that comments and the project file name, then those of `shared` unless that is null.
std::vector<Pair> findPairs(const Unit& unit, llvm::ArrayRef<LaidOutBuffer> buffers,
                            const Settings& settings, SharedHeaders* shared);

} // namespace hlsl_layout
