#include "analysis/compare/host_spelling.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace hlsl_layout {
namespace {

/// One element of a member, with the gaps that repeat inside and behind it.
struct StoredValue {
  bool isFloat = false;
  bool isSigned = false;
  unsigned bytes = 4;
  unsigned length = 1;
  unsigned vectors = 1;

  /// One of three, for floats, signed and unsigned integers.
  const char* pick(const char* real, const char* whole, const char* natural) const {
    return isFloat ? real : isSigned ? whole : natural;
  }
};

StoredValue storedValueOf(const Placed& member) {
  const Type& type = member.type();
  StoredValue value{.isFloat = isFloatingPoint(type.scalar) && member.componentBytes > 2,
                    .isSigned = spelling(type.scalar).starts_with("int"),
                    .bytes = member.componentBytes,
                    .length = type.componentCount()};
  if (member.matrixStride != 0) {
    value.length = member.matrixStride / value.bytes;
    value.vectors = type.vectorCount();
  } else if (type.isArray()) {
    value.length = static_cast<unsigned>(member.arrayStride / value.bytes);
  }
  return value;
}

/// Without array lengths and qualifiers.
llvm::StringRef elementNameOf(const HostField& field) {
  llvm::StringRef name = llvm::StringRef(field.typeName).split('[').first.trim();
  name.consume_front("const ");
  return name;
}

/// As the library that `field` is of would spell it, if that is known to have the type.
std::string inLibraryOf(const HostField& field, const StoredValue& value) {
  static const llvm::Regex directXMath("^(.*)XM(FLOAT|U?INT|VECTOR|MATRIX)");
  static const llvm::Regex glm("^(glm::)[iu]?(vec|mat)[234]");
  static const llvm::Regex hlsl("^(.*::|)(float|u?int)[234](x[234])?$");
  static const llvm::Regex numbered("^(.*([Vv]ec|[Vv]ector|Float))([234])([fF]?)$");
  static const llvm::Regex unreal("^F(Vector([234][fdD]?)?|Matrix(44[fd])?)$");
  const llvm::StringRef name = elementNameOf(field);
  const HostType& element = innermostElementOf(*field.type);
  const bool isMatrix = value.vectors > 1;
  if (value.bytes != 4 || value.length > 4 || (isMatrix && !value.isFloat))
    return {};
  llvm::SmallVector<llvm::StringRef> parts;
  if (directXMath.match(name, &parts) && (!isMatrix || std::min(value.vectors, value.length) > 2))
    return format(isMatrix ? "{0}XM{1}{3}X{2}" : "{0}XM{1}{2}", parts[1],
                  value.pick("FLOAT", "INT", "UINT"), value.length, value.vectors);
  if (glm.match(name, &parts))
    return !isMatrix ? format("glm::{0}vec{1}", value.pick("", "i", "u"), value.length)
                     : format(value.vectors == value.length ? "glm::mat{0}" : "glm::mat{0}x{1}",
                              value.vectors, value.length);
  if (hlsl.match(name, &parts) && (!isMatrix || value.vectors == value.length))
    return format(isMatrix ? "{0}{1}{2}x{2}" : "{0}{1}{2}", parts[1],
                  value.pick("float", "int", "uint"), value.length);
  // Only version 5 has the names with a suffix, and there the others hold doubles.
  if (value.isFloat && unreal.match(name) && !element.fields.empty() &&
      (name.ends_with("f") || innermostElementOf(*element.fields.front().type).size == 8) &&
      (!isMatrix || value.vectors * value.length == 16))
    return isMatrix ? "FMatrix44f" : format("FVector{0}f", value.length);
  // A `Vector3` of 16 bytes says nothing of its siblings.
  if (value.isFloat && !isMatrix && numbered.match(name, &parts) &&
      element.size == std::uint64_t{4} * (parts[3][0] - '0'))
    return format("{0}{1}{2}", parts[1], value.length, parts[4]);
  const bool isSameMatrix = isMatrix && name.contains_insensitive("mat") &&
                            element.kind == HostKind::Record &&
                            element.size == std::uint64_t{4} * value.vectors * value.length;
  return isSameMatrix ? name.str() : "";
}

std::string scalarSpelling(const StoredValue& value, llvm::ArrayRef<const HostField*> examples,
                           HostLanguage language) {
  if (value.isFloat)
    return value.bytes == 4 ? "float" : "double";
  if (language == HostLanguage::CSharp)
    return format("{0}{1}", value.pick("", "", "u"),
                  value.bytes == 2   ? "short"
                  : value.bytes == 4 ? "int"
                                     : "long");
  for (const HostField* field : examples)
    if (const HostType& element = innermostElementOf(*field->type);
        element.kind == HostKind::Integer && element.size == value.bytes &&
        !llvm::StringRef(field->typeName).contains('<') &&
        (value.isSigned ? element.name == "int" : element.name.starts_with("unsigned")))
      return elementNameOf(*field).str();
  return format("{0}int{1}_t", value.pick("", "", "u"), value.bytes * 8);
}

} // namespace

std::string hostSpellingOf(const Placed& member, const HostType& record, const HostField* example,
                           HostLanguage language) {
  const std::string lengths = dimensionsSpelling(member.type());
  if (!member.type().isNumeric())
    return elementSpelling(member.type()) + lengths;
  std::vector<const HostField*> examples;
  if (example && example->type)
    examples.push_back(example);
  llvm::append_range(examples, llvm::make_pointer_range(record.fields));
  const StoredValue value = storedValueOf(member);
  const std::string scalar = scalarSpelling(value, examples, language);
  if (value.length * value.vectors == 1)
    return scalar + lengths;
  for (const HostField* field : examples)
    if (const std::string name = inLibraryOf(*field, value); !name.empty())
      return name + lengths;
  if (language == HostLanguage::CSharp && scalar == "float" && value.length <= 4 &&
      (value.vectors == 1 || value.vectors * value.length == 16))
    return (value.vectors == 1 ? format("Vector{0}", value.length) : "Matrix4x4") + lengths;
  return format(value.vectors == 1 ? "{0}{1}[{2}]" : "{0}{1}[{3}][{2}]", scalar, lengths,
                value.length, value.vectors);
}

} // namespace hlsl_layout
