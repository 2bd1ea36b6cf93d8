#include "analysis/files/file_io.h"
#include "test/support/units.h"

#include <csignal>
#include <filesystem>

#ifndef _WIN32
#include <sys/resource.h>

namespace hlsl_layout::test {
namespace {

/// The system ends the process at the write that takes a file past `bytes`.
void crashWriting(const std::string& text, rlim_t bytes) {
  const rlimit size{bytes, bytes};
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_FSIZE, &size);
  setrlimit(RLIMIT_CORE, &noCore);
  std::signal(SIGXFSZ, SIG_DFL);
  writeSourceFile("a.json", text, Encoding::Bytes);
}

TEST(Writing, ACrashLeavesAFileThatIsOverwrittenInPlaceWhole) {
  const std::string old = R"({"old": true})";
  const std::string text = R"({"new": ")" + std::string(100, 'x') + "\"}";
  // In the copy of the old text, and while the file grows.
  for (const rlim_t bytes : {5, 50}) {
    const Sandbox sandbox;
    sandbox.write("a.json", old);
    std::filesystem::create_hard_link("a.json", "b.json");
    EXPECT_EXIT(crashWriting(text, bytes), testing::KilledBySignal(SIGXFSZ), "");
    EXPECT_EQ(llvm::StringRef(sandbox.read("b.json")).rtrim(), old);
    writeSourceFile("a.json", text, Encoding::Bytes);
    EXPECT_EQ(sandbox.read("b.json"), text);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator("."), {}), 2);
  }
}

TEST(Writing, TheOldTextOfAnInterruptedWriteIsNeverLost) {
  const Sandbox sandbox("cbuffer C { float c; };");
  sandbox.write("hlsl-layout.lock.hlsl-layout-old", "the old text");
  const Outcome outcome = sandbox.run("lock");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("an earlier write did not end"));
  EXPECT_EQ(sandbox.read("hlsl-layout.lock.hlsl-layout-old"), "the old text");
}

} // namespace
} // namespace hlsl_layout::test
#endif
