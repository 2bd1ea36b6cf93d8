#include "server/lsp/requests.h"

#include "analysis/project/variant.h"
#include "server/lsp/features/annotations.h"
#include "server/lsp/features/code_actions.h"
#include "server/lsp/features/cpp_side.h"
#include "server/lsp/features/hover.h"
#include "server/lsp/features/reveal.h"
#include "server/render/byte_map/byte_map.h"
#include "server/render/summaries.h"
#include "server/render/text_layout.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl_layout::lsp {
using protocol::Call;
using protocol::ErrorCode;

namespace {

/// A code action brings back the parameters that it was listed for.
const Json& subjectOf(const Call& call) {
  return call.method == "codeAction/resolve" ? call.params.at("data") : call.params;
}

bool isAboutHazard(const Json& params) {
  const Json::json_pointer diagnostics("/context/diagnostics");
  return params.contains(diagnostics) &&
         llvm::any_of(params.at(diagnostics), [](const Json& diagnostic) {
           const auto code = diagnostic.find("code");
           return code != diagnostic.end() && (*code == "tgsm-race" || *code == "tgsm-lockstep");
         });
}

} // namespace

bool Requests::handleOnWorkspace(const Call& call) {
  if (call.method == "hlslLayout/settle") {
    if (call.params.is_object() && call.params.value("readsDisk", false))
      session_.lookAtDisk();
    session_.whenSettled([this, id = call.id] {
      if (connection_.isWaiting(id))
        connection_.reply(id, nullptr);
    });
    return true;
  }
  if (call.method != "workspace/executeCommand")
    return false;
  if (call.params.at("command") != revealCommand)
    throw protocol::ResponseError(ErrorCode::InvalidParams, "there is no such command");
  const Json& place = call.params.at("arguments").at(0);
  connection_.request(
      "window/showDocument",
      {{"uri", place.at("uri")}, {"selection", place.at("range")}, {"takeFocus", true}});
  connection_.reply(call.id, nullptr);
  return true;
}

bool Requests::handle(const Call& call) {
  static const std::map<std::string_view, Handler> handlers{
      {"textDocument/hover", &Requests::hover},
      {"textDocument/inlayHint", &Requests::inlayHint},
      {"textDocument/codeLens", &Requests::codeLens},
      {"textDocument/codeAction", &Requests::codeAction},
      {"codeAction/resolve", &Requests::resolveCodeAction},
      {"hlslLayout/layoutText", &Requests::layoutText},
      {"hlslLayout/byteMap", &Requests::byteMap},
      {"hlslLayout/budgets", &Requests::budgets},
      {"hlslLayout/variants", &Requests::variants},
      {"hlslLayout/selectVariant", &Requests::selectVariant}};
  const auto found = handlers.find(call.method);
  if (found == handlers.end())
    return handleOnWorkspace(call);
  const Handler handler = found->second;
  const bool isResolve = handler == &Requests::resolveCodeAction;
  if (isResolve && !call.params.contains("data")) {
    connection_.reply(call.id, call.params);
    return true;
  }
  // An edit for a closed file must count in the text that it has now.
  if (isResolve || handler == &Requests::codeAction)
    session_.catchUpWithDisk();
  const Document* document = session_.documents().namedIn(subjectOf(call));
  if (!document) {
    connection_.reply(call.id, isResolve ? call.params : Json());
    return true;
  }
  if (answerFromEarlierText(call, handler, document->path()))
    return true;
  session_.catchUpWithText(document->path());
  // These would otherwise lose and regain their witnesses and verdicts with each keystroke.
  const bool needsGroups =
      handler == &Requests::codeLens || handler == &Requests::byteMap ||
      handler == &Requests::layoutText ||
      (handler == &Requests::codeAction && isAboutHazard(call.params)) ||
      (handler == &Requests::hover &&
       mayBeOnBarrier(*document->text,
                      session_.documents().offsetOf(*document->text, call.params.at("position"))));
  if (const ReviewPointer current = session_.scheduler().current(document->path());
      current && !(needsGroups && current->awaitsGroups)) {
    (this->*handler)(call, current);
    return true;
  }
  const auto answer = [this, call, handler, text = document->text](const ReviewPointer& review) {
    if (!review)
      connection_.reply(call.id, nullptr);
    else if (connection_.isWaiting(call.id) && !failIfEdited(call, text))
      connection_.guard(call.id, [&] { (this->*handler)(call, review); });
  };
  session_.scheduler().withReview(document->path(), answer, needsGroups);
  return true;
}

