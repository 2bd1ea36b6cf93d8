#include "analysis/model/type.h"

#include "analysis/model/text.h"

#include <llvm/Support/MathExtras.h>

#include <array>

namespace hlsl_layout {

std::uint64_t Type::elementCount() const {
  std::uint64_t count = 1;
  for (const std::uint64_t dimension : dimensions)
    count = llvm::SaturatingMultiply(count, dimension);
  return count;
}

std::uint32_t Type::vectorCount() const {
  if (shape != Shape::Matrix)
    return 1;
  return orientation == Orientation::RowMajor ? rows : columns;
}

std::uint32_t scalarBytes(Scalar scalar, HalfStorage storage) {
  switch (scalar) {
  case Scalar::Half:
  case Scalar::MinFloat:
  case Scalar::MinInt:
  case Scalar::MinUint: return storage == HalfStorage::Native ? 2 : 4;
  case Scalar::Int16:
  case Scalar::Uint16: return 2;
  case Scalar::Double:
  case Scalar::Int64:
  case Scalar::Uint64: return 8;
  default: return 4;
  }
}

bool isMinimumPrecision(Scalar scalar) {
  return scalar == Scalar::MinFloat || scalar == Scalar::MinInt || scalar == Scalar::MinUint;
}

bool isFloatingPoint(Scalar scalar) {
  return scalar == Scalar::Float || scalar == Scalar::Half || scalar == Scalar::MinFloat ||
         scalar == Scalar::Double;
}

std::string_view spelling(Scalar scalar) {
  static constexpr std::array names{"bool",    "int",      "uint",       "float",    "half",
                                    "int16_t", "uint16_t", "min16float", "min16int", "min16uint",
                                    "double",  "int64_t",  "uint64_t"};
  return names.at(static_cast<std::size_t>(scalar));
}

std::string elementSpelling(const Type& type) {
  const std::string_view scalar = spelling(type.scalar);
  switch (type.shape) {
  case Shape::Scalar: return type.isEnum ? type.name : std::string(scalar);
  case Shape::Vector:
    return type.columns <= 4 ? std::string(scalar) + std::to_string(type.columns)
                             : format("vector<{0}, {1}>", scalar, type.columns);
  case Shape::Matrix:
    return format("{0}{1}{2}x{3}", type.orientation == Orientation::RowMajor ? "row_major " : "",
                  scalar, type.rows, type.columns);
  case Shape::Struct: return type.record ? type.record->name : "";
  case Shape::Resource: break;
  }
  const Type* element = resourceElement(type);
  return element ? format("{0}<{1}>", type.name, spelling(*element)) : type.name;
}

std::string dimensionsSpelling(const Type& type) {
  std::string text;
  for (const std::uint64_t dimension : type.dimensions)
    text += dimension == 0 ? "[]" : format("[{0}]", dimension);
  return text;
}

const Type* resourceElement(const Type& type) {
  return type.shape == Shape::Resource && type.record ? &type.record->fields.front().type : nullptr;
}

void countFlattened(Record& record) {
  record.flattenedCount = 0;
  const auto add = [&](const Type& type) {
    record.flattenedCount = llvm::SaturatingAdd<std::uint64_t>(
        record.flattenedCount, 1, type.record ? type.record->flattenedCount : 0);
  };
  for (const Type& base : record.bases)
    add(base);
  for (const Field& field : record.fields)
    add(field.type);
}

} // namespace hlsl_layout
