#include "analysis/measure/calls/slots.h"

#include "analysis/files/paths.h"
#include "analysis/measure/calls/host_sizes.h"
#include "analysis/measure/calls/slot_check.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

/// A build that we do not see may shift registers to bindings, and does so by at least this.
constexpr std::uint64_t leastShift = 10;

class SlotChecker {
public:
  SlotChecker(const Analysis& analysis, TracedProgram& program, const BufferLayout& layout)
      : analysis_(analysis), program_(program), layout_(layout),
        isVulkan_(analysis.unit.options.spirv) {}

  /// Unset if the buffer declares no slot, or there is nothing to set it against.
  std::optional<SlotCheck> check() && {
    if (!findDeclared())
      return std::nullopt;
    std::optional<SlotCheck> byPipelines = checkPipelines();
    if (byPipelines && byPipelines->verdict == Verdict::Differs)
      return byPipelines;
    for (const Mirror& mirror : analysis_.mirrors)
      if (const HostStruct* host =
              mirror.buffer == layout_.buffer ? program_.structOf(mirror) : nullptr)
        partners_.emplace_back(host, &mirror);
    std::optional<SlotCheck> byBinds;
    // Any of its twins will do.
    for (const auto& [host, mirror] : partners_)
      if (SlotCheck one = checkBinds(*host, *mirror); !byBinds || one.verdict == Verdict::Matches)
        byBinds = std::move(one);
    return byBinds && (byBinds->verdict != Verdict::Unknown || !byPipelines) ? byBinds
                                                                             : byPipelines;
  }

private:
  /// Where none states a register, FXC and DXC alike number those that are read in their order.
  std::optional<Register> chosenByCompiler() {
    constexpr std::size_t mostSlots = 14;
    const auto& functions = analysis_.unit.pipeline->stageFunctions;
    // What could not be read may be a buffer that comes first.
    if (!analysis_.unit.problems.empty())
      return std::nullopt;
    std::vector<const BufferLayout*> all;
    for (const BufferLayout& other : analysis_.buffers) {
      const Buffer& buffer = *other.buffer;
      if (buffer.kind != BufferKind::Constant)
        continue;
      if (buffer.binding || other.unknown || buffer.name() == "$Globals" || all.size() == mostSlots)
        return std::nullopt;
      all.push_back(&other);
    }
    const auto hasPartner = [&](const Mirror& mirror) {
      return mirror.buffer == layout_.buffer && program_.structOf(mirror);
    };
    const auto isRead = [&](const BufferLayout* one) {
      return program_.reads().readsAnyOf(*one, functions.front().where);
    };
    const auto own = llvm::find(all, &layout_);
    if (llvm::none_of(analysis_.mirrors, hasPartner) ||
        (own != all.begin() && (functions.size() != 1 || !std::all_of(all.begin(), own, isRead))))
      return std::nullopt;
    return Register{'b', static_cast<std::uint32_t>(own - all.begin())};
  }

  bool findDeclared() {
    std::optional<Register> binding = layout_.buffer->binding;
    for (const auto& [name, stated] : analysis_.unit.pipeline->vulkanBindings)
      if (name == layout_.buffer->contents.site.name) {
        binding = stated;
        isStatedForVulkan_ = true;
      }
    if (!binding && !isVulkan_)
      binding = chosenByCompiler();
    declared_ = binding.value_or(Register());
    return binding && binding->letter == 'b';
  }

  std::string nameOf(std::uint64_t number, std::uint64_t space) const {
    return format(isVulkan_    ? "binding {0} of set {1}"
                  : space == 0 ? "b{0}"
                               : "b{0} in space{1}",
                  number, space);
  }

  SlotCheck result(Verdict verdict, std::string reason, const SourceRange& where = {}) {
    return {layout_.buffer, nameOf(declared_.number, declared_.space), verdict, std::move(reason),
            program_.kept(where)};
  }

  /// DXC drops a buffer that the entry point does not read.
  bool isReadBy(const ShaderUse& use) {
    return program_.reads().readsAnyOf(layout_, use.entry ? use.entry->where : SourceRange());
  }

  bool mayBeShifted(const HostPipeline& pipeline) {
    const auto shifts = [](llvm::StringRef argument) {
      return argument.starts_with("-fvk-") &&
             (argument.contains("shift") || argument.contains("bind"));
    };
    return isVulkan_ && !isStatedForVulkan_ &&
           (llvm::any_of(program_.job().args, shifts) ||
            llvm::any_of(pipeline.parameters, [&](const HostSize& one) {
              return program_.valueOf(one.slot).value_or(0) >= leastShift;
            }));
  }