void Requests::hover(const Call& call, const ReviewPointer& review) {
  const Documents& documents = session_.documents();
  const Markup markup = session_.client().hoverMarkup;
  const std::uint32_t offset = documents.offsetOf(*review->text, call.params.at("position"));
  Json result;
  if (auto found = hoverAt(*review, session_.placesOf(review), offset, markup)) {
    result["contents"]["kind"] = markup == Markup::Markdown ? "markdown" : "plaintext";
    result["contents"]["value"] = std::move(found->text);
    result["range"] = documents.rangeOf(found->where);
  }
  connection_.reply(call.id, std::move(result));
}

/// These are what editors ask for after each key.
bool Requests::answerFromEarlierText(const Call& call, Handler handler, const std::string& path) {
  const TextChange* change = session_.changeSinceReview(path);
  if (!change)
    return false;
  const Documents& documents = session_.documents();
  const ReviewPointer review = session_.scheduler().current(path);
  const SourceFile& before = change->before();
  constexpr int automatic = 2;
  Json result = Json::array();
  if (handler == &Requests::inlayHint) {
    const SourceRange wanted = documents.rangeIn(change->after(), call.params.at("range"));
    for (Json& hint :
         hintsIn({&before, 0, static_cast<std::uint32_t>(before.text().size())}, review)) {
      // It stands behind a token.
      const std::uint32_t end = documents.offsetOf(before, hint.at("position"));
      const auto now = change->moved({&before, end - 1, end});
      if (!now)
        return false;
      hint["position"] = documents.positionOf(change->after(), now->end);
      if (wanted.begin <= now->end && now->end <= wanted.end)
        result.push_back(std::move(hint));
    }
  } else if (handler == &Requests::codeLens) {
    result = lensesOf(*review);
    for (Json& lens : result) {
      const auto now = change->moved(documents.rangeIn(before, lens.at("range")));
      if (!now)
        return false;
      lens["range"] = documents.rangeOf(*now);
    }
  } else if (handler == &Requests::variants) {
    variants(call, review);
    return true;
  } else if (handler == &Requests::budgets) {
    if (change->reach() != TextChange::Reach::Cosmetic ||
        (review->analysis && !budgetsOf(*review, documents).empty()))
      return false;
  } else if (handler != &Requests::codeAction ||
             call.params.value(Json::json_pointer("/context/triggerKind"), 1) != automatic ||
             !call.params.value(Json::json_pointer("/context/diagnostics"), Json::array())
                  .empty()) {
    return false;
  }
  connection_.reply(call.id, std::move(result));
  return true;
}

Json Requests::hintsIn(const SourceRange& range, const ReviewPointer& review) {
  const Documents& documents = session_.documents();
  if (!session_.settings().showsHints)
    return Json::array();
  Json hints = inlayHintsIn(range, session_.placesOf(review), documents);
  addCppHints(range, *review, documents, hints);
  if (documents.at(review->text->path())->isForeign)
    shortenHints(hints);
  return hints;
}

Json Requests::lensesOf(const Review& review) const {
  const char* command = session_.client().hasByteMapCommand ? "hlslLayout.showByteMap" : "";
  return session_.settings().showsLenses ? codeLensesOf(review, command, session_.documents())
                                         : Json::array();
}

void Requests::inlayHint(const Call& call, const ReviewPointer& review) {
  const SourceRange range = session_.documents().rangeIn(*review->text, call.params.at("range"));
  connection_.reply(call.id, hintsIn(range, review));
}

void Requests::codeLens(const Call& call, const ReviewPointer& review) {
  connection_.reply(call.id, lensesOf(*review));
}

void Requests::codeAction(const Call& call, const ReviewPointer& review) {
  const SourceRange range = session_.documents().rangeIn(*review->text, call.params.at("range"));
  const ReviewPointer subject = reviewForActions(review, range);
  if (!subject)
    return connection_.reply(call.id, Json::array());
  answerOnWorker(call, review, fixWork(call, subject, codeActionsFor),
                 [this](const std::shared_future<Json>& listed) {
                   Json actions = listed.get();
                   for (Json& action : actions)
                     addReveal(action, session_.client(), session_.documents());
                   return actions;
                 });
}

void Requests::resolveCodeAction(const Call& call, const ReviewPointer& review) {
  const ReviewPointer subject = reviewForActions(
      review, session_.documents().rangeIn(*review->text, subjectOf(call).at("range")));
  if (!subject)
    return connection_.reply(call.id, call.params);
  answerOnWorker(call, review, fixWork(call, subject, resolvedEditOf),
                 [this, call](const std::shared_future<Json>& edit) {
                   Json action = call.params;
                   // Editors show an error response as a failure of the server, if at all.
                   try {
                     action["edit"] = edit.get();
                     addReveal(action, session_.client(), session_.documents());
                   } catch (const InputError& refusal) {
                     session_.showError(
                         format("the fix is not applied, because {0}", refusal.what()));
                   }
                   return action;
                 });
}

