#pragma once

#include <cstddef>
#include <cstdint>

/// Bounds on one unit's work, far above real use. `docs/contributing/limits.md` lists them.
namespace hlsl_layout::limits {

inline constexpr std::uint64_t fileBytes = 32ULL << 20;
inline constexpr std::size_t includeDepth = 200;
inline constexpr std::size_t includeCount = 20'000;
inline constexpr std::uint64_t includedBytes = 256ULL << 20;
/// Counts tokens in directives and macro arguments too.
inline constexpr std::uint64_t preprocessedTokens = 8'000'000;
/// A token counts once more for each so many of its bytes, since pasting can double its length.
inline constexpr std::size_t bytesPerToken = 32;
/// How many tokens one macro call may take before it yields its next token.
inline constexpr std::uint64_t macroCallTokens = 1'000'000;
/// Stack that nested macro calls and `#if` expressions may take.
inline constexpr std::size_t preprocessorStackBytes = 1U << 20;
/// The same for one declaration's expressions and template arguments.
inline constexpr std::size_t parserStackBytes = 4U << 20;
/// Brackets in brackets, and structs in structs.
inline constexpr std::size_t nesting = 256;
inline constexpr std::size_t callDepth = 1'000;
inline constexpr std::size_t followedCalls = 1'000'000;
/// Sets of macros that are tried, to bring out the entry points behind `#if`.
inline constexpr std::size_t hiddenEntryTrials = 32;
/// Aliases of aliases, and in C++ structs in structs, while they are parsed. It lies above the
/// depth that Clang allows to templates, which make such chains.
inline constexpr std::size_t typeChain = 2'000;
/// Of one type, once all are spelled out.
inline constexpr std::uint64_t templateArguments = 100'000;
/// In one expression, outside its brackets. Clang walks the tree of them by recursion.
inline constexpr std::size_t chainedOperators = 4'000;
/// Between two semicolons.
inline constexpr std::size_t statementTokens = 500'000;
inline constexpr std::size_t cppMacroCalls = 2'000'000;
inline constexpr unsigned templateDepth = 256;
inline constexpr std::size_t templateInstances = 50'000;
/// Members of all buffers once nested structs are spelled out; an array counts once.
inline constexpr std::uint64_t flattenedMembers = 500'000;
inline constexpr std::uint64_t typeBytes = 1ULL << 40;
/// Runs of scalars once arrays are spelled out too, as the mirror check needs them.
inline constexpr std::uint64_t spelledOutSpans = 1'000'000;
inline constexpr std::size_t variantsPerFile = 100'000;
inline constexpr std::size_t listedNumbers = 100'000;

} // namespace hlsl_layout::limits
