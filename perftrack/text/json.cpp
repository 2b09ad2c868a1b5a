#include "perftrack/text/json.hpp"

namespace perftrack::text {

void WriteJsonText(Output& out, std::string_view bytes) {
  if (IsPlain(bytes) && bytes.find('"') == std::string_view::npos) {
    out.Write('"');
    out.Write(bytes);
    out.Write('"');
  } else if (IsUtf8(bytes)) {
    out.Write('"');
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      const auto byte = static_cast<unsigned char>(bytes[i]);
      // U+0080 to U+009F are controls too, and terminals act on them.
      if (byte == 0xc2 && static_cast<unsigned char>(bytes[i + 1]) < 0xa0) {
        out.Print("\\u{:04x}", static_cast<unsigned char>(bytes[++i]));
      } else if (byte < ' ' || byte == 0x7f) {
        out.Print("\\u{:04x}", byte);
      } else {
        if (byte == '"' || byte == '\\') out.Write('\\');
        out.Write(bytes[i]);
      }
    }
    out.Write('"');
  } else {
    out.Write(R"({"hex":")");
    for (const char byte : bytes) out.Print("{:02x}", static_cast<unsigned char>(byte));
    out.Write("\"}");
  }
}

}  // namespace perftrack::text
