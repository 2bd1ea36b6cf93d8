#pragma once

#include "analysis/host/csharp/buffer_uses.h"
#include "analysis/host/csharp/unity_assets.h"

namespace hlsl_layout::csharp {

/// Which shaders each buffer that the scripts bind can reach. It never changes, so threads may
/// share it.
class Routes {
public:
  Routes(const Scripts& scripts, UnityAssets& assets);

  std::vector<HostBinding> bindingsOf(const Unit& unit, const Buffer& buffer) const;
  /// All that they say, without places. Edits that leave it equal change no binding.
  std::string facts() const;

private:
  /// How well a shader's file suits a call that does not name it: it is used where the script is,
  /// it has the script's name, and the folders that they share.
  using Suitability = std::tuple<bool, bool, std::size_t>;

  struct Route {
    Audience audience = Audience::Everyone;
    bool isConstant = false;
    bool isGlobal = false;
    std::set<std::string> kernels;
    /// Its evidence is the call alone.
    HostBinding binding;
    /// The shaders that the code or the assets name, with how they do.
    std::map<std::string, std::string> named;
    /// The receiver may be yet another shader.
    bool isOpen = false;
    /// The rest is for an open route.
    Paths beside;
    /// The files that declare the buffer, the most suitable first.
    std::vector<std::pair<Suitability, std::string>> declarers;

    Suitability suitabilityOf(const std::string& shader) const;
  };

  static Route routeOf(const BindCall& bind, Symbols& symbols, UnityAssets& assets);
  static std::optional<HostBinding> follow(const Route& route, const Unit& unit,
                                           const Buffer& buffer);
  llvm::ArrayRef<Route> routesFor(const std::string& key) const;

  /// By `BindCall::key`.
  llvm::StringMap<std::vector<Route>> routes_;
};

} // namespace hlsl_layout::csharp
