#include "protocol/connection.h"
#include "protocol/uri.h"

#include <cstdlib>

using namespace hlsl_layout::protocol;

/// Whatever comes in, and in whatever pieces, each write is one whole frame of JSON.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  Connection connection(
      [](std::string_view bytes) {
        FrameReader reader;
        reader.feed(bytes);
        const auto frame = reader.next();
        if (!frame || frame->isMalformed || !Json::accept(frame->text))
          std::abort();
      },
      [&](const Call& call) {
        const auto path = pathOfUri(call.params.at("uri").get<std::string>());
        connection.reply(call.id, uriOfPath(path.value_or("/")));
      });
  connection.request("ask", nullptr, [](const Json& result) { std::ignore = result.at(0); });
  const std::size_t chunkBytes = size == 0 ? 1 : data[size - 1] + 1;
  for (std::size_t at = 0; at < size; at += chunkBytes)
    connection.receive(input.substr(at, chunkBytes));
  // Few mutations keep a length right, so the JSON gets a well-formed frame too.
  connection.receive(framed(input));
  return 0;
}
