// GPUMD's nep.txt: a header of named lines, and then one number on each line.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "forces/nep/nep_model.hpp"
#include "forces/pair/styles/zbl.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_nep_elements = 128, most_nep_order = 63, most_nep_neurons = 4096;
constexpr double largest_nep_number = 1e9;
// GPUMD's, which is not quite LAMMPS's.
constexpr double inverse_screening_length = 2.134563;

// The covalent radii of DFT-D3 in pm, from hydrogen on. Typewise ZBL takes 4/3 of them.
constexpr std::array<int, 94> covalent_radii = {
    32,  46,  120, 94,  77,  75,  71,  63,  64,  67,  140, 125, 113, 104, 110, 102, 99,  96,  176,
    154, 133, 122, 121, 110, 107, 104, 100, 99,  101, 109, 112, 109, 115, 110, 114, 117, 189, 167,
    147, 139, 132, 124, 115, 113, 113, 108, 115, 123, 128, 126, 126, 123, 132, 131, 209, 176, 162,
    147, 158, 157, 156, 155, 151, 152, 151, 150, 149, 149, 148, 153, 146, 137, 131, 123, 118, 116,
    111, 112, 113, 132, 130, 130, 136, 131, 138, 142, 201, 181, 167, 158, 152, 153, 154, 155};

class NepReader {
 public:
  explicit NepReader(const PotentialText& text) : text_(text) {}

  NepModel read() {
    read_kind();
    if (with_zbl_) zbl_line_ = &header_line("zbl", 2, 3);
    read_cutoffs();
    const Line& orders = header_line("n_max", 2, 2);
    model_.radial.count = size(orders, 1, "n_max", 0, most_nep_order) + 1;
    model_.angular.count = size(orders, 2, "n_max", 0, most_nep_order) + 1;
    const Line& bases = header_line("basis_size", 2, 2);
    model_.radial.basis = size(bases, 1, "basis_size", 0, most_nep_order) + 1;
    model_.angular.basis = size(bases, 2, "basis_size", 0, most_nep_order) + 1;
    read_degrees();
    read_parameters(
        size(header_line("ANN", 1, 2), 1, "the number of neurons", 1, most_nep_neurons));
    if (with_zbl_) read_repulsions();
    if (next_ < text_.lines().size())
      refuse(text_.lines()[next_],
             "the model has ended, by the sizes in its header, but the file goes on");
    return std::move(model_);
  }

 private:
  using Line = PotentialText::Line;

  [[noreturn]] void refuse(const Line& line, const std::string& message) const {
    throw LocatedError(text_.at(line), message);
  }

  u32 size(const Line& line, std::size_t word, const char* what, std::size_t least,
           std::size_t most) const {
    const std::size_t value = text_.count(line, word, what, least);
    if (value > most) refuse(line, fmt::format("{} can be at most {}", what, most));
    return static_cast<u32>(value);
  }

  /// It must have from `least` to `most` numbers.
  const Line& header_line(const char* name, std::size_t least, std::size_t most) {
    if (next_ == text_.lines().size())
      throw LocatedError(text_.whole(), fmt::format("the file ends before its line '{}'", name));
    const Line& line = text_.lines()[next_++];
    if (line.words[0] != name)
      refuse(line,
             fmt::format("this line must begin with '{}', not '{:.40}'", name, line.words[0]));
    if (line.words.size() <= least || line.words.size() > most + 1)
      refuse(line,
             fmt::format("the line '{}' cannot have {} numbers", name, line.words.size() - 1));
    return line;
  }

  void read_kind() {
    const Line& line = text_.lines()[next_++];
    const std::string_view kind = line.words[0];
    if (!kind.starts_with("nep"))
      refuse(line,
             fmt::format("this is no NEP model: GPUMD's nep.txt begins with nep4 or nep5, and "
                         "not with '{:.40}'",
                         kind));
    const std::string_view version = kind.substr(0, kind.find('_'));
    std::string_view rest = kind.substr(version.size());
    if (version != "nep4" && version != "nep5")
      refuse(line,
             fmt::format("'{:.40}' is a version of NEP that Lockstep lacks. It runs nep4 and nep5",
                         kind));
    with_offsets_ = version == "nep5";
    with_zbl_ = rest.starts_with("_zbl");
    if (with_zbl_) rest.remove_prefix(4);
    if (!rest.empty())
      refuse(line,
             fmt::format("'{:.40}' is a {:.40} model, which Lockstep lacks. It runs models of "
                         "the energy alone, with or without ZBL",
                         kind, rest.substr(1)));

    const u32 count = size(line, 1, "the number of elements", 1, most_nep_elements);
    if (line.words.size() != 2 + count)
      refuse(line, fmt::format("this line promises {} elements, and names {}", count,
                               line.words.size() - 2));
    for (const std::string_view name : line.words.subspan(2)) {
      if (std::ranges::count(model_.elements, name) > 0)
        refuse(line, fmt::format("this line names '{:.40}' twice", name));
      model_.elements.emplace_back(name);
    }
  }

