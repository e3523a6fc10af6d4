#include "formats/text.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

constexpr std::size_t longest_line = 16 << 20;

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector distance(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& best = distance[i][j];
      if (i == 0 || j == 0) {
        best = i + j;
        continue;
      }
      best = std::min({distance[i - 1][j] + 1, distance[i][j - 1] + 1,
                       distance[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = std::min(best, distance[i - 2][j - 2] + 1);
    }
  }
  return distance[a.size()][b.size()];
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& path)
    : name_(path.string()), file_(gzopen(path.c_str(), "rb"), gzclose) {
  if (!file_) throw InputError(fmt::format("cannot open '{}': {}", name_, std::strerror(errno)));
}

LineReader::Bookmark LineReader::bookmark() const { return {gztell(file_.get()), line_number_}; }

void LineReader::return_to(Bookmark place) {
  if (gzseek(file_.get(), place.offset, SEEK_SET) < 0)
    throw InputError(
        fmt::format("cannot go back in '{}'. It must be a file, and not a pipe", name_));
  line_number_ = place.line_number;
}

std::optional<std::string> LineReader::next() {
  std::optional<std::string> line = next_verbatim();
  if (!line || line->find('\xa0') == std::string::npos) return line;
  std::string plain;
  for (const char byte : *line) {
    const bool no_break = byte == '\xa0' && plain.ends_with('\xc2');
    if (no_break) plain.pop_back();
    plain += no_break ? ' ' : byte;
  }
  return plain;
}

std::optional<std::string> LineReader::next_verbatim() {
  std::string line;
  int byte = 0;
  gzFile file = file_.get();
  while ((byte = gzgetc(file)) > 0 && byte != '\n' && byte != '\r') {
    line += static_cast<char>(byte);
    if (line.size() > longest_line)
      throw InputError(
          fmt::format("{}:{}: this line is over the limit of 16 MB", name_, line_number_ + 1));
  }
  if (const int after = byte == '\r' ? gzgetc(file) : '\n'; after != '\n') gzungetc(after, file);
  int status = Z_OK;
  const char* cause = gzerror(file, &status);
  if (status != Z_OK) throw InputError(fmt::format("cannot read {}", cause));
  if (byte < 0 && line.empty()) return std::nullopt;

  ++line_number_;
  unended_ = byte < 0;
  if (line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);  // Files that were joined have several.
  if (byte == 0)
    throw InputError(
        fmt::format("{}:{}: this is not UTF-8 text. Save the file as UTF-8", name_, line_number_));
  return line;
}

std::string read_bytes(const std::filesystem::path& path, std::size_t most) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file)
    throw InputError(fmt::format("cannot open '{}': {}", path.string(), std::strerror(errno)));
  std::string bytes;
  std::array<char, 4096> block{};
  int count = 0;
  while (bytes.size() < most && (count = gzread(file.get(), block.data(), block.size())) > 0)
    bytes.append(block.data(), static_cast<std::size_t>(count));
  int status = Z_OK;
  const char* cause = gzerror(file.get(), &status);
  if (status != Z_OK) throw InputError(fmt::format("cannot read {}", cause));
  bytes.resize(std::min(most, bytes.size()));
  return bytes;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, begin);
    words.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return words;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

std::optional<double> take_number(std::string_view& text) {
  const std::string_view digits =
      text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
  double value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || !std::isfinite(value)) return std::nullopt;
  text = std::string_view(end, text.end());
  return value;
}

std::optional<double> parse_number(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  // Fortran leaves the letter out of an exponent of three digits.
  if (const std::size_t sign = plain.size() - 4; plain.size() > 5 && plain.find('.') < sign &&
                                                 (plain[sign] == '+' || plain[sign] == '-') &&
                                                 plain.find_first_of("eE") == std::string::npos)
    plain.insert(sign, 1, 'e');
  std::string_view rest = plain;
  const std::optional<double> value = take_number(rest);
  return rest.empty() ? value : std::nullopt;
}

std::optional<std::string> closest_word(std::string_view word,
                                        const std::vector<std::string>& choices) {
  const std::string lower = lowercase(word.substr(0, 64));
  std::optional<std::string> closest;
  std::size_t least = std::max<std::size_t>(1, (lower.size() + 1) / 3) + 1;
  for (const std::string& choice : choices) {
    const bool abbreviates = lower.size() >= 3 && choice.starts_with(lower);
    const std::size_t distance =
        std::min(edit_distance(lower, lowercase(choice)), abbreviates ? 1 : least);
    if (distance < least) {
      least = distance;
      closest = choice;
    }
  }
  return closest;
}

}  // namespace lockstep
