#pragma once

#include "analysis/host/cpp/calls/api.h"
#include "analysis/model/source.h"
#include "analysis/text/operand.h"

#include <llvm/ADT/SmallVector.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

// What following the host's code knows of a value. Values never change.
namespace hlsl_layout::calls {

struct Datum;
struct Node;
/// Null is unknown.
using Value = std::shared_ptr<const Datum>;

enum class Sort : std::uint8_t {
  /// It hangs on a parameter of the function where following began, so its callers know more.
  Parameter,
  /// `number`. 0 stands for a null pointer too, and for all of a struct that is cleared.
  Integer,
  /// Of `type`, and of its member `text`.
  SizeOf,
  OffsetOf,
  /// The constant expression at `where`.
  Written,
  /// `operation` on two `parts`, or a condition and its two results.
  Operation,
  /// The API's enumerators `words`, joined by `|`.
  Symbol,
  /// A string, or the end of one.
  Text,
  /// Anything that is made from the shader file `text`. `words` may name its entry point.
  Shader,
  /// Bytes of `type`.
  Data,
  /// A struct or a list: its `parts`, and `rest` for all others.
  Record,
  /// To `place`.
  Pointer,
  /// Whatever the program keeps in the member or global `text`, at the path `words`.
  Stored,
  /// What the call `text` of the row `api` makes of its arguments, the `parts`.
  Object,
  /// One of `parts`.
  Choice,
  Lambda,
};

/// Where something is said to the API.
struct Site {
  SourceRange at;
  /// In the function where following began: the call that leads there, if any, and its statement.
  SourceRange call;
  SourceRange statement;
  /// The name of that function.
  SourceRange function;
  std::size_t depth = 0;
};

struct Part {
  /// A field's name, an index, `"` and a map's string, or `*` and more for an index that is not
  /// known.
  std::string key;
  Value value;
  Site site;
};

/// A type, in a way that outlasts the tokens.
struct TypeKey {
  /// Of a struct of the project: its keyword.
  SourceRange declaration;
  std::string spelling;
  std::string file;

  bool operator==(const TypeKey& other) const {
    return declaration == other.declaration && spelling == other.spelling &&
           (declaration || file == other.file);
  }
};

struct Step {
  std::string key;
  /// Of the struct that has this field, or null.
  const ApiRow* api = nullptr;

  bool operator==(const Step& other) const { return key == other.key; }
};

/// A variable of a run, or a part of one.
struct Place {
  std::size_t variable = 0;
  std::vector<Step> path;

  bool operator==(const Place&) const = default;
  Place operator/(Step step) const;
};

struct Datum {
  Sort sort = Sort::Parameter;
  std::int64_t number = 0;
  std::string text;
  std::vector<std::string> words;
  SourceRange where;
  /// Of a list, the struct that it is a static member of.
  TypeKey type;
  cpp::Operator operation = cpp::Operator::Add;
  std::vector<Part> parts;
  Value rest;
  const ApiRow* api = nullptr;
  bool isList = false;
  std::optional<std::size_t> length;
  Place place;
  const Node* lambda = nullptr;
  Site site;

  /// `made` fills these in, over all parts.
  std::size_t weight = 1;
  bool holdsPointer = false;
  bool holdsApi = false;

  const Part* part(llvm::StringRef key) const;
};

/// Unknown if it has grown too large.
Value made(Datum datum);
Value integer(std::int64_t number, SourceRange where = {});
Value parameter();
/// The same value, as written at another place.
Value placedAt(const Value& value, SourceRange where);
Value listOf(std::vector<Part> elements);

inline bool is(const Value& value, Sort sort) {
  return value && value->sort == sort;
}
inline bool isZero(const Value& value) {
  return is(value, Sort::Integer) && value->number == 0;
}
inline bool isList(const Value& value) {
  return value && value->isList;
}
inline bool isNumeric(const Value& value) {
  return value && value->sort >= Sort::Integer && value->sort <= Sort::Operation;
}
inline std::optional<std::int64_t> integerIn(const Value& value) {
  return is(value, Sort::Integer) ? std::optional(value->number) : std::nullopt;
}
bool isIndex(llvm::StringRef key);
/// That of the part which an index or a map's key selects, if it is known.
std::optional<std::string> partKeyOf(const Value& index);
bool isSame(const Value& first, const Value& second);

Value partOf(const Value& whole, const std::string& key);
/// `whole` with the part at `path` replaced.
Value withPart(const Value& whole, llvm::ArrayRef<Step> path, Value part, const Site& site);
/// The values of a list in braces get the names of a struct's fields, or each of them does.
Value conformed(const Value& value, const ApiRow& api);

Value calculated(cpp::Operator operation, const Value& left, const Value& right, SourceRange where);
Value chosen(const Value& condition, const Value& then, const Value& otherwise);

/// Where two ways through the code meet. Numbers that differ are unknown; shaders and the API's
/// objects remain as a choice, unless `isStrict`.
Value joined(const Value& first, const Value& second, bool isStrict = false);

/// Of a variable.
bool namesStride(llvm::StringRef name);
/// By its suffix.
bool namesShaderFile(llvm::StringRef text);
/// Adds the `Shader`s in a value at any depth, and one for each string that names a shader's file.
void collectShaders(const Value& value, llvm::SmallVectorImpl<Value>& shaders);

} // namespace hlsl_layout::calls
