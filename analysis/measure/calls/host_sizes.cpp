#include "analysis/measure/calls/host_sizes.h"

#include "analysis/host/model/words.h"
#include "analysis/measure/sizes/shader_sizes.h"
#include "analysis/model/text.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

// The rules' pages name the source of each.
constexpr std::uint64_t rootConstantBytes = 4;
constexpr std::uint64_t byteWidthGranule = 16;
constexpr std::uint64_t constantViewGranule = 256;

using HostSizes = std::vector<const HostSize*>;

/// What the host program grants at one place.
struct Grant {
  std::uint64_t bytes = 0;
  std::string name;
  SourceRange where;
  std::optional<Unknown> unknown;
  /// Null where the program is seen to grant nothing, or sets a whole struct.
  const HostSize* size = nullptr;
  std::uint64_t start = 0;
};

bool setsRootConstants(llvm::StringRef callee) {
  return callee.contains("RootConstants") || callee.contains("Root32BitConstants") ||
         callee.ends_with("ConstantArray");
}

std::uint64_t unitOf(HostSizeKind kind) {
  return kind == HostSizeKind::RootConstants || kind == HostSizeKind::RootWrite ? rootConstantBytes
                                                                                : 1;
}

template <typename Sizes>
HostSizes thoseOf(const Sizes& sizes, HostSizeKind kind,
                  llvm::function_ref<bool(const HostSize&)> isWanted) {
  HostSizes found;
  for (const HostSize& size : sizes)
    if (size.kind == kind && isWanted(size))
      found.push_back(&size);
  return found;
}

/// Its members are the arguments of the indirect command, in their order.
bool isRecordOf(const HostSize& signature, const HostStruct& host) {
  if (signature.arguments.empty() || signature.arguments.back().empty())
    return false;
  const auto isOfType = [](llvm::StringRef word, const WrittenMember& member) {
    std::string type = llvm::StringRef(member.typeName).upper();
    std::erase(type, '_');
    return llvm::StringRef(type).contains(word);
  };
  return host.members.size() >= signature.arguments.size() &&
         llvm::equal(signature.arguments,
                     llvm::ArrayRef(host.members).take_front(signature.arguments.size()), isOfType);
}

class HostSizeFinder {
public:
  HostSizeFinder(Analysis& analysis, TracedProgram& program)
      : analysis_(analysis), program_(program), stages_(program.ownUse().stages) {
    for (const Mirror& mirror : analysis.mirrors)
      if (const HostStruct* host = program.structOf(mirror))
        partners_[mirror.buffer].push_back({&mirror, host});
  }

  void find() {
    const bool isForVulkan = analysis_.unit.options.spirv;
    for (const BufferLayout& layout : analysis_.buffers) {
      const BufferKind kind = layout.buffer->kind;
      if (layout.unknown)
        continue;
      // Each backend may have a copy of the struct.
      const std::vector<Partner> partners = partners_.lookup(layout.buffer);
      const Partner partner = partners.empty() ? Partner() : partners.front();
      if (kind == BufferKind::PushConstant)
        addPushConstants(layout, partner);
      if (isForVulkan)
        continue;
      if (kind == BufferKind::Constant) {
        addRootConstants(layout, partner);
        for (const Partner& one : partners)
          addBufferSizes(layout, one);
      }
      if (kind == BufferKind::Structured)
        addStrides(layout, partner);
      if (kind == BufferKind::RayPayload)
        addConfigured(SizeKind::RayPayload, HostSizeKind::RayPayload, layout);
      if (kind == BufferKind::RayAttributes)
        addConfigured(SizeKind::RayAttributes, HostSizeKind::RayAttributes, layout);
    }
  }

private:
  struct Partner {
    const Mirror* mirror = nullptr;
    const HostStruct* host = nullptr;
  };
  /// A pipeline that runs the shader, and the stages in which it does.
  struct OwnPipeline {
    const HostPipeline* pipeline = nullptr;
    Stages stages{0};
  };

