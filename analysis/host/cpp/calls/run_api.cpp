#include "analysis/host/cpp/calls/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout::calls {
namespace {

/// No API has more slots of one kind.
constexpr std::int64_t mostSlots = 32;

bool isVertexElement(const Value& value) {
  return is(value, Sort::Record) && value->api &&
         (value->api->kind == ApiKind::VertexElement ||
          value->api->kind == ApiKind::VertexAttribute);
}

/// The field that vulkan.hpp's `setName` sets.
const ApiField* fieldSetBy(llvm::StringRef setter, const ApiRow& api) {
  if (!setter.consume_front("set"))
    return nullptr;
  const auto found = llvm::find_if(api.fields, [&](const ApiField& field) {
    return field.name.equals_insensitive(setter) ||
           (field.name.starts_with("p") && field.name.drop_front() == setter);
  });
  return found == api.fields.end() ? nullptr : &*found;
}

/// What a call that sets something takes the place of.
std::string stateKeyOf(const Datum& call) {
  const ApiField* slot = call.api->fieldFor("slot");
  const std::optional<std::int64_t> number =
      slot ? integerIn(call.part(slot->name)->value) : std::nullopt;
  const llvm::StringRef name = call.text;
  const llvm::StringRef side = call.api->kind == ApiKind::SetPipeline ? ""
                               : name.starts_with("Set")              ? name.substr(3, 2)
                                                                      : name.take_front(2);
  return "k" + std::to_string(static_cast<int>(call.api->kind)) + side.str() +
         (number ? std::to_string(*number) : "");
}

} // namespace

Value Run::dataOf(const Operand& source) {
  TypeRef type = source.type;
  while (type && type->isList)
    type = type->element;
  if (type && type->record)
    return made({.sort = Sort::Data, .type = type->key});
  return is(source.value, Sort::Data) ? source.value : nullptr;
}

Value Run::recordOf(const ApiRow& row, const Operands& arguments, const cpp::Token* token) {
  Datum record{.sort = Sort::Record,
               .rest = row.kind == ApiKind::Overloaded ? nullptr : integer(0),
               .api = &row,
               .site = siteAt(token)};
  for (const auto [position, argument] : llvm::enumerate(arguments))
    if (const ApiField* field = row.fieldAt(position)) {
      Value value = field->role == "data" ? dataOf(argument) : argument.value;
      if (field->type && !argument.type)
        value = conformed(value, *field->type);
      record.parts.push_back({field->name.str(), std::move(value), record.site});
    }
  return made(std::move(record));
}

std::optional<Operand> Run::callApiMethod(const Node& node, Operand receiver, Operands& arguments) {
  const llvm::StringRef name = node.parts[0].name.last();
  const ApiRow* own = receiver.type ? receiver.type->api : nullptr;
  const ApiRow* row = own && (name == "Init" || name.starts_with("Init_1_"))
                          ? own
                          : apiMethod(name, arguments.size());
  // The project may have a helper of the same name, whose parameters come in another order.
  if (row && (own || (isRootPart(row->kind) && !declarations_.outline().defines(name)))) {
    const Value value = recordOf(*row, arguments, node.token);
    if (receiver.place)
      write(*receiver.place, value, node.token);
    if (!receiver.place || row->kind == ApiKind::RayConfig)
      noteDescriptors(value);
    return Operand();
  }
  if (!own || own->name.contains("D3D") || !name.starts_with("set"))
    return std::nullopt;
  if (!receiver.place)
    receiver.place = allocate(receiver.value);
  if (const ApiField* field = fieldSetBy(name, *own); field && arguments.size() == 1)
    write(*receiver.place / Step{field->name.str(), own}, arguments[0].value, node.token);
  receiver.value = read(*receiver.place);
  return receiver;
}

Operand Run::callApi(const ApiRow& row, const cpp::Token* token, const Operand* receiver,
                     const Operands& arguments) {
  const Value record = snapshot(recordOf(row, arguments, token));
  if (!record)
    return {};
  Datum call = *record;
  call.sort = Sort::Object;
  call.text = token->text;
  if (row.kind >= ApiKind::SetShader) {
    setState(call, receiver, arguments);
    return {};
  }
  const ApiField* result = row.fieldFor("result");
  const Operand* output = result             ? &arguments[*result->position]
                          : row.field("out") ? &arguments.back()
                                             : nullptr;
  const std::optional<Place> place = output ? pointee(*output).place : std::nullopt;
  std::erase_if(call.parts, [&](const Part& part) {
    return row.field(part.key)->role.empty() && !row.field(part.key)->type;
  });
  if (result)
    std::erase_if(call.parts, [&](const Part& part) { return part.key == result->name; });
  // What it is called on, and the member or global that keeps what it makes.
  call.rest = receiver && row.kind == ApiKind::MapBuffer ? snapshot(receiver->value) : integer(0);
  if (place && variables_[place->variable].stored)
    call.words = {variables_[place->variable].stored->text};
  const Value value = made(std::move(call));
  if (value && row.kind != ApiKind::MapBuffer)
    trace_.events.push_back({Event::Kind::Call, value});
  if (place)
    write(*place, value, token);
  if (output && row.kind == ApiKind::MapBuffer)
    noteCopy({value}, *output);
  return {output ? nullptr : value};
}

