#include <algorithm>

#include "forces/coulomb/coulomb_potential.hpp"
#include "forces/vashishta/vashishta_model.hpp"

namespace lockstep {
namespace {

constexpr auto vashishta_columns =
    std::to_array<ThreeBodyStyle::Column>({{"H", 0, 1e12, true},
                                           {"eta", 0, 100},
                                           {"Zi", -100, 100},
                                           {"Zj", -100, 100},
                                           {"lambda1", 0, 1e300},
                                           {"D", 0, 1e9, true},
                                           {"lambda4", 0, 1e300},
                                           {"W", 0, 1e9, true},
                                           {"rc", 0, 1e3},
                                           {"B", 0, 1e6, true},
                                           {"gamma", 0, 1e3},
                                           {"r0", 0, 1e3},
                                           {"C"},
                                           {"costheta0", -1e3, 1e3}});

void check_vashishta(const ThreeBodyStyle::Parameters& v, const Location& where) {
  using enum VashishtaModel::Column;
  for (const double length : {v[lambda1], v[lambda4], v[rc]}) {
    if (length > 0 && length < 1e-3)
      throw LocatedError(where, "lambda1, lambda4 and rc must be zero or at least 0.001");
  }
}

class VashishtaEntryReader final : public ManyBodyReader {
 public:
  VashishtaEntryReader(Node& entry, PotentialFiles& files) : ManyBodyReader(entry) {
    const PotentialText& text = files.text_of(*entry.find("file"));
    file_ = read_vashishta(text, files.energy_unit(entry, text));
  }

  std::vector<CoveringEntry> read(const EntrySource& source) const override {
    const std::vector<std::string> all = elements_in(file_);
    ElementMap elements = map_elements(node, source.system.species, all);
    auto model = std::make_shared<VashishtaModel>();
    for (const u32 element : keep_used_elements(elements)) model->elements.push_back(all[element]);
    model->triplets = triplets_among(file_, model->elements, node["file"].where);
    model->coulomb_constant = coulomb_constant(source.units);
    return {model_entry(node, source, model, 1)};
  }

  double reach() const override {
    double longest = 0;
    for (const auto& [names, v] : file_)
      longest = std::max({longest, v[VashishtaModel::rc], v[VashishtaModel::r0]});
    return longest;
  }

 private:
  ThreeBodyFile file_;
};

}  // namespace

ThreeBodyFile read_vashishta(const PotentialText& text, double energy) {
  return read_three_body_file(
      text, {.title = "Vashishta", .columns = vashishta_columns, .check = check_vashishta}, energy);
}

std::array<double, 2> VashishtaModel::ranges(u32 a, u32 b) const {
  const ThreeBodyStyle::Parameters& v = triplet(a, b, b);
  return {std::max(v[rc], v[r0]), v[r0]};
}

ForceType vashishta_type() { return {many_body_rule("vashishta"), open_as<VashishtaEntryReader>}; }

}  // namespace lockstep
