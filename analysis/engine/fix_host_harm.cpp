#include "analysis/engine/fix_host_harm.h"

#include "analysis/fixes/fix_notes.h"
#include "analysis/fixes/fix_trial.h"
#include "analysis/fixes/host_reliance.h"
#include "analysis/model/text.h"
#include "analysis/text/condition.h"
#include "analysis/text/raw_lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

bool isHiddenFromCpp(const SourceRange& range) {
  if (llvm::any_of(cpp::tokensOf(*range.file), [&](const cpp::Token& token) {
        return token.kind == cpp::TokenKind::String && token.offset < range.begin &&
               range.begin < token.offset + token.text.size();
      }))
    return true;
  const cpp::DirectiveTree tree(*range.file);
  const std::uint32_t branch = tree.branchAt(range.begin);
  return branch != cpp::noLine && cpp::deadCodeAfter(tree, cpp::macroInCpp)[branch];
}

/// `struct NAME` or `cbuffer NAME`, where no macro can give C++ another name.
bool isDeclaredPlainly(llvm::StringRef name, const SourceFile& file) {
  const std::vector<cpp::Token> tokens = cpp::tokensOf(file);
  return llvm::any_of(llvm::zip(tokens, llvm::drop_begin(tokens)), [&](const auto& pair) {
    const auto& [keyword, word] = pair;
    return word.text == name &&
           llvm::is_contained({"struct", "class", "cbuffer", "tbuffer"}, keyword.text);
  });
}

bool keepsHostBytes(const HostType& before, const HostType& after) {
  return before.size == after.size && llvm::all_of(before.fields, [&](const HostField& old) {
           return llvm::any_of(after.fields, [&](const HostField& now) {
             return now.name == old.name && now.offset == old.offset &&
                    now.bitOffset == old.bitOffset;
           });
         });
}

/// Tries one fix on the C++ that reads one of its files.
class HostTrial {
public:
  HostTrial(const Fix& fix, const SourceFile& file, const Job& job, HostCode& code,
            SourceStore& store)
      : fix_(fix), file_(file), job_(job), code_(code), store_(store) {}

  std::optional<Harm> run() {
    const bool isHeader = mayBeSharedWithCpp(file_);
    const bool isIncluded = code_.includes(file_, isHeader);
    if (isHeader && code_.blindSpot())
      doubt(*code_.blindSpot() + ", and may use it");
    // A build file may force a header on every source.
    const bool isRead =
        isIncluded || (isHeader && llvm::any_of(fix_.reshapedStructs, [&](const std::string& name) {
                         return code_.borrowsStruct(name, file_);
                       }));
    const bool isForCpp = file_.text().find("__cplusplus") != std::string::npos;
    if (!isRead && !isForCpp)
      return harm_;
    if (!isRead)
      doubt("it is written for C++ too, and no code that includes it was found");
    code_.focusOn(file_, fix_.reshapedStructs);
    for (const std::string& name : fix_.newNames)
      if (!code_.filesWith(name).empty())
        refuse(format("it already uses the name '{0}'", name));
    if (fix_.reshapedStructs.empty())
      doubt("its loose globals are C++'s too");
    for (const std::string& name : fix_.reshapedStructs)
      if (!harm_ || !harm_->refuses)
        tryStruct(name);
    checkSpelling();
    return harm_;
  }

private:
  void refuse(std::string reason) {
    if (!harm_ || !harm_->refuses)
      harm_ = {std::move(reason)};
  }
  void doubt(std::string reason) {
    if (!harm_)
      harm_ = {std::move(reason), false};
  }

  /// Headers such as `<cstdint>` are taken for granted when a struct is laid out.
  void checkSpelling() {
    for (const TextEdit& edit : fix_.edits)
      if (llvm::StringRef(edit.text).contains("uint16_t") &&
          !llvm::StringRef(file_.text()).contains("int16_t"))
        doubt("it may not know uint16_t");
  }

