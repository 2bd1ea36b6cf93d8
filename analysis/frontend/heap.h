#pragma once

namespace hlsl_layout {

/// Readies the calling thread's heap for analyses; later calls do nothing. A short run otherwise
/// spends a quarter of its time in page faults, and a long one gives back and faults in the same
/// memory for every unit. It changes nothing outside glibc.
void prepareHeap();

} // namespace hlsl_layout
