#pragma once

#include "analysis/codegen/csharp_writer.h"
#include "analysis/model/severity.h"
#include "analysis/project/settings.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Each command returns its exit status, or throws `InputError`, which is status 2.
namespace hlsl_layout {

inline constexpr int usageStatus = 2;

struct Inputs {
  std::vector<std::string> paths;
  /// What follows `--`.
  std::vector<std::string> dxcArguments;
  /// Each unit is compared with the other of D3D and Vulkan.
  bool portable = false;
  /// 0 is one for each core.
  std::size_t threads = 0;
  bool heedsBaselines = true;
  /// A path that is a header or host code stands for the shaders that depend on it.
  bool followsDependents = false;
  /// False for a command that writes layouts down, which no guess at a build may add to.
  bool takesExtraVariants = true;
};

enum class ShowFormat : std::uint8_t { Text, Json, Html, Llvm };

int runShow(const Inputs& inputs, ShowFormat kind);

enum class CheckFormat : std::uint8_t { Text, Msvc, Json, Sarif, GitHub };

struct Shard {
  /// From 1.
  std::size_t index = 1;
  std::size_t count = 1;
};

struct CheckOptions {
  CheckFormat format = CheckFormat::Text;
  Severity failOn = Severity::Error;
  Shard shard;
  bool fix = false;
  bool unsafeFixes = false;
  /// On a terminal, `info` findings are otherwise only counted.
  bool listsInfo = false;
};

int runCheck(Inputs inputs, const CheckOptions& options);

enum class PairsFormat : std::uint8_t { Text, Json };

struct PairsOptions {
  PairsFormat format = PairsFormat::Text;
  /// Name the inferred pairs in the project file.
  bool accepts = false;
  /// A buffer or struct whose partner is wrong.
  std::optional<std::string> rejected;
  /// "FILE:LINE" of that partner; empty for all of them.
  std::string partner;
  /// A buffer or struct whose candidates are to be shown.
  std::optional<std::string> explained;
};

int runPairs(const Inputs& inputs, const PairsOptions& options);

/// Without a name, it lists the rules.
int runExplain(const std::string& name);

/// 1 if a layout is unknown; that shader's entry then stays as it was.
int runLock(Inputs inputs);

int runBaseline(Inputs inputs);

int runInit();

/// What is set here wins over the project file.
struct HeaderOptions {
  std::optional<TypeMap> types;
  /// If set, the structs are C#.
  std::optional<CSharpTypes> csharp;
  std::optional<std::string> cppNamespace;
  bool roundsUp = false;
};

int runHeader(const Inputs& inputs, const HeaderOptions& options);

} // namespace hlsl_layout
