// Reading text files as people save them.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct gzFile_s;

namespace lockstep {

/// The lines of a file that may be gzipped. Failures are InputErrors.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path);

  /// Without its line ending, or a byte order mark.
  std::optional<std::string> next_verbatim();
  /// The same, with plain spaces for the no-break ones that text from a web page has.
  std::optional<std::string> next();
  /// Of the line that was read last, from 1.
  long line_number() const { return line_number_; }

  /// Whether that line ran into the end of the file.
  bool unended() const { return unended_; }

  /// A place between two lines, to which the reader can return.
  struct Bookmark {
    long offset = 0;
    long line_number = 0;
  };
  Bookmark bookmark() const;
  /// To go back in a gzipped file takes as long as to read it up to there.
  void return_to(Bookmark place);
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  long line_number_ = 0;
  bool unended_ = false;
};

/// Up to so many bytes of a file that may be gzipped.
std::string read_bytes(const std::filesystem::path& path, std::size_t most);

std::vector<std::string_view> split(std::string_view text, std::string_view separators = " \t");
std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);

/// A finite number at the start of the text, which is then removed from it.
std::optional<double> take_number(std::string_view& text);
/// A finite number and nothing else. Fortran's 1.0D+00 counts.
std::optional<double> parse_number(std::string_view text);

/// The one of the choices that the word is most likely a slip for.
std::optional<std::string> closest_word(std::string_view word,
                                        const std::vector<std::string>& choices);

}  // namespace lockstep
