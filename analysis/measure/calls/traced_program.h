#pragma once

#include "analysis/host/model/host_facts.h"
#include "analysis/measure/analysis.h"
#include "analysis/measure/sizes/member_reads.h"
#include "analysis/model/pipeline.h"
#include "analysis/pairing/catalog.h"
#include "analysis/project/job.h"

#include <llvm/ADT/SetVector.h>

#include <set>

namespace hlsl_layout {

using HostFiles = llvm::SetVector<const HostFile*>;

/// How the program runs the shader of an analysis.
struct ShaderUse {
  /// Null where that is not known.
  const StageFunction* entry = nullptr;
  Stages stages;
};

/// The host program as one analysis sees it. It keeps account in the analysis of the files that its
/// answers rest on, and of those that it may not parse yet.
class TracedProgram {
public:
  TracedProgram(Analysis& analysis, const Job& job, SourceStore& store, const Catalog& catalog,
                bool mayParse);

  const Job& job() const { return job_; }
  const Catalog& catalog() const { return catalog_; }
  const HostIndex& index() const { return catalog_.index(); }
  const Surroundings& surroundings() const { return surroundings_; }
  MemberReads& reads() { return reads_; }

  /// Those that name the shader.
  const HostFiles& loaders() const { return loaders_; }
  /// Nothing loads the shader, and what has its name means a file with another suffix.
  bool isPassedOver() const;
  /// Those of the program around the shader.
  HostFiles filesAtHome(ApiTopic topic) const;

  const HostFacts& factsOf(llvm::ArrayRef<const HostFile*> files);
  const HostFacts& factsOf(const HostStruct& host);
  const HostFacts& factsOfShader() { return factsOf(loaders_.getArrayRef()); }

  /// Unset if it is another shader, or another entry point than this unit has.
  std::optional<ShaderUse> useOf(const HostShader& shader) const;
  /// Whether it is some file of the project.
  bool isKnown(const HostShader& shader) const;
  /// What the unit itself says.
  ShaderUse ownUse() const;
  /// Null unless the mirror is a struct of the index that fills the whole of its buffer.
  const HostStruct* structOf(const Mirror& mirror) const;

  /// Sets `unknown`, unless it is set, where that is no constant.
  std::uint64_t valueOf(const HostNumber& number, std::optional<Unknown>& unknown);
  std::optional<std::uint64_t> valueOf(const HostNumber& number);
  /// Null if the C++ may not be parsed yet.
  std::shared_ptr<const HostLayout> layoutOf(const HostTypeName& name);
  /// Null, with `unknown` set, where it cannot be laid out.
  std::shared_ptr<const HostType> typeOf(const HostTypeName& name, std::optional<Unknown>& unknown);

  /// The place stays valid for as long as the analysis lives.
  SourceRange kept(const SourceRange& place);

private:
  cpp::Operand evaluate(const HostNumber& number, std::optional<Unknown>& unknown);
  bool take(const HostLayout* layout, std::optional<Unknown>& unknown);

  Analysis& analysis_;
  const Job& job_;
  SourceStore& store_;
  const Catalog& catalog_;
  Surroundings surroundings_;
  bool mayParse_;
  MemberReads reads_;
  HostFiles loaders_;
  std::map<std::vector<const HostFile*>, std::shared_ptr<const HostFacts>> facts_;
  /// The files that places may lie in.
  llvm::DenseMap<const SourceFile*, std::shared_ptr<const SourceFile>> sources_;
  std::set<std::shared_ptr<const std::vector<std::string>>> pathLists_;
};

} // namespace hlsl_layout
