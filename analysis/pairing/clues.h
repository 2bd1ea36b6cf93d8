#pragma once

#include "analysis/pairing/found_candidates.h"

// The features of a struct that a search found.

namespace hlsl_layout {

Clue nameClueOf(const PartnerQuery& query, const HostStruct& host);
Clue tieClueOf(const PartnerQuery& query, Tie tie, const HostFile& file);
/// The function or stage that it is for.
void addScopeClues(const PartnerQuery& query, const HostStruct& host, std::vector<Clue>& clues);
void addNeighbourClue(const PartnerQuery& query, const HostEntry& entry, std::vector<Clue>& clues);
void addMemberClues(const Likeness& likeness, std::vector<Clue>& clues);
void addUploadClues(const PartnerQuery& query, const HostEntry& entry, const Catalog& catalog,
                    std::vector<Clue>& clues);

} // namespace hlsl_layout
