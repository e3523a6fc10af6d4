// LAMMPS's two files for MEAM: a library of elements, and the settings of a parameter file.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "forces/meam/meam_parameters.hpp"
#include "formats/text.hpp"

namespace lockstep {
namespace {
namespace meam_files {

using Line = PotentialText::Line;
using Words = std::vector<std::string_view>;
using Pair = MeamParameters::Pair;

/// The ranges keep the formulas within float32.
struct Range {
  std::string_view name;
  double least, most;
  bool whole = false;

  double read(std::string_view word, const Location& where) const {
    const std::optional<double> value = parse_number(word);
    if (value && *value >= least && *value <= most && (!whole || *value == std::floor(*value)))
      return *value;
    throw LocatedError(where, fmt::format("{} must be a {}number from {:g} to {:g}, not '{:.40}'",
                                          name, whole ? "whole " : "", least, most, word));
  }
};

void add_words(Words& words, const Line& line, std::string_view separators) {
  for (const std::string_view word : line.words) {
    for (const std::string_view part : split(word, separators)) words.push_back(part);
  }
}

const ReferenceStructure& structure_named(std::string_view name, bool of_element,
                                          const Location& where) {
  const ReferenceStructure* found = find_reference_structure(name);
  if (found != nullptr && (!of_element || found->spacing > 0)) return *found;
  Words names;
  for (const ReferenceStructure& structure : reference_structures()) {
    if (!of_element || structure.spacing > 0) names.push_back(structure.name);
  }
  throw LocatedError(where, fmt::format("the lattice must be one of {}, not '{:.40}'",
                                        fmt::join(names, ", "), name));
}

enum Column {
  z,
  ielement,
  atwt,
  alpha,
  b0,
  b1,
  b2,
  b3,
  alat,
  esub,
  asub,
  t0,
  t1,
  t2,
  t3,
  rozero,
  ibar
};
constexpr auto columns = std::to_array<Range>({{"z", 1, 12, true},
                                               {"ielement", 0, 200, true},
                                               {"atwt", 1e-6, 1e6},
                                               {"alpha", 0, 100},
                                               {"b0", -50, 50},
                                               {"b1", -50, 50},
                                               {"b2", -50, 50},
                                               {"b3", -50, 50},
                                               {"alat", 0.1, 100},
                                               {"esub", 0, 1e4},
                                               {"asub", -1e3, 1e3},
                                               {"t0", -1e3, 1e3},
                                               {"t1", -1e3, 1e3},
                                               {"t2", -1e3, 1e3},
                                               {"t3", -1e3, 1e3},
                                               {"rozero", 1e-6, 1e6},
                                               {"ibar", -5, 4, true}});
constexpr std::size_t entry_words = 2 + columns.size();

void read_element(MeamParameters& meam, u32 element, const Words& words, const Location& where) {
  const ReferenceStructure& structure = structure_named(words[1], true, where);
  std::array<double, columns.size()> v{};
  for (std::size_t n = 0; n < v.size(); ++n) v[n] = columns[n].read(words[2 + n], where);
  if (v[z] != structure.coordination)
    throw LocatedError(where, fmt::format("z must be {} for the lattice {}", structure.coordination,
                                          structure.name));
  if (v[t0] != 1) throw LocatedError(where, "t0 must be 1, as in LAMMPS");
  if (v[ibar] == 2 || (v[ibar] < 0 && v[ibar] != -5))
    throw LocatedError(where,
                       fmt::format("ibar must be 0, 1, 3, 4 or -5, as in LAMMPS, not {}", v[ibar]));
  meam.elements[element] = {
      v[ielement], v[atwt],   {v[b0], v[b1], v[b2], v[b3]}, {v[t1], v[t2], v[t3]},
      v[asub],     v[rozero], static_cast<int>(v[ibar])};
  meam.pairs[meam.pair_index(element, element)] = {structure, v[esub], v[alpha],
                                                   v[alat] * structure.spacing};
}

void read_library(MeamParameters& meam, const PotentialText& text,
                  const std::vector<std::string>& names) {
  Words seen;
  std::size_t found = 0;
  for (auto line = text.lines().begin(); line != text.lines().end() && found < names.size();) {
    const Location where = text.at(*line);
    Words words;
    while (words.size() < entry_words && line != text.lines().end())
      add_words(words, *line++, "'\"");
    if (words.size() != entry_words) {
      throw LocatedError(
          where,
          fmt::format(
              "an entry of a MEAM library has {} words, and this one has {}.{}", entry_words,
              words.size(),
              words.size() > entry_words ? " Libraries for LAMMPS's meam/ms are not read" : ""));
    }
    const auto element = static_cast<u32>(std::ranges::find(names, words[0]) - names.begin());
    if (std::ranges::count(seen, words[0]) > 0) continue;
    if (seen.size() < 1000 || element < names.size()) seen.push_back(words[0]);
    if (element == names.size()) continue;
    read_element(meam, element, words, where);
    ++found;
  }
  for (const std::string& name : names) {
    if (std::ranges::count(seen, name) == 0)
      throw LocatedError(text.whole(), fmt::format("this library has no element '{}'. It has: {}",
                                                   name, fmt::join(seen, ", ")));
  }
}

using Indices = std::array<u32, 3>;

/// A keyword of the parameter file.
struct Keyword {
  Range range;
  std::size_t indices;
  double* (*place)(MeamParameters& meam, Indices at);
  /// True if LAMMPS takes its first two indices in either order.
  bool symmetric = false;
};

template <double MeamParameters::*member>
double* of_all(MeamParameters& meam, Indices /*at*/) {
  return &(meam.*member);
}

double* density_scale(MeamParameters& meam, Indices at) { return &meam.elements[at[0]].rho0; }

template <double Pair::*member>
double* of_pair(MeamParameters& meam, Indices at) {
  return &(meam.pairs[meam.pair_index(at[0], at[1])].*member);
}

template <double MeamParameters::Screen::*member>
double* of_screen(MeamParameters& meam, Indices at) {
  return &(meam.screens[meam.pair_index(at[0], at[1]) * meam.elements.size() + at[2]].*member);
}

/// The value of `lattce` is a name, so it has no place among the numbers.
constexpr auto keywords = std::to_array<Keyword>(
    {{{"rc", 0.1, 100}, 0, of_all<&MeamParameters::rc>},
     {{"delr", 1e-6, 100}, 0, of_all<&MeamParameters::delr>},
     {{"gsmooth_factor", 1e-6, 1e6}, 0, of_all<&MeamParameters::gsmooth_factor>},
     {{"augt1", 0, 1, true}, 0, of_all<&MeamParameters::augt1>},
     {{"ialloy", 0, 2, true}, 0, of_all<&MeamParameters::ialloy>},
     {{"mixture_ref_t", 0, 1, true}, 0, of_all<&MeamParameters::mixture_ref_t>},
     {{"erose_form", 0, 2, true}, 0, of_all<&MeamParameters::erose_form>},
     {{"emb_lin_neg", 0, 1, true}, 0, of_all<&MeamParameters::emb_lin_neg>},
     {{"bkgd_dyn", 0, 1, true}, 0, of_all<&MeamParameters::bkgd_dyn>},
     {{"rho0", 1e-6, 1e6}, 1, density_scale},
     {{"lattce", 0, 0}, 2, nullptr},
     {{"Ec", -1e4, 1e4}, 2, of_pair<&Pair::ec>},
     {{"delta", -1e4, 1e4}, 2, of_pair<&Pair::delta>},
     {{"alpha", 0, 100}, 2, of_pair<&Pair::alpha>},
     {{"re", 0, 100}, 2, of_pair<&Pair::re>},
     {{"attrac", -1e3, 1e3}, 2, of_pair<&Pair::attrac>},
     {{"repuls", -1e3, 1e3}, 2, of_pair<&Pair::repuls>},
     {{"nn2", 0, 1, true}, 2, of_pair<&Pair::nn2>, true},
     {{"zbl", 0, 1, true}, 2, of_pair<&Pair::zbl>, true},
     {{"theta", 1, 180}, 2, of_pair<&Pair::theta>, true},
     {{"Cmin", -100, 100}, 3, of_screen<&MeamParameters::Screen::c_min>},
     {{"Cmax", -100, 100}, 3, of_screen<&MeamParameters::Screen::c_max>}});

/// One line of a parameter file.
class Setting {
 public:
  Setting(const PotentialText& text, const Line& line, std::size_t elements)
      : where_(text.at(line)) {
    Words words;
    add_words(words, line, "=(),'\"");
    keyword_ = &keyword_named(words.empty() ? "" : words.front());
    // LAMMPS passes over indices that a keyword does not need.
    if (words.size() < 2 + keyword_->indices || words.size() > 2 + at_.size()) {
      throw LocatedError(where_,
                         fmt::format("this line should have the form {}{} = value", words.front(),
                                     std::array{"", "(I)", "(I,J)", "(I,J,K)"}[keyword_->indices]));
    }
    for (std::size_t n = 0; n + 2 < words.size(); ++n) {
      const Range index = {"an index, which counts the entry's library_elements,", 1,
                           static_cast<double>(elements), true};
      at_[n] = static_cast<u32>(index.read(words[1 + n], where_)) - 1;
    }
    if (keyword_->place != nullptr) value_ = keyword_->range.read(words.back(), where_);
    if (keyword_->place == nullptr) structure_ = &structure_named(words.back(), false, where_);
    if (structure_ != nullptr && at_[0] == at_[1] &&
        (words.back() == "l12" || words.back() == "c11"))
      throw LocatedError(where_, fmt::format("the lattice {} needs two elements", words.back()));
    if (words.front() == "re" && value_ < 0.01 && (value_ > 0 || at_[0] == at_[1]))
      throw LocatedError(where_, "re must be at least 0.01");
  }

