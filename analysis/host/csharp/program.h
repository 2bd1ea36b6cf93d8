#pragma once

#include "analysis/host/csharp/routes.h"
#include "analysis/host/model/host_program.h"

namespace hlsl_layout::csharp {

/// A tree's scripts at one time, and the buffers that they bind.
class Program : public HostProgram {
public:
  /// The present text of a file, or null. `earlier` is the one that was read last, or null.
  using Reader = llvm::function_ref<std::shared_ptr<const SourceFile>(
      const std::string& path, const std::shared_ptr<const SourceFile>& earlier)>;

  /// `paths` are all of a tree. It gives `earlier`, which may be null, if nothing has changed.
  static std::shared_ptr<Program> read(const std::set<std::string>& paths,
                                       const std::shared_ptr<Program>& earlier, Reader reader);

  Program(std::set<std::string> paths, Scripts scripts, const Program* earlier)
      : paths_(std::move(paths)), scripts_(std::move(scripts)),
        assets_(paths_, earlier ? &earlier->assets_ : nullptr), routes_(scripts_, assets_) {}

  std::shared_ptr<const HostLayout> layoutOf(const HostStruct& host, const HostSettings& settings,
                                             SourceStore& store, bool mayParse) override;
  std::shared_ptr<const HostLayout> layoutOf(const HostTarget& target, const HostSettings& settings,
                                             SourceStore& store, bool mayParse) override;
  std::vector<HostBinding> bindingsOf(const Unit& unit, const Buffer& buffer) const override {
    return routes_.bindingsOf(unit, buffer);
  }
  const Routes& routes() const { return routes_; }

private:
  HostLayout layOutAsCopied(const HostTarget& target, SourceStore& store) const;

  std::set<std::string> paths_;
  Scripts scripts_;
  UnityAssets assets_;
  Routes routes_;
  std::mutex mutex_;
  /// By path and name.
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const HostLayout>> layouts_;
};

} // namespace hlsl_layout::csharp
