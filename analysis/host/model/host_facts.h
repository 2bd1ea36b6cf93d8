#pragma once

#include "analysis/host/model/host_file.h"
#include "analysis/model/compile_options.h"
#include "analysis/text/operand.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

// What the host program tells its graphics API, in the terms of no language and of no one API.
namespace hlsl_layout {

/// A type whose size is taken, or whose data is uploaded.
struct HostTypeName {
  /// Null for one that is no struct of the index.
  const HostStruct* host = nullptr;
  /// As the end of `file` would spell it.
  std::string spelling;
  std::string file;
};

/// A number whose layouts are worked out only when a verdict needs them. By default it is 0.
struct HostNumber {
  enum class Form : std::uint8_t {
    Constant,
    Unknown,
    SizeOf,
    OffsetOf,
    /// The constant expression at `where`.
    Written,
    /// Two operands, or a condition and its two results.
    Operation,
  };

  Form form = Form::Constant;
  std::int64_t constant = 0;
  /// Unset for a default that nothing writes.
  SourceRange where;
  HostTypeName type;
  /// "color.x", of `OffsetOf`.
  std::string member;
  cpp::Operator operation = cpp::Operator::Add;
  std::vector<HostNumber> operands;
};

/// A set of `Stage`s.
struct Stages {
  std::uint32_t bits = ~0U;

  static Stages only(Stage stage) { return {1U << static_cast<unsigned>(stage)}; }
  bool overlaps(Stages other) const { return (bits & other.bits) != 0; }
  auto operator<=>(const Stages&) const = default;
};

/// A shader that the program loads.
struct HostShader {
  /// Of the source, or of what a compiler makes of it: "shaders/sky_VSMain.cso".
  std::string file;
  /// The other strings of the call, which may name an entry point.
  std::vector<std::string> words;
  SourceRange where;
  Stages stages;
};

enum class HostSizeKind : std::uint8_t {
  /// These two count in DWORDs.
  RootConstants,
  RootWrite,
  PushRange,
  PushWrite,
  RayPayload,
  RayAttributes,
  /// D3D11's `ByteWidth`, and D3D12's `SizeInBytes`.
  ConstantBuffer,
  ConstantView,
  Stride,
  CommandStride,
  /// `size` registers from `slot` on take constant buffers, or one Vulkan binding takes a buffer.
  BufferSlots,
  /// A Vulkan binding that takes anything else.
  OtherSlot,
};

/// A place where the API is told a size, or given room for a buffer.
struct HostSize {
  HostSizeKind kind = HostSizeKind::RootConstants;
  /// Of the call or the field.
  std::string name;
  /// Where the program says it, and where that reaches the API, if that is in a helper.
  SourceRange where;
  SourceRange inHelper;
  /// The statement that hands it over, which names the program's variables.
  SourceRange statement;
  HostNumber size;
  HostNumber offset;
  HostNumber slot;
  HostNumber space;
  Stages stages;
  /// The structs that it is the size of.
  std::vector<const HostStruct*> subjects;
  /// Of a command signature: a word that the type of each of its arguments has.
  std::vector<std::string> arguments;
  /// It is part of a pipeline whose shaders are known.
  bool isClaimed = false;
};

/// A pipeline, with what its root signature or its layout has room for.
struct HostPipeline {
  std::vector<HostShader> shaders;
  bool isVulkan = false;
  /// Where that signature or layout is made.
  SourceRange where;
  std::vector<HostSize> parameters;
  /// There are no other parameters that take buffers, and no other ranges of push constants.
  bool hasAllSlots = false;
  bool hasAllRanges = false;
};

/// A constant buffer, or root constants, at a register.
struct HostBind {
  SourceRange where;
  /// What is uploaded into it. Empty if that is not known.
  std::vector<const HostStruct*> contents;
  /// Unknown too where the buffer goes into code that is not followed.
  HostNumber slot;
  HostNumber space;
  Stages stages;
  /// The one that binds it, or calls a helper to; or empty.
  std::string function;
  /// At some draw, the same struct is at another slot too.
  bool hasTwin = false;
  /// The shaders that run while it is there.
  std::vector<HostShader> users;
  /// Others may.
  bool hasOtherUsers = true;
  /// The slot is that of one root signature, and says nothing of other pipelines.
  bool isOfSignature = false;
};

struct HostVertexElement {
  /// Direct3D's, in capitals. Vulkan has only an `index`, the location.
  std::string semantic;
  HostNumber index;
  /// As it is written: "DXGI_FORMAT_R32G32_FLOAT". Empty if it is not known.
  std::string format;
  HostNumber stream;
  /// Unset if it follows the element before it.
  std::optional<HostNumber> offset;
  SourceRange where;
};

/// A vertex buffer as it is bound.
struct HostVertexStream {
  HostNumber index;
  HostNumber stride;
  /// What is uploaded into it, or null.
  const HostStruct* contents = nullptr;
};

struct HostVertexLayout {
  bool isVulkan = false;
  /// Of its first element.
  SourceRange where;
  std::vector<HostVertexElement> elements;
  /// Those that are seen to be drawn with it.
  std::vector<HostVertexStream> streams;
  /// The struct that it is a member of, or null.
  const HostStruct* owner = nullptr;
  /// Those that it is seen to feed.
  std::vector<HostShader> shaders;
};

/// The facts of some files, and of all that share buffers or pipelines with them. It holds while
/// its index lives.
struct HostFacts {
  std::vector<HostSize> sizes;
  std::vector<HostPipeline> pipelines;
  std::vector<HostBind> binds;
  std::vector<HostVertexLayout> vertexLayouts;
  std::vector<HostVertexStream> vertexStreams;
  /// Their sizes are kept as strides, wherever those go.
  std::vector<const HostStruct*> strideStructs;
  /// Every shader that is set for a stage.
  std::vector<HostShader> shaders;
  /// No file that may bear on them was left out.
  bool isWhole = true;
  /// Those whose code was followed. They keep every `SourceRange` in here alive.
  std::vector<std::shared_ptr<const SourceFile>> files;
};

} // namespace hlsl_layout
