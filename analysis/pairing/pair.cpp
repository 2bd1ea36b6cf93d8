#include "analysis/pairing/pair.h"

#include "analysis/compare/comparison.h"
#include "analysis/host/index/host_index.h"
#include "analysis/model/limits.h"
#include "analysis/model/text.h"
#include "analysis/pairing/named_pairs.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

/// A stage's push constants may start past those of another, and be pushed on their own.
std::shared_ptr<const Placed> pushedRangeOf(const Placed& block) {
  const std::vector<const Placed*> members = inMemoryOrder(block);
  if (members.empty() || members.front()->offset == block.offset)
    return nullptr;
  auto range = std::make_shared<Placed>(block);
  range->offset = members.front()->offset;
  range->size = range->elementSize = block.end() - range->offset;
  return range;
}

/// Of one element.
std::uint64_t spansOf(const Placed& root) {
  return spanCount(root) / std::max<std::uint64_t>(1, root.type().elementCount());
}

/// All that a stride says of an element.
std::shared_ptr<const HostType> bytesOf(const HostBuffer& host, std::uint64_t stride) {
  const auto bytes =
      std::make_shared<const HostType>(HostType{.name = counted(stride, "byte"), .size = stride});
  return std::make_shared<const HostType>(HostType{
      .kind = HostKind::Record,
      .name = host.name,
      .size = stride,
      .fields = {{.name = "stride", .typeName = bytes->name, .type = bytes, .where = host.where}},
      .largestField = stride});
}

void addWrongStride(const HostBuffer& host, std::uint64_t stride, Mirror& mirror) {
  const Placed& root = *mirror.root;
  remedy::ChangeStride change{root.size};
  const auto data = llvm::find_if(host.elements, [&](const HostDeclaration& element) {
    return element.type && element.type->size == stride;
  });
  // The stride alone would then part from the data.
  if (data != host.elements.end())
    change.data = data->type->name;
  else if (host.isEditable)
    mirror.allocation->remedy = {host.where,
                                 host.wordSpelling.empty() || root.size % 4 != 0
                                     ? std::to_string(root.size)
                                     : format("{0} * {1}", root.size / 4, host.wordSpelling)};
  Mismatch& mismatch = mirror.mismatches.emplace_back(
      Mismatch{.byte = std::min(stride, root.size),
               .member = root.field,
               .problem = format("it has a stride of {0}, but the element '{1}' takes {2:N}",
                                 counted(stride, "byte"), elementSpelling(root.type()), root.size),
               .remedy = {.change = std::move(change)}});
  mismatch.advice = describe(mismatch.remedy, mirror.language);
}

/// The struct of `size` bytes that `whole` is nothing but several of, as a triangle is of its
/// vertices; or null.
std::shared_ptr<const HostType> repeatedPartOf(const HostType& whole, std::uint64_t size) {
  std::shared_ptr<const HostType> part;
  for (const HostField& field : whole.fields) {
    const std::shared_ptr<const HostType>& own =
        field.type->element ? field.type->element : field.type;
    if (part && part->name != own->name)
      return nullptr;
    part = own;
  }
  return part && part->kind == HostKind::Record && part->size == size && whole.size > size &&
                 whole.scalarCount == part->scalarCount * (whole.size / size)
             ? part
             : nullptr;
}

/// The same for the shader's side.
const Placed* repeatedPartOf(const Placed& whole, std::uint64_t size) {
  const auto isPart = [&](const Placed& member) {
    return member.type().shape == Shape::Struct && member.elementSize == size &&
           member.type().record == whole.members.front().type().record;
  };
  return !whole.members.empty() && whole.size > size && llvm::all_of(whole.members, isPart)
             ? &whole.members.front()
             : nullptr;
}

