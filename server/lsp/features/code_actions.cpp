#include "server/lsp/features/code_actions.h"

#include "analysis/files/directives.h"
#include "analysis/files/paths.h"
#include "analysis/measure/cpp_header.h"
#include "server/lsp/features/argument_fixes.h"
#include "server/lsp/features/diagnostics.h"
#include "server/lsp/features/pair_actions.h"
#include "server/lsp/features/workspace_edit.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>
#include <nlohmann/json.hpp>

namespace hlsl_layout::lsp {
namespace {

/// More would be a menu that nobody reads.
constexpr std::size_t findingsServed = 8;
constexpr const char* textChanged = "the text has changed since it was offered";

bool sharesLine(const SourceRange& place, const SourceRange& range) {
  return place.file == range.file && place.line() >= range.line() &&
         place.line() <= range.file->lineOf(range.end);
}

/// Those under the cursor, or else those on its line, or else those of a buffer declared there.
std::vector<const ShownFinding*> findingsAt(const SourceRange& range, const Review& review) {
  std::array<std::vector<const ShownFinding*>, 3> tiers;
  for (const ShownFinding& shown : review.findings) {
    const Finding& finding = shown.merged.finding;
    const SourceRange& place = shown.includedAt ? shown.includedAt : finding.where;
    if (place.touches(range))
      tiers[0].push_back(&shown);
    else if (sharesLine(place, range))
      tiers[1].push_back(&shown);
    else if (sharesLine(finding.owner, range))
      tiers[2].push_back(&shown);
  }
  for (std::vector<const ShownFinding*>& tier : tiers) {
    std::ranges::stable_sort(tier, std::greater(), [](const ShownFinding* shown) {
      return shown->merged.finding.severity;
    });
    if (!tier.empty())
      return llvm::ArrayRef(tier).take_front(findingsServed);
  }
  return {};
}

Fix ignoring(const Finding& finding, const SourceRange& place) {
  const SourceFile& file = *place.file;
  const std::uint32_t line = place.line();
  const std::string_view indentation = file.indentationAt(place.begin);
  const std::string_view rule = infoOf(finding.rule).name;
  // A line of its own would cut a macro's definition in two.
  const bool isInMacro = line > 0 && file.line(line - 1).ends_with('\\');
  const auto at = static_cast<std::uint32_t>(file.lineStart(line) + indentation.size());
  return {.title = format("Ignore this {0} finding", rule),
          .safety = Safety::Safe,
          .edits = {{{&file, at, at},
                     format(isInMacro ? "/* {0} ignore {1} */ " : "// {0} ignore {1}{2}{3}",
                            directivePrefix, rule, file.newline(), indentation)}}};
}

struct Action {
  Fix fix;
  /// Null for one that is about no finding.
  const ShownFinding* finding = nullptr;
  /// It edits what other variants and shaders may read too, and so has to be judged.
  bool isDraft = false;
  bool isFirst = false;
  /// Set if it edits no file, but writes one.
  std::optional<NewFile> newFile;
  bool isRefactoring = false;
  bool ignores = false;

  /// The same only for the same edits of the same texts.
  std::string identity() const {
    std::string all = fix.edits.empty() ? fix.title : "";
    const SourceFile* last = nullptr;
    for (const auto& [range, text] : fix.edits) {
      if (std::exchange(last, range.file) != range.file)
        all += format("{0} {1} ", last->path(), textHashOf(*last));
      all += format("{0} {1} {2} ", range.begin, range.end, text);
    }
    return format("{0:x-}", llvm::xxh3_64bits(all));
  }
};

/// Beside the shader, and never over a file that is there.
std::string freeHeaderPath(const std::string& shader, const Documents& documents) {
  SourceStore disk(documents.overlays());
  for (unsigned attempt = 1;; ++attempt) {
    std::string path =
        joinPath(folderOf(shader), format(attempt == 1 ? "{0}_layout.h" : "{0}_layout{1}.h",
                                          llvm::sys::path::stem(shader), attempt));
    if (!disk.find(path))
      return path;
  }
}

class ActionList {
public:
  ActionList(const Json& params, const Review& review, FixFinder& fixes, const Client& client,
             const Documents& documents)
      : review_(review), fixes_(fixes), client_(client), documents_(documents) {
    const Json::json_pointer only("/context/only");
    const auto isWanted = [&](const char* kind) {
      return !params.contains(only) || params[only].empty() || llvm::count(params[only], kind) != 0;
    };
    const SourceRange range = documents.rangeIn(*review.text, params.at("range"));
    if (isWanted("quickfix"))
      addQuickFixes(range);
    if (isWanted("refactor"))
      addHeaderWriter(range);
  }

