#include "analysis/host/cpp/calls/run.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

namespace hlsl_layout::calls {
namespace {

/// For one function with its helpers. Past either, all is unknown.
constexpr std::size_t mostSteps = 200'000;
constexpr std::size_t deepestNesting = 200;
constexpr std::size_t deepestClass = 8;

class FileTracer {
public:
  explicit FileTracer(Declarations& declarations) : declarations_(declarations) {}

  Trace trace(const Source& source) && {
    const cpp::Translation& translation = source.translation();
    followed_.insert(translation.focus);
    for (const std::uint32_t index : translation.inFocus)
      visit(*translation.entries[index].statement, {&source, translation.entries[index].space}, 0);
    for (const Source& read : llvm::make_second_range(declarations_.sources()))
      if (read.context)
        for (const auto& [file, translated] : read.translation().files) {
          trace_.filesRead.insert(translated.source);
          if (followed_.contains(file))
            trace_.filesFollowed.insert(translated.source);
        }
    return std::move(trace_);
  }

private:
  bool matters(const cpp::Statement& statement) {
    for (const auto [name, value] : llvm::zip(
             statement.tokens,
             llvm::drop_begin(statement.tokens, std::min<std::size_t>(2, statement.tokens.size()))))
      if (value.text == "sizeof" && namesStride(name.text))
        return true;
    return declarations_.leadsToApi(statement) ||
           llvm::any_of(statement.tokens, [](const cpp::Token& token) {
             return token.kind == cpp::TokenKind::String && namesShaderFile(token.text.rtrim('"'));
           });
  }

  void visit(const cpp::Statement& statement, const Scope& scope, std::size_t depth) {
    if (statement.form == cpp::Form::Record && statement.hasBody() && depth < deepestClass) {
      const Class& record = declarations_.classOf(statement, scope);
      Scope inside = scope;
      inside.owner = &record;
      for (const llvm::StringRef name : templateParametersOf(statement))
        inside.arguments.emplace_back(name, nullptr);
      for (const cpp::Statement& member : record.members)
        visit(member, inside, depth + 1);
      return;
    }
    const bool isFunction = statement.form == cpp::Form::Function && statement.hasBody();
    if ((!isFunction && statement.form != cpp::Form::Data) || !matters(statement))
      return;
    for (const cpp::Declarator& declarator : statement.declarators) {
      if (declarator.name == cpp::nowhere)
        continue;
      const cpp::Token* name = &statement.tokens[declarator.name];
      if (isFunction)
        Run(declarations_, trace_, followed_)
            .follow({Declared::Kind::Function, &statement, name, scope});
      else if (declarator.valueEnd != 0)
        Run(declarations_, trace_, followed_)
            .readVariable({Declared::Kind::Variable, &statement, name, scope});
    }
  }

  Declarations& declarations_;
  Trace trace_;
  Run::Files followed_;
};

} // namespace

Trace traceFile(const std::string& path, Declarations& declarations) {
  const Source* source = declarations.sourceAt(path);
  return source ? FileTracer(declarations).trace(*source) : Trace();
}

Run::Run(Declarations& declarations, Trace& trace, Files& followed)
    : declarations_(declarations), trace_(trace), followed_(followed) {
  allocate(made({Sort::Record}));
}

void Run::follow(const Declared& function) {
  frames_.push_back({function.scope});
  origin_.function = function.name->where();
  Declared definition = function;
  for (const llvm::StringRef name : templateParametersOf(*function.statement))
    definition.scope.arguments.emplace_back(name, nullptr);
  definition.scope = scopeInside(definition);
  enter(definition, {}, nullptr,
        Operands(declarations_.headOf(*function.statement).parameters.size(), {parameter()}),
        nullptr);
  finish();
}

void Run::readVariable(const Declared& variable) {
  frames_.push_back({variable.scope});
  Declared definition = variable;
  definition.scope = scopeInside(variable);
  noteDescriptors(initialValueOf(definition, typeOfVariable(definition)));
}

bool Run::takeStep() {
  return ++steps_ < mostSteps && nesting_ < deepestNesting;
}

Site Run::siteAt(const cpp::Token* token) const {
  Site site = origin_;
  site.at = token ? token->where() : SourceRange();
  site.depth = callDepth_ > 0 ? callDepth_ - 1 : 0;
  site.call = site.depth == 0 ? SourceRange() : site.call;
  return site;
}

Operand Run::within(const Scope& scope, llvm::function_ref<Operand()> work) {
  ++nesting_;
  frames_.push_back({.scope = scope, .number = ++serial_});
  const llvm::scope_exit leave([&] {
    frames_.pop_back();
    --nesting_;
  });
  return takeStep() ? work() : Operand();
}

} // namespace hlsl_layout::calls
