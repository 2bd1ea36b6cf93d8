#include "analysis/project/lock.h"

#include "analysis/files/paths.h"
#include "analysis/input/json_value.h"
#include "analysis/project/stored_text.h"
#include "analysis/project/variant.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace hlsl_layout {
namespace {

using Kind = JsonValue::Kind;
using Layouts = std::map<std::string, std::shared_ptr<const LockedLayout>>;

constexpr auto optionalNumbers =
    std::to_array<std::pair<const char*, std::uint64_t LockedMember::*>>(
        {{"arrayStride", &LockedMember::arrayStride},
         {"matrixStride", &LockedMember::matrixStride},
         {"bitOffset", &LockedMember::bitOffset},
         {"bitWidth", &LockedMember::bitWidth}});

/// It stands between a label and the number of a further layout with that label.
constexpr char numberMark = '~';

LockedLayout readLayout(const JsonValue& object) {
  const std::string key = storedBytes(object.key);
  llvm::StringRef label = key;
  if (const auto [stem, number] = label.rsplit(numberMark); llvm::all_of(number, llvm::isDigit))
    label = stem;
  LockedLayout layout{label.str(), object.at("kind").string(), object.at("size").count()};
  for (const JsonValue& entry : object.at("members").array()) {
    LockedMember& member = layout.members.emplace_back(
        LockedMember{storedBytes(entry.at("name").string()), entry.at("type").string(),
                     entry.at("offset").count(), entry.at("size").count()});
    for (const auto& [name, field] : optionalNumbers)
      if (const JsonValue* number = entry.find(name))
        member.*field = number->count();
  }
  return layout;
}

LockedBuffer readBuffer(const JsonValue& value, const Layouts& layouts) {
  const auto layoutNamed = [&](const JsonValue& name) -> std::shared_ptr<const LockedLayout> {
    if (name.kind == Kind::Null)
      return nullptr;
    const auto found = layouts.find(name.string());
    if (found == layouts.end())
      name.fail(format("'layouts' has no '{0}'", name.text));
    return found->second;
  };
  LockedBuffer buffer;
  if (value.kind != Kind::Array)
    buffer.layouts[{}] = layoutNamed(value);
  else
    for (const JsonValue& choice : value.items) {
      std::vector<std::string> keys;
      std::vector<std::string> values;
      for (const JsonValue& condition : choice.at("when").members()) {
        keys.push_back(storedBytes(condition.key));
        values.push_back(condition.kind == Kind::Null ? std::string(unsetValue)
                                                      : storedBytes(condition.string()));
      }
      if (!buffer.layouts.empty() && keys != buffer.keys)
        choice.fail("the conditions of one buffer must have the same keys");
      buffer.keys = std::move(keys);
      buffer.layouts[values] = layoutNamed(choice.at("layout"));
    }
  return buffer;
}

/// One item on each line.
std::string block(std::string_view brackets, const std::vector<std::string>& items,
                  std::size_t depth, std::string_view newline) {
  const std::string indent = std::string(newline) + std::string(2 * depth, ' ');
  if (items.empty())
    return std::string(brackets);
  return brackets.front() + indent + "  " + llvm::join(items, ',' + indent + "  ") + indent +
         brackets.back();
}

class Printer {
public:
  explicit Printer(std::string_view newline) : newline_(newline) {}

  std::string print(const Lock& lock) {
    std::vector<std::string> shaders;
    for (const auto& [path, shader] : lock.shaders) {
      std::vector<std::string> buffers;
      for (const auto& [name, buffer] : shader)
        buffers.push_back(storedString(name) + ": " + printBuffer(buffer));
      shaders.push_back(storedString(path) + ": " + block("{}", buffers, 2, newline_));
    }
    std::vector<std::string> layouts;
    layouts.reserve(named_.size());
    for (const auto& [name, layout] : named_)
      layouts.push_back(storedString(name) + ": " + printLayout(*layout));
    const std::vector<std::string> parts{"\"version\": 1",
                                         "\"layouts\": " + block("{}", layouts, 1, newline_),
                                         "\"shaders\": " + block("{}", shaders, 1, newline_)};
    return block("{}", parts, 0, newline_) + std::string(newline_);
  }

private:
  std::string nameOf(const LockedLayout* layout) {
    if (!layout)
      return "null";
    const auto [place, isNew] = names_.try_emplace(layout);
    if (isNew) {
      const std::size_t number = ++uses_[layout->label];
      place->second = layout->label + (number == 1 ? "" : numberMark + std::to_string(number));
      named_[place->second] = layout;
    }
    return storedString(place->second);
  }