/// One buffer may be written by the triangle and read by the vertex. Then the parts are compared.
void takeRepeatedPart(Pair& pair, Mirror& mirror, std::shared_ptr<const HostType>& host) {
  if (!pair.stride || mirror.buffer->holdsConstants() || !host->unplaced.empty() ||
      mirror.root->type().shape != Shape::Struct)
    return;
  if (std::shared_ptr<const HostType> part = repeatedPartOf(*host, *pair.stride)) {
    host = std::move(part);
  } else if (const Placed* own =
                 pair.binding ? repeatedPartOf(*mirror.root, host->size) : nullptr) {
    mirror.root = own;
    pair.stride = host->size;
  }
}

/// Pieces that are uploaded one after the other must each take what the shader gives them.
void addMovedFollower(const Placed& container, Reads& reads, Mirror& mirror) {
  const Placed& root = *mirror.root;
  std::vector<const Placed*> followers = inMemoryOrder(container);
  std::erase_if(followers, [&](const Placed* one) { return one->offset <= root.offset; });
  const std::optional<std::uint64_t> size = mirror.hostSize();
  if (followers.empty() || !size)
    return;
  const std::uint64_t room = followers.front()->offset - root.offset;
  const std::uint64_t unit = mirror.buffer->holdsConstants() ? 16 : 1;
  const auto read =
      llvm::find_if(followers, [&](const Placed* one) { return reads.isRead(*one->field); });
  if (read == followers.end() || (llvm::alignTo(root.size, unit) <= llvm::alignTo(*size, unit) &&
                                  *size <= llvm::alignTo(room, unit)))
    return;
  Mismatch moved{.byte = std::min(root.size, *size),
                 .member = (*read)->field,
                 .path = (*read)->name(),
                 .problem = format(
                     "'{0}' takes {1} in the shader but {2} in {3}, which moves '{4}'", root.name(),
                     counted(root.size, "byte"), *size, spelling(mirror.language), (*read)->name()),
                 .remedy = {.record = mirror.host.get()}};
  if (!mirror.mismatches.empty()) {
    moved.cause = 0;
    moved.remedy = mirror.mismatches.front().remedy;
  } else if (*size < root.size) {
    moved.remedy.change = remedy::AddPadding{room - *size};
  } else {
    moved.remedy.change = remedy::PadShader{*size - root.size};
  }
  moved.advice = describe(moved.remedy, mirror.language);
  mirror.mismatches.push_back(std::move(moved));
}

/// A guess is worth a warning only if the shader gets a wrong value. Someone's word that two
/// structs are one holds for all members, but for those that the host has set padding aside.
bool isHarmless(const Mirror& mirror, Reads& reads) {
  return !mirror.mismatches.empty() &&
         llvm::all_of(mirror.mismatches, [&](const Mismatch& mismatch) {
           return (mirror.pairing == Pairing::Inferred || mismatch.facesPadding) &&
                  !isRead(mismatch, reads);
         });
}

/// The host lacks only a table at either end, which a program often writes by a call of its own.
bool mayLackAnotherPart(const Mirror& mirror) {
  constexpr std::uint64_t smallestTable = 128;
  if (mirror.pairing != Pairing::Inferred || mirror.mismatches.empty() || !mirror.members ||
      mirror.members->links.size() < 2 || !mirror.buffer->holdsConstants() ||
      llvm::any_of(llvm::drop_begin(mirror.mismatches),
                   [](const Mismatch& one) { return one.cause != 0U; }))
    return false;
  return llvm::any_of(std::array{&mirror.members->links.front(), &mirror.members->links.back()},
                      [&](const MemberLink* link) {
                        return link->basis == Basis::None &&
                               link->shader->field == mirror.mismatches.front().member &&
                               link->shader->type().isArray() &&
                               link->shader->size >= smallestTable;
                      });
}

} // namespace

Pair pairFor(const Buffer* buffer, const Placed* root, std::string name, const Site& site) {
  Pair pair{.mirror = {.buffer = buffer,
                       .root = root,
                       .hlslName = std::move(name),
                       .hlslWhere = site.name,
                       .origin = site.name}};
  if (!buffer || !root || root->field != &buffer->contents)
    return pair;
  if (buffer->kind == BufferKind::Structured)
    pair.stride = root->size;
  else if (buffer->kind == BufferKind::PushConstant)
    pair.alternative = pushedRangeOf(*root);
  return pair;
}

