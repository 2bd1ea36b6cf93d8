#include "analysis/pairing/shared_headers.h"

#include "analysis/files/file_kinds.h"
#include "analysis/pairing/program_files.h"
#include "analysis/text/directive_tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {

std::shared_ptr<const LanguageTests::Tests>
LanguageTests::testsIn(const std::shared_ptr<const SourceFile>& file) {
  const std::scoped_lock lock(mutex_);
  auto& [text, known] = known_[file->path()];
  if (text == file)
    return known;
  Tests tests;
  const cpp::DirectiveTree tree(*file);
  for (const cpp::DirectiveLine& line : tree.lines()) {
    if (const std::optional<cpp::Include> include = line.include())
      tests.includes.push_back(llvm::sys::path::filename(include->name).str());
    // An include guard such as LIGHTS_HLSL_H asks nothing.
    for (const cpp::Token& word : line.opensBranch() ? line.operand : cpp::Tokens()) {
      tests.asksForCpp |= word.text == "__cplusplus";
      tests.asksForHlsl |= word.text == "HLSL" || word.text.starts_with_insensitive("__hlsl");
    }
  }
  text = file;
  return known = std::make_shared<const Tests>(std::move(tests));
}

bool SharedHeaders::reachesLanguageTest(const std::shared_ptr<const SourceFile>& file) {
  if (const auto [known, isNew] = reaches_.try_emplace(file.get()); !isNew)
    return known->second;
  const auto tests = tests_.testsIn(file);
  bool reaches = tests->asksForCpp || tests->asksForHlsl;
  for (const std::string& name : tests->includes)
    for (const auto& other : unit_.files)
      reaches = reaches || (llvm::sys::path::filename(other->path()).equals_insensitive(name) &&
                            reachesLanguageTest(other));
  return reaches_[file.get()] = reaches;
}

/// It asks which language it is read as, or it has a C++ extension and either includes a file that
/// asks or belongs to a project that names headers to include first.
bool SharedHeaders::isMeantForBoth(const std::shared_ptr<const SourceFile>& file) {
  if (fileKindOf(file->path()) == FileKind::CppHeader)
    return !settings_.cpp.includeFirst.empty() || reachesLanguageTest(file);
  return llvm::StringRef(file->text()).contains("__cplusplus") && tests_.testsIn(file)->asksForCpp;
}

bool SharedHeaders::isIncludedByProgram(const SourceFile& file) const {
  const HostFile* own = index_ ? index_->fileAt(file.path()) : nullptr;
  return own && isReadByProgram(*own, *index_, [&](const HostFile& other) {
           return unit_.fileAt(other.source->path()) != nullptr;
         });
}

SharedHeaders::Sharing SharedHeaders::sharingOf(const SourceFile& file) {
  const auto [known, isNew] = shared_.try_emplace(&file);
  const auto owner =
      isNew ? llvm::find_if(unit_.files, [&](const auto& one) { return one.get() == &file; })
            : unit_.files.end();
  if (owner != unit_.files.end())
    known->second = isMeantForBoth(*owner)      ? Sharing::Meant
                    : isIncludedByProgram(file) ? Sharing::Included
                                                : Sharing::None;
  return known->second;
}

void SharedHeaders::grade(std::vector<Pair>& pairs) {
  for (Mirror& mirror : llvm::map_range(pairs, std::mem_fn(&Pair::mirror)))
    if (mirror.pairing == Pairing::SharedHeader &&
        sharingOf(*mirror.hlslWhere.file) == Sharing::Included) {
      mirror.pairing = Pairing::Inferred;
      mirror.evidence = "a header that both include";
    }
  std::erase_if(pairs, [&](const Pair& pair) {
    return pair.mirror.pairing == Pairing::Inferred &&
           isRejected(pair.mirror, pair.target.file, pair.target.type, unit_, settings_, *index_);
  });
}

} // namespace hlsl_layout
