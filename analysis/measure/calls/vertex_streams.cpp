#include "analysis/measure/calls/vertex_streams.h"

#include "analysis/files/paths.h"
#include "analysis/measure/calls/vertex_faults.h"
#include "analysis/measure/calls/vertex_members.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

constexpr std::size_t mostNamedStructs = 8;

bool isBare(const FedStream& stream) {
  return !stream.stride && stream.members.empty();
}

const HostStruct* structSizedBy(const HostNumber& stride) {
  return stride.form == HostNumber::Form::SizeOf ? stride.type.host : nullptr;
}

/// Some of its vertices come from a file, and any layout may be for those.
bool hasRunTimeStride(const HostFacts& facts) {
  return llvm::any_of(facts.vertexStreams, [](const HostVertexStream& one) {
    return one.stride.form == HostNumber::Form::Unknown;
  });
}

bool isDrawnWithLayout(const HostStruct& host, const HostFacts& facts) {
  return llvm::any_of(facts.vertexLayouts, [&](const HostVertexLayout& layout) {
    return llvm::any_of(layout.streams, [&](const HostVertexStream& one) {
      return structSizedBy(one.stride) == &host;
    });
  });
}

bool hasLayoutNamedAlike(const HostStruct& host, const HostFacts& facts) {
  return llvm::any_of(facts.vertexLayouts, [&](const HostVertexLayout& layout) {
    std::vector<VertexRole> roles;
    for (const HostVertexElement& element : layout.elements)
      if (element.stream.form == HostNumber::Form::Constant && element.stream.constant == 0)
        roles.push_back(vertexRoleOf(element.semantic));
    return isNamedAlike(host, roles, Agreement::InOrder);
  });
}

bool isNamedAsVertex(const HostStruct& host) {
  return llvm::StringRef(host.name).contains_insensitive("vertex");
}

class StreamFinder {
public:
  StreamFinder(VertexFeed& feed, const HostVertexLayout& layout, TracedProgram& program,
               std::uint64_t index)
      : feed_(feed), layout_(layout), program_(program), index_(index) {
    for (const auto [fed, written] : llvm::zip(feed.elements, layout.elements)) {
      if (fed.stream != index)
        continue;
      elements_.push_back(&fed);
      roles_.push_back(vertexRoleOf(fed.semantic));
      if (written.offset && written.offset->form == HostNumber::Form::OffsetOf)
        offsetStructs_.insert(written.offset->type.host);
    }
  }

  /// Never empty.
  std::vector<FedStream> find() {
    std::vector<FedStream> streams;
    for (const HostVertexStream& bound : layout_.streams)
      if (program_.valueOf(bound.index) == index_)
        if (FedStream stream = streamOf(bound); llvm::none_of(streams, [&](const FedStream& known) {
              return known.stride == stream.stride && known.structName == stream.structName;
            }))
          streams.push_back(std::move(stream));
    const bool isDrawn = !streams.empty();
    std::erase_if(streams, isBare);
    if (streams.empty())
      streams.push_back(untracedStream());
    if (isBare(streams.front()))
      feed_.unknown =
          why_.value_or(Unknown{isDrawn ? "its stride is known only at run time"
                                        : "no vertex struct and no stride is seen to go with it"});
    return streams;
  }

private:
  const HostStruct* offsetStruct() const {
    return offsetStructs_.size() == 1 ? *offsetStructs_.begin() : nullptr;
  }

  void setStruct(FedStream& stream, const HostStruct* host) {
    const auto type = host ? program_.typeOf({host}, why_) : nullptr;
    if (!type)
      return;
    stream.structName = host->name.empty() ? host->qualifiedName : host->name;
    stream.structWhere = program_.kept(host->where);
    stream.structSize = type->size;
    stream.members = vertexMembersOf(*type);
    for (VertexMember& member : stream.members)
      member.member.where = program_.kept(member.member.where);
  }

