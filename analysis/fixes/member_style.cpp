#include "analysis/fixes/member_style.h"

#include "analysis/host/model/cpp_names.h"
#include "analysis/host/model/words.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace hlsl_layout {
namespace {

/// What most of the names start with to mark their scope: "m_", "_", the "g" of "gTint".
std::string scopeMarkOf(llvm::ArrayRef<std::string> names) {
  static const llvm::Regex mark("^(_|[a-z]_|[A-Z]{1,3}_|[gms][A-Z])");
  for (const std::string& name : names.take_front(3)) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!mark.match(name, &parts))
      continue;
    const bool isLetter = !parts[1].ends_with('_');
    const llvm::StringRef own = parts[1].drop_back(isLetter ? 1 : 0);
    const auto count = llvm::count_if(names, [&](llvm::StringRef other) {
      return other.consume_front(own) && !other.empty() && (!isLetter || llvm::isUpper(other[0]));
    });
    if (std::cmp_greater(2 * count, names.size()))
      return own.str();
  }
  return {};
}

std::vector<std::string> withoutPadding(llvm::ArrayRef<std::string> names) {
  std::vector<std::string> kept = names;
  std::erase_if(kept, [](const std::string& name) { return name.empty() || isPaddingName(name); });
  return kept;
}

std::string spelledLike(const NameWords& words, llvm::ArrayRef<std::string> examples) {
  const std::string mark = scopeMarkOf(examples);
  std::size_t capitals = 0;
  std::size_t underscores = 0;
  std::size_t humps = 0;
  for (llvm::StringRef name : examples) {
    name.consume_front(mark);
    capitals += !name.empty() && llvm::isUpper(name.front()) ? 1 : 0;
    underscores += name.trim('_').contains('_') ? 1 : 0;
    humps += llvm::any_of(name.substr(1), llvm::isUpper) ? 1 : 0;
  }
  const bool isSnake = underscores > humps;
  std::string name = mark;
  for (const auto& [index, word] : llvm::enumerate(words)) {
    if (index > 0 && isSnake && !llvm::isDigit(word.front()))
      name += '_';
    const bool isCapital = 2 * capitals > examples.size() || (index > 0 && !isSnake);
    name += (isCapital ? llvm::toUpper(word.front()) : word.front()) + word.substr(1);
  }
  return name;
}

/// Null unless all that it holds are 4-byte scalars of one kind, with no gaps.
const HostType* soleScalarOf(const HostType& type) {
  if (type.element)
    return soleScalarOf(*type.element);
  if (type.kind != HostKind::Record)
    return type.size == 4 && type.kind <= HostKind::Integer ? &type : nullptr;
  const HostType* first = type.fields.empty() ? nullptr : soleScalarOf(*type.fields.front().type);
  const bool isUniform = first && llvm::all_of(type.fields, [&](const HostField& field) {
                           const HostType* own = soleScalarOf(*field.type);
                           return own && own->kind == first->kind && !field.bitWidth;
                         });
  return isUniform && type.scalarCount * 4 == type.size ? first : nullptr;
}

} // namespace

std::string renamedLike(std::string_view name, llvm::ArrayRef<std::string> from,
                        llvm::ArrayRef<std::string> to) {
  const std::vector<std::string> examples = withoutPadding(to);
  const auto shared = llvm::count_if(
      examples, [&](const std::string& one) { return llvm::is_contained(from, one); });
  llvm::StringRef bare = name;
  bare.consume_front(scopeMarkOf(withoutPadding(from)));
  const NameWords words = wordsOf(bare);
  if (words.empty() || std::cmp_greater_equal(2 * shared, examples.size()))
    return std::string(name);
  return spelledLike(words, examples);
}

std::string paddingNameAmong(llvm::ArrayRef<std::string> members,
                             llvm::function_ref<bool(const std::string&)> isTaken) {
  const auto example = llvm::find_if(members, [](llvm::StringRef name) {
    return name.contains_insensitive("pad") && isPaddingName(name);
  });
  const std::string stem = example == members.end()
                               ? spelledLike({"pad"}, withoutPadding(members))
                               : llvm::StringRef(*example).rtrim("0123456789").str();
  for (unsigned number = example == members.end() ? 0 : 1;; ++number)
    if (std::string name = stem + std::to_string(number);
        !llvm::is_contained(members, name) && !isTaken(name))
      return name;
}

std::string hlslSpellingOf(const HostField& field) {
  const HostType* scalar = field.type && !field.bitWidth ? soleScalarOf(*field.type) : nullptr;
  if (!scalar)
    return {};
  const char* name = scalar->kind == HostKind::Float ? "float"
                     : scalar->name == "int"         ? "int"
                                                     : "uint";
  const std::uint64_t count = field.type->size / 4;
  if (count <= 4)
    return count == 1 ? name : format("{0}{1}", name, count);
  const llvm::StringRef written = field.typeName;
  if (count == 16 && (written.contains_insensitive("mat") || written.contains_insensitive("4x4")))
    return format("{0}4x4", name);
  return count % 4 == 0 ? format("{0}4[{1}]", name, count / 4) : "";
}

} // namespace hlsl_layout
