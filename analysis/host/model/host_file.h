#pragma once

#include "analysis/model/source.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hlsl_layout {

struct WrittenMember {
  std::string name;
  /// As written, without array lengths: "glm::mat4".
  std::string typeName;
};

/// A struct or class of the program that drives the shaders, as its text shows it. Macros are not
/// expanded, and members of all `#if` branches are listed.
struct HostStruct {
  /// Its own, or that of its `typedef`. Empty for `struct { … } constants;`.
  std::string name;
  /// With namespaces, classes and the function. The first variable stands for a missing name.
  std::string qualifiedName;
  /// What a user writes as TYPE to name this one in its file: `qualifiedName`, and "#2" after it
  /// for the second of that name.
  std::string spelling;
  /// The name, or else the keyword.
  SourceRange where;
  /// From the keyword to the closing brace.
  SourceRange extent;
  /// The function that it is local to, as "BlurPass::AddPass"; or empty.
  std::string function;
  /// The name of the struct or class directly around it; or empty.
  std::string owner;
  /// Those declared with it: `struct { … } a, b;`.
  std::vector<std::string> variables;
  /// As written.
  std::vector<std::string> bases;
  /// Data members that are not static, with those of anonymous structs and unions.
  std::vector<WrittenMember> members;
  /// No pointers, references, virtual functions or standard containers show in it.
  bool looksLikePlainData = true;
  /// It declares a function other than constructors, a destructor and operators.
  bool hasMethods = false;
  /// A tool writes the shader's declaration of the same name from it.
  bool isGenerating = false;
};

/// A string that could name a shader or an entry point, as it has no blanks.
struct HostString {
  /// Without quotes, and with forward slashes.
  std::string text;
  SourceRange where;
  std::string function;
};

struct HostArgument {
  SourceRange where;
  /// The last name in it, apart from indices and calls such as `.get()`: "scene" for
  /// `&ubos[i].scene`, "Light" for `sizeof(Light)`. Empty if there is none.
  std::string subject;
  /// If it is a number, or a constant that its file sets to one.
  std::optional<std::int64_t> value;
};

/// A call whose name speaks of binding, uploading, or setting a pipeline or shader. A variable
/// such as `ConstantBuffer<Light> light;` counts as one, and so does a cast of mapped memory.
struct HostCall {
  /// Without object and namespaces: "SetRootConstants".
  std::string callee;
  SourceRange where;
  std::string function;
  /// Those of a template follow those in parentheses.
  std::vector<HostArgument> arguments;
};

/// A variable, parameter or member of a type that is not built in.
struct HostVariable {
  std::string name;
  /// The last name of its type, and of each of the type's arguments.
  std::vector<std::string> typeNames;
  std::uint32_t offset = 0;
  std::string function;
};

/// A function with a body. It only tells which code is worth following.
struct HostFunction {
  /// As `HostStruct::function`.
  std::string name;
  bool usesApi = false;
  /// The names that it seems to call or construct. They point into the file.
  std::vector<std::string_view> callees;
};

/// What a file seems to tell the graphics API of. Each is a bit.
enum class ApiTopic : std::uint8_t {
  RootParameters = 1,
  PushConstants = 2,
  RayConfig = 4,
  BufferSizes = 8,
  Vertices = 16,
  Other = 32,
};

/// The lists are in the order of the text.
struct HostFile {
  /// Keeps each `SourceRange` in here alive.
  std::shared_ptr<const SourceFile> source;
  std::vector<HostStruct> structs;
  std::vector<HostString> strings;
  /// Compiled shaders often come as headers: "CompiledShaders/BlurCS.h".
  std::vector<HostString> includes;
  std::vector<HostCall> calls;
  std::vector<HostVariable> variables;
  std::vector<HostFunction> functions;
  /// Of `ApiTopic`.
  std::uint8_t topics = 0;

  /// The link by which the project has it; empty for none.
  std::string link;

  bool tellsOf(ApiTopic topic) const { return (topics & static_cast<unsigned>(topic)) != 0; }
  bool tellsSizes() const { return topics % static_cast<unsigned>(ApiTopic::Vertices) != 0; }

  /// Where it stands in the project, which tells what it belongs with.
  const std::string& path() const { return link.empty() ? source->path() : link; }
};

} // namespace hlsl_layout