  FedStream streamOf(const HostVertexStream& bound) {
    FedStream stream{index_, program_.valueOf(bound.stride), program_.kept(bound.stride.where)};
    // With 0, all vertices are one, or a later call sets it.
    if (stream.stride == 0U || !stream.strideWhere)
      stream.stride.reset();
    const HostStruct* sized = structSizedBy(bound.stride);
    const HostStruct* named = offsetStruct();
    if (sized && named &&
        (!sized->bases.empty() || llvm::any_of(sized->members, [&](const WrittenMember& one) {
          return llvm::StringRef(one.typeName).ends_with(named->name);
        })))
      named = sized;
    setStruct(stream, named ? named : bound.contents);
    // What is uploaded may be several vertices, or a whole mesh.
    if (!named && (!stream.stride || stream.structSize % *stream.stride == 0) &&
        (sized || stream.structSize != stream.stride))
      stream = {index_, stream.stride, stream.strideWhere};
    if (stream.members.empty() || (sized && stream.structSize == stream.stride))
      setStruct(stream, sized);
    return stream;
  }

  std::size_t faultCountWith(const FedStream& stream) {
    VertexFeed trial = feed_;
    trial.streams = {stream};
    return llvm::count_if(faultsOf(trial, program_.reads()),
                          [](const VertexFault& one) { return !one.isHarmless; });
  }

  bool isStride(const HostStruct& host, const HostFacts& facts) {
    return (isNamedAsVertex(host) && llvm::is_contained(facts.strideStructs, &host)) ||
           llvm::any_of(facts.vertexStreams, [&](const HostVertexStream& one) {
             return structSizedBy(one.stride) == &host;
           });
  }

  /// A vertex that is declared with the layout is meant for it, unless it is packed on the way.
  bool isBesideLayout(const HostStruct& host) const {
    return isNamedAsVertex(host) &&
           llvm::StringRef(host.where.file->path()).rsplit('.').first ==
               llvm::StringRef(layout_.where.file->path()).rsplit('.').first &&
           !isPacked();
  }

  /// A vertex that only the CPU has is seldom counted in bytes.
  bool isSized(const HostStruct& host) const {
    const std::string size = "sizeof(" + host.name + ")";
    return isNamedAsVertex(host) && !isPacked() &&
           llvm::any_of(program_.index().usersOf(host), [&](const HostFile* file) {
             return llvm::StringRef(file->source->text()).contains(size);
           });
  }

  bool isPacked() const {
    return llvm::any_of(elements_,
                        [](const FedElement* one) { return one->format.componentBytes != 4; });
  }

  /// Another layout has the same semantics.
  bool hasTwin(const HostFacts& home) const {
    const auto hasSameSemantic = [](const HostVertexElement& one, const HostVertexElement& other) {
      return one.semantic == other.semantic;
    };
    return llvm::any_of(home.vertexLayouts, [&](const HostVertexLayout& other) {
      return other.where != layout_.where &&
             std::ranges::is_permutation(other.elements, layout_.elements, hasSameSemantic);
    });
  }

  /// It is no sign of a fault that the struct does not fit.
  bool mayBeForOtherVertices(const HostStruct& host, const HostFacts& home) const {
    // A struct of floats is more likely for the twin.
    if (isDrawnWithLayout(host, home) || (isPacked() && hasTwin(home)))
      return true;
    return hasRunTimeStride(home) && !isBesideLayout(host) &&
           (!isNamedAsVertex(host) || isPacked() || hasTwin(home));
  }

  /// The vertices of the program whose members are named as the elements are.
  std::vector<const HostStruct*> structsNamedAlike(const HostFacts& home, Agreement agreement) {
    std::vector<const HostStruct*> found;
    const std::string& folder = program_.surroundings().home;
    const auto files = program_.index().files();
    for (const auto* file = std::ranges::lower_bound(files, folder, {}, &HostFile::path);
         file != files.end() && (*file)->path().starts_with(folder); ++file)
      for (const HostStruct& host : (*file)->structs)
        if (found.size() < mostNamedStructs && host.looksLikePlainData &&
            isNamedAlike(host, roles_, agreement) && isInside((*file)->path(), folder) &&
            (isStride(host, home) || isStride(host, program_.factsOf(host)) ||
             (agreement != Agreement::ButForOne && (isBesideLayout(host) || isSized(host)))))
          found.push_back(&host);
    return found;
  }

