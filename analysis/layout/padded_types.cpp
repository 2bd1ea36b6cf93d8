#include "analysis/layout/padded_types.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/DerivedTypes.h>

#include <limits>

namespace hlsl_layout {
namespace {

constexpr const char* directXDataLayout =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
    "-v48:16:16-v96:32:32-v192:64:64";

/// "__cblayout_Frame", "Sky::__cblayout_Frame".
std::string layoutName(std::string name) {
  const std::size_t scope = llvm::StringRef(name).split('<').first.rfind("::");
  return name.insert(scope == std::string::npos ? 0 : scope + 2, "__cblayout_");
}

} // namespace

PaddedTypes::PaddedTypes(bool spirv)
    : dataLayout_(directXDataLayout), paddingName_(spirv ? "spirv.Padding" : "dx.Padding") {}

std::variant<llvm::StructType*, std::string> PaddedTypes::typeOf(const Placed& buffer,
                                                                 const Packing& packing) {
  if (buffer.type().shape != Shape::Struct || buffer.type().isArray())
    return "it holds no struct";
  // A padding type keeps its size in 32 bits.
  if (buffer.size > std::numeric_limits<std::uint32_t>::max())
    return "it is larger than 4 GiB";
  failure_.clear();
  rules_ = packing.rules;
  llvm::StructType* type = structOf(buffer, layoutName(buffer.name()));
  if (failure_.empty())
    return type;
  return failure_;
}

llvm::StructType* PaddedTypes::structOf(const Placed& placed, const std::string& name) {
  std::vector<llvm::Type*> elements;
  std::vector<std::pair<unsigned, const Placed*>> members;
  std::uint64_t end = placed.offset;
  for (const Placed* member : inMemoryOrder(placed)) {
    // Empty structs, resources, and bit-fields whose unit is already there.
    if (member->usedBytes == 0)
      continue;
    if (member->offset < end)
      failure_ = format("'{0}' overlaps '{1}'", member->name(), members.back().second->name());
    llvm::Type* type = failure_.empty() ? memberType(*member) : nullptr;
    if (!failure_.empty())
      return nullptr;
    if (member->offset > end)
      elements.push_back(padding(member->offset - end));
    members.emplace_back(elements.size(), member);
    elements.push_back(type);
    end = member->offset + sizeOf(type);
  }
  llvm::StructType* type = llvm::StructType::create(context_, elements, name, /*isPacked=*/true);
  const llvm::StructLayout& layout = *dataLayout_.getStructLayout(type);
  for (const auto [index, member] : members) {
    if (placed.offset + layout.getElementOffset(index) != member->offset) {
      failure_ = format("LLVM would put '{0}' at another offset", member->name());
      return nullptr;
    }
  }
  new_.push_back(type);
  return type;
}

llvm::Type* PaddedTypes::memberType(const Placed& member) {
  const Type& declared = member.type();
  llvm::Type* type = nullptr;
  if (declared.isNumeric()) {
    type = numericType(member);
  } else {
    llvm::StructType*& known = structs_[{declared.record.get(), rules_}];
    if (!known)
      known = structOf(member, llvm::StringRef(declared.record->name).split('<').first.str());
    type = known;
  }
  std::uint64_t stride = member.arrayStride;
  for (const std::uint64_t count : llvm::reverse(declared.dimensions)) {
    if (!failure_.empty())
      return nullptr;
    type = arrayOf(type, count, stride);
    stride *= count;
  }
  return type;
}

llvm::Type* PaddedTypes::numericType(const Placed& member) {
  const Type& type = member.type();
  const unsigned bits = 8 * member.componentBytes;
  llvm::Type* scalar = !isFloatingPoint(type.scalar) ? llvm::Type::getIntNTy(context_, bits)
                       : bits == 16                  ? llvm::Type::getHalfTy(context_)
                       : bits == 32                  ? llvm::Type::getFloatTy(context_)
                                                     : llvm::Type::getDoubleTy(context_);
  if (type.shape == Shape::Scalar)
    return scalar;
  if (member.matrixStride == 0)
    return llvm::FixedVectorType::get(scalar, type.componentCount());
  return arrayOf(llvm::FixedVectorType::get(scalar, type.vectorLength()), type.vectorCount(),
                 member.matrixStride);
}

// The last element is peeled off, so that the next member can move into its row.
llvm::Type* PaddedTypes::arrayOf(llvm::Type* element, std::uint64_t count, std::uint64_t stride) {
  if (count == 1 || sizeOf(element) == stride)
    return llvm::ArrayType::get(element, count);
  if (sizeOf(element) < stride) {
    llvm::Type* padded = llvm::StructType::get(
        context_, {element, padding(stride - sizeOf(element))}, /*isPacked=*/true);
    if (sizeOf(padded) == stride)
      return llvm::StructType::get(context_, {llvm::ArrayType::get(padded, count - 1), element},
                                   /*isPacked=*/true);
  }
  failure_ = format("LLVM has no array of these elements with a stride of {0}", stride);
  return element;
}

llvm::Type* PaddedTypes::padding(std::uint64_t bytes) {
  return llvm::TargetExtType::get(context_, paddingName_, {}, {static_cast<unsigned>(bytes)});
}

std::uint64_t PaddedTypes::sizeOf(llvm::Type* type) const {
  return dataLayout_.getTypeAllocSize(type);
}

} // namespace hlsl_layout
