#include "analysis/files/source_store.h"
#include "test/support/sandbox.h"

#include <gtest/gtest.h>

#include <filesystem>

namespace hlsl_layout::test {
namespace {

void writeAt(const Sandbox& sandbox, const char* name, const char* text,
             std::filesystem::file_time_type time) {
  sandbox.write(name, text);
  std::filesystem::last_write_time(name, time);
}

TEST(SourceStore, ReusesOnlyWhatSurelyHasNotChanged) {
  using namespace std::chrono_literals;
  const Sandbox sandbox;
  const auto now = std::filesystem::file_time_type::clock::now();
  writeAt(sandbox, "same.h", "old", now - 2h);
  writeAt(sandbox, "changed.h", "old", now - 2h);
  writeAt(sandbox, "recent.h", "old", now + 1h);
  SourceStore earlier;
  for (const char* name : {"same.h", "changed.h", "recent.h"})
    earlier.read(sandbox.path(name));

  writeAt(sandbox, "changed.h", "new", now - 1h);
  writeAt(sandbox, "recent.h", "new", now + 1h);
  SourceStore later;
  later.reuse(earlier);
  EXPECT_EQ(later.read(sandbox.path("same.h")), earlier.read(sandbox.path("same.h")));
  EXPECT_EQ(later.read(sandbox.path("changed.h"))->text(), "new");
  EXPECT_EQ(later.read(sandbox.path("recent.h"))->text(), "new");
}

TEST(SourceStore, KnowsAFileByOnePathThroughLinks) {
  const Sandbox sandbox("//// real/a.h\nfloat a;");
  std::error_code error;
  std::filesystem::create_directory_symlink("real", "folder", error);
  if (error)
    GTEST_SKIP() << "links need a privilege here";
  std::filesystem::create_symlink("real/a.h", "b.h");
  SourceStore store;
  for (const char* name : {"real/a.h", "folder/a.h", "FOLDER/A.H", "b.h"})
    EXPECT_EQ(store.read(sandbox.path(name))->path(), sandbox.path("real/a.h"));
}

} // namespace
} // namespace hlsl_layout::test
