#include "analysis/frontend/clang/crash_guard.h"
#include "analysis/model/text.h"
#include "server/batch/commands.h"
#include "server/batch/terminal.h"
#include "server/lsp/serve.h"

#include <CLI/CLI.hpp>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/thread.h>

#include <csignal>

namespace hlsl_layout {
namespace {

constexpr const char* crashNotice =
    "hlsl-layout crashed, which is a fault of its own. Please report it to the hlsl-layout "
    "project, "
    "with the command, the text below and the smallest files that show it.\n";

constexpr const char* examples = R"(Examples:
  hlsl-layout check
  hlsl-layout pairs
  hlsl-layout show lighting.hlsl
  hlsl-layout check blur.hlsl -- -T cs_6_6 -E main -D TILE=32 -I include
  hlsl-layout check --format json --fail-on warning shaders
  hlsl-layout init && hlsl-layout check .
  hlsl-layout check --format sarif --shard 1/4 . > findings.sarif
  hlsl-layout baseline
  hlsl-layout lock
  hlsl-layout explain mirror-mismatch

What follows -- is a DXC command line, pasted whole.
Exit status: 0 clean, 1 findings or an unknown answer (check only), 2 could not run.)";

template <typename Choice>
void addChoice(CLI::App& command, const std::string& name, Choice& target, const std::string& help,
               const std::vector<std::pair<std::string, Choice>>& choices) {
  const auto choose = [&target, choices](const std::string& word) {
    for (const auto& [spelled, choice] : choices)
      target = spelled == word ? choice : target;
  };
  command.add_option_function<std::string>(name, choose, help)
      ->check(CLI::IsMember(choices))
      ->default_str(choices.front().first);
}

CLI::App& addShaderCommand(CLI::App& app, const std::string& name, const std::string& help,
                           Inputs& inputs) {
  CLI::App& command = *app.add_subcommand(name, help);
  command
      .add_option("PATH", inputs.paths,
                  "Shaders, or folders to search; then -- and DXC's arguments")
      ->default_str(".");
  return command;
}

void addThreadsOption(CLI::App& command, Inputs& inputs) {
  constexpr int mostThreads = 1'024;
  command.add_option("-j,--jobs", inputs.threads, "Threads to use; by default one for each core")
      ->check(CLI::Range(1, mostThreads));
}

Shard parseShard(llvm::StringRef text) {
  const auto [index, count] = text.split('/');
  Shard shard;
  if (index.getAsInteger(10, shard.index) || count.getAsInteger(10, shard.count) ||
      shard.index < 1 || shard.index > shard.count)
    throw InputError(
        format("--shard takes I/N with I from 1 to N, such as 1/4, not '{0}'", text.str()));
  return shard;
}

int run(std::vector<std::string> words) {
  Inputs inputs{.paths = {"."}};
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    inputs.dxcArguments.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }

