#pragma once

#include "analysis/host/model/host_file.h"

// A function may declare several structs of one name, and gain more. Counting them would slip, so
// such a struct is written with its members: "Blur::run::parameters{radius,sigma}".
namespace hlsl_layout {

/// How a project file should name one of the file's structs.
std::string lastingSpellingOf(const HostStruct& host, const HostFile& file);

/// For a type that is written so: the one of that name that is most like those members. Null if
/// none has any of them.
const HostStruct* structWithMembers(std::string_view written, const HostFile& file);

/// Without such members.
inline std::string_view withoutMembers(std::string_view written) {
  return written.substr(0, written.find('{'));
}

} // namespace hlsl_layout