  std::string describeLack(const HostPipeline& pipeline) {
    const char* holder = isVulkan_ ? "pipeline layout" : "root signature";
    std::vector<std::string> others;
    for (const HostSize& one : pipeline.parameters) {
      if (mayServe(one, declared_, program_))
        return format(one.kind == HostSizeKind::OtherSlot
                          ? "its {0} ({1}) has an image or a sampler there"
                          : "its {0} ({1}) shows that only to other stages",
                      holder, shortLocation(one.where));
      if (one.kind != HostSizeKind::OtherSlot && one.kind != HostSizeKind::PushRange)
        if (std::string name = nameOf(program_.valueOf(one.slot).value_or(0),
                                      program_.valueOf(one.space).value_or(0));
            !llvm::is_contained(others, name))
          others.push_back(std::move(name));
    }
    return format(others.empty() ? "its {0} ({1}) takes no buffer"
                                 : "its {0} ({1}) takes buffers only at {2}",
                  holder, shortLocation(pipeline.where), llvm::join(others, ", "));
  }

  /// Whether the root signatures or layouts with which it runs have such a slot at all.
  std::optional<SlotCheck> checkPipelines() {
    if (!analysis_.unit.pipeline->rootSignatures.empty())
      return std::nullopt;
    const HostFacts& facts = program_.factsOfShader();
    std::optional<SlotCheck> lack;
    for (const HostPipeline& pipeline : facts.pipelines)
      for (const HostShader& shader : pipeline.shaders) {
        const std::optional<ShaderUse> use =
            pipeline.isVulkan == isVulkan_ ? program_.useOf(shader) : std::nullopt;
        if (!use)
          continue;
        for (const HostSize& one : pipeline.parameters)
          if (one.kind != HostSizeKind::OtherSlot && one.stages.overlaps(use->stages) &&
              mayServe(one, declared_, program_))
            return program_.valueOf(one.slot) && program_.valueOf(one.space)
                       ? result(Verdict::Matches, "", one.where)
                       : result(Verdict::Unknown, "a slot is known only at run time", one.where);
        if (!facts.isWhole)
          return result(Verdict::Unknown, "too many files bear on it", pipeline.where);
        if (!pipeline.hasAllSlots || mayBeShifted(pipeline))
          return result(Verdict::Unknown, "not all slots of its pipeline are known",
                        pipeline.where);
        if (!lack && use->entry && isReadBy(*use))
          lack = result(Verdict::Differs, describeLack(pipeline), pipeline.where);
      }
    return lack;
  }

  bool isAtDeclared(const HostBind& bind) {
    return program_.valueOf(bind.slot) == declared_.number &&
           program_.valueOf(bind.space) == declared_.space;
  }

  /// Null if the shader is not seen to read the buffer while it is bound.
  std::optional<ShaderUse> readerOf(const HostBind& bind) {
    for (const HostShader& shader : bind.users)
      if (const std::optional<ShaderUse> use = program_.useOf(shader);
          use && use->entry && isReadBy(*use))
        return use;
    return std::nullopt;
  }

  /// The shader has another buffer there, which takes the same struct.
  bool isForOtherBuffer(const HostBind& bind, const HostStruct& host) {
    return llvm::any_of(analysis_.mirrors, [&](const Mirror& other) {
      return program_.structOf(other) == &host && other.buffer != layout_.buffer &&
             (!other.buffer->binding ||
              other.buffer->binding->number == program_.valueOf(bind.slot));
    });
  }

  /// The stages in which the program is seen to run the shader, and it reads the buffer.
  Stages readingStages() {
    Stages stages{0};
    for (const HostShader& shader : program_.factsOfShader().shaders)
      if (const std::optional<ShaderUse> use = program_.useOf(shader); use && isReadBy(*use))
        stages.bits |= use->entry ? use->stages.bits : Stages().bits;
    const ShaderUse own = program_.ownUse();
    if (stages.bits == 0 && isReadBy(own))
      stages = own.stages;
    // Of the stages that a unit may have, only this one is told by its outputs for sure.
    const auto& functions = analysis_.unit.pipeline->stageFunctions;
    if (functions.size() == 1 && functions.front().stage == Stage::Pixel &&
        functions.front().name == "main")
      stages.bits &= Stages::only(Stage::Pixel).bits;
    return stages;
  }