bool isCalled(llvm::StringRef name, const std::string& wanted) {
  return name.consume_back(wanted) && (name.empty() || name.ends_with("::") || name.ends_with("."));
}

bool isRejected(const Mirror& mirror, const std::string& path, const std::string& type,
                const Unit& unit, const Settings& settings, const HostIndex& index) {
  return llvm::any_of(settings.notMirrors, [&](const RejectedPair& rejected) {
    return (isCalled(mirror.hlslName, rejected.hlslName) ||
            isCalled(mirror.buffer->name(), rejected.hlslName)) &&
           (rejected.hlslFile.empty() || unit.fileAt(rejected.hlslFile)) &&
           (rejected.cppFile.empty() || rejected.cppFile == path) &&
           (rejected.cppType.empty() || isWrittenAs(type, index.fileAt(path), rejected.cppType) ||
            (unit.fileAt(path) && isCalled(rejected.cppType, type)));
  });
}

Mirror complete(Pair pair, const HostDeclaration& host, Reads& reads) {
  Mirror mirror = std::move(pair.mirror);
  mirror.hostWhere = host.where;
  std::shared_ptr<const HostType> type = host.type ? host.type : host.knownPart;
  if (!mirror.unknown && !type)
    mirror.unknown = host.unknown;
  if (!mirror.unknown && spansOf(*mirror.root) > limits::spelledOutSpans)
    mirror.unknown = {
        format("it has more than the limit of {0:N} scalars and vectors", limits::spelledOutSpans)};
  if (mirror.unknown)
    return mirror;
  takeRepeatedPart(pair, mirror, type);
  Comparison found = compare(*mirror.root, *type, pair.stride, mirror.language, reads);
  if (!found.mismatches.empty() && pair.alternative) {
    Comparison other =
        compare(*pair.alternative, *type, pair.alternativeStride, mirror.language, reads);
    // The layout that agrees for longer is the likelier to be meant.
    if (other.mismatches.empty() ||
        other.mismatches.front().byte >= found.mismatches.front().byte) {
      found = std::move(other);
      mirror.ownRoot = pair.alternative;
      mirror.root = mirror.ownRoot.get();
    }
  }
  mirror.host = type;
  mirror.members = std::move(found.members);
  mirror.mismatches = std::move(found.mismatches);
  if (pair.container)
    addMovedFollower(*pair.container, reads, mirror);
  mirror.isHarmless = isHarmless(mirror, reads);
  if (found.isUndecided && mirror.mismatches.empty())
    mirror.withdraw(*host.unknown);
  else if (mayLackAnotherPart(mirror))
    mirror.withdraw(
        {format("{0}, which the program may upload by itself", mirror.mismatches.front().problem)});
  return mirror;
}

Mirror completeTraced(Pair pair, Reads& reads) {
  const std::shared_ptr<const HostBinding> binding = pair.binding;
  if (const HostDeclaration* element = pair.element)
    return complete(std::move(pair), *element, reads);
  const HostBuffer& host = *binding->buffer;
  Mirror mirror = std::move(pair.mirror);
  mirror.hostWhere = host.where;
  mirror.allocation = Mirror::Allocation{.bound = binding->call};
  if (!host.stride)
    mirror.unknown = host.unknown;
  if (mirror.unknown)
    return mirror;
  mirror.host = bytesOf(host, *host.stride);
  const bool holdsSeveral = llvm::any_of(host.elements, [&](const HostDeclaration& element) {
    return element.type && element.type->size == host.stride &&
           (repeatedPartOf(*element.type, mirror.root->size) ||
            repeatedPartOf(*mirror.root, element.type->size));
  });
  if (host.stride != mirror.root->size && !holdsSeveral)
    addWrongStride(host, *host.stride, mirror);
  return mirror;
}

} // namespace hlsl_layout
