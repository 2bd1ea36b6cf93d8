#pragma once

#include "analysis/host/model/host_type.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>

// How a struct would name and spell a member that it lacks.
namespace hlsl_layout {

/// `name`, which is one of `from`, in the style of `to`: "m_near_z" for "g_NearZ".
std::string renamedLike(std::string_view name, llvm::ArrayRef<std::string> from,
                        llvm::ArrayRef<std::string> to);

/// As the padding among `members` is named, or else in their style.
std::string paddingNameAmong(llvm::ArrayRef<std::string> members,
                             llvm::function_ref<bool(const std::string&)> isTaken);

/// "float3", "uint4[2]". Empty if HLSL has no plain type with the same bytes in every buffer.
std::string hlslSpellingOf(const HostField& field);

} // namespace hlsl_layout
