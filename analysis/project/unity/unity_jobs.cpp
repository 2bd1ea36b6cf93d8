#include "analysis/project/unity/unity_jobs.h"

#include "analysis/files/paths.h"
#include "analysis/input/dxc_arguments.h"
#include "analysis/project/keywords/variant_picker.h"
#include "analysis/project/unity/pragmas.h"
#include "analysis/project/unity/shader_lab.h"
#include "analysis/project/unity/stand_ins.h"
#include "analysis/project/unity/unity_program.h"
#include "analysis/project/unity/unity_sources.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

bool statesAnyOf(const CompileOptions& options, llvm::ArrayRef<std::string> macros) {
  return llvm::any_of(macros,
                      [&](const std::string& one) { return options.defines.contains(one); });
}

void addOption(Job& job, const std::string& option, const std::string& value) {
  const std::array words{option, value};
  applyDxcArguments(job.options, words, {});
  llvm::append_range(job.args, words);
}

/// They need shader model 6.2, which only a profile of the user's own overrules.
void enable16BitTypes(Job& job, const Job& stated) {
  if (job.options.halfStorage == HalfStorage::Native)
    return;
  job.options.halfStorage = HalfStorage::Native;
  job.args.emplace_back("-enable-16bit-types");
  if (job.options.profile && !stated.options.profile) {
    std::ranges::replace(job.args, "cs_5_0", "cs_6_2");
    job.options.profile = {.stage = Stage::Compute, .major = 6, .minor = 2};
  }
}

class JobMaker {
public:
  JobMaker(const SourceFile& file, const Job& stated, const std::shared_ptr<const UnityTree>& tree,
           Digests& digests, llvm::function_ref<void(std::string)> note)
      : file_(file), base_(stated), tree_(tree), digests_(digests), note_(note) {
    // Unity's default compiler is FXC, to which the later versions' keywords are plain names.
    if (llvm::none_of(stated.args, [](llvm::StringRef word) { return word.substr(1) == "HV"; }))
      base_.options.languageVersion = 2018;
    if (base_.options.vulkanLayout == VulkanLayout::Default)
      base_.options.vulkanLayout = VulkanLayout::Translated;
  }

  std::vector<Job> make() {
    if (extensionOf(file_.path()) != ".shader") {
      addPlainFile();
      return std::move(jobs_);
    }
    version_ = std::make_shared<SourceFile>(file_.path(), file_.text());
    lab_ = readShaderLab(*version_);
    for (std::size_t index = 0; index < lab_.programs.size(); ++index)
      addPass(index);
    // A shader may have no code of its own, and only use the passes of others.
    if (jobs_.empty())
      addVariants(base_, {.tree = tree_, .program = 0}, {}, {}, {}, nullptr);
    return std::move(jobs_);
  }

private:
  std::string compilerMacros() const {
    const bool statesApi = llvm::any_of(base_.options.defines, [](const auto& define) {
      return define.first.starts_with("SHADER_API_");
    });
    return (statesApi ? "" : "#define SHADER_API_D3D11 1\n#define SHADER_API_DESKTOP 1\n") +
           defaultMacro("UNITY_VERSION", std::to_string(tree_->version())) +
           defaultMacro("UNITY_COMPILER_HLSL", "1");
  }

  UnityPragmas pragmasOf(const UnitySources::Parts& parts) {
    CompileOptions options = base_.options;
    options.provider = std::make_shared<UnitySources>(parts);
    UnityPragmas pragmas;
    Diagrams diagrams;
    try {
      DigestWalker(digests_, diagrams, options, DigestWalker::Includes::WithPragmas)
          .walk(file_, [&](const Digest&, const Digest::Step& step, Varying) {
            if (step.kind == Digest::Step::Kind::Pragma)
              pragmas.add(step.text);
          });
    } catch (const TooIntricate&) {
      noteIncomplete();
    }
    return pragmas;
  }