  HostSizes sizesOf(const Partner& partner, HostSizeKind kind) {
    if (!partner.host)
      return {};
    return thoseOf(program_.factsOf(*partner.host).sizes, kind, [&](const HostSize& size) {
      return llvm::is_contained(size.subjects, partner.host) && size.stages.overlaps(stages_);
    });
  }

  HostSizes sizesIn(const HostFiles& files, HostSizeKind kind) {
    if (files.empty())
      return {};
    return thoseOf(program_.factsOf(files.getArrayRef()).sizes, kind, [&](const HostSize& size) {
      return files.contains(program_.index().fileAt(size.where.file->path()));
    });
  }

  /// Without those that set up other shaders only.
  HostFiles filesAtHome(ApiTopic topic) const {
    HostFiles files = program_.filesAtHome(topic);
    files.remove_if([&](const HostFile* file) {
      return program_.index().shaderNames().loadsShaders(*file) &&
             !program_.loaders().contains(file);
    });
    return files;
  }

  /// All that it sets up may well be for this shader.
  bool isHomeOwn() const {
    const Surroundings& around = program_.surroundings();
    return around.isHomeSmall || program_.index().shaderNames().countIn(around.home) <= 1;
  }

  /// Those that name the shader or fill its buffers; or else, if none of them has a size of this
  /// kind, the small program around it.
  const HostFiles& filesThatSetUp(HostSizeKind kind, ApiTopic topic) {
    const auto [known, isNew] = settingUp_.try_emplace(kind);
    HostFiles& files = known->second;
    if (!isNew)
      return files;
    files = program_.loaders();
    for (const Mirror& mirror : analysis_.mirrors)
      if (!mirror.unknown && mirror.hostWhere)
        files.insert(program_.index().fileAt(mirror.hostWhere.file->path()));
    files.remove_if([&](const HostFile* file) {
      return !file || (!file->tellsOf(topic) && !program_.loaders().contains(file));
    });
    if (isHomeOwn() && sizesIn(files, kind).empty())
      files = filesAtHome(topic);
    return files;
  }

  const std::vector<OwnPipeline>& ownPipelines() {
    if (pipelines_)
      return *pipelines_;
    pipelines_.emplace();
    for (const HostPipeline& pipeline : program_.factsOfShader().pipelines) {
      OwnPipeline own{&pipeline};
      for (const HostShader& shader : pipeline.shaders)
        if (const std::optional<ShaderUse> use = program_.useOf(shader))
          own.stages.bits |= use->stages.bits;
      if (own.stages.bits != 0 && pipeline.isVulkan == analysis_.unit.options.spirv)
        pipelines_->push_back(own);
    }
    return *pipelines_;
  }

  /// Up to its end.
  Grant grantOf(const HostSize& size) {
    Grant grant{.name = format("'{0}'", size.name), .where = size.where, .size = &size};
    grant.start = program_.valueOf(size.offset, grant.unknown);
    grant.bytes = (program_.valueOf(size.size, grant.unknown) + grant.start) * unitOf(size.kind);
    return grant;
  }

  /// Which of several places goes with the shader is said only at run time, so the largest counts.
  std::optional<Grant> largestOf(const HostSizes& sizes) {
    std::optional<Grant> largest;
    for (const HostSize* size : sizes) {
      Grant grant = grantOf(*size);
      if (grant.unknown)
        return grant;
      const std::uint64_t start = std::min(grant.start, largest ? largest->start : grant.start);
      if (!largest || grant.bytes > largest->bytes)
        largest = std::move(grant);
      largest->start = start;
    }
    return largest;
  }

