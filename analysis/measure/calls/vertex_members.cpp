#include "analysis/measure/calls/vertex_members.h"

#include "analysis/host/model/cpp_names.h"
#include "analysis/host/model/words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace hlsl_layout {
namespace {

/// No API has a larger stride.
constexpr std::uint64_t largestVertex = 4096;
constexpr std::size_t mostMembers = 64;

VertexRole roleOfWord(llvm::StringRef word) {
  using enum VertexRole;
  return llvm::StringSwitch<VertexRole>(word.rtrim("0123456789").rtrim('s'))
      .Cases({"po", "position"}, Position)
      .Cases({"normal", "norm", "nor", "nrm"}, Normal)
      .Cases({"tangent", "tan"}, Tangent)
      .Cases({"bitangent", "binormal", "bitan", "binorm"}, Bitangent)
      .Cases({"color", "colour", "col", "rgba", "diffuse"}, Color)
      .Cases({"uv", "tex", "texcoord", "texture", "texc", "tc"}, Coordinates)
      .Cases({"weight", "blendweight", "boneweight"}, Weights)
      .Cases({"joint", "bone", "blendindice", "boneid", "boneindice"}, Joints)
      .Default(None);
}

/// Null where the byte is padding.
const HostType* scalarAt(const HostType& type, std::uint64_t byte) {
  const HostType* scalar = nullptr;
  forEachPathTo(type, byte, [&](const HostPath& path) {
    if (!scalar && path.back().type->kind < HostKind::Array)
      scalar = path.back().type;
  });
  return scalar;
}

/// The bytes from its start that are scalars of one kind, if padding is all that follows; else 0.
std::uint64_t runOf(const HostType& type) {
  const HostType* first = scalarAt(type, 0);
  if (!first || first->size == 0)
    return 0;
  std::uint64_t end = 0;
  for (const HostType* next = first; next && next->kind == first->kind && next->size == first->size;
       next = scalarAt(type, end))
    end += first->size;
  return end == type.scalarCount * first->size ? end : 0;
}

void addMembers(const HostType& record, std::uint64_t offset, const std::string& prefix,
                std::vector<VertexMember>& members) {
  for (const HostField& field : record.fields) {
    const HostType& type = *field.type;
    const std::uint64_t run = runOf(type);
    const bool hasVectors = llvm::any_of(type.fields, [](const HostField& inner) {
      return vertexRoleOf(inner.name) != VertexRole::None;
    });
    if (type.kind == HostKind::Record && (run == 0 || hasVectors)) {
      addMembers(type, offset + field.offset, prefix + field.name + ".", members);
      continue;
    }
    const HostType* scalar = run == 0 || field.bitWidth ? nullptr : scalarAt(type, 0);
    members.push_back({{prefix + field.name, field.typeName, offset + field.offset,
                        run == 0 ? type.size : run, field.where},
                       scalar ? scalar->kind : HostKind::Opaque,
                       scalar ? scalar->size : 1,
                       field.isPadding});
  }
}

/// One array may hold what several elements of a role read.
bool differByOne(std::vector<VertexRole> first, std::vector<VertexRole> second) {
  for (std::vector<VertexRole>* roles : {&first, &second})
    roles->erase(llvm::unique(*roles), roles->end());
  if (first.size() > second.size())
    first.swap(second);
  if (first.size() < 2 || second.size() > first.size() + 1 ||
      llvm::is_contained(first, VertexRole::None))
    return false;
  if (second.size() > first.size())
    second.erase(std::ranges::mismatch(first, second).in2);
  return first == second;
}

} // namespace

const VertexMember* FedStream::memberAt(std::uint64_t byte) const {
  const auto found = llvm::find_if(members, [&](const VertexMember& one) {
    return one.member.offset <= byte && byte < one.end();
  });
  return found == members.end() ? nullptr : &*found;
}

VertexRole vertexRoleOf(std::string_view name) {
  VertexRole role = VertexRole::None;
  bool isTwin = false;
  for (const std::string& word : wordsOf(name.substr(name.rfind('.') + 1))) {
    const VertexRole own =
        std::exchange(isTwin, word == "bi") ? roleOfWord("bi" + word) : roleOfWord(word);
    // "boneWeights" has one role, but "positionAndUv" has two.
    if (own != VertexRole::None && role != VertexRole::None && role != VertexRole::Joints &&
        role != own)
      return VertexRole::None;
    role = own == VertexRole::None ? role : own;
  }
  return role;
}

std::vector<VertexMember> vertexMembersOf(const HostType& vertex) {
  std::vector<VertexMember> members;
  if (vertex.size <= largestVertex)
    addMembers(vertex, 0, "", members);
  return members;
}

bool isNamedAlike(const HostStruct& host, llvm::ArrayRef<VertexRole> ofElements,
                  Agreement agreement) {
  if (host.members.size() > mostMembers || !host.bases.empty())
    return false;
  std::vector<VertexRole> ofMembers;
  for (const WrittenMember& member : host.members)
    if (!isPaddingName(member.name))
      ofMembers.push_back(vertexRoleOf(member.name));
  if (agreement == Agreement::ButForOne)
    return differByOne(ofMembers, ofElements);
  if (ofMembers.size() != ofElements.size())
    return false;
  if (agreement == Agreement::InAnyOrder)
    return !llvm::is_contained(ofMembers, VertexRole::None) &&
           std::ranges::is_permutation(ofMembers, ofElements);
  std::size_t agreeing = 0;
  for (const auto [own, wanted] : llvm::zip(ofMembers, ofElements)) {
    if (own != VertexRole::None && wanted != VertexRole::None && own != wanted)
      return false;
    agreeing += own == wanted && own != VertexRole::None ? 1 : 0;
  }
  return 3 * agreeing >= 2 * ofElements.size();
}

} // namespace hlsl_layout
