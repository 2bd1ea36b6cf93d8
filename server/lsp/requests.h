#pragma once

#include "server/lsp/session.h"

#include <future>

namespace hlsl_layout::lsp {

/// Answers the requests about a document, each from a review of its current text.
class Requests {
public:
  Requests(protocol::Transport& loop, protocol::Connection& connection, Session& session)
      : loop_(loop), connection_(connection), session_(session) {}

  /// False if the method is none of them.
  bool handle(const protocol::Call& call);

private:
  using ReviewPointer = std::shared_ptr<const Review>;
  using Handler = void (Requests::*)(const protocol::Call&, const ReviewPointer&);
  using FixQuery = Json (*)(const Json&, const Review&, FixFinder&, const Client&,
                            const Documents&);
  /// Makes the response from a worker's result, on the loop.
  using Finish = std::function<Json(const std::shared_future<Json>&)>;

  bool handleOnWorkspace(const protocol::Call& call);
  /// False unless the document's review is of an earlier text, and yet answers the call.
  bool answerFromEarlierText(const protocol::Call& call, Handler handler, const std::string& path);
  Json hintsIn(const SourceRange& range, const ReviewPointer& review);
  Json lensesOf(const Review& review) const;
  void hover(const protocol::Call& call, const ReviewPointer& review);
  void inlayHint(const protocol::Call& call, const ReviewPointer& review);
  void codeLens(const protocol::Call& call, const ReviewPointer& review);
  void codeAction(const protocol::Call& call, const ReviewPointer& review);
  void resolveCodeAction(const protocol::Call& call, const ReviewPointer& review);
  void layoutText(const protocol::Call& call, const ReviewPointer& review);
  void byteMap(const protocol::Call& call, const ReviewPointer& review);
  void budgets(const protocol::Call& call, const ReviewPointer& review);
  void variants(const protocol::Call& call, const ReviewPointer& review);
  void selectVariant(const protocol::Call& call, const ReviewPointer& review);

  std::function<Json()> fixWork(const protocol::Call& call, const ReviewPointer& review,
                                FixQuery query);
  /// Starts over if the review is out of date by the time that `work` is done.
  void answerOnWorker(const protocol::Call& call, const ReviewPointer& review,
                      std::function<Json()> work, Finish finish = {});
  bool failIfEdited(const protocol::Call& call, const std::shared_ptr<const SourceFile>& text);

  protocol::Transport& loop_;
  protocol::Connection& connection_;
  Session& session_;
};

} // namespace hlsl_layout::lsp
