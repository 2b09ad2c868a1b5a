#ifndef PERFTRACK_EXPORT_PROTO_ENCODER_HPP_
#define PERFTRACK_EXPORT_PROTO_ENCODER_HPP_

#include <cstring>
#include <protozero/types.hpp>
#include <protozero/varint.hpp>
#include <string_view>

namespace perftrack::format {

// Writes protocol buffers into memory that the caller has made sure is large enough. A profile has
// several tiny messages for each key, and protozero's own writer moves every nested message to fit
// its length. This one moves only those over 127 bytes.
class ProtoEncoder {
 public:
  explicit ProtoEncoder(char* start) : end_(start) {}

  char* end() const { return end_; }

  void Varint(std::uint64_t number) { end_ += protozero::add_varint_to_buffer(end_, number); }

  void Number(unsigned field, std::uint64_t number) {
    Tag(field, protozero::pbf_wire_type::varint);
    Varint(number);
  }

  void Text(unsigned field, std::string_view text) {
    Nested(field, [&] { end_ += text.copy(end_, text.size()); });
  }

  // A message or a packed list, which `fill` writes to this encoder.
  template <class Fill>
  void Nested(unsigned field, Fill fill) {
    Tag(field, protozero::pbf_wire_type::length_delimited);
    char* const length = end_++;
    fill();
    const auto size = static_cast<std::size_t>(end_ - length - 1);
    if (const int length_size = protozero::length_of_varint(size); length_size != 1) {
      std::memmove(length + length_size, length + 1, size);
      end_ += length_size - 1;
    }
    protozero::add_varint_to_buffer(length, size);
  }

 private:
  void Tag(unsigned field, protozero::pbf_wire_type type) {
    Varint(protozero::tag_and_type(field, type));
  }

  char* end_;
};

}  // namespace perftrack::format

#endif  // PERFTRACK_EXPORT_PROTO_ENCODER_HPP_
