#include "analysis/host/cpp/calls/run.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::calls {
namespace {

Value lengthOf(const Operand& list, const cpp::Token* token) {
  const std::optional<std::size_t> length = isList(list.value) && list.value->length
                                                ? list.value->length
                                            : list.type ? list.type->length
                                                        : std::nullopt;
  return length ? integer(static_cast<std::int64_t>(*length), token->where()) : nullptr;
}

Value cleared(const Operand& target) {
  const bool isArray = target.type && target.type->isList;
  return made({.sort = Sort::Record,
               .rest = integer(0),
               .api = target.type ? target.type->api : nullptr,
               .isList = isArray,
               .length = isArray ? target.type->length : std::nullopt});
}

} // namespace

std::optional<Operand> Run::callLibrary(const Node& node, Operands& arguments) {
  const Name& callee = node.parts[0].name;
  const llvm::StringRef name = callee.last();
  const auto isAny = [&](std::initializer_list<llvm::StringRef> names, std::size_t count) {
    return arguments.size() == count && llvm::is_contained(names, name);
  };
  if (isAny({"move", "forward", "data", "addressof", "TEXT", "_T", "CD3DX12_SHADER_BYTECODE"}, 1) ||
      (name.starts_with("IID_") && arguments.size() == 1))
    return arguments[0];
  if (isAny({"size", "_countof", "countof", "ARRAYSIZE", "_ARRAYSIZE", "ARRAY_SIZE"}, 1))
    return Operand{lengthOf(object(arguments[0]), node.token)};
  if (isAny({"max", "min"}, 2)) {
    const Value isLess =
        calculated(cpp::Operator::Less, arguments[0].value, arguments[1].value, {});
    const Value& then = arguments[name == "max" ? 1 : 0].value;
    const Value& otherwise = arguments[name == "max" ? 0 : 1].value;
    return Operand{!is(isLess, Sort::Integer) ? chosen(isLess, then, otherwise)
                   : isZero(isLess)           ? otherwise
                                              : then};
  }
  if (isAny({"ZeroMemory", "RtlZeroMemory", "SecureZeroMemory"}, 2) || isAny({"memset"}, 3)) {
    if (const Operand target = pointee(arguments[0]); target.place)
      set(target.place->variable, withPart(variables_[target.place->variable].value,
                                           target.place->path, cleared(target), {}));
    return Operand();
  }
  if (isAny({"memcpy", "memmove", "CopyMemory"}, 3) || isAny({"memcpy_s"}, 4)) {
    const Operand& source = arguments[arguments.size() - 2];
    noteCopy(arguments[0], source);
    if (const Operand target = object(arguments[0]); target.place && is(target.value, Sort::Record))
      write(*target.place, nullptr, node.token);
    return Operand();
  }
  if ((name == "make_unique" || name == "make_shared") && callee.arguments.size() == 1)
    return construct(typeOfArgument(callee.arguments[0], frame().scope), std::move(arguments),
                     node.token);
  return std::nullopt;
}

std::optional<Operand> Run::callListMethod(const Node& node, const Operand& list,
                                           Operands& arguments) {
  const llvm::StringRef name = node.parts[0].name.last();
  const Value length = lengthOf(list, node.token);
  const TypeRef element = list.type ? list.type->element : nullptr;
  if (name.equals_insensitive("size"))
    return Operand{length};
  if (name == "empty")
    return Operand{calculated(cpp::Operator::Equal, length, integer(0), {})};
  if (!list.place || llvm::is_contained({"reserve", "begin", "end", "at"}, name))
    return Operand();
  std::int64_t last = integerIn(length).value_or(0) - 1;
  if (name == "push_back" || name == "emplace_back") {
    const Value added = name == "push_back" && arguments.size() == 1
                            ? converted(arguments[0], element)
                            : construct(element, std::move(arguments), node.token).value;
    if (!length) {
      write(*list.place / Step{"*" + std::to_string(++serial_)}, added, node.token);
      return Operand();
    }
    std::vector<Part> elements;
    for (std::int64_t index = 0; index <= last && takeStep(); ++index)
      elements.push_back({"", partOf(list.value, std::to_string(index))});
    elements.push_back({"", added});
    // Where the way here is not sure, the list is lost, and this is all that is seen of the part.
    if (is(added, Sort::Record) && added->api && isRootPart(added->api->kind) &&
        name == "push_back")
      noteDescriptors(added);
    write(*list.place, listOf(std::move(elements)), node.token);
    ++last;
  } else if (name != "back" && name != "front") {
    const bool isEmpty = last < 0 && length;
    write(*list.place,
          name == "clear" ? listOf({})
          : name == "resize" && isEmpty && arguments.size() == 1
              ? construct(list.type, std::move(arguments), node.token).value
              : nullptr,
          node.token);
    return Operand();
  }
  const Place place = *list.place / Step{name == "front" ? "0"
                                         : last >= 0     ? std::to_string(last)
                                                         : "*back"};
  return Operand{read(place), element, place};
}

std::optional<Operand> Run::callLibraryMethod(const Node& node, const Operand& receiver,
                                              Operands& arguments) {
  const llvm::StringRef name = node.parts[0].name.last();
  if (arguments.empty()) {
    if (llvm::is_contained({"Get", "get", "data", "GetData", "GetAddressOf",
                            "ReleaseAndGetAddressOf", "put", "put_void"},
                           name))
      return addressOf(receiver);
    if (llvm::is_contained({"c_str", "string", "wstring", "generic_wstring", "value", "Detach",
                            "GetBufferPointer", "GetGPUVirtualAddress"},
                           name))
      return Operand{receiver.value};
    if (name == "Release" || name == "Reset" || name == "AddRef")
      return Operand();
  }
  if (const auto key =
          name == "at" && arguments.size() == 1 ? partKeyOf(arguments[0].value) : std::nullopt)
    return elementAt(receiver, *key);
  if (receiver.type && receiver.type->isList)
    return callListMethod(node, receiver, arguments);
  if ((name == "reset" || name == "Attach") && arguments.size() == 1 && receiver.place) {
    write(*receiver.place, arguments[0].value, node.token);
    return Operand();
  }
  // Any other may change a string.
  if (is(receiver.value, Sort::Text) && receiver.place && !arguments.empty() && name != "read")
    write(*receiver.place, nullptr, node.token);
  return std::nullopt;
}

} // namespace hlsl_layout::calls
