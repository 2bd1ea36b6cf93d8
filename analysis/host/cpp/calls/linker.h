#pragma once

#include "analysis/host/cpp/calls/stores.h"

namespace hlsl_layout::calls {

/// Turns the events of some traces into facts.
class Linker {
public:
  Linker(llvm::ArrayRef<const Trace*> traces, Stores& stores) : traces_(traces), stores_(stores) {}

  HostFacts link() &&;

private:
  using Structs = std::vector<const HostStruct*>;
  /// A root signature or a pipeline layout.
  struct Signature {
    HostPipeline room;
    /// By root parameter; unset for a table.
    std::vector<std::optional<HostSize>> parameters;
  };

  void forEach(Event::Kind kind, llvm::function_ref<void(const Event&)> visit) const;
  /// The sole kind of `Object` that it may be, or none.
  std::vector<Value> objectsOf(const Value& value);

  // linker_buffers.cpp
  std::set<std::string> identitiesOf(const Value& buffer, std::size_t depth = 0);
  bool areOfOneBuffer(const std::set<std::string>& identities) const;
  void addContents(const Value& buffer, const Value& data);
  void findContents();
  Structs contentsOf(const Value& buffer);
  HostBind bindOf(const Value& call);
  void addBinds();
  void addEscape(const Value& value, const Site& site, std::size_t depth);
  std::vector<HostShader> shadersSetBy(const Value& call);
  std::vector<HostShader> shadersAt(const Value& state);

  // linker_sizes.cpp
  HostSize sizeOf(HostSizeKind kind, const Reading& whole, const Reading& size);
  Stages stagesOf(const Reading& whole);
  void addSize(HostSize size, const Reading& number, const Site& handedOver);
  void addDescriptor(const Reading& descriptor, const Site& site, const Value& buffer);
  bool readRootPart(const Reading& part, std::vector<HostSize>& sizes, bool isInTable = false);
  std::optional<Signature> signatureOf(const Value& value);
  std::optional<Signature> heldSignature(const std::string& holder);
  Signature layoutOf(const Value& call);
  void addPipeline(const Reading& description);
  void addPipeline(std::vector<HostShader> shaders, std::optional<Signature> signature);
  std::vector<HostShader> shadersOfPipeline(const Reading& description);

  // linker_vertices.cpp
  /// Its index among the facts' layouts; unset if its elements are not known.
  std::optional<std::size_t> addLayout(const Reading& elements, const Reading& count,
                                       llvm::ArrayRef<HostVertexStream> streams = {});
  std::optional<std::size_t> addLayoutOf(const Value& call);
  std::optional<std::size_t> addLayoutOfPipeline(const Reading& description);
  HostVertexStream streamOf(const Reading& whole);
  void addVertexDraw(const Value& state);

  llvm::ArrayRef<const Trace*> traces_;
  Stores& stores_;
  HostFacts facts_;
  /// By `identitiesOf`: what is uploaded, and what the size is taken of.
  std::map<std::string, std::set<const HostStruct*>> uploaded_;
  std::map<std::string, std::set<const HostStruct*>> sized_;
  /// The root parameters that each member or global holds.
  std::map<std::string, std::vector<Value>> held_;
  /// These by what makes two of them the same; a size has the depth of its site.
  std::map<std::string, std::pair<std::size_t, std::size_t>> sizes_;
  std::map<std::string, std::size_t> layouts_;
  std::set<std::string> claimed_;
  std::set<std::string> escaped_;
  /// By the call that sets them.
  std::map<const Datum*, std::vector<HostShader>> shadersSet_;
  std::set<std::string> madeSizes_;
};

/// A place or a number as a part of a key.
std::string keyFor(const SourceRange& where);
std::string keyFor(const HostNumber& number);
/// The same whichever function has led to it.
std::string keyFor(const HostSize& size);
/// The structs whose size it takes.
void addSizedStructs(const HostNumber& number, std::vector<const HostStruct*>& structs);
/// By the start of a name such as "PSSetShader".
Stages stagesOfCall(llvm::StringRef name);

} // namespace hlsl_layout::calls
