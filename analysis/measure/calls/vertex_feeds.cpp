#include "analysis/measure/calls/vertex_feeds.h"

#include "analysis/measure/calls/vertex_faults.h"
#include "analysis/measure/calls/vertex_streams.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

class VertexFeeder {
public:
  VertexFeeder(Analysis& analysis, TracedProgram& program)
      : analysis_(analysis), program_(program) {}

  void run() {
    const HostFacts& own = program_.factsOfShader();
    std::set<const StageFunction*> fed;
    for (const HostVertexLayout& layout : own.vertexLayouts)
      for (const HostShader& shader : layout.shaders)
        if (const auto use = isForTarget(layout) ? program_.useOf(shader) : std::nullopt;
            use && use->entry && use->stages.overlaps(Stages::only(Stage::Vertex)) &&
            use->entry->stage.value_or(Stage::Vertex) == Stage::Vertex) {
          add(feedOf(layout, *use->entry, true), layout);
          fed.insert(use->entry);
        }
    const ShaderUse unit = program_.ownUse();
    for (const StageFunction& function : analysis_.unit.pipeline->stageFunctions)
      if (function.stage == Stage::Vertex && !function.inputs.empty() &&
          (!unit.entry || unit.entry == &function) &&
          unit.stages.overlaps(Stages::only(Stage::Vertex)))
        addBySemantics(function, fed.contains(&function));
  }

private:
  bool isForTarget(const HostVertexLayout& layout) const {
    return layout.isVulkan == analysis_.unit.options.spirv;
  }

  /// Without its streams and faults.
  VertexFeed feedOf(const HostVertexLayout& layout, const StageFunction& shader, bool isTraced) {
    VertexFeed feed{&shader, layout.where, layout.isVulkan, isTraced};
    std::map<std::uint64_t, std::uint64_t> ends;
    for (const HostVertexElement& element : layout.elements) {
      const std::optional<VertexFormat> stored = vertexFormatNamed(element.format);
      const std::uint64_t index = program_.valueOf(element.index, feed.unknown);
      const std::uint64_t stream = program_.valueOf(element.stream, feed.unknown);
      if (!stored)
        feed.unknown = {format("no vertex has the format {0}", element.format)};
      if (feed.unknown)
        return feed;
      // Direct3D aligns an element to its own size, but to no more than 4 bytes.
      const std::uint64_t offset =
          element.offset ? program_.valueOf(*element.offset, feed.unknown)
                         : llvm::alignTo(ends[stream], std::min<std::uint64_t>(stored->bytes, 4));
      ends[stream] = offset + stored->bytes;
      const auto input = llvm::find_if(shader.inputs, [&](const VertexInput& one) {
        return layout.isVulkan ? one.location == index
                               : one.semantic == element.semantic && one.index == index;
      });
      feed.elements.push_back(
          {labelOf(element.semantic, index), element.semantic, *stored, stream, offset,
           element.where, input == shader.inputs.end() ? nullptr : &*input,
           element.offset ? program_.kept(element.offset->where) : SourceRange()});
    }
    return feed;
  }

  void add(VertexFeed feed, const HostVertexLayout& layout) {
    if (feed.unknown) {
      feed.elements.clear();
    } else {
      addStreams(feed, layout, program_);
      for (FedElement& element : feed.elements)
        element.where = program_.kept(element.where);
      feed.where = program_.kept(feed.where);
      if (!feed.where ||
          llvm::any_of(feed.elements, [](const FedElement& one) { return !one.where; }))
        return;
      feed.faults = faultsOf(feed, program_.reads());
    }
    feed.where = program_.kept(feed.where);
    const auto isSame = [&](const std::shared_ptr<const VertexFeed>& other) {
      const auto isSameElement = [](const FedElement& first, const FedElement& second) {
        return first.where == second.where && first.label == second.label;
      };
      return other->shader == feed.shader && other->where == feed.where &&
             other->faults.size() >= feed.faults.size() &&
             llvm::equal(other->elements, feed.elements, isSameElement);
    };
    if (feed.where && llvm::none_of(analysis_.vertexFeeds, isSame))
      analysis_.vertexFeeds.push_back(std::make_shared<const VertexFeed>(std::move(feed)));
  }

  /// For the layouts whose shaders are not known: Direct3D's semantics tell which they can feed.
  void addBySemantics(const StageFunction& shader, bool isFed) {
    if (analysis_.unit.options.spirv)
      return;
    std::vector<std::pair<VertexFeed, const HostVertexLayout*>> found;
    const HostFacts& facts =
        program_.factsOf(program_.filesAtHome(ApiTopic::Vertices).getArrayRef());
    for (const HostVertexLayout& layout : facts.vertexLayouts) {
      if (layout.isVulkan || isBesideOtherShaders(layout) ||
          llvm::any_of(layout.shaders,
                       [&](const HostShader& one) { return program_.isKnown(one); }) ||
          llvm::any_of(analysis_.vertexFeeds,
                       [&](const auto& one) {
                         return one->shader == &shader && one->where == layout.where;
                       }) ||
          !llvm::all_of(shader.inputs, [&](const VertexInput& input) {
            return llvm::is_contained(
                llvm::map_range(layout.elements, std::mem_fn(&HostVertexElement::semantic)),
                input.semantic);
          }))
        continue;
      VertexFeed feed = feedOf(layout, shader, false);
      if (!feed.unknown && llvm::count_if(feed.elements, std::mem_fn(&FedElement::input)) ==
                               std::ssize(shader.inputs))
        found.emplace_back(std::move(feed), &layout);
    }
    const auto hasMore = [&](const auto& one) {
      return one.first.elements.size() > shader.inputs.size();
    };
    if (isFed || !llvm::all_of(found, hasMore) || found.size() > 1)
      std::erase_if(found, hasMore);
    for (auto& [feed, layout] : found) {
      // Only the one layout that a shader can have is held to the types of its inputs.
      if (isFed || found.size() > 1 || hasMore(std::pair(feed, layout)) || !isOwnProgram(*layout))
        for (FedElement& element : feed.elements)
          element.input = nullptr;
      add(std::move(feed), *layout);
    }
  }

  /// Its file loads shaders, and another file loads this one.
  bool isBesideOtherShaders(const HostVertexLayout& layout) const {
    const HostFile* file = program_.index().fileAt(layout.where.file->path());
    return file && program_.index().shaderNames().loadsShaders(*file) &&
           !program_.loaders().empty() && !program_.loaders().contains(file);
  }

  bool isOwnProgram(const HostVertexLayout& layout) const {
    const HostFile* file = program_.index().fileAt(layout.where.file->path());
    return file &&
           (program_.loaders().contains(file) || program_.surroundings().isHomeSmall ||
            (!program_.loaders().empty() && !program_.index().shaderNames().loadsShaders(*file) &&
             layout.streams.empty()));
  }

  Analysis& analysis_;
  TracedProgram& program_;
};

} // namespace

void addVertexFeeds(Analysis& analysis, TracedProgram& program) {
  VertexFeeder(analysis, program).run();
}

} // namespace hlsl_layout
