#include "analysis/project/keywords/digest_walker.h"

#include "analysis/files/paths.h"
#include "analysis/frontend/preprocess/predefined_macros.h"
#include "analysis/model/limits.h"
#include "analysis/model/text.h"
#include "analysis/text/directive_tree.h"

namespace hlsl_layout {
namespace {

constexpr std::size_t mostUnknownConditions = 32;

SourceRange wholeOf(const SourceFile& file) {
  return {&file, 0, static_cast<std::uint32_t>(file.text().size())};
}

} // namespace

const Digest* Digests::ofFile(const std::string& path) {
  const auto [known, isNew] = files_.try_emplace(store_.canonical(path));
  try {
    if (isNew)
      known->second = digestOf(wholeOf(*store_.read(path)), words_);
  } catch (const InputError&) {
    return nullptr;
  }
  return known->second ? &*known->second : nullptr;
}

const Digest& Digests::ofText(std::string_view text) {
  const auto known = texts_.find(text);
  return known != texts_.end()
             ? known->second
             : texts_.emplace(text, digestOf(wholeOf(SourceFile("", std::string(text))), words_))
                   .first->second;
}

DigestWalker::DigestWalker(Digests& digests, Diagrams& diagrams, const CompileOptions& options,
                           Includes includes, std::size_t axes)
    : digests_(digests), diagrams_(diagrams), options_(options), includes_(includes),
      macros_(diagrams, digests.words()), axes_(axes) {}

void DigestWalker::defineKeyword(const std::string& name, Varying where, const std::string& value) {
  macros_.apply(digests_.ofText("#define " + name + ' ' + value).steps.front(), where);
}

void DigestWalker::walk(const SourceFile& file, Visitor visitor) {
  visitor_ = std::move(visitor);
  folders_ = {folderOf(file.path())};
  walk(digests_.ofText(predefinedMacros(options_)), Varying::Always);
  const SourceProvider* const provider = options_.provider.get();
  if (provider)
    walk(digests_.ofText(provider->prelude()), Varying::Always);
  const auto regions = provider ? provider->regionsOf(file) : std::nullopt;
  for (const SourceProvider::Region& region :
       regions.value_or(std::vector<SourceProvider::Region>{{wholeOf(file)}}))
    walk(regions_.emplace_back(digestOf(region.range, digests_.words())), Varying::Always);
}

void DigestWalker::walk(const Digest& digest, Varying where) {
  using Kind = Digest::Step::Kind;
  struct Conditional {
    Varying around;
    /// The variants that no branch has taken yet.
    Varying left;
  };
  std::vector<Conditional> open;
  for (std::size_t index = 0; index < digest.steps.size(); ++index) {
    const Digest::Step& step = digest.steps[index];
    switch (step.kind) {
    case Kind::If: open.push_back({where, where}); [[fallthrough]];
    case Kind::Else: {
      Varying& left = open.back().left;
      where = left == Varying::Never ? left : variantsThatTake(step, left);
      left = diagrams_.unless(left, where);
      index = where == Varying::Never ? step.link - 1 : index;
      break;
    }
    case Kind::Endif:
      where = open.back().around;
      open.pop_back();
      break;
    case Kind::Define: visitor_(digest, step, where); [[fallthrough]];
    case Kind::Undefine: macros_.apply(step, where); break;
    case Kind::Include: include(step, where); break;
    case Kind::Error: stopped_ = diagrams_.either(stopped_, where); break;
    case Kind::Pragma:
      if (step.text == "once")
        once_[&digest] = diagrams_.either(once_[&digest], where);
      [[fallthrough]];
    case Kind::Code: visitor_(digest, step, where); break;
    }
  }
}

Varying DigestWalker::variantsThatTake(const Digest::Step& branch, Varying among) {
  const VariantMacros::Truth truth = macros_.truthOf(branch.words);
  const Varying certain = diagrams_.select(truth.holds, among, Varying::Never);
  const Varying unknown = diagrams_.both(truth.isUnknown, among);
  if (unknown == Varying::Never)
    return certain;
  isComplete_ = isComplete_ && ++unknownConditions_ <= mostUnknownConditions;
  if (!isComplete_)
    return certain;
  const Varying outcome =
      diagrams_.choice(static_cast<std::uint32_t>(axes_++), {Varying::Never, Varying::Always});
  return diagrams_.either(certain, diagrams_.both(unknown, outcome));
}

void DigestWalker::include(const Digest::Step& step, Varying where) {
  if (includes_ == Includes::WithPragmas && !step.bringsPragmas)
    return;
  if (step.words.empty())
    return include(step.text, step.isAngled ? IncludeStyle::Angled : IncludeStyle::Quoted, where);
  // The included files may define more macros, so the table must not be in use by then.
  std::vector<std::pair<cpp::Include, Varying>> named;
  macros_.forEachDefinition(step.words.front(), [&](const Digest::Step& macro, Varying defined) {
    std::vector<cpp::Token> body = digests_.words().tokensOf(macro.words);
    for (cpp::Token& token : body)
      token.followsBlank = false;
    if (const std::optional<cpp::Include> file = cpp::includeIn(body))
      named.emplace_back(*file, diagrams_.both(where, defined));
    else
      isComplete_ = false;
  });
  for (const auto& [file, variants] : named)
    if (variants != Varying::Never)
      include(file.name, file.isAngled ? IncludeStyle::Angled : IncludeStyle::Quoted, variants);
}

void DigestWalker::include(const std::string& name, IncludeStyle style, Varying where) {
  diagrams_.spend();
  if (folders_.size() >= limits::includeDepth)
    throw TooIntricate();
  const auto path = findInclude(name, style, folders_, options_, digests_.store());
  if (const Digest* digest = path ? digests_.ofFile(*path) : nullptr) {
    folders_.push_back(folderOf(*path));
    if (const Varying fresh = diagrams_.unless(where, once_[digest]); fresh != Varying::Never)
      walk(*digest, fresh);
    folders_.pop_back();
    return;
  }
  const auto standIn = options_.provider ? options_.provider->standInFor(name) : std::nullopt;
  if (standIn) {
    absent_.insert(name);
    walk(digests_.ofText(standIn->macros), where);
  }
  if ((!standIn || !standIn->isHarmless) && !isBuiltInHeader(name))
    lacking_[name] = diagrams_.either(lacking_[name], where);
}

} // namespace hlsl_layout
