#include "analysis/measure/calls/vertex_faults.h"

#include "analysis/measure/calls/vertex_members.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout {
namespace {

using FormatKind = VertexFormat::Kind;

/// An offset so far past the stride is meant: the buffer holds one attribute after another.
constexpr std::uint64_t farOffset = 256;
constexpr std::uint64_t longestVector = 4;

std::string quoted(const FedElement& element) {
  return element.input && element.semantic.empty()
             ? format("{0} ('{1}')", element.label, element.input->name)
             : element.label;
}

/// Unset unless a plain number is written there.
std::optional<TextEdit> numberAt(const SourceRange& where, std::uint64_t old, std::uint64_t right) {
  return where && where.text() == std::to_string(old)
             ? std::optional(TextEdit{where, std::to_string(right)})
             : std::nullopt;
}

class VertexChecker {
public:
  VertexChecker(const VertexFeed& feed, Reads& reads) : feed_(feed), reads_(reads) {}

  std::vector<VertexFault> check() && {
    for (const FedStream& stream : feed_.streams) {
      stream_ = &stream;
      elements_.clear();
      for (const FedElement& element : feed_.elements)
        if (element.stream == stream.index)
          elements_.push_back(&element);
      checkStream();
    }
    if (!feed_.shader->inputsMayVary)
      for (const VertexInput& input : feed_.shader->inputs)
        checkInput(input);
    return std::move(faults_);
  }

private:
  bool isRead(const VertexInput& input) {
    return input.isParameter || reads_.names(input.where, feed_.shader->where);
  }

  /// Null where the host's macros may give the shader another input.
  const VertexInput* inputOf(const FedElement& element) const {
    return element.input && element.input->components != 0 && !feed_.shader->inputsMayVary
               ? element.input
               : nullptr;
  }

  /// Up to where the shader takes its bytes.
  std::uint64_t usedEndOf(const FedElement& element) const {
    const VertexInput* input = inputOf(element);
    return input && element.format.componentBytes != 0
               ? element.offset +
                     (element.format.componentBytes *
                      std::min<std::uint64_t>(input->components, element.format.components))
               : element.end();
  }

  bool isCovered(std::uint64_t byte) const {
    return llvm::any_of(elements_, [&](const FedElement* one) {
      return one->offset <= byte && byte < usedEndOf(*one);
    });
  }

  /// A shader's name for it says more than a semantic, which may be any that was free.
  VertexRole roleOf(const FedElement& element) const {
    if (const VertexRole role =
            element.input ? vertexRoleOf(element.input->name) : VertexRole::None;
        role != VertexRole::None || feed_.isVulkan)
      return role;
    return element.semantic == "TEXCOORD" && element.input ? VertexRole::None
                                                           : vertexRoleOf(element.semantic);
  }

  VertexFault& add(const FedElement& element, const std::string& problem,
                   const VertexMember* member = nullptr) {
    return faults_.emplace_back(
        VertexFault{element.label,
                    format("{0} of the vertex layout ({1}) {2}", quoted(element),
                           shortLocation(element.where), problem),
                    element.input ? element.input->where : feed_.shader->where, element.where,
                    member ? member->member.where : SourceRange(),
                    member ? format("'{0}' lies at bytes {1} to {2}", member->member.path,
                                    member->member.offset, member->end())
                           : ""});
  }

  std::string nameOf(const VertexMember& member) const {
    return format("'{0}::{1}'", stream_->structName, member.member.path);
  }

  void checkStream() {
    const FedStream& stream = *stream_;
    if (stream.stride && stream.structSize != 0 && stream.stride != stream.structSize)
      faults_.push_back({"stride",
                         format("the vertex stride is {0} ({1}), but '{2}' takes {3}",
                                *stream.stride, shortLocation(stream.strideWhere),
                                stream.structName, counted(stream.structSize, "byte")),
                         feed_.shader->where, stream.strideWhere, stream.structWhere,
                         "the vertex is declared here", false,
                         numberAt(stream.strideWhere, *stream.stride, stream.structSize)});
    // One fault moves all that follow it, or lands on a neighbour, so the first says most.
    const std::size_t before = faults_.size();
    const auto hasFault = [&] {
      return llvm::any_of(llvm::drop_begin(faults_, before),
                          [](const VertexFault& one) { return !one.isHarmless; });
    };
    for (const auto check :
         {&VertexChecker::checkMember, &VertexChecker::checkRoom, &VertexChecker::checkComponents})
      for (const FedElement* element : elements_)
        if (!hasFault() &&
            llvm::none_of(llvm::drop_begin(faults_, before), [&](const VertexFault& one) {
              return one.hostWhere == element->where && check == &VertexChecker::checkRoom;
            }))
          (this->*check)(*element);
  }