void Run::setState(const Datum& call, const Operand* receiver, const Operands& arguments) {
  const ApiRow& row = *call.api;
  std::string context = "c";
  if (receiver && is(receiver->value, Sort::Stored))
    context += receiver->value->text + llvm::join(receiver->value->words, ".");

  const Value state = partOf(variables_[drawState].value, context);
  if (row.kind == ApiKind::Draw)
    return noteDraw(state);
  const auto add = [&](Datum one) {
    const std::string key = stateKeyOf(one);
    // Root parameters count in the signature that is set for their kind of work.
    if (row.kind == ApiKind::BindRoot)
      one.parts.push_back(
          {"signature", partOf(state, stateKeyOf({.text = one.text,
                                                  .api = apiCall("SetComputeRootSignature", 1)}))});
    const Value value = made(std::move(one));
    if (value)
      trace_.events.push_back({Event::Kind::Call, value});
    set(drawState, withPart(variables_[drawState].value, {Step{context}, Step{key}}, value, {}));
  };
  const ApiField* slot = row.fieldFor("slot");
  if (!slot)
    return add(call);
  const Value first = call.part(slot->name)->value;
  const ApiField* counter = row.fieldFor("count");
  const std::optional<std::int64_t> count =
      counter ? integerIn(call.part(counter->name)->value) : 1;
  const bool isKnown = count && *count <= mostSlots && is(first, Sort::Integer);
  // Any slot may have changed.
  if (!isKnown)
    set(drawState, withPart(variables_[drawState].value, Step{context}, nullptr, {}));
  for (std::int64_t index = 0; index < (count ? std::min(*count, mostSlots) : 1); ++index) {
    Datum one = call;
    for (Part& part : one.parts) {
      const ApiField& field = *row.field(part.key);
      const Value& given = arguments[*field.position].value;
      if (&field == slot)
        part.value = count || is(first, Sort::Parameter)
                         ? calculated(cpp::Operator::Add, first, integer(index),
                                      first ? first->where : SourceRange())
                         : nullptr;
      if (!field.goesToSlots)
        continue;
      // `&buffers[1]` goes on with `buffers[2]`.
      Place place = is(given, Sort::Pointer) ? given->place : Place();
      if (std::int64_t start = 0; index > 0 && !place.path.empty() &&
                                  !llvm::StringRef(place.path.back().key).getAsInteger(10, start)) {
        place.path.back().key = std::to_string(start + index);
        part.value = snapshot(read(place));
      } else if (count || !is(part.value, Sort::Record)) {
        part.value = partOf(part.value, count ? std::to_string(index) : "*");
      }
    }
    add(std::move(one));
  }
}

void Run::noteDraw(const Value& state, bool takesVertices) {
  if (is(state, Sort::Record) && std::exchange(lastDraw_, state) != state)
    trace_.events.push_back({Event::Kind::Draw, state, takesVertices ? state : nullptr});
}

void Run::noteCopy(const Operand& destination, const Operand& source) {
  const Value target = object(destination).value;
  if (const Value data = dataOf(source);
      data && (is(target, Sort::Object) || is(target, Sort::Stored)))
    trace_.events.push_back({Event::Kind::Copy, target, data});
}

void Run::noteStride(llvm::StringRef variable, const Value& value) {
  if (is(value, Sort::SizeOf) && namesStride(variable))
    trace_.events.push_back({Event::Kind::Stride, value});
}

void Run::noteDescriptors(const Value& value, const Value& holder) {
  if (!value || !value->holdsApi)
    return;
  const bool isLayout =
      value->isList && !value->parts.empty() && isVertexElement(value->parts[0].value);
  const bool counts = isLayout || (value->api && value->api->kind >= ApiKind::BufferDescription);
  if (counts && noted_.emplace(value, origin_.statement.begin).second)
    if (Value whole = snapshot(value))
      trace_.events.push_back({Event::Kind::Descriptor, std::move(whole), holder, siteAt(nullptr)});
  if (!counts)
    for (const Part& part : value->parts)
      noteDescriptors(part.value, holder);
}

void Run::notePipeline(const Operands& arguments) {
  const auto signature = llvm::find_if(arguments, [](const Operand& one) {
    return one.type && one.type->record && one.type->record->name.contains("RootSig");
  });
  if (signature == arguments.end())
    return;
  std::vector<Part> others;
  for (const Operand& argument : arguments)
    if (is(argument.value, Sort::Text) || is(argument.value, Sort::Shader))
      others.push_back({"", argument.value});
  if (const Operand holder = object(*signature); holder.place && !others.empty())
    trace_.events.push_back({Event::Kind::Pipeline, listOf(std::move(others)),
                             variables_[holder.place->variable].stored, siteAt(nullptr)});
}

void Run::finish() {
  origin_ = {};
  const bool isCut = !takeStep();
  for (const Variable& variable : variables_)
    if (variable.stored && isCut && variable.value && variable.value->holdsApi)
      trace_.events.push_back({Event::Kind::Skipped, variable.stored});
    else if (variable.stored)
      noteDescriptors(variable.value, variable.stored);
  // A function that sets all up may leave the draw to its caller.
  if (const Value& states = variables_[drawState].value; states && !lastDraw_)
    for (const Part& state : states->parts)
      noteDraw(state.value);
}

} // namespace hlsl_layout::calls
