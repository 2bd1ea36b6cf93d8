#pragma once

#include "analysis/model/unit.h"
#include "analysis/pairing/candidate.h"

namespace hlsl_layout {

/// A buffer or struct of a shader, for which a partner is sought.
struct PartnerQuery {
  /// Its own first, then those of the member and the buffer that it fills.
  std::vector<std::string> names;
  MemberLists members;
  /// The structs among several members, each with the count of its own members.
  std::vector<std::pair<std::string, std::size_t>> pieces;
  Coverage coverage = Coverage::Prefix;
  /// The file that declares it, and the shader that is compiled if that is another.
  std::vector<std::string> files;
  /// The last of them is a file of the program, which has the shader in a string.
  bool isLiteral = false;
  BufferKind kind = BufferKind::Constant;
  /// Of an array in a buffer.
  bool isElement = false;
  /// Materials and effects in C# set its members one by one.
  bool isSetByName = false;
  /// The number of its register.
  std::optional<std::int64_t> slot;
  /// Those of the shader's other buffers, on a second search.
  std::vector<HostEntry> otherPartners;
};

/// The structs that names, members and places lead to: all that stand, and the nearest misses.
std::vector<Candidate> findCandidates(const PartnerQuery& query, const Catalog& catalog);

} // namespace hlsl_layout