  /// The member that is named as the element is, if no element of that role reads it.
  const VertexMember* namesakeOf(const FedElement& element) {
    const VertexRole role = roleOf(element);
    for (const VertexMember& member : stream_->members)
      if (role != VertexRole::None && vertexRoleOf(member.member.path) == role &&
          llvm::none_of(elements_, [&](const FedElement* other) {
            return other->offset == member.member.offset &&
                   (roleOf(*other) == role ||
                    (roleOf(*other) == VertexRole::None && (other->input || !feed_.isVulkan)));
          }))
        return &member;
    return nullptr;
  }

  static bool isOfOtherKind(const VertexFormat& format, const VertexMember& member) {
    constexpr std::uint64_t word = 4;
    if (member.kind == HostKind::Float)
      return format.kind != FormatKind::Float || (format.componentBytes != member.scalarBytes);
    // Integers also hold halves and packed components, and bytes may hold anything.
    return member.kind == HostKind::Integer && member.scalarBytes > 1 &&
           (format.componentBytes > member.scalarBytes ||
            (format.kind == FormatKind::Float && format.componentBytes == word));
  }

  void checkMember(const FedElement& element) {
    if (stream_->members.empty() || element.offset >= stream_->structSize)
      return;
    const VertexMember* namesake = namesakeOf(element);
    const std::size_t before = faults_.size();
    compareWithMember(element, namesake);
    if (faults_.size() > before && namesake && namesake->member.offset != element.offset)
      faults_.back().correction =
          numberAt(element.offsetWhere, element.offset, namesake->member.offset);
  }

  void compareWithMember(const FedElement& element, const VertexMember* namesake) {
    const VertexMember* member = stream_->memberAt(element.offset);
    const std::string hint =
        namesake && namesake != member
            ? format("; {0} is at {1}", nameOf(*namesake), namesake->member.offset)
            : "";
    if (!member || (member->isPadding && namesake)) {
      add(element,
          format("has offset {0}, which is padding in '{1}'{2}", element.offset,
                 stream_->structName, hint),
          namesake);
      return;
    }
    const std::uint64_t into = element.offset - member->member.offset;
    const VertexRole role = vertexRoleOf(member->member.path);
    const bool isMisnamed = !hint.empty() && role != VertexRole::None && role != roleOf(element) &&
                            (!feed_.isVulkan || (inputOf(element) && isRead(*element.input)));
    if (into != 0 && member->kind != HostKind::Opaque &&
        (isMisnamed || usedEndOf(element) > member->end() ||
         (member->kind == HostKind::Float && into % member->scalarBytes != 0) ||
         (!isCovered(member->member.offset) && roleOf(element) == role &&
          member->member.size <= longestVector * member->scalarBytes)))
      add(element,
          format("has offset {0}, which is {1} into {2}{3}", element.offset, counted(into, "byte"),
                 nameOf(*member), hint),
          member);
    else if (isMisnamed)
      add(element, format("has offset {0}, that of {1}{2}", element.offset, nameOf(*member), hint),
          namesake);
    else if (isOfOtherKind(element.format, *member))
      add(element,
          format("is {0}, but {1} is {2}", element.format.name, nameOf(*member),
                 member->member.typeName),
          member);
    else if (const VertexMember* last = stream_->memberAt(element.end() - 1);
             last && last != member && !last->isPadding &&
             (last->end() > element.end() || isOfOtherKind(element.format, *last)))
      add(element,
          format("is {0}, which reaches past {1} into '{2}'", element.format.name, nameOf(*member),
                 last->member.path),
          member)
          .isHarmless = usedEndOf(element) <= member->end();
  }

  /// Two elements may read the same bytes on purpose, where the vertex has no others for them.
  bool mayBeAlias(const FedElement& element, const FedElement& other) const {
    if (element.offset != other.offset)
      return false;
    const std::uint64_t size =
        stream_->structSize != 0 ? stream_->structSize : stream_->stride.value_or(0);
    // A layout whose offsets are left out serves only to match a shader's inputs.
    if (size == 0)
      return (element.offset == 0 && !element.offsetWhere) ||
             (element.format.name == other.format.name &&
              (feed_.isVulkan || element.semantic == other.semantic));
    std::uint64_t free = 0;
    for (std::uint64_t byte = 0; byte < std::min(size, farOffset); ++byte)
      free += isCovered(byte) || (!stream_->members.empty() && !stream_->memberAt(byte)) ? 0 : 1;
    return free < std::min(element.format.bytes, other.format.bytes);
  }

