#include "analysis/host/cpp/calls/api.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <array>
#include <deque>

namespace hlsl_layout::calls {
namespace {

std::uint8_t topicOf(ApiKind kind) {
  using enum ApiKind;
  const auto isAny = [&](std::initializer_list<ApiKind> kinds) {
    return llvm::is_contained(kinds, kind);
  };
  return static_cast<std::uint8_t>(
      isRootPart(kind)                    ? ApiTopic::RootParameters
      : isAny({PushRange, PushConstants}) ? ApiTopic::PushConstants
      : isAny({RayConfig})                ? ApiTopic::RayConfig
      : isAny({BufferDescription, ConstantView, StridedView, CommandSignature})
          ? ApiTopic::BufferSizes
      : isAny({VertexElement, VertexAttribute, VertexView, BindVertices}) ? ApiTopic::Vertices
                                                                          : ApiTopic::Other);
}

struct ApiTable {
  using Rows = llvm::StringMap<llvm::SmallVector<const ApiRow*, 1>>;

  ApiTable() {
#define SHAPE(names, kind, fields) add(shapes, names, ApiKind::kind, fields);
#define METHOD(names, kind, fields) add(methods, names, ApiKind::kind, fields);
#define CALL(names, kind, fields) add(calls, names, ApiKind::kind, fields);
#define SIGN(names, kind) addSigns(names, ApiKind::kind);
#include "analysis/host/cpp/calls/api.def"
  }

  void addSigns(llvm::StringRef names, ApiKind kind) {
    for (const llvm::StringRef name : llvm::split(names, ' '))
      words[name] |= topicOf(kind);
  }

  void add(Rows& table, llvm::StringRef names, ApiKind kind, llvm::StringRef fields) {
    ApiRow& row = rows.emplace_back(ApiRow{names.split(' ').first, kind, &table == &shapes});
    std::optional<std::size_t> least;
    std::size_t position = 0;
    for (llvm::StringRef text : llvm::split(fields, ' ')) {
      if (text.consume_front("?"))
        least = position;
      const bool isTelling = text.consume_front("!");
      const bool hasPosition = !text.consume_front("|");
      ApiField& field = row.fields.emplace_back(ApiField{.goesToSlots = text.consume_front("*")});
      const auto [name, meaning] = text.split('=');
      field.name = name;
      field.role = meaning.split(':').first;
      if (const auto type = shapes.lookup(meaning.split(':').second); !type.empty())
        field.type = type.front();
      if (hasPosition)
        field.position = position++;
      if (isTelling) {
        byField.try_emplace(name, &row);
        words[name] |= topicOf(kind);
      }
    }
    row.leastArguments = least.value_or(position);
    for (llvm::StringRef name : llvm::split(names, ' ')) {
      if (!name.consume_front("~"))
        words[name.substr(name.rfind(':') + 1)] |= topicOf(kind);
      table[name].push_back(&row);
    }
  }

  std::deque<ApiRow> rows;
  Rows shapes;
  Rows methods;
  Rows calls;
  llvm::StringMap<const ApiRow*> byField;
  llvm::StringMap<std::uint8_t> words;
};

const ApiTable& apiTable() {
  static const ApiTable table;
  return table;
}

const ApiRow* rowTaking(const ApiTable::Rows& rows, llvm::StringRef name, std::size_t arguments) {
  for (const ApiRow* row : rows.lookup(name))
    if (row->leastArguments <= arguments && arguments <= row->fields.size())
      return row;
  return nullptr;
}

template <typename Wanted>
const ApiField* fieldWith(const ApiRow& row, Wanted ApiField::* member, const Wanted& wanted) {
  const auto found = std::ranges::find(row.fields, wanted, member);
  return found == row.fields.end() ? nullptr : &*found;
}

} // namespace

const ApiField* ApiRow::field(llvm::StringRef wanted) const {
  return fieldWith(*this, &ApiField::name, wanted);
}

const ApiField* ApiRow::fieldFor(llvm::StringRef role) const {
  return fieldWith(*this, &ApiField::role, role);
}

const ApiField* ApiRow::fieldAt(std::size_t position) const {
  return fieldWith(*this, &ApiField::position, std::optional(position));
}

const ApiRow* apiShape(llvm::StringRef name) {
  const auto rows = apiTable().shapes.lookup(name);
  return rows.empty() ? nullptr : rows.front();
}

const ApiRow* apiShapeWithField(llvm::StringRef field) {
  return apiTable().byField.lookup(field);
}

const ApiRow* apiMethod(llvm::StringRef name, std::size_t arguments) {
  return rowTaking(apiTable().methods, name, arguments);
}

const ApiRow* apiCall(llvm::StringRef name, std::size_t arguments) {
  return rowTaking(apiTable().calls, name, arguments);
}

std::uint8_t topicsOf(llvm::StringRef word) {
  constexpr std::size_t shortestWord = 5;
  return word.size() < shortestWord ? 0 : apiTable().words.lookup(word);
}

bool takesSize(llvm::StringRef word) {
  if (const ApiRow* holder = apiShapeWithField(word))
    return llvm::is_contained({"size", "stride"}, holder->field(word)->role);
  const ApiRow* shape = apiShape(word);
  return shape && (shape->kind == ApiKind::PushRange || shape->kind == ApiKind::ConstantView ||
                   word.starts_with("CD3D11"));
}

bool belongsToApi(llvm::StringRef name) {
  static constexpr std::array prefixes{"D3D10_", "D3D11_", "D3D12_", "CD3D11_", "CD3DX12_",
                                       "ID3D",   "DXGI_",  "VK_",    "Vk",      "vk::"};
  return llvm::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

} // namespace hlsl_layout::calls
