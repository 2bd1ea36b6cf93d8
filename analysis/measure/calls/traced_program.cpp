#include "analysis/measure/calls/traced_program.h"

#include "analysis/files/file_kinds.h"
#include "analysis/files/paths.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

/// Of "color.x" or "uv[1]".
std::optional<std::uint64_t> offsetIn(const HostType& whole, llvm::StringRef path) {
  const HostType* type = &whole;
  std::uint64_t offset = 0;
  for (const llvm::StringRef step : llvm::split(path, '.')) {
    const auto [name, subscript] = step.split('[');
    const auto field =
        llvm::find_if(type->fields, [&](const HostField& one) { return one.name == name; });
    if (field == type->fields.end())
      return std::nullopt;
    offset += field->offset;
    type = field->type.get();
    if (std::uint64_t index = 0; !subscript.empty()) {
      if (!type->element || subscript.drop_back().getAsInteger(10, index))
        return std::nullopt;
      type = type->element.get();
      offset += index * type->size;
    }
  }
  return offset;
}

bool isStageWord(llvm::StringRef word) {
  return llvm::is_contained({"vs", "ps", "gs", "hs", "ds", "cs", "as", "ms"}, word.lower());
}

} // namespace

TracedProgram::TracedProgram(Analysis& analysis, const Job& job, SourceStore& store,
                             const Catalog& catalog, bool mayParse)
    : analysis_(analysis), job_(job), store_(store), catalog_(catalog),
      surroundings_(catalog.surroundingsOf(job.file, job.isLiteral)), mayParse_(mayParse),
      reads_(analysis.unit, store) {
  loaders_.insert_range(index().shaderNames().loadersOf(job.file));
  if (loaders_.empty())
    loaders_.insert_range(surroundings_.namers);
}

bool TracedProgram::isPassedOver() const {
  const ShaderNames& names = index().shaderNames();
  if (job_.isLiteral || !names.loadersOf(job_.file).empty())
    return false;
  const std::string stem = stemOf(job_.file);
  bool meansAnother = false;
  for (const HostFile* file : loaders_)
    for (const HostString& string : file->strings) {
      if (stemOf(string.text) != stem)
        continue;
      if (!isShaderPath(string.text) || extensionOf(string.text) == extensionOf(job_.file))
        return false;
      meansAnother |= !names.meaningOf(string.text, file->path()).paths.empty();
    }
  return meansAnother;
}

HostFiles TracedProgram::filesAtHome(ApiTopic topic) const {
  HostFiles files;
  const llvm::ArrayRef<const HostFile*> all = index().filesWithApi();
  for (const auto* file = std::ranges::lower_bound(all, surroundings_.home, {}, &HostFile::path);
       file != all.end() && (*file)->path().starts_with(surroundings_.home); ++file)
    if ((*file)->tellsOf(topic) && isInside((*file)->path(), surroundings_.home))
      files.insert(*file);
  return files;
}

const HostFacts& TracedProgram::factsOf(llvm::ArrayRef<const HostFile*> files) {
  std::shared_ptr<const HostFacts>& facts = facts_[files.vec()];
  if (facts)
    return *facts;
  facts = index().factsOf(files, *job_.settings, store_, mayParse_);
  if (!facts) {
    analysis_.awaitsHost = true;
    facts = std::make_shared<const HostFacts>(HostFacts{.isWhole = false});
  }
  for (const auto& file : facts->files)
    sources_.try_emplace(file.get(), file);
  return *facts;
}

const HostFacts& TracedProgram::factsOf(const HostStruct& host) {
  std::vector<const HostFile*> users = index().usersOf(host);
  // Samples may share a struct, and each has shaders of its own for it.
  if (surroundings_.isHomeSmall && !loaders_.empty())
    std::erase_if(users, [&](const HostFile* file) {
      const std::string folder = folderOf(file->path());
      return !isInside(file->path(), surroundings_.home) && !isInside(surroundings_.home, folder) &&
             !isInside(host.where.file->path(), folder) && !loaders_.contains(file) &&
             index().shaderNames().countIn(folder) > 0;
    });
  return factsOf(users);
}

