#pragma once

#include "analysis/host/model/host_file.h"

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <vector>

// The rows of api.def.
namespace hlsl_layout::calls {

enum class ApiKind : std::uint8_t {
  /// It means something only as a part of another.
  Plain,
  /// The same, and its constructors are not told apart, so what is not set by name is unknown.
  Overloaded,
  VulkanPipeline,
  VertexElement,
  VertexAttribute,

  // These count even where no call is seen to take them.
  BufferDescription,
  ConstantView,
  StridedView,
  VertexView,
  RayConfig,
  CommandSignature,
  PushRange,
  Pipeline,
  DescriptorRange,
  RootParameter,
  RootConstants,
  RootBuffer,
  RootTable,
  RootOther,

  // Calls.
  MakeBuffer,
  MapBuffer,
  Upload,
  MakeShader,
  MakeInputLayout,
  Serialize,
  MakeSignature,
  MakePipeline,
  MakeSetLayout,
  MakePipelineLayout,
  MakeVulkanPipeline,
  PushConstants,

  // Calls that change what the next draw uses.
  SetShader,
  SetPipeline,
  SetSignature,
  BindConstants,
  BindRoot,
  BindVertices,
  Draw,
};

inline bool isRootPart(ApiKind kind) {
  return kind >= ApiKind::DescriptorRange && kind <= ApiKind::RootOther;
}

struct ApiRow;

struct ApiField {
  llvm::StringRef name;
  llvm::StringRef role;
  /// Of itself, or of its elements; or null.
  const ApiRow* type = nullptr;
  std::optional<std::size_t> position;
  bool goesToSlots = false;
};

struct ApiRow {
  /// The first of its names.
  llvm::StringRef name;
  ApiKind kind = ApiKind::Plain;
  bool isShape = false;
  std::vector<ApiField> fields;
  std::size_t leastArguments = 0;

  const ApiField* field(llvm::StringRef wanted) const;
  const ApiField* fieldFor(llvm::StringRef role) const;
  const ApiField* fieldAt(std::size_t position) const;
};

// These give null where the table has none.
const ApiRow* apiShape(llvm::StringRef name);
const ApiRow* apiShapeWithField(llvm::StringRef field);
const ApiRow* apiMethod(llvm::StringRef name, std::size_t arguments);
const ApiRow* apiCall(llvm::StringRef name, std::size_t arguments);

/// The `ApiTopic`s of code that has this word; 0 if it need not use the API.
std::uint8_t topicsOf(llvm::StringRef word);
inline bool isApiWord(llvm::StringRef word) {
  return topicsOf(word) != 0;
}
/// The word alone tells that the API is given a buffer's size.
bool takesSize(llvm::StringRef word);
/// The name is the API's own, even if the project has a copy of its header.
bool belongsToApi(llvm::StringRef name);

} // namespace hlsl_layout::calls