  void tryStruct(const std::string& name) {
    const HostTarget target{.file = file_.path(), .type = name, .isInFileItself = true};
    const auto before = code_.index().layoutOf(target, *job_.settings, store_);
    if (before->isAbsent && !isDeclaredPlainly(name, file_))
      return refuse(format("it may know '{0}' by a name that could not be found", name));
    const HostType* old = before->declaration.type.get();
    llvm::StringSet<> members;
    if (old)
      members.insert_range(llvm::map_range(old->fields, std::mem_fn(&HostField::name)));
    const bool reorders =
        fix_.mends ? fix_.hostChange && fix_.hostChange->reorders : fix_.newNames.empty();
    const HostReliance reliance =
        relianceOn(name, members, reorders ? Reshaping::Reorders : Reshaping::AddsMembers, code_);
    // Where an `#if` hides the struct from C++, what is found is about a namesake.
    if (before->isAbsent && !code_.borrowsStruct(name, file_))
      return;
    if (std::string reason = reasonToKeepOrder(reliance, name); !reason.empty()) {
      if (!fix_.mends || !reliance.isFarFetched)
        return refuse(std::move(reason));
      doubt(std::move(reason));
    }

    bool movesBytes = true;
    if (old) {
      SourceStore fixed(withFix({}, fix_), &store_);
      const auto after = code_.index().layoutOf(target, *job_.settings, fixed);
      if (!after->declaration.type)
        return refuse(format("the layout of '{0}' would be unknown, because {1}", name,
                             after->declaration.unknown->reason));
      movesBytes = !keepsHostBytes(*old, *after->declaration.type);
    } else {
      doubt(format("the layout of '{0}' is unknown, because {1}", name,
                   before->declaration.unknown->reason));
    }
    // An assertion must not keep a bug in place, and the compiler will point to it.
    const auto assertion = [&] {
      return format("{0} asserts a size or an offset of '{1}'", shortLocation(reliance.onNumbers),
                    name);
    };
    if (movesBytes && reliance.onNumbers && !fix_.mends)
      refuse(assertion());
    else if (movesBytes && reliance.onNumbers && reliance.onNumbers.text() == name)
      doubt(assertion());
    else if (movesBytes && reliance.onBytes && fix_.safety == Safety::Safe)
      doubt(format("bytes of '{0}' move, and {1} may count on them", name,
                   shortLocation(reliance.onBytes)));
  }

  const Fix& fix_;
  const SourceFile& file_;
  const Job& job_;
  HostCode& code_;
  SourceStore& store_;
  std::optional<Harm> harm_;
};

} // namespace

std::optional<Harm> harmToHostCode(const Fix& fix, const Job& job, HostCode& code,
                                   SourceStore& store) {
  std::optional<Harm> worst;
  std::set<const SourceFile*> tried;
  for (const TextEdit& edit : fix.edits) {
    const SourceFile& file = *edit.range.file;
    // The host's own structs are for `harmToStructUsers`.
    if (fix.hostChange && llvm::none_of(fix.reshapedStructs, [&](const std::string& name) {
          return llvm::StringRef(file.text()).contains(name) &&
                 !isOfKind(file.path(), {FileKind::CppSource, FileKind::CSharp});
        }))
      continue;
    if (tried.contains(&file) || (mayBeSharedWithCpp(file) && isHiddenFromCpp(edit.range)))
      continue;
    tried.insert(&file);
    // Each struct is looked for in the file that names it.
    Fix part = fix;
    std::erase_if(part.reshapedStructs, [&](const std::string& name) {
      return fix.reshapedStructs.size() > 1 && !isDeclaredPlainly(name, file) &&
             llvm::any_of(fix.edits, [&](const TextEdit& other) {
               return other.range.file != &file && isDeclaredPlainly(name, *other.range.file);
             });
    });
    if (auto harm = HostTrial(part, file, job, code, store).run();
        harm && (!worst || harm->refuses))
      worst = std::move(harm);
  }
  return worst;
}

} // namespace hlsl_layout