  /// Where the program has one layout and one stride that no draw is seen to put together.
  const HostVertexStream* onlyStream(const HostFacts& home) {
    std::set<std::pair<const SourceFile*, std::uint32_t>> drawn;
    for (const HostVertexLayout& other : home.vertexLayouts) {
      for (const HostVertexStream& stream : other.streams)
        drawn.emplace(stream.stride.where.file, stream.stride.where.begin);
      if (other.streams.empty() && other.where != layout_.where)
        return nullptr;
    }
    const HostVertexStream* only = nullptr;
    for (const HostVertexStream& stream : home.vertexStreams) {
      if (!stream.stride.where ||
          drawn.contains({stream.stride.where.file, stream.stride.where.begin}))
        continue;
      if (only && program_.valueOf(only->stride) != program_.valueOf(stream.stride))
        return nullptr;
      only = only && (only->contents || !stream.contents) ? only : &stream;
    }
    return only && isInside(only->stride.where.file->path(), program_.surroundings().home) &&
                   !hasRunTimeStride(home) && home.isWhole &&
                   elements_.size() == feed_.elements.size()
               ? only
               : nullptr;
  }

  FedStream untracedStream() {
    FedStream stream{index_};
    const HostStruct* owner = layout_.owner;
    setStruct(stream, offsetStruct()                                              ? offsetStruct()
                      : owner && isNamedAlike(*owner, roles_, Agreement::InOrder) ? owner
                                                                                  : nullptr);
    if (layout_.isVulkan)
      return stream;
    const HostFacts& home =
        program_.factsOf(program_.filesAtHome(ApiTopic::Vertices).getArrayRef());
    if (const HostVertexStream* only = onlyStream(home))
      return streamOf(*only);
    if (!stream.members.empty())
      return stream;
    // Any of them may be meant, so one that fits is enough, and several that do not prove nothing.
    std::set<std::uint64_t> sizes;
    std::vector<const HostStruct*> alike = structsNamedAlike(home, Agreement::InOrder);
    if (alike.empty() && !hasTwin(home))
      alike = structsNamedAlike(home, Agreement::InAnyOrder);
    if (alike.empty() && home.isWhole && !hasRunTimeStride(home)) {
      alike = structsNamedAlike(home, Agreement::ButForOne);
      std::erase_if(alike,
                    [&](const HostStruct* host) { return hasLayoutNamedAlike(*host, home); });
    }
    for (const HostStruct* host : alike) {
      FedStream trial{index_};
      setStruct(trial, host);
      if (faultCountWith(trial) == 0)
        return trial;
      if (mayBeForOtherVertices(*host, home))
        continue;
      sizes.insert(trial.structSize);
      stream = std::move(trial);
    }
    return sizes.size() == 1 ? std::move(stream) : FedStream{index_};
  }

  VertexFeed& feed_;
  const HostVertexLayout& layout_;
  TracedProgram& program_;
  std::uint64_t index_;
  std::vector<const FedElement*> elements_;
  std::vector<VertexRole> roles_;
  /// Those whose members the offsets are taken of.
  std::set<const HostStruct*> offsetStructs_;
  std::optional<Unknown> why_;
};

} // namespace

void addStreams(VertexFeed& feed, const HostVertexLayout& layout, TracedProgram& program) {
  std::set<std::uint64_t> indices;
  for (const FedElement& element : feed.elements)
    indices.insert(element.stream);
  for (const std::uint64_t index : indices)
    llvm::append_range(feed.streams, StreamFinder(feed, layout, program, index).find());
}

} // namespace hlsl_layout