  CLI::App app(
      "Shows what HLSL does to memory: buffer layouts, groupshared budgets and C++ mirrors.",
      "hlsl-layout");
  app.set_version_flag("--version", "hlsl-layout " HLSL_LAYOUT_VERSION);
  app.footer(examples);
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);
  int status = usageStatus;

  ShowFormat showFormat = ShowFormat::Text;
  CLI::App& show = addShaderCommand(
      app, "show", "Print each buffer's layout and each entry point's groupshared memory", inputs);
  addChoice(show, "--format", showFormat, "Output format",
            {{"text", ShowFormat::Text},
             {"json", ShowFormat::Json},
             {"html", ShowFormat::Html},
             {"llvm", ShowFormat::Llvm}});
  addThreadsOption(show, inputs);
  show.callback([&] { status = runShow(inputs, showFormat); });

  CheckOptions checkOptions;
  CLI::App& check =
      addShaderCommand(app, "check", "Report findings, for people and for CI", inputs);
  addChoice(check, "--format", checkOptions.format, "Output format",
            {{"text", CheckFormat::Text},
             {"msvc", CheckFormat::Msvc},
             {"json", CheckFormat::Json},
             {"sarif", CheckFormat::Sarif},
             {"github", CheckFormat::GitHub}});
  addChoice(check, "--fail-on", checkOptions.failOn, "The least severity that fails",
            {{"error", Severity::Error}, {"warning", Severity::Warning}, {"info", Severity::Info}});
  check.add_flag("--portable", inputs.portable, "Compare D3D's layouts with Vulkan's");
  check.add_flag("--fix", checkOptions.fix, "Apply the fixes that move no byte, then check");
  check.add_flag("--unsafe-fixes", checkOptions.unsafeFixes,
                 "With --fix, also apply those that move bytes or may change behaviour");
  check.add_flag("--info", checkOptions.listsInfo, "List info findings on a terminal too");
  check.add_flag_callback(
      "--no-baseline", [&] { inputs.heedsBaselines = false; },
      "Report the findings that the baseline hides too");
  addThreadsOption(check, inputs);
  check
      .add_option_function<std::string>(
          "--shard", [&](const std::string& text) { checkOptions.shard = parseShard(text); },
          "Check only part I of N, for a CI job matrix")
      ->type_name("I/N");
  check.callback([&] { status = runCheck(inputs, checkOptions); });

  CLI::App& baseline = addShaderCommand(
      app, "baseline", "Record today's findings, so that check fails only for what is new", inputs);
  baseline.add_flag("--portable", inputs.portable, "Compare D3D's layouts with Vulkan's");
  addThreadsOption(baseline, inputs);
  baseline.callback([&] { status = runBaseline(inputs); });

  PairsOptions pairsOptions;
  CLI::App& pairs = addShaderCommand(
      app, "pairs", "List each buffer with its C++ partner, the evidence and the verdict", inputs);
  addChoice(pairs, "--format", pairsOptions.format, "Output format",
            {{"text", PairsFormat::Text}, {"json", PairsFormat::Json}});
  pairs.add_flag("--accept", pairsOptions.accepts, "Name the inferred pairs in the project file")
      ->excludes("--format");
  pairs
      .add_option("--reject", pairsOptions.rejected,
                  "Note in the project file that this buffer's partner is wrong")
      ->type_name("NAME")
      ->excludes("--accept", "--format");
  pairs
      .add_option("--partner", pairsOptions.partner,
                  "With --reject, only the partner at this place")
      ->type_name("FILE:LINE")
      ->needs("--reject");
  pairs
      .add_option("--why", pairsOptions.explained,
                  "Show this buffer's candidates for a partner, and why each lost")
      ->type_name("NAME")
      ->excludes("--accept", "--reject", "--format");
  addThreadsOption(pairs, inputs);
  pairs.callback([&] { status = runPairs(inputs, pairsOptions); });

  std::string rule;
  CLI::App& explain = *app.add_subcommand("explain", "Print a rule's page, or list the rules");
  explain.add_option("RULE", rule, "Such as mirror-mismatch");
  explain.callback([&] { status = runExplain(rule); });

  HeaderOptions headerOptions;
  CLI::App& header = addShaderCommand(
      app, "header", "Print C++ or C# structs that match a shader's buffers", inputs);
  addChoice(
      header, "--types", headerOptions.types, "The vector and matrix types to use",
      {{"plain", TypeMap::Plain}, {"directxmath", TypeMap::DirectXMath}, {"glm", TypeMap::Glm}});
  addChoice(header, "--csharp", headerOptions.csharp, "Write C#, with the vectors of this library",
            {{"plain", CSharpTypes::Plain},
             {"unity", CSharpTypes::Unity},
             {"mathematics", CSharpTypes::Mathematics},
             {"numerics", CSharpTypes::Numerics}});
  header.get_option("--csharp")->default_str("")->excludes("--types");
  header.get_option("PATH")->default_str("")->required();
  header.add_option("--namespace", headerOptions.cppNamespace, "The namespace of the structs");
  header.add_flag("--round-up", headerOptions.roundsUp,
                  "Pad each constant buffer's struct to a multiple of 16 bytes");
  header.callback([&] { status = runHeader(inputs, headerOptions); });

  CLI::App& lock =
      addShaderCommand(app, "lock", "Record today's layouts in hlsl-layout.lock", inputs);
  addThreadsOption(lock, inputs);
  lock.callback([&] { status = runLock(inputs); });

  app.add_subcommand("init", "Write hlsl-layout.json from the build files found below this folder")
      ->callback([&] { status = runInit(); });

  std::optional<std::uint16_t> port;
  CLI::App& lsp = *app.add_subcommand("lsp", "Run the language server");
  lsp.add_option("--port", port, "Listen on this loopback port; 0 picks a free one");
  lsp.add_flag("--stdio")->description("Use standard input and output, which is the default");
  lsp.callback([&] { status = runLanguageServer(port); });

  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : usageStatus;
  }
  if (app.get_subcommands().empty())
    llvm::errs() << app.help();
  return status;
}

/// The one place where a failure becomes a message and an exit status.
int runReporting(std::vector<std::string> words) {
  try {
    const int status = run(std::move(words));
    llvm::outs().flush();
    if (const std::error_code error = llvm::outs().error())
      throw InputError(format("cannot write the output: {0}", error.message()));
    return status;
  } catch (const std::exception& error) {
    printError(messageOf(error));
    llvm::outs().clear_error();
    return usageStatus;
  }
}

} // namespace
} // namespace hlsl_layout

int main(int argc, char** argv) {
  // On Windows, this turns the arguments into UTF-8.
  const llvm::InitLLVM llvmRuntime(argc, argv);
  llvm::setBugReportMsg(hlsl_layout::crashNotice);
#ifdef SIGXFSZ
  // A limit on file sizes is then an error of the write, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  int status = 0;
  // The main thread's stack is as small as the system likes.
  llvm::thread(std::optional(hlsl_layout::clangStackBytes), [&] {
    status = hlsl_layout::runReporting({argv + 1, argv + argc});
  }).join();
  return status;
}