SourceRange TracedProgram::kept(const SourceRange& place) {
  if (!place)
    return place;
  std::shared_ptr<const SourceFile> file = sources_.lookup(place.file);
  if (const HostFile* indexed = index().fileAt(place.file->path());
      !file && indexed && indexed->source->text() == place.file->text())
    file = indexed->source;
  if (!file)
    return {};
  if (!llvm::is_contained(analysis_.otherFiles, file))
    analysis_.otherFiles.push_back(file);
  analysis_.hostPaths.push_back(file->path());
  return {file.get(), place.begin, place.end};
}

bool TracedProgram::isKnown(const HostShader& shader) const {
  return shader.where &&
         !index().shaderNames().meaningOf(shader.file, shader.where.file->path()).paths.empty();
}

ShaderUse TracedProgram::ownUse() const {
  const Unit& unit = analysis_.unit;
  const std::optional<Profile>& profile = unit.options.profile;
  if (profile && profile->stage == Stage::Library && !unit.entryPoints.empty()) {
    ShaderUse use{.stages = {0}};
    for (const EntryPoint& entry : unit.entryPoints)
      use.stages.bits |= Stages::only(entry.stage).bits;
    return use;
  }
  ShaderUse use;
  if (profile && profile->stage != Stage::Library)
    use.stages = Stages::only(profile->stage);
  if (unit.options.entryPoint || use.stages != Stages())
    for (const StageFunction& function : unit.pipeline->stageFunctions)
      if (function.name == unit.options.entryPoint.value_or("main"))
        use.entry = &function;
  return use;
}

std::optional<ShaderUse> TracedProgram::useOf(const HostShader& shader) const {
  // Most are told apart by their names alone.
  if (!shader.where || !llvm::StringRef(shader.file).contains_insensitive(stemOf(job_.file)))
    return std::nullopt;
  const ShaderNames::Match match =
      index().shaderNames().meaningOf(shader.file, shader.where.file->path());
  const ShaderUse own = ownUse();
  if (!llvm::is_contained(match.paths, job_.file) || !own.stages.overlaps(shader.stages))
    return std::nullopt;
  ShaderUse use{.stages = {own.stages.bits & shader.stages.bits}};
  std::vector<const StageFunction*> named;
  std::vector<const StageFunction*> possible;
  for (const StageFunction& function : analysis_.unit.pipeline->stageFunctions) {
    if (function.stage && !use.stages.overlaps(Stages::only(*function.stage)))
      continue;
    if (function.name == match.suffix || llvm::is_contained(shader.words, function.name))
      named.push_back(&function);
    if (function.stage)
      possible.push_back(&function);
  }
  if ((!match.suffix.empty() && named.empty() && !isStageWord(match.suffix)) ||
      (own.entry && !named.empty() && !llvm::is_contained(named, own.entry)))
    return std::nullopt;
  use.entry = own.entry              ? own.entry
              : named.size() == 1    ? named.front()
              : possible.size() == 1 ? possible.front()
                                     : nullptr;
  // A unit for one of several entry points need not be the one that the program loads.
  if (own.entry && named.empty() && possible.size() > 1 && own.entry->name != "main")
    use.entry = nullptr;
  if (use.entry && use.entry->stage && use.stages == Stages())
    use.stages = Stages::only(*use.entry->stage);
  return use;
}

