#include "test/support/sandbox.h"

#include "analysis/files/directives.h"
#include "analysis/files/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>
#include <nlohmann/json.hpp>

#include <map>

namespace hlsl_layout::test {
namespace fs = llvm::sys::fs;
namespace {

void require(std::error_code error) {
  if (error)
    throw std::system_error(error);
}

} // namespace

nlohmann::json Outcome::json() const {
  return nlohmann::json::parse(out);
}

Sandbox::Sandbox(std::string_view files) : previousFolder_(currentFolder()) {
  llvm::SmallString<128> root;
  require(fs::createUniqueDirectory("hlsl-layout-test", root));
  folder_ = joinPath(canonicalPath(root.str()), "work");
  require(fs::create_directory(folder_));
  require(fs::set_current_path(folder_));

  std::map<std::string, std::string> texts;
  std::string name = "a.hlsl";
  for (const llvm::StringRef line : llvm::split(files, '\n')) {
    if (llvm::StringRef header = line.trim(); header.consume_front("//// "))
      texts[name = header];
    else if (!line.trim().empty() || texts.contains(name))
      texts[name] += line.str() + "\n";
  }
  for (const auto& [file, text] : texts)
    write(file, text);
}

Sandbox::~Sandbox() {
  std::ignore = fs::set_current_path(previousFolder_);
  std::ignore = fs::remove_directories(folderOf(folder_));
}

std::string Sandbox::path(std::string_view name) const {
  return joinPath(folder_, name);
}

void Sandbox::write(std::string_view name, std::string_view bytes) const {
  require(fs::create_directories(folderOf(path(name))));
  std::error_code error;
  llvm::raw_fd_ostream(path(name), error) << bytes;
  require(error);
}

std::string Sandbox::read(std::string_view name) const {
  const auto buffer = llvm::MemoryBuffer::getFile(path(name));
  require(buffer.getError());
  return (*buffer)->getBuffer().str();
}

Outcome Sandbox::run(std::string_view commandLine) const {
  std::vector<std::string> words = splitCommandLine(commandLine);
  words.insert(words.begin(), HLSL_LAYOUT_BINARY);
  return runProgram(words);
}

Outcome Sandbox::runProgram(const std::vector<std::string>& words) const {
  constexpr unsigned secondsUntilHung = 300;
  const auto program = llvm::sys::findProgramByName(words.front());
  require(program.getError());
  const std::string out = path("../out");
  const std::string err = path("../err");
  write(out, "");
  write(err, "");
  const std::vector<llvm::StringRef> arguments(words.begin(), words.end());
  const int status = llvm::sys::ExecuteAndWait(
      *program, arguments, std::nullopt,
      {llvm::StringRef(), llvm::StringRef(out), llvm::StringRef(err)}, secondsUntilHung);
  return {status, read(out), read(err)};
}

} // namespace hlsl_layout::test