  /// It takes the place of an API's own limit that is no lower.
  SizeBudget& add(SizeBudget budget, const Grant& grant) {
    budget.limit = grant.bytes;
    budget.grantor = grant.name;
    budget.grantedAt = program_.kept(grant.where);
    budget.unknown = grant.unknown;
    if (const HostSize* size = grant.size) {
      budget.inHelper = program_.kept(size->inHelper);
      budget.start = size->kind == HostSizeKind::PushRange ? grant.start : 0;
      budget.literalUnit = unitOf(size->kind);
      if (size->size.form == HostNumber::Form::Constant && size->size.where && grant.start == 0 &&
          size->size.where.text() == std::to_string(size->size.constant))
        budget.literal = program_.kept(size->size.where);
    }
    std::erase_if(analysis_.sizeBudgets, [&](const SizeBudget& other) {
      return other.buffer == budget.buffer && other.kind == budget.kind &&
             (other.grantedAt ? other.grantedAt == budget.grantedAt && other.limit == budget.limit
                              : !grant.unknown && other.limit >= grant.bytes);
    });
    return analysis_.sizeBudgets.emplace_back(std::move(budget));
  }

  void addConfigured(SizeKind kind, HostSizeKind hostKind, const BufferLayout& layout) {
    if (analysis_.unit.pipeline->shaderConfigs.empty())
      if (const auto grant =
              largestOf(sizesIn(filesThatSetUp(hostKind, ApiTopic::RayConfig), hostKind)))
        add(sizeBudgetOf(kind, layout), *grant);
  }

  std::optional<Grant> pushRangeOfStage() {
    constexpr HostSizeKind kind = HostSizeKind::PushRange;
    const std::vector<OwnPipeline>& pipelines = ownPipelines();
    HostSizes ranges;
    if (pipelines.empty() || llvm::any_of(pipelines, [](const OwnPipeline& own) {
          return !own.pipeline->hasAllRanges;
        })) {
      ranges = sizesIn(filesThatSetUp(kind, ApiTopic::PushConstants), kind);
      std::erase_if(ranges,
                    [&](const HostSize* range) { return !range->stages.overlaps(stages_); });
      return largestOf(ranges);
    }
    for (const OwnPipeline& own : pipelines)
      llvm::append_range(ranges,
                         thoseOf(own.pipeline->parameters, kind, [&](const HostSize& range) {
                           return range.stages.overlaps(own.stages);
                         }));
    if (ranges.empty())
      return Grant{0, "the pipeline layout", pipelines.front().pipeline->where};
    return largestOf(ranges);
  }

  void addPushConstants(const BufferLayout& layout, const Partner& partner) {
    addConstants(SizeKind::PushConstants, HostSizeKind::PushWrite, layout, partner,
                 pushRangeOfStage(), nullptr);
  }

  HostSizes thoseThatMayServe(const HostFiles& files, HostSizeKind kind, const Register& binding) {
    HostSizes sizes = sizesIn(files, kind);
    std::erase_if(sizes, [&](const HostSize* size) {
      return !size->stages.overlaps(stages_) || !mayServe(*size, binding, program_);
    });
    return sizes;
  }

  /// Unset unless the root signatures of the shader's own pipelines are known.
  std::optional<HostSizes> tracedConstantsFor(const Register& binding) {
    HostSizes constants;
    for (const OwnPipeline& own : ownPipelines()) {
      if (!own.pipeline->hasAllSlots)
        return std::nullopt;
      for (const HostSize& parameter : own.pipeline->parameters) {
        if (!parameter.stages.overlaps(own.stages) || !mayServe(parameter, binding, program_))
          continue;
        if (parameter.kind != HostSizeKind::RootConstants || !program_.valueOf(parameter.slot))
          return HostSizes();
        constants.push_back(&parameter);
      }
    }
    return ownPipelines().empty() ? std::nullopt : std::optional(constants);
  }

  /// The text shows root constants in code that was not followed, and those may be the larger.
  bool hasUntracedConstants(const HostFiles& files) {
    const HostFacts& facts = program_.factsOf(files.getArrayRef());
    for (const HostFile* file : files)
      for (const HostCall& call : file->calls) {
        const auto isThere = [&](const SourceRange& where) {
          return where && where.begin == call.where.begin &&
                 where.file->path() == call.where.file->path();
        };
        if (call.callee == "InitAsConstants" &&
            llvm::none_of(facts.sizes, [&](const HostSize& size) {
              return isThere(size.where) || isThere(size.inHelper);
            }))
          return true;
      }
    return false;
  }

