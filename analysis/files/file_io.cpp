#include "analysis/files/file_io.h"

#include "analysis/model/limits.h"
#include "analysis/model/text.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace hlsl_layout {
namespace fs = llvm::sys::fs;
namespace {

constexpr std::string_view utf8Bom = "\xEF\xBB\xBF";

[[noreturn]] void fail(std::string_view verb, std::string_view path, std::string_view cause) {
  throw InputError(format("cannot {0} '{1}': {2}", verb, path, cause));
}

void encode(llvm::raw_ostream& out, std::string_view text, Encoding encoding) {
  if (encoding == Encoding::Bytes || encoding == Encoding::Utf8WithBom) {
    out << (encoding == Encoding::Utf8WithBom ? utf8Bom : "") << text;
    return;
  }
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(text, units);
  llvm::support::endian::Writer writer(
      out, encoding == Encoding::Utf16Big ? llvm::endianness::big : llvm::endianness::little);
  writer.write(llvm::UTF16{UNI_UTF16_BYTE_ORDER_MARK_NATIVE});
  writer.write(llvm::ArrayRef(units));
}

} // namespace

std::shared_ptr<const SourceFile> readSourceFile(const std::string& path) {
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status))
    fail("read", path, error.message());
  if (!fs::is_regular_file(status))
    fail("read", path, "it is not a regular file");
  if (status.getSize() > limits::fileBytes)
    fail("read", path, format("it is larger than the limit of {0:N} bytes", limits::fileBytes));
  // Volatile: a mapped file that an editor shortens meanwhile would crash us.
  const auto buffer = llvm::MemoryBuffer::getFile(path, false, false, /*IsVolatile=*/true);
  if (!buffer)
    fail("read", path, buffer.getError().message());

  llvm::StringRef bytes = (*buffer)->getBuffer();
  const llvm::ArrayRef<char> raw(bytes.data(), bytes.size());
  std::string text;
  Encoding encoding = Encoding::Bytes;
  if (llvm::hasUTF16ByteOrderMark(raw)) {
    encoding = bytes.front() == '\xFE' ? Encoding::Utf16Big : Encoding::Utf16Little;
    if (!llvm::convertUTF16ToUTF8String(raw, text))
      fail("read", path, "it starts like UTF-16 but is not valid UTF-16");
  } else {
    encoding = bytes.consume_front(utf8Bom) ? Encoding::Utf8WithBom : Encoding::Bytes;
    text = bytes;
  }
  if (llvm::StringRef(text).rtrim('\0').contains('\0'))
    fail("read", path, "it holds NUL bytes; save it as UTF-8, or as UTF-16 with a byte order mark");
  return std::make_shared<SourceFile>(path, std::move(text), encoding);
}

void writeSourceFile(const std::string& path, std::string_view text, Encoding encoding) {
  // Renaming would get past the flag that Perforce sets on files that are not checked out.
  const auto permissions = fs::getPermissions(path);
  if (permissions && (*permissions & fs::all_write) == fs::no_perms)
    fail("write", path, "it is read-only");

  auto temporary = fs::TempFile::create(path + ".%%%%%%.tmp");
  if (!temporary)
    fail("write", path, llvm::toString(temporary.takeError()));
  llvm::raw_fd_ostream out(temporary->FD, false);
  encode(out, text, encoding);
  out.flush();
  std::error_code error = out.error();
  out.clear_error();
  if (!error && permissions)
    error = fs::setPermissions(temporary->TmpName, *permissions);
  if (error) {
    llvm::consumeError(temporary->discard());
    fail("write", path, error.message());
  }
  if (llvm::Error failure = temporary->keep(path))
    fail("write", path, llvm::toString(std::move(failure)));
}

} // namespace hlsl_layout