  /// What else goes to the declared slot could be what the shader is meant to get.
  bool hasRival(const HostBind& bind, const Mirror& mirror) {
    if (bind.contents.empty())
      return true;
    return mirror.grade != Grade::Certain &&
           llvm::any_of(bind.contents, [&](const HostStruct* other) {
             std::optional<Unknown> unknown;
             const auto type = program_.typeOf({other}, unknown);
             return (!type || type->size == mirror.host->size || !mirror.mismatches.empty()) &&
                    llvm::none_of(analysis_.mirrors, [&](const Mirror& one) {
                      return program_.structOf(one) == other;
                    });
           });
  }

  SlotCheck boundAt(const HostBind& bind, const HostStruct& host) {
    return result(Verdict::Differs,
                  format("'{3}' binds its struct '{0}' to {1} ({2})",
                         host.name.empty() ? host.qualifiedName : host.name,
                         nameOf(*program_.valueOf(bind.slot), *program_.valueOf(bind.space)),
                         shortLocation(bind.where), bind.function),
                  bind.where);
  }

  SlotCheck checkBinds(const HostStruct& host, const Mirror& mirror) {
    if (isVulkan_)
      return result(Verdict::Unknown, "what a descriptor set holds is not followed");
    const HostFacts& facts = program_.factsOf(host);
    std::vector<const HostBind*> right;
    std::vector<const HostBind*> wrong;
    const char* doubt =
        facts.isWhole ? "no call is seen to bind its struct" : "too many files bear on it";
    for (const HostBind& bind : facts.binds) {
      if (!llvm::is_contained(bind.contents, &host))
        continue;
      if (!program_.valueOf(bind.slot) || !program_.valueOf(bind.space))
        return result(Verdict::Unknown, "the slot that its buffer goes to was not traced",
                      bind.where);
      if (isAtDeclared(bind))
        right.push_back(&bind);
      else if (bind.contents.size() > 1)
        doubt = "the buffer that is bound may hold other structs";
      else if (!isForOtherBuffer(bind, host))
        wrong.push_back(&bind);
    }
    if (wrong.empty() || !facts.isWhole)
      return right.empty() ? result(Verdict::Unknown, doubt)
                           : result(Verdict::Matches, "", right.front()->where);
    const auto isForShader = [&](const HostBind& bind) {
      return llvm::any_of(bind.users,
                          [&](const HostShader& one) { return program_.useOf(one).has_value(); });
    };
    // It may be bound once for good. What one draw binds for itself excuses no other.
    for (const HostBind* bind : wrong)
      if (const std::optional<ShaderUse> use = readerOf(*bind);
          use && program_.useOf(bind->users.front()) &&
          llvm::none_of(right, [&](const HostBind* other) {
            return other->stages.overlaps(use->stages) &&
                   (other->hasOtherUsers || (bind->hasTwin && isForShader(*other)));
          }))
        return boundAt(*bind, host);
    const Stages stages = readingStages();
    for (const HostBind* bind : right)
      if (bind->stages.overlaps(stages) || stages.bits == 0)
        return result(Verdict::Matches, "", bind->where);
    const bool isContested = llvm::any_of(facts.binds, [&](const HostBind& bind) {
      return bind.stages.overlaps(stages) && !llvm::is_contained(bind.contents, &host) &&
             program_.valueOf(bind.slot).value_or(
                 bind.contents.empty() ? declared_.number : UINT64_MAX) == declared_.number &&
             hasRival(bind, mirror);
    });
    for (const HostBind* bind : wrong)
      if (!bind->isOfSignature && bind->stages.overlaps(stages) &&
          (bind->hasOtherUsers || isForShader(*bind)) && !isContested &&
          !program_.loaders().empty() &&
          isInside(bind->where.file->path(), program_.surroundings().home))
        return boundAt(*bind, host);
    return result(Verdict::Unknown, "its struct is bound elsewhere, but perhaps for other shaders",
                  wrong.front()->where);
  }

  const Analysis& analysis_;
  TracedProgram& program_;
  const BufferLayout& layout_;
  bool isVulkan_;
  Register declared_;
  bool isStatedForVulkan_ = false;
  std::vector<std::pair<const HostStruct*, const Mirror*>> partners_;
};

} // namespace

void addSlotChecks(Analysis& analysis, TracedProgram& program) {
  for (const BufferLayout& layout : analysis.buffers)
    if (const Buffer& buffer = *layout.buffer; buffer.kind == BufferKind::Constant &&
                                               !buffer.isLocal && !buffer.isShaderRecord &&
                                               !layout.unknown)
      if (std::optional<SlotCheck> check = SlotChecker(analysis, program, layout).check())
        analysis.slots.push_back(std::make_shared<const SlotCheck>(std::move(*check)));
}

} // namespace hlsl_layout