  void addPlainFile() {
    UnitySources::Parts parts{.tree = tree_, .prelude = compilerMacros()};
    const UnityPragmas pragmas = pragmasOf(parts);
    const std::string suffix = extensionOf(file_.path());
    parts.prelude += defaultMacro("SHADER_TARGET", "50") + pragmas.keywordMacros(tree_->version());
    if (suffix == ".compute" || suffix == ".raytrace")
      parts.prelude += defaultMacro(
          suffix == ".compute" ? "SHADER_STAGE_COMPUTE" : "SHADER_STAGE_RAY_TRACING", "1");
    parts.prelude += "#include <HLSLSupport.cginc>\n";
    for (const UnityPragmas::Kernel& kernel : pragmas.kernels)
      for (const llvm::StringRef define : kernel.defines)
        parts.ownMacros.emplace(define.split('=').first);

    const std::optional<std::string>& wanted = base_.options.entryPoint;
    for (const UnityPragmas::Kernel& kernel : pragmas.kernels) {
      if (wanted && kernel.name != *wanted)
        continue;
      Job job = base_;
      if (!job.options.profile)
        addOption(job, "-T", "cs_5_0");
      if (!wanted)
        addOption(job, "-E", kernel.name);
      for (const llvm::StringRef define : kernel.defines)
        if (!define.starts_with("=") && !statesAnyOf(base_.options, define.split('=').first.str()))
          addOption(job, "-D", define.str());
      addVariants(job, parts, pragmas, {.sets = pragmas.keywordSets}, {kernel.name}, nullptr);
    }
    if (jobs_.empty())
      addVariants(base_, parts, pragmas, {.sets = pragmas.keywordSets}, {}, nullptr);
  }

  void addPass(std::size_t index) {
    const ShaderLab::Program& program = lab_.programs[index];
    UnitySources::Parts parts{.tree = tree_,
                              .prelude = compilerMacros(),
                              .program = index,
                              .version = version_,
                              .regions = program.regions};
    const UnityPragmas pragmas = pragmasOf(parts);
    VariantQuestion question{.sets = pragmas.keywordSets};
    if (!pragmas.stages.empty())
      question.sets.push_back(pragmas.stages);
    parts.prelude += pragmas.targetMacro() + pragmas.keywordMacros(tree_->version());
    if (!pragmas.proceduralFunction.empty()) {
      parts.prelude += defaultMacro("UNITY_INSTANCING_PROCEDURAL_FUNC", pragmas.proceduralFunction);
      std::erase(question.sets, KeywordSet{"", "INSTANCING_ON"});
      question.sets.push_back({"", "INSTANCING_ON", "PROCEDURAL_INSTANCING_ON"});
    }
    if (program.isCg)
      parts.prelude += "#include <HLSLSupport.cginc>\n#include <UnityShaderVariables.cginc>\n";
    // As the code that Unity generates around a surface function does.
    if (pragmas.isSurfaceShader)
      parts.prelude += "#include <UnityCG.cginc>\n#include <Lighting.cginc>\n";
    Job job = base_;
    job.region = program.label;
    if (isOfPipeline(program) && drawsMeshes(program)) {
      question.watchedBuffer = materialBufferName;
      if (isMeantToBatch(program, pragmas))
        question.watchedVariables = materialVariables();
    }
    addVariants(job, parts, pragmas, question, pragmas.entryPoints, &program);
  }

  /// The properties, and what Unity fills in for each texture.
  std::vector<std::string> materialVariables() const {
    std::vector<std::string> names(lab_.properties.begin(), lab_.properties.end());
    for (const std::string& texture : lab_.textures)
      for (const char* suffix : {"_ST", "_TexelSize", "_HDR", "_MipInfo", "_StreamInfo"})
        names.push_back(texture + suffix);
    return names;
  }

  /// The batcher takes only the renderers of meshes, so no skybox, canvas or full-screen pass. A
  /// canvas sets `_StencilComp` and `_ClipRect`.
  bool drawsMeshes(const ShaderLab::Program& program) const {
    return !program.isSkybox && !lab_.name.starts_with("Skybox/") &&
           !(lab_.properties.contains("_StencilComp") && mentions(program, "_ClipRect")) &&
           !mentions(program, "/Runtime/Utilities/Blit.hlsl");
  }

