#pragma once

#include <cstddef>
#include <cstdint>

/// Bounds on following one entry point. `docs/contributing/limits.md` lists them.
namespace hlsl_layout::limits {

inline constexpr std::uint32_t groupThreads = 1'024;
inline constexpr std::uint32_t groupsharedCells = 1U << 16;
/// Of an entry point with all its calls inlined.
inline constexpr std::size_t loweredSteps = 400'000;
/// A longer function that leads to no groupshared memory and no barrier gives unknown results.
inline constexpr std::size_t helperSteps = 2'000;
inline constexpr std::size_t inlinedDepth = 64;
/// Scalars in one local variable or one copy.
inline constexpr std::uint32_t valueScalars = 1U << 14;
/// A step counts once for each thread, or once where all threads compute the same.
inline constexpr std::uint64_t runSteps = 16'000'000;
inline constexpr std::uint64_t entryPointSteps = 64'000'000;
/// After this many, no further values are tried.
inline constexpr std::uint64_t explorationSteps = 12'000'000;
/// That look for the values which lead to an access.
inline constexpr std::size_t searchRuns = 32;
/// Registers that differ between threads, times threads.
inline constexpr std::uint64_t threadValues = 1U << 23;

} // namespace hlsl_layout::limits
