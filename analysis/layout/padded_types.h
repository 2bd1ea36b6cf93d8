#pragma once

#include "analysis/layout/layout.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/LLVMContext.h>

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace llvm {
class StructType;
class Type;
} // namespace llvm

namespace hlsl_layout {

/// Builds the packed LLVM structs, with each gap as a member, by which Clang describes a constant
/// buffer. The shapes are Clang's and the offsets are ours.
class PaddedTypes {
public:
  explicit PaddedTypes(bool spirv);

  /// The type of a buffer, or why no struct can describe it. Its offsets have been checked against
  /// `dataLayout`.
  std::variant<llvm::StructType*, std::string> typeOf(const Placed& buffer, const Packing& packing);
  /// The structs made since the last call, each after those that it holds.
  std::vector<llvm::StructType*> takeNew() { return std::exchange(new_, {}); }

  /// Clang's for DirectX, where no vector is padded.
  const llvm::DataLayout& dataLayout() const { return dataLayout_; }

private:
  llvm::StructType* structOf(const Placed& placed, const std::string& name);
  llvm::Type* memberType(const Placed& member);
  llvm::Type* numericType(const Placed& member);
  llvm::Type* arrayOf(llvm::Type* element, std::uint64_t count, std::uint64_t stride);
  llvm::Type* padding(std::uint64_t bytes);
  std::uint64_t sizeOf(llvm::Type* type) const;

  llvm::LLVMContext context_;
  llvm::DataLayout dataLayout_;
  const char* paddingName_;
  PackingRules rules_ = PackingRules::Rows;
  std::map<std::pair<const Record*, PackingRules>, llvm::StructType*> structs_;
  std::vector<llvm::StructType*> new_;
  /// The first thing wrong with the buffer being described.
  std::string failure_;
};

} // namespace hlsl_layout
