#include "analysis/frontend/pipeline/pipeline_reader.h"

#include "analysis/frontend/pipeline/byte_addresses.h"
#include "analysis/frontend/pipeline/stage_functions.h"
#include "analysis/frontend/typed/exact_types.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

class PipelineReader {
public:
  PipelineReader(const Unit& unit, Calls& calls, DeclaredTypes& types)
      : unit_(unit), calls_(calls), outline_(calls.program().outline()), tokens_(outline_.tokens()),
        types_(types) {}

  Pipeline read() {
    for (DeclarationId id = 0; id < outline_.size(); ++id) {
      const Declaration& declaration = outline_[id];
      if (declaration.kind == DeclarationKind::Function && declaration.hasBody)
        readFunction(id);
      else if (!declaration.initializer.empty() && outline_.isGlobal(id))
        readInitialized(id);
      if (unit_.options.spirv)
        readVulkanBinding(id);
    }
    for (TokenIndex at = 0; at < tokens_.size() && !pipeline_.initializedGlobals.empty();
         at = tokens_.after(at))
      pipeline_.isEffect |= llvm::StringRef(tokens_.text(at)).starts_with_insensitive("technique");
    pipeline_.badByteAddresses = findBadByteAddresses(calls_, unit_.options);
    pipeline_.stageFunctions = findStageFunctions(outline_, calls_.program().lookup());
    return std::move(pipeline_);
  }

private:
  void readFunction(DeclarationId id) {
    const auto signature = findAttribute(tokens_, outline_[id], "RootSignature");
    const bool isMesh = findAttribute(tokens_, outline_[id], "outputtopology") &&
                        findAttribute(tokens_, outline_[id], "numthreads");
    if ((!signature && !isMesh) || !isCompiled(id))
      return;
    if (signature)
      addRootSignature(id, *signature);
    if (isMesh)
      addMeshShader(id);
  }

  void readVulkanBinding(DeclarationId id) {
    if (!outline_.is(id, DeclarationKind::Block) && !outline_.isGlobal(id))
      return;
    const auto arguments = findAttribute(tokens_, outline_[id], "binding");
    if (!arguments)
      return;
    const std::vector<TokenSpan> numbers = tokens_.splitList(*arguments);
    const auto number = literalIn(tokens_, numbers.empty() ? TokenSpan() : numbers[0]);
    const auto set = numbers.size() > 1 ? literalIn(tokens_, numbers[1]) : 0U;
    pipeline_.vulkanBindings.emplace_back(
        outline_.siteOf(id).name,
        number && set ? std::optional(Register{'b', *number, *set}) : std::nullopt);
  }

  /// Where arguments name the entry point, the others are not part of the unit.
  bool isCompiled(DeclarationId id) const {
    const CompileOptions& options = unit_.options;
    const bool isNamed =
        options.profile ? options.profile->stage != Stage::Library : options.entryPoint.has_value();
    return !isNamed || (!unit_.entryPoints.empty() &&
                        unit_.entryPoints.front().site.name == outline_.siteOf(id).name);
  }

  void addRootSignature(DeclarationId id, TokenSpan literals) {
    RootSignature signature{.name = outline_.qualifiedName(id),
                            .nameSite = outline_.siteOf(id).name,
                            .where = tokens_.rangeOf(literals),
                            .isSubobject = outline_.isGlobal(id),
                            .isLocal = tokens_.is(outline_[id].type.begin, "LocalRootSignature")};
    for (TokenIndex at = literals.begin; at < literals.end; ++at) {
      if (tokens_.kind(at) != TokenKind::Text)
        return;
      signature.text += llvm::StringRef(tokens_.text(at)).trim('"');
    }
    pipeline_.rootSignatures.push_back(std::move(signature));
  }

  void addMeshShader(DeclarationId id) {
    MeshShader mesh{.name = outline_.qualifiedName(id), .where = outline_.siteOf(id).name};
    const DeclarationId scope =
        outline_.is(id + 1, DeclarationKind::GroupsharedLimit) ? id + 2 : id + 1;
    if (!outline_.is(scope, DeclarationKind::LocalScope))
      return;
    outline_.forEachChild(scope, [&](DeclarationId part) {
      if (outline_[part].localUse == LocalUse::MeshOutput)
        mesh.outputs.push_back(types_.fieldOf(part, mesh.unknown).type);
      else if (outline_[part].localUse == LocalUse::MeshPayload)
        mesh.payload = types_.fieldOf(part, mesh.unknown).type;
    });
    pipeline_.meshShaders.push_back(std::move(mesh));
  }

  void readInitialized(DeclarationId id) {
    const Declaration& declaration = outline_[id];
    const TokenIndex type = declaration.type.begin;
    if (tokens_.is(type, "GlobalRootSignature", "LocalRootSignature")) {
      if (const auto items = tokens_.splitList(tokens_.inside(declaration.initializer.begin));
          items.size() == 1)
        addRootSignature(id, items.front());
    } else if (tokens_.is(type, "RaytracingShaderConfig")) {
      addShaderConfig(id);
    } else if (losesInitializer(id)) {
      const Site site = outline_.siteOf(id);
      pipeline_.initializedGlobals.push_back(
          {.name = outline_.qualifiedName(id),
           .site = site,
           .isConst = declaration.isConst,
           .isArray = !declaration.suffix.empty(),
           .start =
               tokens_.isInMacro(declaration.statement.begin) || site.sharesStatement
                   ? SourceRange{}
                   : SourceRange{site.statement.file, site.statement.begin, site.statement.begin}});
    }
  }

  bool losesInitializer(DeclarationId id) {
    const Declaration& declaration = outline_[id];
    if (declaration.isStatic() || declaration.isGroupshared ||
        !declaration.templateHeader.empty() || outline_.blockOf(id) != noDeclaration)
      return false;
    // An attribute, a semantic, an annotation or one of these words says that the host sets it.
    for (TokenIndex at = declaration.statement.begin; at < declaration.type.begin; ++at)
      if (tokens_.is(at, "[", "uniform", "extern", "shared"))
        return false;
    const RoughType::Kind kind = calls_.types().ofDeclaration(id).kind;
    return declaration.suffix.end + 1 == declaration.initializer.begin &&
           !tokens_.is(declaration.initializer.end, ":") &&
           (kind == RoughType::Kind::Number || kind == RoughType::Kind::Struct);
  }

  void addShaderConfig(DeclarationId id) {
    const TokenIndex open = outline_[id].initializer.begin;
    const std::vector<TokenSpan> sizes = tokens_.splitList(tokens_.inside(open));
    if (!tokens_.is(open, "{") || sizes.size() != 2)
      return;
    ExactTypes exact(calls_.program(), unit_.options);
    pipeline_.shaderConfigs.push_back({outline_.qualifiedName(id), outline_.siteOf(id).name,
                                       exact.evaluate(sizes[0], id), exact.evaluate(sizes[1], id)});
  }

  const Unit& unit_;
  Calls& calls_;
  const Outline& outline_;
  const Tokens& tokens_;
  DeclaredTypes& types_;
  Pipeline pipeline_;
};

} // namespace

Pipeline readPipeline(const Unit& unit, Calls& calls, DeclaredTypes& types) {
  return PipelineReader(unit, calls, types).read();
}

} // namespace hlsl_layout