  std::vector<Action>& actions() { return actions_; }

  /// Why it must not be applied, if so. Its title and safety may change.
  std::optional<std::string> judge(Action& action) {
    if (action.isDraft) {
      Proposal proposal = fixes_.judge(action.finding->merged, action.fix);
      if (const auto& objection = proposal.objection)
        return format("it would harm {0}: {1}", objection->reader, objection->reason);
      action.fix = std::move(proposal.fix);
    }
    if (!fitsCurrentTexts(action.fix.edits, documents_))
      return textChanged;
    return std::nullopt;
  }

  Json describe(const Action& action) const {
    Json json{{"title", action.fix.title},
              {"kind", action.isRefactoring ? "refactor" : "quickfix"}};
    const ShownFinding* shown = action.finding;
    if (shown && !shown->includedAt)
      json["diagnostics"].push_back(diagnosticOf(*shown, review_, documents_));
    else if (action.isDraft && shown->includedAt != otherSideHere(*shown))
      json["title"] =
          format("{0} ({1})", action.fix.title, shortLocation(shown->merged.finding.where));
    if (action.isFirst && action.fix.safety == Safety::Safe)
      json["isPreferred"] = true;
    return json;
  }

  Json editOf(const Action& action) const {
    return action.newFile ? fileCreationOf(action.newFile->path, action.newFile->text(), documents_)
                          : workspaceEditOf(action.fix.edits, client_, documents_);
  }

  /// An entry that changes nothing. It comes first, so that a hasty Enter does not ignore the bug.
  Json excuseFor(const ShownFinding& shown, const std::string& reason) const {
    Json json = describe({.fix = {.title = "No fix, because " + reason}, .finding = &shown});
    json["edit"]["changes"] = Json::object();
    return json;
  }

  /// The gravest finding at the place, if it is a warning or an error; or null.
  const ShownFinding* gravest = nullptr;
  /// Why it has no draft, if so.
  std::string obstacle;

private:
  /// Unset unless the document is the host's side of the finding.
  SourceRange otherSideHere(const ShownFinding& shown) const {
    const std::vector<FindingCause>& causes = shown.merged.finding.causes;
    const SourceRange side = causes.empty() ? SourceRange() : causes.front().otherSide;
    return side && side.file->path() == review_.text->path()
               ? SourceRange{review_.text.get(), side.begin, side.end}
               : SourceRange();
  }

  void add(Action action) {
    if (llvm::none_of(actions_, [&](const Action& other) {
          return other.fix.edits == action.fix.edits &&
                 (!action.newFile || other.fix.title == action.fix.title);
        }))
      actions_.push_back(std::move(action));
  }

  void add(NewFile file, const ShownFinding* shown, bool isRefactoring = false) {
    Action action{.fix = {.title = file.title}, .finding = shown, .isRefactoring = isRefactoring};
    action.newFile = std::move(file);
    add(std::move(action));
  }

  void addArguments(const Missing& missing, const ShownFinding& shown) {
    ArgumentFixes fixes = argumentFixesFor(missing, review_, fixes_.store());
    // It takes a look at every shader, which is too slow for a list.
    if (fixes.projectFile && client_.createsFiles && client_.resolvesEdits)
      add(std::move(*fixes.projectFile), &shown);
    for (Fix& fix : fixes.edits)
      add(Action{std::move(fix), &shown});
  }

  void addQuickFixes(const SourceRange& range) {
    const std::vector<const ShownFinding*> findings = findingsAt(range, review_);
    for (const ShownFinding* shown : findings) {
      if (const auto& missing = shown->merged.finding.missing; missing && !fixes_.isCancelled())
        addArguments(*missing, *shown);
      const std::vector<Fix> drafts = fixes_.draftsFor(shown->merged);
      for (const Fix& fix : drafts)
        if (fix.obstacle.empty())
          add({.fix = fix, .finding = shown, .isDraft = true, .isFirst = &fix == drafts.data()});
      const Finding& finding = shown->merged.finding;
      if (shown == findings.front() && finding.severity >= Severity::Warning) {
        gravest = shown;
        obstacle = !drafts.empty() ? drafts.front().obstacle
                                   : format("this {0} finding takes a decision of yours",
                                            infoOf(finding.rule).name);
      }
    }
    for (const Mirror* mirror : pairsAt(range, *review_.analysis)) {
      PairActions actions = pairActionsFor(*mirror, review_, fixes_);
      for (Fix& fix : actions.edits)
        add(Action{std::move(fix)});
      for (NewFile& file : actions.projectFiles)
        if (client_.createsFiles)
          add(std::move(file), nullptr);
    }
    for (const ShownFinding* shown : findings)
      for (const SourceRange& place : {shown->merged.finding.where, otherSideHere(*shown)})
        if (sharesLine(place, range))
          add({.fix = ignoring(shown->merged.finding, place), .finding = shown, .ignores = true});
  }

