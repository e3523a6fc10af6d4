#include "forces/eam/eam_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "formats/text.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

using Line = PotentialText::Line;

constexpr std::size_t fewest_points = 6;

class EamReader {
 public:
  EamReader(const PotentialText& text, double energy) : text_(text), energy_(energy) {}

  // The first line of a funcfl file is a comment, and the first three of the others.
  EamTables read() {
    skip_through(3);
    const bool several = next_ != end_ && lists_elements(*next_);
    skip_through(several ? 3 : 1);
    several ? read_several(false) : read_one();
    require_end();
    if (next_ != end_ && is_polynomial(*std::prev(end_))) refuse_form("eam/cd", *std::prev(end_));
    return std::move(tables_);
  }

  EamTables read_angular() {
    skip_through(3);
    if (next_ == end_ || !lists_elements(*next_))
      throw LocatedError(next_ == end_ ? text_.whole() : text_.at(*next_),
                         "an ADP file has three lines of comment, and then the number of its "
                         "elements and their names");
    read_several(true);
    tables_.dipoles = take_pair_tables("the dipole function", 1);
    tables_.quadrupoles = take_pair_tables("the quadrupole function", 1);
    require_end();
    return std::move(tables_);
  }

 private:
  void require_end() const {
    if (words_left() < distances_) return;
    throw LocatedError(
        text_.at(*next_),
        "the tables have ended, but many values follow. Are its counts of points right?");
  }

  void skip_through(long number) {
    next_ =
        std::ranges::find_if(text_.lines(), [=](const Line& line) { return line.number > number; });
  }

  static bool lists_elements(const Line& line) {
    return line.words.size() > 1 && parse_number(line.words[0]) && !parse_number(line.words[1]);
  }

  /// Its order, and then its coefficients.
  static bool is_polynomial(const Line& line) {
    return line.words.size() > 2 && line.words[0] == std::to_string(line.words.size() - 2);
  }

  [[noreturn]] void refuse_form(std::string_view style, const Line& line) const {
    throw LocatedError(text_.at(line),
                       fmt::format("this is a file for LAMMPS's {}, which has terms that plain EAM "
                                   "lacks. Only funcfl, setfl and Finnis-Sinclair files are read",
                                   style));
  }

  std::size_t words_left() const {
    return std::accumulate(next_, end_, std::size_t{0}, [](std::size_t sum, const Line& line) {
      return sum + line.words.size();
    });
  }

  const Line& take_line(std::string_view what) {
    if (next_ == end_)
      throw LocatedError(text_.whole(),
                         fmt::format("the file ends within {}. Is it cut short?", what));
    return *next_++;
  }

  // As in LAMMPS, each table begins on a new line.
  EamTables::Values take_values(std::size_t count, const std::string& what, double factor) {
    EamTables::Values values;
    while (values.size() < count) {
      const Line& line = take_line(what);
      for (std::size_t word = 0; word < line.words.size() && values.size() < count; ++word) {
        values.push_back(factor * text_.number(line, word, "a value of a table"));
        if (std::abs(values.back()) > 1e100)
          throw LocatedError(text_.at(line), "a value here is out of range");
      }
    }
    return values;
  }

  /// Gives the atomic number.
  long take_element() {
    const Line& line = take_line("its header");
    if (line.words.size() < 2 || !parse_number(line.words[0]) || !parse_number(line.words[1])) {
      throw LocatedError(text_.at(line),
                         "this line should have an element's atomic number and mass. An EAM file "
                         "begins with one line of comment (funcfl) or with three (setfl)");
    }
    const auto number = static_cast<long>(text_.count(line, 0, "the atomic number", 0));
    tables_.masses.push_back(text_.number(line, 1, "the mass"));
    if (!(tables_.masses.back() > 1e-6 && tables_.masses.back() < 1e6))
      throw LocatedError(text_.at(line), "the mass, this line's second number, is out of range");
    return number;
  }

