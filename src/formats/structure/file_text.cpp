#include "formats/structure/file_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/problems.hpp"
#include "formats/text.hpp"

namespace lockstep {

std::string read_unpacked(const std::filesystem::path& path, std::size_t ratio) {
  std::error_code is_pipe;
  const std::size_t size = std::filesystem::file_size(path, is_pipe);
  const std::size_t most = ratio * (is_pipe ? 0 : size) + (std::size_t{64} << 20);
  std::string bytes = read_bytes(path, most);
  if (bytes.size() == most)
    throw LocatedError(
        {path.string()},
        fmt::format("it expands past the limit of {} MB. Unpack it first", most >> 20));
  return bytes;
}

std::string first_filled_line(const std::filesystem::path& path) {
  const std::string start = read_bytes(path, 1 << 16);
  const std::size_t mark = start.starts_with("\xef\xbb\xbf") ? 3 : 0;
  for (const std::string_view line : split(std::string_view(start).substr(mark), "\r\n")) {
    if (!trimmed(line).empty()) return std::string(trimmed(line));
  }
  return "";
}

std::string uppercase(std::string_view text) {
  std::string upper(text);
  std::ranges::transform(upper, upper.begin(),
                         [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
  return upper;
}

std::string element_spelling(std::string_view symbol) {
  return symbol.empty() ? "" : uppercase(symbol.substr(0, 1)) + lowercase(symbol.substr(1));
}

}  // namespace lockstep
