#include "analysis/files/file_io.h"
#include "analysis/files/paths.h"
#include "analysis/model/text.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <random>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace hlsl_layout {
namespace fs = llvm::sys::fs;
namespace {

constexpr std::string_view recoverySuffix = ".hlsl-layout-old";

[[noreturn]] void failToWrite(std::string_view path, std::string_view cause) {
  throw InputError(format("cannot write '{0}': {1}", path, cause));
}

/// While it lives, a signal that would end the process is put off.
class DeferredInterrupts {
public:
  DeferredInterrupts() {
#ifdef _WIN32
    constexpr std::array signals{SIGINT, SIGTERM, SIGBREAK};
#else
    constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
#endif
    for (const int number : signals)
      handlers_.emplace_back(number, std::signal(number, [](int caught) { pending = caught; }));
  }
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts() {
    for (const auto& [number, handler] : handlers_)
      std::signal(number, handler);
    if (const int caught = pending.exchange(0))
      std::raise(caught);
  }

private:
  static inline std::atomic<int> pending = 0;
  std::vector<std::pair<int, void (*)(int)>> handlers_;
};

std::string encoded(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::Bytes || encoding == Encoding::Utf8WithBom)
    return std::string(encoding == Encoding::Utf8WithBom ? utf8Bom : "").append(text);
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(text, units);
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  llvm::support::endian::Writer writer(
      out, encoding == Encoding::Utf16Big ? llvm::endianness::big : llvm::endianness::little);
  writer.write(llvm::UTF16{UNI_UTF16_BYTE_ORDER_MARK_NATIVE});
  writer.write(llvm::ArrayRef(units));
  return bytes;
}

/// The file that a link leads to, whether or not it exists.
std::string targetOf(const std::string& path) {
  constexpr int mostLinks = 40;
  std::filesystem::path target(std::u8string(path.begin(), path.end()));
  std::error_code error;
  for (int count = 0; count < mostLinks && std::filesystem::is_symlink(target, error); ++count)
    target = target.parent_path() / std::filesystem::read_symlink(target, error);
  const std::u8string text = target.u8string();
  return {text.begin(), text.end()};
}

/// So that the next step cannot reach the disk before this one. Not every file system can.
void flushToDisk(int descriptor) {
#ifdef _WIN32
  std::ignore = _commit(descriptor);
#else
  std::ignore = fsync(descriptor);
#endif
}

/// Writes `bytes` from `offset` on in one call, cuts the file to `size`, and closes it.
std::error_code fillAndClose(int descriptor, llvm::StringRef bytes, std::uint64_t offset,
                             std::uint64_t size) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  out.seek(offset);
  out << bytes;
  const std::error_code resizing =
      out.has_error() ? out.error() : fs::resize_file(descriptor, size);
  flushToDisk(descriptor);
  out.close();
  const std::error_code error = out.has_error() ? out.error() : resizing;
  out.clear_error();
  return error;
}

bool takesOwner([[maybe_unused]] int descriptor, [[maybe_unused]] const fs::file_status& old) {
#ifdef _WIN32
  return true;
#else
  return !fs::changeFileOwnership(descriptor, old.getUser(), old.getGroup());
#endif
}

/// In one step, which even a crash cannot cut in two. False if a new file cannot have the old one's
/// owner. LLVM's `TempFile` would take each `%` in the path for a placeholder, and on Windows
/// cannot be used by its name.
bool replaceByRenaming(const std::string& path, llvm::StringRef bytes, const fs::file_status& old) {
  const std::string temporary =
      joinPath(folderOf(path), format(".hlsl-layout-{0:x-}.tmp", std::random_device()()));
  int descriptor = -1;
  if (const std::error_code error = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew))
    failToWrite(path, error.message());
  const llvm::scope_exit cleanUp([&] { std::ignore = fs::remove(temporary); });
  if (fs::exists(old) && !takesOwner(descriptor, old)) {
    std::ignore = llvm::sys::Process::SafelyCloseFileDescriptor(descriptor);
    return false;
  }
  std::error_code error = fillAndClose(descriptor, bytes, 0, bytes.size());
  if (!error && fs::exists(old))
    error = fs::setPermissions(temporary, old.permissions());
  if (!error)
    error = fs::rename(temporary, path);
  if (error)
    failToWrite(path, error.message());
  return true;
}