  /// True if LAMMPS takes no notice of it, because it names the later element first.
  bool reversed() const { return keyword_->indices > 1 && !keyword_->symmetric && at_[0] > at_[1]; }

  void apply(MeamParameters& meam) const {
    if (structure_ != nullptr) meam.pairs[meam.pair_index(at_[0], at_[1])].structure = *structure_;
    if (structure_ == nullptr) *keyword_->place(meam, at_) = value_;
  }

  void warn_if_it_differs(MeamParameters& meam, Problems& problems) const {
    if (structure_ != nullptr ? meam.pair(at_[0], at_[1]).structure.name == structure_->name
                              : *keyword_->place(meam, at_) == value_)
      return;
    problems.warn(
        where_,
        fmt::format("as in LAMMPS, this line has no effect. This pair takes its {} from the line "
                    "whose indices begin with {},{}, or else the default, and that value differs",
                    keyword_->range.name, at_[1] + 1, at_[0] + 1));
  }

 private:
  const Keyword& keyword_named(std::string_view name) const {
    Words names;
    for (const Keyword& keyword : keywords) {
      if (keyword.range.name == name) return keyword;
      names.push_back(keyword.range.name);
    }
    throw LocatedError(
        where_, fmt::format("a MEAM parameter file has no keyword '{:.40}'. It can have: {}", name,
                            fmt::join(names, ", ")));
  }