  /// Most hidden shaders serve blits and tools. A `CGPROGRAM` has the built-in pipeline's
  /// variables. What finds its own instances is drawn by a script, past the batcher.
  bool isMeantToBatch(const ShaderLab::Program& program, const UnityPragmas& pragmas) const {
    return !lab_.name.starts_with("Hidden/") && !program.isCg &&
           pragmas.proceduralFunction.empty() &&
           !llvm::StringRef(program.regions.back().text()).contains_insensitive("SV_InstanceID");
  }

  static bool isOfPipeline(const ShaderLab::Program& program) {
    return program.namesPipeline || mentions(program, "Packages/com.unity.render-pipelines.");
  }

  static bool mentions(const ShaderLab::Program& program, llvm::StringRef text) {
    return llvm::any_of(program.regions, [&](const SourceRange& region) {
      return llvm::StringRef(region.text()).contains(text);
    });
  }

  /// Kernels that get the same one can share their preprocessing.
  std::shared_ptr<const SourceProvider> sourcesFor(const UnitySources::Parts& parts,
                                                   const std::string& prelude,
                                                   const std::set<std::string>& keywords) {
    std::shared_ptr<const SourceProvider>& known = sources_[{parts.program, prelude}];
    if (!known) {
      UnitySources::Parts own = parts;
      own.prelude = prelude;
      own.ownMacros.insert(keywords.begin(), keywords.end());
      known = std::make_shared<UnitySources>(std::move(own));
    }
    return known;
  }

  /// The same for the kernels that follow each other with the same macros.
  VariantPicker& pickerFor(CompileOptions options, const VariantQuestion& question) {
    options.entryPoint.reset();
    if (!picker_ || options != pickedOptions_)
      picker_.emplace(file_, pickedOptions_ = std::move(options), question, digests_);
    return *picker_;
  }

  void addVariants(Job job, const UnitySources::Parts& parts, const UnityPragmas& pragmas,
                   VariantQuestion question, const std::vector<std::string>& entryPoints,
                   const ShaderLab::Program* program) {
    if (pragmas.has16BitTypes)
      enable16BitTypes(job, base_);
    else
      question.storageKeywords = pragmas.keywordsOf16BitTypes;
    // Where the user has chosen, the rest of the set is off in every variant.
    std::set<std::string> valueKeywords;
    for (const KeywordSet& set : question.sets)
      if (statesAnyOf(job.options, set))
        valueKeywords.insert(set.begin(), set.end());
    std::set<std::string> keywords;
    for (const KeywordSet& set : question.sets)
      keywords.insert(set.begin(), set.end());
    std::erase_if(question.sets,
                  [&](const KeywordSet& set) { return statesAnyOf(job.options, set); });
    std::string prelude = parts.prelude;
    job.options.provider = sourcesFor(parts, prelude, keywords);
    const PickedVariants picked = pickerFor(job.options, question).pick(entryPoints);
    report(picked);

    // Only the keywords that tell the variants apart go into their names.
    std::vector<std::size_t> deciding;
    std::vector<std::string> defaults;
    for (const auto [index, set] : llvm::enumerate(question.sets)) {
      if (llvm::any_of(picked.variants,
                       [&](const PickedVariant& one) { return one.choices[index] != 0; }))
        deciding.push_back(index);
      else if (!set.front().empty())
        defaults.push_back(set.front());
    }
    for (const std::string& keyword : defaults)
      prelude.insert(0, defaultMacro(keyword, "1"));
    // A keyword that is off is no macro, yet Unity lets an `if` statement test it.
    valueKeywords.insert(picked.valueKeywords.begin(), picked.valueKeywords.end());
    for (const std::string& keyword : valueKeywords)
      if (!keyword.empty() && !llvm::is_contained(pragmas.stages, keyword))
        prelude += format("#ifndef {0}\nstatic const bool {0} = false;\n#endif\n", keyword);
    job.options.provider = sourcesFor(parts, prelude, keywords);
    const std::size_t first = jobs_.size();
    for (const PickedVariant& variant : picked.variants) {
      Job& made = jobs_.emplace_back(job);
      for (const std::size_t index : deciding)
        if (const std::string& keyword = question.sets[index][variant.choices[index]];
            !keyword.empty())
          addOption(made, "-D", keyword);
      if (statesAnyOf(made.options, question.storageKeywords) ||
          std::ranges::find_first_of(defaults, question.storageKeywords) != defaults.end())
        enable16BitTypes(made, base_);
      UnityProgram unity;
      if (program && !question.watchedBuffer.empty())
        unity = {.nameBegin = lab_.nameOffset,
                 .nameEnd = lab_.nameOffset + static_cast<std::uint32_t>(lab_.name.size() + 2),
                 .model = modelFor(variant, picked.variants.front(), first, question, *program)};
      for (const std::string& name : variant.usedVariables)
        if (lab_.properties.contains(name))
          unity.looseProperties.insert(name);
        // Unity supplies the size of a global texture too, which is no property.
        else if (!llvm::is_contained(*question.watchedVariables, name) &&
                 !name.ends_with("_TexelSize"))
          unity.strayMembers.insert(name);
      made.unity = std::make_shared<UnityProgram>(std::move(unity));
    }
  }