  void checkRoom(const FedElement& element) {
    for (const FedElement* other : elements_) {
      const bool isFirst = std::pair(other->offset, other) < std::pair(element.offset, &element);
      if (!isFirst || other->end() <= element.offset || mayBeAlias(element, *other) ||
          llvm::any_of(faults_, [&](const VertexFault& one) {
            return one.hostWhere == other->where && usedEndOf(*other) <= element.offset;
          }))
        continue;
      VertexFault& fault =
          add(element, format("has offset {0}, inside {1}, which takes bytes {2} to {3} as {4}",
                              element.offset, quoted(*other), other->offset, other->end(),
                              other->format.name));
      fault.otherWhere = other->where;
      fault.other = format("{0} is described here", other->label);
      fault.isHarmless = usedEndOf(*other) <= element.offset;
      if (!fault.isHarmless)
        return;
    }
    const std::uint64_t size = stream_->stride.value_or(stream_->structSize);
    if (size == 0 || element.end() <= size || element.offset >= size + farOffset)
      return;
    VertexFault& fault = add(
        element, format("takes bytes {0} to {1} as {2}, but a vertex{3} has only {4}",
                        element.offset, element.end(), element.format.name,
                        stream_->structName.empty() ? "" : " '" + stream_->structName + "'", size));
    fault.otherWhere = stream_->strideWhere ? stream_->strideWhere : stream_->structWhere;
    fault.other = format("a vertex takes {0}", counted(size, "byte"));
    fault.isHarmless = usedEndOf(element) <= size;
  }

  /// Whatever shader takes it, a point or a direction needs all three of its components.
  void checkDirection(const FedElement& element) {
    const VertexMember* member = stream_->memberAt(element.offset);
    if (member && member == stream_->memberAt(element.end()) && !isCovered(element.end()) &&
        member->member.size == 3 * member->scalarBytes && !feed_.isTraced)
      add(element,
          format("is {0}, with {1}, but {2} is {3}", element.format.name,
                 counted(element.format.components, "component"), nameOf(*member),
                 member->member.typeName),
          member);
  }

  /// The shader gets 0 or 1 for a component that the format lacks, which is often meant.
  void checkComponents(const FedElement& element) {
    const VertexInput* input = inputOf(element);
    const VertexFormat& own = element.format;
    const VertexRole role =
        roleOf(element) == VertexRole::None ? vertexRoleOf(element.semantic) : roleOf(element);
    const bool lacksOnlyW = own.components + 1 == longestVector;
    if (!element.input && !lacksOnlyW &&
        (role == VertexRole::Position || role == VertexRole::Normal))
      return checkDirection(element);
    if (!input || input->components <= own.components || own.componentBytes == 0 ||
        (lacksOnlyW && (role == VertexRole::Position || input->semantic.ends_with("POSITION"))))
      return;
    const VertexMember* member = stream_->memberAt(element.offset);
    const VertexMember* next = stream_->memberAt(element.end());
    const bool hasRoom = !isCovered(element.end()) && element.end() < stream_->stride.value_or(0);
    bool isMeant = true;
    if (member)
      isMeant =
          !next || isCovered(element.end()) || next->isPadding || member->kind != next->kind ||
          (next != member &&
           (member->member.size != member->scalarBytes || next->member.size != next->scalarBytes));
    else if (hasRoom)
      isMeant = lacksOnlyW && role != VertexRole::Color;
    else if (!stream_->stride)
      isMeant = lacksOnlyW || (role != VertexRole::Normal && role != VertexRole::Tangent &&
                               role != VertexRole::Color);
    if (isMeant || !isRead(*input))
      return;
    add(element,
        format("is {0}, with {1}, but the shader's '{2}' has {3}{4}", own.name,
               counted(own.components, "component"), input->name, input->components,
               member && next == member
                   ? format(", and {0} is {1}", nameOf(*member), member->member.typeName)
                   : ""),
        member);
  }

  void checkInput(const VertexInput& input) {
    const auto element = std::ranges::find(feed_.elements, &input, &FedElement::input);
    if (element == feed_.elements.end()) {
      // Direct3D refuses such a layout even if nothing reads the input.
      if (feed_.isTraced && (!feed_.isVulkan || (input.location && isRead(input))))
        faults_.push_back(
            {labelOf(input.semantic, input.index),
             format("nothing feeds the input '{0}': the vertex layout ({1}) has no {2}", input.name,
                    shortLocation(feed_.where),
                    feed_.isVulkan ? labelOf("", *input.location)
                                   : labelOf(input.semantic, input.index)),
             input.where, feed_.where});
      return;
    }
    const bool isInteger = element->format.kind == FormatKind::Integer;
    if (input.components != 0 && isInteger == isFloatingPoint(input.scalar) &&
        llvm::none_of(faults_,
                      [&](const VertexFault& one) { return one.hostWhere == element->where; }) &&
        (!feed_.isVulkan || isRead(input)))
      add(*element,
          format("is {0}, which gives {1}, but the shader's '{2}' is of {3}", element->format.name,
                 isInteger ? "integers" : "floats", input.name, spelling(input.scalar)));
  }

  const VertexFeed& feed_;
  Reads& reads_;
  const FedStream* stream_ = nullptr;
  std::vector<const FedElement*> elements_;
  std::vector<VertexFault> faults_;
};

} // namespace

std::string labelOf(std::string_view semantic, std::uint64_t index) {
  return semantic.empty() ? format("location {0}", index)
                          : format(index == 0 ? "{0}" : "{0}{1}", semantic, index);
}

std::vector<VertexFault> faultsOf(const VertexFeed& feed, Reads& reads) {
  return VertexChecker(feed, reads).check();
}

} // namespace hlsl_layout
