#include "perftrack/text/width.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace perftrack::text {
namespace {

std::string_view FirstCharacter(std::string_view text) {
  return text.substr(0, std::max(1, std::countl_one(static_cast<unsigned char>(text.front()))));
}

std::size_t CharacterWidth(std::string_view character) {
  if (character.size() < 3) return 1;
  // fmt knows only some of the emoji, and a guess that is too wide still fits.
  if (character.size() > 3) return 2;
  // fmt pads by display width, so a wide character gets no padding here.
  return fmt::formatted_size("{:2}", character) == character.size() ? 2 : 1;
}

}  // namespace

std::size_t DisplayWidth(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const std::string_view character = FirstCharacter(text);
    width += CharacterWidth(character);
    text.remove_prefix(character.size());
  }
  return width;
}

std::string_view FitWidth(std::string_view text, std::size_t columns) {
  std::size_t size = 0;
  for (std::size_t width = 0; size < text.size();) {
    const std::string_view character = FirstCharacter(text.substr(size));
    width += CharacterWidth(character);
    if (width > columns && size != 0) break;
    size += character.size();
  }
  return text.substr(0, size);
}

}  // namespace perftrack::text