  /// By where they stand. `writes` set the buffer's struct as constants.
  HostSizes nearConstantsFor(const Register& binding, llvm::ArrayRef<HostUse> writes) {
    constexpr HostSizeKind kind = HostSizeKind::RootConstants;
    HostFiles files = filesThatSetUp(kind, ApiTopic::RootParameters);
    for (const HostUse& write : writes)
      files.insert(write.file);
    HostSizes constants = thoseThatMayServe(files, kind, binding);
    if (!constants.empty() && hasUntracedConstants(files))
      return {};
    // One root signature may serve a whole engine.
    if (!writes.empty())
      return constants.empty()
                 ? thoseThatMayServe(filesAtHome(ApiTopic::RootParameters), kind, binding)
                 : constants;
    // Otherwise the register must have no other use.
    if (llvm::none_of(constants, [&](const HostSize* size) {
          return !size->isClaimed && program_.valueOf(size->slot) == binding.number;
        }))
      return {};
    if (isHomeOwn())
      files.insert_range(filesAtHome(ApiTopic::RootParameters));
    return thoseThatMayServe(files, HostSizeKind::BufferSlots, binding).empty() ? constants
                                                                                : HostSizes();
  }

  void addRootConstants(const BufferLayout& layout, const Partner& partner) {
    const std::optional<Register>& binding = layout.buffer->binding;
    if (!binding || !analysis_.unit.pipeline->rootSignatures.empty())
      return;
    std::vector<HostUse> writes;
    if (partner.host)
      writes =
          program_.catalog()
              .factsOf({program_.index().fileAt(partner.host->where.file->path()), partner.host})
              .bindings;
    std::erase_if(writes, [](const HostUse& use) { return !setsRootConstants(use.call->callee); });
    const std::optional<HostSizes> traced = tracedConstantsFor(*binding);
    const HostSizes constants = traced ? *traced : nearConstantsFor(*binding, writes);
    if (constants.empty() && (traced || writes.empty()))
      return;
    // A helper that takes only a slot and a struct sets all of it.
    const auto whole =
        llvm::find_if(writes, [](const HostUse& use) { return use.call->arguments.size() == 2; });
    addConstants(SizeKind::RootConstants, HostSizeKind::RootWrite, layout, partner,
                 largestOf(constants), whole == writes.end() ? nullptr : whole->call);
  }

  /// `whole` is a call that sets all of the mirror, if there is one.
  void addConstants(SizeKind kind, HostSizeKind writeKind, const BufferLayout& layout,
                    const Partner& partner, const std::optional<Grant>& grant,
                    const HostCall* whole) {
    std::optional<Grant> write = largestOf(sizesOf(partner, writeKind));
    if (write && write->unknown)
      write.reset();
    const std::optional<std::uint64_t> hostSize =
        partner.mirror ? partner.mirror->hostSize() : std::nullopt;
    if (whole && hostSize)
      write = {*hostSize, format("'{0}'", whole->callee), whole->where};
    if (grant) {
      SizeBudget budget = sizeBudgetOf(kind, layout);
      // The struct may go to other pipelines too, which have more room.
      if (write && grant->size && !isGrantedElsewhere(*write, *grant, partner)) {
        budget.written = write->bytes;
        budget.writtenAt = program_.kept(write->where);
      }
      add(std::move(budget), *grant);
    }
    // A struct that is too short is a mismatch, and no fault of the count.
    if (write && write->bytes < hostSize && !isSetInParts(*write, writeKind, partner) &&
        (!grant || grant->unknown || write->bytes < grant->bytes))
      add(sizeBudgetOf(kind, layout), *write);
  }

  bool isGrantedElsewhere(const Grant& write, const Grant& grant, const Partner& partner) {
    return write.bytes > grant.bytes && !ownPipelines().empty() &&
           llvm::any_of(program_.factsOf(*partner.host).sizes, [&](const HostSize& other) {
             const Grant room = other.kind == grant.size->kind ? grantOf(other) : Grant();
             return room.unknown || room.bytes >= write.bytes;
           });
  }