  /// A pass's first variant must match the first pass of the subshader, and its others must match
  /// it.
  std::optional<UnityProgram::Model> modelFor(const PickedVariant& variant,
                                              const PickedVariant& plain, std::size_t plainJob,
                                              const VariantQuestion& question,
                                              const ShaderLab::Program& program) {
    if (variant.bufferShape == 0 ||
        (&variant != &plain && variant.bufferShape == plain.bufferShape))
      return std::nullopt;
    if (&variant == &plain || plain.bufferShape == 0) {
      const auto& [shape, job] =
          firstPasses_.try_emplace(program.subShader, variant.bufferShape, jobs_.size() - 1)
              .first->second;
      if (shape == variant.bufferShape)
        return std::nullopt;
      return UnityProgram::Model{jobs_[job].options, jobs_[job].region};
    }
    UnityProgram::Model model{jobs_[plainJob].options};
    for (const std::uint32_t index : variant.bufferSets) {
      const std::string& keyword = question.sets[index][variant.choices[index]];
      if (variant.choices[index] != plain.choices[index])
        model.keywords.push_back(
            keyword.empty() ? "no " + question.sets[index][plain.choices[index]] : keyword);
    }
    return model;
  }

  void noteIncomplete() const {
    note_(format(
        "The keywords of {0} change its memory in too many ways to try all. Fix some with -D.",
        llvm::sys::path::filename(file_.path())));
  }

  void report(const PickedVariants& picked) const {
    if (!picked.isComplete)
      noteIncomplete();
    for (const std::string& include : picked.absent) {
      if (const std::string_view package = packageOfInclude(include); !package.empty())
        note_(format("The package {0} is not here, so what it declares is left out. {1}", package,
                     adviceOnAbsent(include)));
      else if (!isImplicitInclude(include))
        note_("Unity's built-in includes are not here, so what they declare is left out. " +
              adviceOnAbsent(include));
    }
  }

  const SourceFile& file_;
  Job base_;
  const std::shared_ptr<const UnityTree>& tree_;
  Digests& digests_;
  llvm::function_ref<void(std::string)> note_;
  std::shared_ptr<const SourceFile> version_;
  ShaderLab lab_;
  std::vector<Job> jobs_;
  /// By program and prelude.
  std::map<std::pair<std::optional<std::size_t>, std::string>,
           std::shared_ptr<const SourceProvider>>
      sources_;
  std::optional<VariantPicker> picker_;
  CompileOptions pickedOptions_;
  /// By subshader, the shape of the first material buffer, and its job.
  std::map<std::size_t, std::pair<std::int64_t, std::size_t>> firstPasses_;
};

} // namespace

std::vector<Job> unityJobs(const SourceFile& file, const Job& stated,
                           const std::shared_ptr<const UnityTree>& tree, Digests& digests,
                           llvm::function_ref<void(std::string)> note) {
  return JobMaker(file, stated, tree, digests, note).make();
}

} // namespace hlsl_layout
