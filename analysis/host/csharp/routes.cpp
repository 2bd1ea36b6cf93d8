#include "analysis/host/csharp/routes.h"

#include "analysis/files/paths.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout::csharp {
namespace {

/// Those whose objects have the type's fields.
Paths scriptsOf(const Node* type, Symbols& symbols) {
  Paths scripts;
  if (type && isTypeDeclaration(*type))
    for (const Node* relative : symbols.familyOf(*type))
      scripts.insert(relative->script->path());
  return scripts;
}

/// Unset if it may be any.
std::optional<Paths> shadersOf(const Value& receiver, Symbols& symbols, UnityAssets& assets) {
  switch (receiver.kind) {
  case ValueKind::NamedShader: return assets.shadersNamed(receiver.text);
  case ValueKind::Resource: return assets.shadersOfResource(receiver.text);
  case ValueKind::Serialized:
    return assets.shadersIn(scriptsOf(receiver.type.declaration, symbols), receiver.text);
  default: return std::nullopt;
  }
}

std::string wayOf(const Value& receiver) {
  if (receiver.kind == ValueKind::Serialized)
    return format("the asset that fills the field '{0}'", receiver.text);
  return receiver.kind == ValueKind::Resource ? "Resources.Load" : "Shader.Find";
}

/// A header may be part of any shader.
bool isInAudience(const std::string& file, Audience audience) {
  const std::string extension = extensionOf(file);
  if (audience == Audience::Compute)
    return extension != ".shader" && extension != ".raytrace";
  return audience == Audience::Everyone || extension != ".compute";
}

std::string factsOf(const HostBuffer& buffer) {
  std::string facts =
      format("{0} {1} {2} {3} {4} {5} {6}", buffer.name, buffer.where ? buffer.where.text() : "",
             buffer.stride.value_or(0), buffer.isPlaceholder, buffer.sizedType, buffer.isOnlySized,
             buffer.unknown ? llvm::StringRef(buffer.unknown->reason).split('(').first : "");
  for (const HostDeclaration& element : buffer.elements)
    facts += format(" {0} {1}", element.qualifiedName, element.type ? element.type->size : 0);
  return facts;
}

} // namespace

Routes::Routes(const Scripts& scripts, UnityAssets& assets) {
  if (llvm::none_of(scripts, [](const auto& script) {
        return script->mayMention("ComputeBuffer") || script->mayMention("GraphicsBuffer");
      }))
    return;
  Symbols symbols(scripts);
  ValueFlow flow(symbols);
  for (const BindCall& bind : findBindCalls(symbols, flow, scripts))
    routes_[bind.key].push_back(routeOf(bind, symbols, assets));
}

Routes::Suitability Routes::Route::suitabilityOf(const std::string& shader) const {
  const std::string& script = binding.file->path();
  return {beside.contains(shader), llvm::sys::path::stem(shader) == llvm::sys::path::stem(script),
          sharedFolders(shader, script)};
}

Routes::Route Routes::routeOf(const BindCall& bind, Symbols& symbols, UnityAssets& assets) {
  const Node& method = *lastNameOf(bind.call->child("function"));
  const bool isOneReceiver = bind.receivers.size() == 1 && !bind.isReceiverChosen;
  Route route{
      .audience = bind.audience,
      .isConstant = bind.isConstant,
      .isGlobal = method.text().starts_with("SetGlobal"),
      .kernels = bind.kernels,
      .binding = {.buffer = bind.buffer,
                  .call = method.where(),
                  .file = method.script->source(),
                  .certainty = isOneReceiver ? Certainty::Sure : Certainty::Likely,
                  .evidence = format("{0} in {1}", wordOf(&method), shortLocation(method.where()))},
      .isOpen = bind.receivers.empty()};
  for (const Value& receiver : bind.receivers) {
    const std::optional<Paths> shaders = shadersOf(receiver, symbols, assets);
    route.isOpen |= !shaders;
    for (const std::string& shader : shaders.value_or(Paths()))
      route.named.try_emplace(shader, wayOf(receiver));
  }
  // What else the receiver may be is most often a default for the same shader.
  route.isOpen &= route.named.empty();
  if (!route.isOpen)
    return route;

  route.beside = assets.shadersBeside(scriptsOf(enclosingType(method), symbols));
  const auto hasKernel = [&](const std::string& file) {
    return bind.kernels.empty() || extensionOf(file) != ".compute" ||
           llvm::any_of(bind.kernels, [&](const std::string& kernel) {
             return assets.factsOf(file).kernels.contains(kernel);
           });
  };
  for (const std::string& file : assets.declarersOf(bind.key))
    if (isInAudience(file, bind.audience) && hasKernel(file))
      route.declarers.emplace_back(route.suitabilityOf(file), file);
  llvm::sort(route.declarers, std::greater());
  return route;
}

