// Indexes a folder and lays out its structs: index_bench FOLDER [PART_OF_PATH]
// Prints a line for each struct: where it is, and its numbers or why it has none.
#include "analysis/files/paths.h"
#include "analysis/host/index/host_index.h"

#include <llvm/Support/raw_ostream.h>

int main(int count, char** words) {
  using namespace hlsl_layout;
  if (count < 2)
    return 2;
  const std::string root = canonicalPath(words[1]);
  SourceStore store;
  HostIndexes indexes;
  const HostSettings settings;
  const auto index = indexes.indexOf(root, store);
  for (const auto& file : index->files()) {
    const std::string path = relativePath(file->path(), root);
    if (count > 2 && path.find(words[2]) == std::string::npos)
      continue;
    for (const HostStruct& host : file->structs) {
      if (!host.looksLikePlainData || host.members.empty())
        continue;
      const auto layout = index->layoutOf(host, settings, store);
      llvm::outs() << path << '\t' << host.extent.line() + 1 << '\t' << host.spelling << '\t';
      if (const auto& type = layout->declaration.type) {
        llvm::outs() << type->size << '\t';
        for (const HostField& field : type->fields)
          llvm::outs() << field.name << '@' << field.offset << ' ';
      } else {
        llvm::outs() << "unknown\t" << layout->declaration.unknown->reason;
      }
      llvm::outs() << '\n';
    }
  }
}