const HostStruct* TracedProgram::structOf(const Mirror& mirror) const {
  if (!mirror.buffer || !mirror.root || mirror.unknown || !mirror.hostWhere)
    return nullptr;
  const Placed& whole = analysis_.buffers[mirror.buffer - analysis_.unit.buffers.data()].placed;
  const bool fills =
      mirror.root == &whole || (whole.members.size() == 1 && mirror.root == whole.members.data() &&
                                !mirror.root->type().isArray());
  const HostFile* file = index().fileAt(mirror.hostWhere.file->path());
  if (!fills || !file || mirror.language != HostLanguage::Cpp)
    return nullptr;
  const auto found = llvm::find_if(file->structs, [&](const HostStruct& host) {
    return host.where.begin == mirror.hostWhere.begin;
  });
  return found == file->structs.end() ? nullptr : &*found;
}

/// Returns whether it has a type.
bool TracedProgram::take(const HostLayout* layout, std::optional<Unknown>& unknown) {
  analysis_.awaitsHost |= !layout;
  if (layout && pathLists_.insert(layout->paths).second) {
    llvm::append_range(analysis_.hostPaths, *layout->paths);
  }
  if (layout)
    for (const auto& file : layout->files)
      sources_.try_emplace(file.get(), file);
  if (layout && layout->declaration.type)
    return true;
  if (!unknown)
    unknown = {layout ? layout->declaration.unknown->reason : "the C++ has not been read yet"};
  return false;
}

std::shared_ptr<const HostLayout> TracedProgram::layoutOf(const HostTypeName& name) {
  // As an array's element, a type is read wherever it is declared.
  std::shared_ptr<const HostLayout> layout =
      name.host ? index().layoutOf(*name.host, *job_.settings, store_, mayParse_)
                : index().layoutOf(
                      {.file = name.file, .type = name.spelling + "[1]", .isInFileItself = true},
                      *job_.settings, store_, mayParse_);
  analysis_.awaitsHost |= !layout;
  return layout;
}

std::shared_ptr<const HostType> TracedProgram::typeOf(const HostTypeName& name,
                                                      std::optional<Unknown>& unknown) {
  const std::shared_ptr<const HostLayout> layout = layoutOf(name);
  if (!take(layout.get(), unknown))
    return nullptr;
  return name.host ? layout->declaration.type : layout->declaration.type->element;
}

cpp::Operand TracedProgram::evaluate(const HostNumber& number, std::optional<Unknown>& unknown) {
  using Form = HostNumber::Form;
  std::optional<std::uint64_t> value;
  if (number.form == Form::Constant) {
    value = static_cast<std::uint64_t>(number.constant);
  } else if (number.form == Form::Operation) {
    const cpp::Operand first = evaluate(number.operands[0], unknown);
    const cpp::Operand second = evaluate(number.operands[1], unknown);
    return number.operands.size() == 2
               ? applied(number.operation, first, second)
               : selected(first, second, evaluate(number.operands[2], unknown));
  } else if (number.form == Form::Written) {
    const std::optional<HostValue> written =
        index().valueOf(number.where, *job_.settings, store_, mayParse_);
    if (take(written ? written->basis.get() : nullptr, unknown))
      value = written->number;
  } else if (number.form != Form::Unknown && (number.type.host || !number.type.file.empty())) {
    if (const std::shared_ptr<const HostType> type = typeOf(number.type, unknown))
      value = number.form == Form::SizeOf ? type->size : offsetIn(*type, number.member);
  }
  return value ? cpp::Operand{*value} : cpp::Operand::unknown();
}

std::uint64_t TracedProgram::valueOf(const HostNumber& number, std::optional<Unknown>& unknown) {
  const cpp::Operand value = evaluate(number, unknown);
  if (!value.isExact() && !unknown)
    unknown = {"a number is known only at run time"};
  // The APIs take all as 32 bits.
  return static_cast<std::uint32_t>(value.bits);
}

std::optional<std::uint64_t> TracedProgram::valueOf(const HostNumber& number) {
  std::optional<Unknown> unknown;
  const std::uint64_t value = valueOf(number, unknown);
  return unknown ? std::nullopt : std::optional(value);
}

} // namespace hlsl_layout