  void take_grids() {
    const Line& line = take_line("its header");
    densities_ = text_.count(line, 0, "Nrho", fewest_points);
    tables_.density_step = text_.number(line, 1, "drho");
    distances_ = text_.count(line, 2, "Nr", fewest_points);
    tables_.distance_step = text_.number(line, 3, "dr");
    tables_.cutoff = text_.number(line, 4, "the cutoff");
    if (line.words.size() == 6 && parse_number(line.words[5])) refuse_form("eam/he", line);
    for (const double value : {tables_.density_step, tables_.distance_step, tables_.cutoff}) {
      if (!(value > 1e-9 && value < 1e8))
        throw LocatedError(text_.at(line), "drho, dr and the cutoff must be between 1e-9 and 1e8");
    }
    if (tables_.cutoff > static_cast<double>(distances_ + 2) * tables_.distance_step * 1.001)
      throw LocatedError(text_.at(line),
                         "the cutoff is beyond the tables, which reach Nr times dr");
    tables_.most_density = static_cast<double>(densities_ - 1) * tables_.density_step;
  }

  void read_one() {
    const long number = take_element();
    tables_.elements.emplace_back(element_symbol(number).value_or("X"));
    take_grids();
    tables_.embedding = {take_values(densities_, "the embedding function", energy_)};
    tables_.pair_terms = {take_values(distances_, "the effective charge", 1)};
    tables_.densities = {take_values(distances_, "the density", 1)};
    // DYNAMO's rounded hartree times bohr, which these potentials were fitted with.
    for (double& charge : tables_.pair_terms[0]) charge = energy_ * 27.2 * 0.529 * charge * charge;
    // LAMMPS moves the functions to a grid that lacks their last points.
    for (auto* functions : {&tables_.embedding, &tables_.pair_terms, &tables_.densities})
      functions->front().pop_back();
  }

  void read_several(bool angular) {
    const Line& line = take_line("its header");
    const std::size_t count = text_.count(line, 0, "the number of elements", 1);
    tables_.elements.assign(line.words.begin() + 1, line.words.end());
    if (tables_.elements.size() != count || count > 128)
      throw LocatedError(text_.at(line),
                         fmt::format("this line should name {} elements, and at most 128", count));
    take_grids();
    const std::size_t pair_values = count * (count + 1) / 2 * distances_;
    const std::size_t plain_values = count * (densities_ + distances_) + pair_values;
    if (!angular && words_left() >= plain_values + 2 * pair_values + 2 * count)
      throw LocatedError(
          text_.at(line),
          "this is a file for LAMMPS's adp, which has terms that plain EAM lacks. Use type: adp");
    // A Finnis-Sinclair file has a density for each pair, so it is longer.
    const bool by_pair = !angular && words_left() >= plain_values + 4 * count + distances_;
    for (const std::string& name : tables_.elements) {
      take_element();
      tables_.embedding.push_back(
          take_values(densities_, "the embedding function of " + name, energy_));
      for (std::size_t at = 0; at < count; ++at) {
        tables_.densities.push_back(by_pair || at == 0
                                        ? take_values(distances_, "the density of " + name, 1)
                                        : tables_.densities.back());
      }
    }
    tables_.pair_terms = take_pair_tables("the pair term", energy_);
  }

  /// Returns a symmetric matrix.
  std::vector<EamTables::Values> take_pair_tables(std::string_view what, double factor) {
    const std::vector<std::string>& names = tables_.elements;
    std::vector<EamTables::Values> matrix(names.size() * names.size());
    for (std::size_t a = 0; a < names.size(); ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        matrix[a * names.size() + b] = matrix[b * names.size() + a] = take_values(
            distances_, fmt::format("{} of {} and {}", what, names[a], names[b]), factor);
      }
    }
    return matrix;
  }

  const PotentialText& text_;
  double energy_;
  std::vector<Line>::const_iterator next_, end_ = text_.lines().end();
  std::size_t densities_ = 0, distances_ = 0;
  EamTables tables_;
};

}  // namespace

EamTables read_eam(const PotentialText& text, double energy) {
  return EamReader(text, energy).read();
}

EamTables read_adp(const PotentialText& text) { return EamReader(text, 1).read_angular(); }

}  // namespace lockstep
