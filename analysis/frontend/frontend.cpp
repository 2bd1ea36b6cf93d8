#include "analysis/frontend/frontend.h"

#include "analysis/frontend/bodies/name_uses.h"
#include "analysis/frontend/flow/entry_points.h"
#include "analysis/frontend/pipeline/pipeline_reader.h"
#include "analysis/frontend/typed/kernels.h"
#include "analysis/frontend/types/buffers.h"
#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace hlsl_layout {
namespace {

std::optional<Unknown> firstOf(const std::vector<Unknown>& reasons) {
  return reasons.empty() ? std::nullopt : std::optional(reasons.front());
}

} // namespace

/// All that does not hang on the entry point.
class Shader::Reading {
public:
  Reading(const Preprocessed& source, const CompileOptions& options, MeaningsCache& cache,
          const Extras& extras)
      : outline_(source.tokens), lookup_(outline_),
        need_(outline_, lookup_,
              [&](DeclarationId id) {
                return extras.wantsStruct && extras.wantsStruct(outline_.siteOf(id).name);
              }),
        skeleton_(printSkeleton(outline_, need_, source.packMatrix, options)),
        meanings_(cache.meaningsOf(skeleton_.text)),
        faults_(findFaults(source, outline_, lookup_, need_, skeleton_, *meanings_)),
        types_(outline_, skeleton_, *meanings_, faults_), program_(outline_, lookup_),
        calls_(program_), entryPoints_(calls_, need_, types_, faults_, source), kernels_(program_),
        droppedOrientations_(findDroppedOrientations(outline_, lookup_, need_, options)) {}

  void addTo(Unit& unit, const Preprocessor& preprocessor, const Extras& extras) {
    const Preprocessed& source = preprocessor.result();
    unit.problems = source.absences;
    llvm::append_range(unit.problems, source.losses);
    llvm::append_range(unit.problems, faults_.betweenDeclarations);
    unit.buffers = findBuffers(outline_, need_, types_, unit.options, firstOf(unit.problems));
    unit.droppedOrientations = droppedOrientations_;
    addStructs(unit);
    const Declarations functions = entryPoints_.addTo(unit);
    unit.pipeline = pipelineOf(unit, functions);
    unit.mayHaveKernels = kernels_.mayHaveKernels(unit);
    if (extras.wantsKernels && unit.mayHaveKernels)
      unit.kernels = std::make_shared<Kernels>(kernels_.lower(unit, functions));
    if (extras.wantsHiddenEntryPoints)
      addHiddenEntryPoints(unit, outline_, preprocessor);
    if (const SourceFile* file = unit.fileAt(extras.usesIn))
      unit.uses = findNameUses(program_, *file);
  }

private:
  void addStructs(Unit& unit) {
    for (const DeclarationId id : need_.roots()) {
      if (!outline_.is(id, DeclarationKind::Record))
        continue;
      NamedStruct& named = unit.structs.emplace_back();
      named.contents = types_.fieldOf(id, named.unknown);
      named.contents.name = named.contents.name.empty() ? elementSpelling(named.contents.type)
                                                        : outline_.qualifiedName(id);
    }
  }

  /// Kernels differ in theirs only by a root signature.
  std::shared_ptr<const Pipeline> pipelineOf(const Unit& unit, const Declarations& functions) {
    const bool isPlainKernel =
        unit.options.profile && unit.options.profile->stage == Stage::Compute &&
        functions.size() == 1 && functions.front() != noDeclaration &&
        !findAttribute(outline_.tokens(), outline_[functions.front()], "RootSignature");
    if (isPlainKernel && kernelsPipeline_)
      return kernelsPipeline_;
    auto pipeline = std::make_shared<Pipeline>(readPipeline(unit, calls_, types_));
    if (isPlainKernel)
      kernelsPipeline_ = pipeline;
    return pipeline;
  }

  const Outline outline_;
  const NameLookup lookup_;
  const Need need_;
  const Skeleton skeleton_;
  const std::shared_ptr<const Meanings> meanings_;
  const Faults faults_;
  DeclaredTypes types_;
  Program program_;
  Calls calls_;
  EntryPointReader entryPoints_;
  KernelLowerer kernels_;
  const std::vector<DroppedOrientation> droppedOrientations_;
  std::shared_ptr<const Pipeline> kernelsPipeline_;
};

Shader::Shader(const std::shared_ptr<const SourceFile>& file, CompileOptions options,
               SourceStore& store)
    : options_(std::move(options)), path_(file->path()),
      preprocessor_(std::make_unique<Preprocessor>(file, options_, store)) {}

Shader::~Shader() = default;

bool Shader::update(const std::shared_ptr<const SourceFile>& file, SourceStore& store) {
  reading_ = nullptr;
  fingerprint_.reset();
  return preprocessor_->update(file, store);
}

void Shader::aimAt(const std::optional<std::string>& entryPoint) {
  options_.entryPoint = entryPoint;
  keepsReading_ = true;
}

const Tokens& Shader::tokens() const {
  return preprocessor_->result().tokens;
}

std::pair<std::uint64_t, std::uint64_t> Shader::fingerprint() const {
  if (fingerprint_)
    return *fingerprint_;
  const Preprocessed& source = preprocessor_->result();
  std::string text = source.refusal ? source.refusal->reason : "";
  const auto addNumber = [&](std::uint64_t number) {
    text.append(reinterpret_cast<const char*>(&number), sizeof number);
  };
  const Tokens& tokens = source.tokens;
  for (TokenIndex at = 0; at < tokens.size() && !source.refusal; ++at) {
    text.append(tokens.text(at)).push_back('\0');
    if (tokens.is(at, ";"))
      addNumber(tokens.rangeOf(at).begin);
  }
  for (const auto& file : source.files)
    text += file->path();
  for (const PackMatrixPragma& pragma : source.packMatrix)
    addNumber((std::uint64_t{pragma.from} * 2) +
              (pragma.orientation == Orientation::RowMajor ? 1 : 0));
  for (const Unknown& loss : llvm::concat<const Unknown>(source.losses, source.absences))
    text += loss.reason + std::to_string(loss.where.begin);
  for (const TokenError& error : source.tokenErrors)
    addNumber(error.at);
  for (const DoubtedSpan& doubt : source.doubts)
    addNumber((std::uint64_t{doubt.span.begin} << 32U) | doubt.span.end);
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return fingerprint_.emplace(hash.high64, hash.low64);
}

Unit Shader::read(MeaningsCache& cache, const Extras& extras) const {
  const Preprocessed& source = preprocessor_->result();
  Unit unit{.options = options_, .files = source.files, .inclusions = source.inclusions};
  if (source.refusal) {
    const SourceRange where = source.refusal->where;
    unit.problems.push_back(
        {source.refusal->reason, where ? where : SourceRange{.file = &unit.mainFile()}});
    return unit;
  }

  std::unique_ptr<Reading> reading = keepsReading_ ? std::move(reading_) : nullptr;
  if (!reading)
    reading = std::make_unique<Reading>(source, options_, cache, extras);
  reading->addTo(unit, *preprocessor_, extras);
  if (keepsReading_)
    reading_ = std::move(reading);
  return unit;
}

} // namespace hlsl_layout