/// The file is whole between any two steps: it is first made long enough with blanks, which a full
/// disk would refuse, and what is left over is blanks too. For a crash within the one write that
/// changes it, a copy of the old text lies beside it meanwhile.
void overwriteInPlace(const std::string& path, std::string bytes, Encoding encoding,
                      const fs::file_status& status) {
  const auto buffer = llvm::MemoryBuffer::getFile(path, false, false, /*IsVolatile=*/true);
  if (!buffer)
    failToWrite(path, buffer.getError().message());
  std::string old = (*buffer)->getBuffer().str();
  const std::size_t oldSize = old.size();
  const std::size_t newSize = bytes.size();
  const std::string copy = path + std::string(recoverySuffix);
  int descriptor = -1;
  std::error_code error = fs::openFileForWrite(copy, descriptor, fs::CD_CreateNew, fs::OF_None,
                                               status.permissions() | fs::owner_read);
  if (error)
    failToWrite(path, error.message());
  error = fillAndClose(descriptor, old, 0, oldSize);

  const std::string blank = encoded(" ", encoding).substr(encoded("", encoding).size());
  for (std::string* text : {&old, &bytes})
    while (text->size() < std::max(oldSize, newSize))
      *text += blank;
  const auto put = [&](llvm::StringRef contents, std::size_t offset, std::size_t size) {
    const std::error_code opening = fs::openFileForWrite(path, descriptor, fs::CD_OpenExisting);
    return opening ? opening : fillAndClose(descriptor, contents, offset, size);
  };
  bool isWhole = true;
  if (!error) {
    error = put(llvm::StringRef(old).drop_front(oldSize), oldSize, old.size());
    const bool hasRoom = !error;
    error = hasRoom ? put(bytes, 0, newSize) : error;
    if (error)
      isWhole =
          !put(llvm::StringRef(old).take_front(hasRoom ? oldSize : 0), 0, oldSize) || !hasRoom;
  }
  if (isWhole)
    std::ignore = fs::remove(copy);
  if (error)
    failToWrite(path,
                error.message() + (isWhole ? "" : format("; its old text is in '{0}'", copy)));
}

/// One that a crash has left. It may go only if the file still has all that it holds.
void clearRecoveryCopy(const std::string& path) {
  const std::string copy = path + std::string(recoverySuffix);
  std::uint64_t size = 0;
  if (fs::file_size(copy, size))
    return;
  if (readBytes(copy, size) != readBytes(path, size) || fs::remove(copy))
    failToWrite(path, format("an earlier write did not end; compare it with its old text in '{0}', "
                             "and then delete that",
                             copy));
}

/// Opens and locks `guard`, which its holder removes when it is done.
int takeTurn(const std::string& guard, const std::string& path) {
  constexpr std::chrono::seconds longestWait(30);
  for (;;) {
    int descriptor = -1;
    std::error_code error = fs::openFileForWrite(guard, descriptor, fs::CD_OpenAlways);
    if (error)
      failToWrite(path, error.message());
    error = fs::tryLockFile(descriptor, longestWait);
    fs::file_status held;
    fs::file_status named;
    if (!error && !fs::status(descriptor, held) && !fs::status(guard, named) &&
        fs::equivalent(held, named))
      return descriptor;
    std::ignore = llvm::sys::Process::SafelyCloseFileDescriptor(descriptor);
    if (error)
      failToWrite(path, format("'{0}' cannot be locked: {1}", guard, error.message()));
  }
}

} // namespace

void writeSourceFile(const std::string& name, std::string_view text, Encoding encoding) {
  const std::string path = targetOf(name);
  clearRecoveryCopy(path);
  fs::file_status old;
  // Renaming would get past the flag that Perforce sets on files that are not checked out.
  if (!fs::status(path, old) && (old.permissions() & fs::all_write) == fs::no_perms)
    failToWrite(path, "it is read-only");
  const std::string bytes = encoded(text, encoding);
  const DeferredInterrupts deferred;
  const bool hasOtherNames = fs::exists(old) && old.getLinkCount() > 1;
  if (hasOtherNames || !replaceByRenaming(path, bytes, old))
    overwriteInPlace(path, bytes, encoding, old);
}

bool updateSourceFile(const std::string& name,
                      llvm::function_ref<std::string(const SourceFile&)> change) {
  const std::string path = targetOf(name);
  const auto read = [&] {
    return fs::exists(path) ? readSourceFile(path) : std::make_shared<const SourceFile>(path, "");
  };
  // A file that is up to date needs no right to write beside it. One that is being overwritten in
  // place may be cut short, and is read again below.
  try {
    if (const auto old = read(); change(*old) == old->text())
      return false;
  } catch (const InputError&) { // NOLINT(bugprone-empty-catch)
  }
  const DeferredInterrupts deferred;
  const std::string guard = path + ".guard";
  const int descriptor = takeTurn(guard, path);
  const llvm::scope_exit release([&] {
    std::ignore = fs::remove(guard);
    std::ignore = llvm::sys::Process::SafelyCloseFileDescriptor(descriptor);
  });
  const auto old = read();
  const std::string text = change(*old);
  if (text != old->text())
    writeSourceFile(path, text, old->encoding());
  return text != old->text();
}

} // namespace hlsl_layout