std::function<Json()> Requests::fixWork(const Call& call, const ReviewPointer& review,
                                        FixQuery query) {
  const Client& client = session_.client();
  // A list whose edits are resolved later only has to be quick.
  const bool isFinal = !client.resolvesEdits || query == resolvedEditOf;
  Documents documents = session_.documents();
  documents.prefer(subjectOf(call).at("textDocument").at("uri"));
  return [query, params = subjectOf(call), review, &analyzer = session_.analyzer(),
          bystanders = session_.bystandersOf(*review, isFinal), client,
          documents = std::move(documents), interest = connection_.interestIn(call.id)] {
    FixFinder fixes(*review, analyzer, bystanders, interest);
    return query(params, *review, fixes, client, documents);
  };
}

void Requests::layoutText(const Call& call, const ReviewPointer& review) {
  answerOnWorker(call, review, [review] {
    const Style style{.folder = folderOf(review->text->path())};
    const ShownShader* shader = review->subject();
    return Json{{"text", shader ? layoutAsText(*shader->analysis, shader->settings(), style)
                                : describe(Unknown{review->whyNoAnalysis()})}};
  });
}

void Requests::byteMap(const Call& call, const ReviewPointer& review) {
  if (!review->subject())
    throw protocol::ResponseError(ErrorCode::RequestFailed,
                                  "There is no byte map, because " + review->whyNoAnalysis());
  answerOnWorker(call, review, [review, &analyzer = session_.analyzer()] {
    const ShownShader& shader = *review->subject();
    const Context context{analyzer, *review->store, shader.job()};
    return Json{
        {"html", byteMapOpening() + byteMapOf(*shader.analysis, context, {}) + byteMapClosing()}};
  });
}

void Requests::budgets(const Call& call, const ReviewPointer& review) {
  connection_.reply(call.id,
                    review->analysis ? budgetsOf(*review, session_.documents()) : Json::array());
}

void Requests::variants(const Call& call, const ReviewPointer& review) {
  const ShownShader* shader = review->subject();
  Json result{{"active", shader ? shader->active : 0}, {"variants", Json::array()}};
  if (shader)
    for (const Job& job : *shader->jobs)
      result["variants"].push_back(describe(job.variant));
  const std::vector<FileError>& problems = session_.projectCheck().problems();
  if (!shader)
    result["problem"] = review->whyNoAnalysis();
  else if (shader->jobs->size() == 1 && !problems.empty() && !review->isListed)
    result["problem"] = asCause(problems.front());
  connection_.reply(call.id, std::move(result));
}

void Requests::selectVariant(const Call& call, const ReviewPointer& review) {
  const Json& index = call.params.at("index");
  const ShownShader* shader = review->subject();
  if (!shader || !index.is_number_unsigned() || index >= shader->jobs->size())
    throw protocol::ResponseError(ErrorCode::InvalidParams, "there is no variant " + index.dump());
  const Job& job = (*shader->jobs)[index];
  session_.selectVariant({job.file, describe(job.variant)});
  connection_.reply(call.id, nullptr);
}

void Requests::answerOnWorker(const Call& call, const ReviewPointer& review,
                              std::function<Json()> work, Finish finish) {
  session_.workers().post([this, call, review, work = std::move(work), finish = std::move(finish),
                           interest = connection_.interestIn(call.id)] {
    if (interest.expired())
      return;
    std::packaged_task<Json()> task(work);
    task();
    loop_.post([this, call, review, finish, result = task.get_future().share()] {
      if (!connection_.isWaiting(call.id))
        return;
      connection_.guard(call.id, [&] {
        const ReviewPointer current = session_.scheduler().current(review->text->path());
        if (current && current->store == review->store &&
            !session_.changeSinceReview(review->text->path()))
          connection_.reply(call.id, finish ? finish(result) : result.get());
        else if (!failIfEdited(call, review->text))
          handle(call);
      });
    });
  });
}

/// A place means nothing in another text than the one that it was meant for.
bool Requests::failIfEdited(const Call& call, const std::shared_ptr<const SourceFile>& text) {
  const Document* document = session_.documents().at(text->path());
  const bool hasPlace = call.params.contains("position") || call.params.contains("range");
  if (!hasPlace || !document || document->text == text)
    return false;
  connection_.fail(call.id, ErrorCode::ContentModified, "the document has changed");
  return true;
}

} // namespace hlsl_layout::lsp