  /// The last two numbers are GPUMD's room for neighbours.
  void read_cutoffs() {
    const std::size_t count = model_.elements.size();
    const Line& line = header_line("cutoff", 2, 2 * most_nep_elements + 2);
    const std::size_t numbers = line.words.size() - 1;
    if (numbers == 7)
      refuse(line, "these are the typewise cutoffs of an earlier GPUMD, which Lockstep lacks");
    const bool shared = numbers == 2 || numbers == 4;
    if (!shared && numbers != 2 * count + 2)
      refuse(
          line,
          "the line 'cutoff' must have two cutoffs, or two for each element, and then two counts");
    for (std::size_t n = 0; n < 2 * count; ++n) {
      const double cutoff = text_.number(line, 1 + (shared ? n % 2 : n), "a cutoff");
      if (!(cutoff >= 0.1 && cutoff <= 100)) refuse(line, "a cutoff must be from 0.1 to 100 Å");
      (n % 2 == 0 ? model_.radial : model_.angular).cutoffs.push_back(cutoff);
    }
  }

  void read_degrees() {
    const Line& line = header_line("l_max", 1, 16);
    const auto flag = [&](std::size_t word) {
      return word < line.words.size() && text_.number(line, word, "a flag of l_max") != 0;
    };
    model_.degree = size(line, 1, "l_max", 1, 8);
    model_.four_body = flag(2);
    model_.five_body = flag(3);
    if (model_.four_body && model_.degree < 2)
      refuse(line, "four-body terms need an l_max of 2 or more");
    for (std::size_t word = 4; word < line.words.size(); ++word) {
      if (flag(word))
        refuse(line,
               fmt::format("number {} of this line asks for a further invariant, which Lockstep "
                           "lacks. It has those of three, four and five bodies",
                           word));
    }
  }

  std::vector<double> numbers(std::size_t count, const char* what) {
    if (count > text_.lines().size() - next_)
      throw LocatedError(text_.at(text_.lines().back()),
                         fmt::format("the file ends here, within {}. Was it cut short?", what));
    std::vector<double> values(count);
    for (double& value : values) {
      const Line& line = text_.lines()[next_++];
      value = text_.number(line, 0, "a parameter");
      if (line.words.size() > 1) refuse(line, "a line of parameters must have one number");
      if (!(std::abs(value) <= largest_nep_number))
        refuse(line, "a parameter can be at most 1e9 in size");
    }
    return values;
  }

  void read_parameters(u32 neurons) {
    const std::size_t count = model_.elements.size();
    const char* const networks = "the networks";
    for (std::size_t element = 0; element < count; ++element) {
      model_.networks.push_back({numbers(u64{neurons} * model_.descriptors(), networks),
                                 numbers(neurons, networks), numbers(neurons, networks),
                                 with_offsets_ ? numbers(1, networks).front() : 0});
    }
    const double shared = numbers(1, networks).front();
    for (NepModel::Network& network : model_.networks) network.offset += shared;
    for (NepModel::Functions* own : {&model_.radial, &model_.angular})
      own->coefficients = numbers(count * count * own->count * own->basis, "the radial functions");
    model_.scales = numbers(model_.descriptors(), "the scales of the descriptors");
  }

  long atomic_number_of(std::size_t element) const {
    const std::optional<long> number = atomic_number(model_.elements[element]);
    if (!number)
      refuse(text_.lines().front(),
             fmt::format("ZBL needs atomic numbers, and '{:.40}' is no element",
                         model_.elements[element]));
    return *number;
  }

  double radius_of(long number) const {
    if (number > std::ssize(covalent_radii))
      refuse(*zbl_line_, "typewise ZBL has radii only up to plutonium");
    const double radius = covalent_radii[static_cast<std::size_t>(number - 1)] / 75.0;
    const double digits = radius < 1 ? 1e6 : 1e5;  // GPUMD keeps six.
    return std::round(radius * digits) / digits;
  }

  NepModel::Repulsion read_repulsion(long first, long second) {
    NepModel::Repulsion own = {text_.number(*zbl_line_, 1, "the inner radius"),
                               text_.number(*zbl_line_, 2, "the outer radius"),
                               zbl_coulomb_constant * static_cast<double>(first * second),
                               inverse_screening_length * screening_sum(first, second),
                               universal_screening};
    const Line* source = zbl_line_;
    if (own.start == 0 && own.end == 0) {
      const std::vector<double> given = numbers(10, "the parameters of flexible ZBL");
      source = &text_.lines()[next_ - given.size()];
      own.start = given[0];
      own.end = given[1];
      std::copy(given.begin() + 2, given.end(), own.screening.begin());
      if (std::min({given[3], given[5], given[7], given[9]}) < 0)
        refuse(*source, "a decay among the ten numbers of ZBL from here on is negative");
    } else if (zbl_line_->words.size() > 3) {
      const double factor = text_.number(*zbl_line_, 3, "the typewise factor");
      own.start = 0;
      own.end = std::min(own.end, factor * (radius_of(first) + radius_of(second)));
    }
    if (!(own.start >= 0 && own.end > own.start + 1e-3 && own.end <= 100))
      refuse(*source, "ZBL's outer radius must be beyond its inner one, and at most 100 Å");
    return own;
  }

  void read_repulsions() {
    const std::size_t count = model_.elements.size();
    model_.repulsions.resize(count * count);
    for (std::size_t a = 0; a < count; ++a) {
      for (std::size_t b = a; b < count; ++b)
        model_.repulsions[a * count + b] = model_.repulsions[b * count + a] =
            read_repulsion(atomic_number_of(a), atomic_number_of(b));
    }
  }

  const PotentialText& text_;
  std::size_t next_ = 0;
  bool with_offsets_ = false, with_zbl_ = false;
  const Line* zbl_line_ = nullptr;
  NepModel model_;
};

}  // namespace

std::shared_ptr<const NepModel> read_nep(const PotentialText& text) {
  return std::make_shared<NepModel>(NepReader(text).read());
}

}  // namespace lockstep
