// The outline of a LAMMPS data file: its header, and its sections as lines of words.
#pragma once

#include "core/box.hpp"
#include "io/problems.hpp"
#include "io/text.hpp"

namespace lockstep {

/// The lines that are not blank, without their comments.
class DataLines {
 public:
  /// Reads the title and the first line after it.
  explicit DataLines(const std::filesystem::path& path);

  const std::string& title() const { return title_; }
  /// Empty at the end of the file.
  const std::vector<std::string_view>& words() const { return words_; }
  std::string_view comment() const { return comment_; }
  Location where() const { return {name_, reader_.line_number(), 1}; }
  /// The words, unless they begin with a number.
  std::string heading() const;
  void advance();

  // These throw LocatedError.
  double number(std::size_t word) const;
  i64 integer(std::size_t word, double least, double most) const;

 private:
  std::string name_;
  LineReader reader_;
  std::string title_;
  std::string line_;
  std::vector<std::string_view> words_;
  std::string_view comment_;
};

struct DataHeader {
  /// Reads up to the first section. Throws LocatedError.
  explicit DataHeader(DataLines& lines);

  u32 atoms = 0;
  u32 types = 0;
  /// Of bonds, angles, dihedrals and impropers.
  std::array<u64, 4> terms{};
  std::array<u32, 4> term_types{};
  Mat3 vectors{};
  Vec3 corner;
};

}  // namespace lockstep
