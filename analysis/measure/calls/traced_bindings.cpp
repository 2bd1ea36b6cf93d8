#include "analysis/measure/calls/traced_bindings.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

/// Null unless all that are there have one and the same struct.
const HostBind* soleBindOf(const BufferLayout& layout, TracedProgram& program) {
  const Register& declared = *layout.buffer->binding;
  const HostBind* sole = nullptr;
  for (const HostBind& bind : program.factsOfShader().binds) {
    const auto reads = [&](const HostShader& shader) {
      const std::optional<ShaderUse> use = program.useOf(shader);
      return use && use->entry && program.reads().readsAnyOf(layout, use->entry->where);
    };
    if (bind.users.empty() || program.valueOf(bind.slot) != declared.number ||
        program.valueOf(bind.space) != declared.space || llvm::none_of(bind.users, reads))
      continue;
    if (bind.contents.size() != 1 || (sole && sole->contents != bind.contents))
      return nullptr;
    sole = sole ? sole : &bind;
  }
  return sole;
}

} // namespace

std::vector<HostBinding> BindingFinder::operator()(const Buffer& wanted,
                                                   llvm::ArrayRef<const HostStruct*> alike) {
  if (analysis_.unit.options.spirv || job_.unity || catalog_.index().filesWithApi().empty())
    return {};
  TracedProgram& program =
      program_ ? *program_ : program_.emplace(analysis_, job_, store_, catalog_, mayParse_);
  const HostBind* bind =
      soleBindOf(analysis_.buffers[&wanted - analysis_.unit.buffers.data()], program);
  const auto isBound = [&](const HostStruct* host) {
    return llvm::any_of(program.factsOf(*host).binds, [&](const HostBind& one) {
      return llvm::is_contained(one.contents, host);
    });
  };
  if (!bind || !bind->contents.front()->looksLikePlainData || llvm::any_of(alike, isBound))
    return {};
  const HostStruct& host = *bind->contents.front();
  const std::shared_ptr<const HostLayout> laidOut = program.layoutOf({&host});
  const HostFile* caller = program.index().fileAt(bind->where.file->path());
  if (!laidOut || !laidOut->declaration.where || !caller)
    return {};
  HostBuffer buffer{.name = host.spelling,
                    .where = laidOut->declaration.where,
                    .sizedType = host.spelling,
                    .elements = {laidOut->declaration},
                    .files = laidOut->files};
  buffer.elements.front().qualifiedName = host.spelling;
  return {{std::make_shared<const HostBuffer>(std::move(buffer)),
           {caller->source.get(), bind->where.begin, bind->where.end},
           caller->source,
           Certainty::Sure,
           format("its being bound to the buffer's register for this shader ({0})",
                  shortLocation(bind->where))}};
}

} // namespace hlsl_layout