  Location where_;
  const Keyword* keyword_;
  Indices at_ = {};
  double value_ = 0;
  const ReferenceStructure* structure_ = nullptr;
};

/// Gives an unlike pair the means of its elements' values where it has zeros.
void fill_from_elements(MeamParameters& meam, u32 a, u32 b) {
  Pair& pair = meam.pairs[meam.pair_index(a, b)];
  const Pair &first = meam.pair(a, a), &second = meam.pair(b, b);
  double share = 0.5;
  if (pair.structure.name == "l12") share = 0.75;
  if (pair.structure.name == "c11") share = first.structure.name == "dia" ? 2.0 / 3 : 1.0 / 3;
  if (pair.ec == 0) pair.ec = share * first.ec + (1 - share) * second.ec - pair.delta;
  if (pair.alpha == 0) pair.alpha = (first.alpha + second.alpha) / 2;
  if (pair.re == 0) pair.re = (first.re + second.re) / 2;
}

}  // namespace meam_files
}  // namespace

MeamParameters read_meam(const PotentialText& library, const std::vector<std::string>& elements,
                         const PotentialText* settings, Problems& problems) {
  using meam_files::Setting;
  const std::size_t count = elements.size();
  MeamParameters meam;
  meam.elements.resize(count);
  meam.pairs.resize(count * count);
  meam.screens.resize(count * count * count);
  meam_files::read_library(meam, library, elements);

  std::vector<Setting> reversed;
  for (std::size_t n = 0; settings != nullptr && n < settings->lines().size(); ++n) {
    const Setting setting(*settings, settings->lines()[n], count);
    setting.reversed() ? reversed.push_back(setting) : setting.apply(meam);
  }
  for (u32 a = 0; a < count; ++a) {
    // Early parameters were fitted with a density of the third degree that held some of the first.
    meam.elements[a].t[0] += meam.augt1 * 0.6 * meam.elements[a].t[2];
    for (u32 b = a + 1; b < count; ++b) meam_files::fill_from_elements(meam, a, b);
  }
  for (MeamParameters::Pair& pair : meam.pairs)
    pair.structure = pair.structure.at_angle(pair.theta);
  for (const Setting& setting : reversed) setting.warn_if_it_differs(meam, problems);
  return meam;
}

}  // namespace lockstep