  void addHeaderWriter(const SourceRange& range) {
    const Document* document = documents_.at(review_.text->path());
    if (!client_.createsFiles || document->isVirtual)
      return;
    for (const BufferLayout& layout : review_.analysis->buffers) {
      const Field& contents = layout.buffer->contents;
      if (layout.unknown || !sharesLine(contents.site.name, range) ||
          contents.type.shape != Shape::Struct)
        continue;
      const std::string path = freeHeaderPath(document->path(), documents_);
      add({.title = format("Write a C++ struct for '{0}' to {1}", contents.name,
                           llvm::sys::path::filename(path)),
           .path = path,
           .text =
               [this, &layout] {
                 return cppHeaderFor(*review_.analysis, review_.settings().header, &layout).text;
               }},
          nullptr, true);
      return;
    }
  }

  const Review& review_;
  FixFinder& fixes_;
  const Client& client_;
  const Documents& documents_;
  std::vector<Action> actions_;
};

} // namespace

std::shared_ptr<const Review> reviewForActions(const std::shared_ptr<const Review>& review,
                                               const SourceRange& range) {
  if (review->analysis)
    return review;
  std::shared_ptr<const Review> paired;
  for (const ShownShader& partner : review->partners) {
    auto own = std::make_shared<Review>(Review{partner, review->text, review->store});
    for (const Finding& finding : partner.analysis->findings) {
      const SourceRange side =
          finding.causes.empty() ? SourceRange() : finding.causes.front().otherSide;
      const SourceRange place{range.file, side.begin, side.end};
      if (side && side.file->path() == range.file->path() && sharesLine(place, range))
        own->findings.push_back(
            {{.finding = finding, .worst = static_cast<std::uint32_t>(partner.active)}, place});
    }
    if (!own->findings.empty())
      return own;
    if (!paired && !pairsAt(range, *partner.analysis).empty())
      paired = own;
  }
  return paired;
}

Json codeActionsFor(const Json& params, const Review& review, FixFinder& fixes,
                    const Client& client, const Documents& documents) {
  // An editor asks like this at each move of the cursor, to know whether to draw its light bulb.
  constexpr int automatic = 2;
  const bool judgesLater = client.resolvesEdits &&
                           params.value(Json::json_pointer("/context/triggerKind"), 1) == automatic;
  ActionList list(params, review, fixes, client, documents);
  Json result = Json::array();
  bool hasFix = false;
  for (Action& action : list.actions()) {
    if (fixes.isCancelled())
      break;
    if (const auto objection = judgesLater ? std::nullopt : list.judge(action)) {
      if (action.finding == list.gravest && list.obstacle.empty())
        list.obstacle = *objection;
      continue;
    }
    hasFix |= action.finding == list.gravest && !action.ignores;
    Json& json = result.emplace_back(list.describe(action));
    if (client.resolvesEdits)
      json["data"] = {{"textDocument", params.at("textDocument")},
                      {"range", params.at("range")},
                      {"identity", action.identity()},
                      {"isSafe", action.fix.safety == Safety::Safe}};
    else
      json["edit"] = list.editOf(action);
  }
  if (list.gravest && !hasFix && !list.obstacle.empty() && !fixes.isCancelled())
    result.insert(result.begin(), list.excuseFor(*list.gravest, list.obstacle));
  return result;
}

Json resolvedEditOf(const Json& data, const Review& review, FixFinder& fixes, const Client& client,
                    const Documents& documents) {
  ActionList list(data, review, fixes, client, documents);
  for (Action& action : list.actions()) {
    if (action.identity() != data.at("identity").get<std::string>())
      continue;
    if (const auto objection = list.judge(action))
      throw InputError(*objection);
    if (data.at("isSafe") == true && action.fix.safety != Safety::Safe)
      throw InputError(
          format("it is not safe for every shader, and would be: {0}", action.fix.title));
    return list.editOf(action);
  }
  throw InputError(textChanged);
}

} // namespace hlsl_layout::lsp