  bool isSetInParts(const Grant& write, HostSizeKind kind, const Partner& partner) {
    return llvm::any_of(program_.factsOf(*partner.host).sizes, [&](const HostSize& other) {
      return other.kind == kind && other.where.file->path() == write.where.file->path() &&
             program_.valueOf(other.offset) != 0U;
    });
  }

  void addBufferSizes(const BufferLayout& layout, const Partner& partner) {
    for (const HostSize* size : sizesOf(partner, HostSizeKind::ConstantBuffer))
      add(sizeBudgetOf(SizeKind::ConstantBuffer, layout), grantOf(*size)).granule =
          byteWidthGranule;
    for (const HostSize* size : sizesOf(partner, HostSizeKind::ConstantView))
      add(sizeBudgetOf(SizeKind::ConstantBuffer, layout), grantOf(*size)).granule =
          constantViewGranule;
  }

  /// The strides of the views whose variables have the buffer's name, where the shader is loaded.
  HostSizes stridesNamedAs(const Buffer& buffer) {
    const std::string key = topicKeyOf(buffer.name());
    const auto isNamed = [&](const cpp::Token& token) {
      return token.isName() && topicKeyOf(token.text) == key;
    };
    return thoseOf(program_.factsOfShader().sizes, HostSizeKind::Stride, [&](const HostSize& size) {
      return size.statement &&
             program_.loaders().contains(program_.index().fileAt(size.statement.file->path())) &&
             wordsOf(buffer.name()).size() > 1 &&
             llvm::any_of(cpp::allTokensIn(size.statement), isNamed);
    });
  }

  /// Any one of them may be meant, so one that fits is enough.
  void addOneStride(const BufferLayout& layout, const HostSizes& strides) {
    const auto fitting = llvm::find_if(strides, [&](const HostSize* size) {
      return program_.valueOf(size->size).value_or(layout.placed.size) == layout.placed.size;
    });
    if (!strides.empty())
      add(sizeBudgetOf(SizeKind::Stride, layout),
          grantOf(fitting == strides.end() ? *strides.front() : **fitting));
  }

  void addStrides(const BufferLayout& layout, const Partner& partner) {
    if (layout.placed.type().shape != Shape::Struct)
      return addOneStride(layout, stridesNamedAs(*layout.buffer));
    // Where the struct's own size is wrong, the mismatch says so.
    if (!partner.host || !partner.mirror->mismatches.empty())
      return;
    for (const HostSize* size : sizesOf(partner, HostSizeKind::Stride))
      add(sizeBudgetOf(SizeKind::Stride, layout), grantOf(*size));
    addOneStride(layout, thoseOf(program_.factsOf(*partner.host).sizes, HostSizeKind::CommandStride,
                                 [&](const HostSize& size) {
                                   return llvm::is_contained(size.subjects, partner.host) ||
                                          isRecordOf(size, *partner.host);
                                 }));
  }

  Analysis& analysis_;
  TracedProgram& program_;
  Stages stages_;
  llvm::DenseMap<const Buffer*, std::vector<Partner>> partners_;
  std::map<HostSizeKind, HostFiles> settingUp_;
  std::optional<std::vector<OwnPipeline>> pipelines_;
};

} // namespace

bool mayServe(const HostSize& parameter, const Register& binding, TracedProgram& program) {
  const std::optional<std::uint64_t> first = program.valueOf(parameter.slot);
  const std::uint64_t count = parameter.kind == HostSizeKind::BufferSlots
                                  ? program.valueOf(parameter.size).value_or(UINT64_MAX)
                                  : 1;
  return parameter.kind != HostSizeKind::PushRange &&
         (!first || (*first <= binding.number && binding.number - *first < count)) &&
         program.valueOf(parameter.space).value_or(binding.space) == binding.space;
}

void addHostSizeBudgets(Analysis& analysis, TracedProgram& program) {
  HostSizeFinder(analysis, program).find();
}

} // namespace hlsl_layout
