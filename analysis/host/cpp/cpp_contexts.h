#pragma once

#include "analysis/builds/hint_finder.h"
#include "analysis/host/cpp/clang/cpp_cache.h"
#include "analysis/host/cpp/setup/type_homes.h"
#include "analysis/host/cpp/skeleton/translation.h"
#include "analysis/host/model/host_program.h"
#include "analysis/host/model/host_settings.h"

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace hlsl_layout {

/// What is worth keeping from one index to the next.
struct CppMemory {
  CppCache cache;
  /// Guards the rest, and each `CppContexts` that uses it.
  std::mutex translating;
  cpp::Translator translator;
  /// By flags.
  std::map<std::vector<std::string>, std::string> predefined;
};

/// A file as its compiler would come to it.
struct CppContext {
  cpp::Translation translation;
  /// For Sema: the target, the language and the packing.
  std::vector<std::string> flags;
  /// Flags that move bytes, and that only some builds pass.
  std::vector<std::string> possibleFlags;
  /// All that is certain, for a compiler that preprocesses by itself.
  std::shared_ptr<const std::vector<std::string>> command;
  /// Null if there is none.
  std::shared_ptr<const SourceFile> database;
  /// Sorted: what was read, and where missing includes might appear.
  std::shared_ptr<const std::vector<std::string>> paths;
};

/// Works out how each file of a tree is compiled: in which source file, with which flags and after
/// which headers. The caller holds `CppMemory::translating`.
class CppContexts {
public:
  /// The source file that a header is best read in, or empty.
  using IncluderFinder = std::function<std::string(const std::string& header)>;

  CppContexts(const FileTree& tree, CppMemory& memory, IncluderFinder findIncluder)
      : tree_(tree), memory_(memory), findIncluder_(std::move(findIncluder)), hints_(tree) {}

  /// `includeFirst` has the project's too. Throws `InputError`.
  std::shared_ptr<const CppContext> contextOf(const std::string& file,
                                              const std::vector<std::string>& includeFirst,
                                              const HostSettings& settings, SourceStore& store);
  /// The source file that it is read in; empty for a source, or if there is none. It needs no lock.
  std::string includerOf(const std::string& file) const;
  /// The nearest file with a usual name for a precompiled header, or empty.
  std::string usualPrecompiledHeader(const std::string& file) const;
  /// As `cpp::homeOfType`. It needs no lock.
  std::string homeOfType(llvm::StringRef name, cpp::Rivals rivals,
                         llvm::function_ref<const HostFile*(const std::string&)> fileAt) const;

private:
  struct Recent {
    std::string file;
    std::vector<std::string> includeFirst;
    CppSettings settings;
    std::string folder;
    std::shared_ptr<const CppContext> context;
  };

  CppContext translate(const std::string& file, const std::string& main,
                       const std::vector<std::string>& includeFirst, const HostSettings& settings,
                       SourceStore& store);
  const std::string& predefinedFor(const std::vector<std::string>& flags);

  const FileTree& tree_;
  CppMemory& memory_;
  IncluderFinder findIncluder_;
  BuildHintFinder hints_;
  /// By include folders.
  std::map<std::vector<std::string>, cpp::IncludeSearch> searches_;
  std::list<Recent> recent_;
  mutable std::mutex homing_;
  mutable std::map<std::pair<std::string, cpp::Rivals>, std::string> homes_;
};

} // namespace hlsl_layout