  std::string printBuffer(const LockedBuffer& buffer) {
    if (buffer.keys.empty() && buffer.layouts.size() == 1)
      return nameOf(buffer.layouts.begin()->second.get());
    std::vector<std::string> choices;
    for (const auto& [values, layout] : buffer.layouts) {
      std::vector<std::string> conditions;
      for (const auto [key, value] : llvm::zip(buffer.keys, values))
        conditions.push_back(storedString(key) + ": " +
                             (value == unsetValue ? "null" : storedString(value)));
      choices.push_back("{\"when\": {" + llvm::join(conditions, ", ") +
                        "}, \"layout\": " + nameOf(layout.get()) + "}");
    }
    return block("[]", choices, 3, newline_);
  }

  std::string printLayout(const LockedLayout& layout) const {
    std::vector<std::string> members;
    for (const LockedMember& member : layout.members) {
      std::string line =
          format(R"("name": {0}, "type": {1}, "offset": {2}, "size": {3})",
                 storedString(member.name), storedString(member.type), member.offset, member.size);
      for (const auto& [key, field] : optionalNumbers)
        if (member.*field != 0)
          line += format(", \"{0}\": {1}", key, member.*field);
      members.push_back('{' + line + '}');
    }
    return block("{}",
                 {"\"kind\": " + storedString(layout.kind), format("\"size\": {0}", layout.size),
                  "\"members\": " + block("[]", members, 3, newline_)},
                 2, newline_);
  }

  std::string_view newline_;
  std::map<const LockedLayout*, std::string, llvm::deref<std::less<>>> names_;
  std::map<std::string, const LockedLayout*> named_;
  std::map<std::string, std::size_t> uses_;
};

} // namespace

std::optional<const LockedLayout*> LockedBuffer::layoutFor(const Job& job) const {
  std::vector<std::string> values;
  values.reserve(keys.size());
  for (const std::string& key : keys)
    values.push_back(choiceOf(job, key));
  const auto found = layouts.find(values);
  return found == layouts.end() ? std::nullopt : std::optional(found->second.get());
}

Lock parseLock(const SourceFile& file) {
  const JsonValue root = parseJson(file);
  if (const JsonValue& version = root.at("version"); version.count() != 1)
    version.fail(format("this hlsl-layout reads version 1, not {0}", version.text));
  Layouts layouts;
  for (const JsonValue& layout : root.at("layouts").members())
    layouts[layout.key] = std::make_shared<LockedLayout>(readLayout(layout));
  Lock lock;
  for (const JsonValue& shader : root.at("shaders").members()) {
    LockedShader& buffers = lock.shaders[storedBytes(shader.key)];
    for (const JsonValue& buffer : shader.members())
      buffers[storedBytes(buffer.key)] = readBuffer(buffer, layouts);
  }
  return lock;
}

std::string printLock(const Lock& lock, std::string_view newline) {
  return Printer(newline).print(lock);
}

const Lock& LockFile::contents() const {
  std::call_once(parsed_, [&] {
    try {
      contents_ = parseLock(*file_);
    } catch (const FileError& error) {
      error_.emplace(error.origin(),
                     error.reason() +
                         "; mend the lock file, or delete it and run 'hlsl-layout lock'");
    }
  });
  return contents_;
}

const std::optional<FileError>& LockFile::error() const {
  contents();
  return error_;
}

const LockedShader* LockFile::find(const std::string& shader) const {
  const auto found = contents().shaders.find(relativePath(shader, folderOf(file_->path())));
  return found == contents_.shaders.end() ? nullptr : &found->second;
}

} // namespace hlsl_layout