std::optional<HostBinding> Routes::follow(const Route& route, const Unit& unit,
                                          const Buffer& buffer) {
  const std::string& shader = unit.mainFile().path();
  const std::optional<std::string>& kernel = unit.options.entryPoint;
  if (route.isConstant != buffer.holdsConstants() || !isInAudience(shader, route.audience) ||
      (kernel && !route.kernels.empty() && !route.kernels.contains(*kernel)))
    return std::nullopt;
  HostBinding binding = route.binding;
  if (const auto named = route.named.find(shader); named != route.named.end()) {
    binding.evidence += " and " + named->second;
    return binding;
  }
  if (!route.isOpen)
    return std::nullopt;

  const Suitability own = std::max(route.suitabilityOf(shader),
                                   route.suitabilityOf(buffer.contents.site.name.file->path()));
  const auto rival =
      llvm::find_if(route.declarers, [&](const auto& other) { return !unit.fileAt(other.second); });
  const bool isAlone = rival == route.declarers.end();
  if (route.isGlobal) {
    binding.certainty = isAlone || own >= rival->first ? Certainty::Likely : Certainty::Possible;
    return binding;
  }
  if (!isAlone && own < rival->first)
    return std::nullopt;
  const bool isBeside = std::get<0>(own);
  // Shaders need not state their registers, so the only one that does may not be meant.
  const bool leads =
      (isAlone || own > rival->first) && (isBeside || route.audience != Audience::RandomWrite);
  binding.certainty = leads ? Certainty::Likely : Certainty::Possible;
  binding.evidence += isBeside  ? " and a scene or prefab with both"
                      : isAlone ? ", as no other shader has that buffer"
                                : ", as no shader with that buffer lies nearer";
  return binding;
}

std::string Routes::facts() const {
  std::vector<std::string> lines;
  for (const auto& [key, routes] : routes_)
    for (const Route& route : routes) {
      std::string& line = lines.emplace_back(
          format("{0} {1} {2} {3} {4} {5} {6} {7} {8} {9}", key, route.binding.file->path(),
                 route.binding.call.text(), static_cast<int>(route.audience),
                 static_cast<int>(route.binding.certainty), route.isConstant, route.isOpen,
                 llvm::join(route.kernels, ","), llvm::join(route.beside, ","),
                 factsOf(*route.binding.buffer)));
      for (const auto& [shader, way] : route.named)
        line += format(" {0} {1}", shader, way);
      for (const std::string& declarer : llvm::make_second_range(route.declarers))
        line += ' ' + declarer;
    }
  llvm::sort(lines);
  return llvm::join(lines, "\n");
}

llvm::ArrayRef<Routes::Route> Routes::routesFor(const std::string& key) const {
  const auto found = routes_.find(key);
  if (found == routes_.end())
    return {};
  return found->second;
}

std::vector<HostBinding> Routes::bindingsOf(const Unit& unit, const Buffer& buffer) const {
  std::vector<HostBinding> bindings;
  const llvm::ArrayRef<Route> byName = routesFor(buffer.name());
  for (const Route& route : byName)
    if (std::optional<HostBinding> binding = follow(route, unit, buffer))
      bindings.push_back(std::move(*binding));
  if (!buffer.binding || buffer.binding->letter != 'u')
    return bindings;
  for (const Route& route : routesFor(slotKey(buffer.binding->number))) {
    const bool hasSameName = llvm::any_of(
        byName, [&](const Route& other) { return other.binding.buffer == route.binding.buffer; });
    std::optional<HostBinding> binding = follow(route, unit, buffer);
    if (binding && hasSameName) {
      binding = route.binding;
      binding->evidence += " and the name that it is bound to elsewhere";
    }
    if (binding)
      bindings.push_back(std::move(*binding));
  }
  return bindings;
}

} // namespace hlsl_layout::csharp
