#include "forces/three_body/three_body_potential.hpp"

#include <algorithm>

namespace lockstep {
namespace {

using Names = std::vector<std::string>;

/// It has only the elements that are in use.
ThreeBodyPotential three_body_potential(const ThreeBodyStyle& style, const Node& node,
                                        const EntrySource& source, const ThreeBodyFile& file) {
  const Names all = elements_in(file);
  ThreeBodyPotential entry(style);
  entry.elements = map_elements(node, source.system.species, all);
  Names used;
  for (const u32 element : keep_used_elements(entry.elements)) used.push_back(all[element]);
  entry.element_count = static_cast<u32>(used.size());
  entry.triplets = triplets_among(file, used, node["file"].where);
  if (style.needs_electronvolt) {
    for (auto& triplet : entry.triplets) triplet.push_back(electronvolt_in(source.units, node));
  }
  return entry;
}

class ThreeBodyEntryReader final : public ManyBodyReader {
 public:
  ThreeBodyEntryReader(const ThreeBodyStyle& style, Node& entry, PotentialFiles& files)
      : ManyBodyReader(entry), style_(style) {
    const PotentialText& text = files.text_of(*entry.find("file"));
    file_ = read_three_body_file(text, style, files.energy_unit(entry, text));
  }

  std::vector<CoveringEntry> read(const EntrySource& source) const override {
    auto entry =
        std::make_shared<ThreeBodyPotential>(three_body_potential(style_, node, source, file_));
    return {{{.potential = entry}, pairs_among(entry->elements)}};
  }

  double reach() const override {
    double longest = 0;
    for (const auto& triplet : file_) longest = std::max(longest, style_.cutoff(triplet.second));
    return longest;
  }

 private:
  const ThreeBodyStyle& style_;
  ThreeBodyFile file_;
};

}  // namespace

double ThreeBodyPotential::reach(u32 i, u32 k) const {
  double longest = style.cutoff(triplet(i, k, k));
  for (u32 j = 0; style.cutoff_by_triplet && j < element_count; ++j)
    longest = std::max(longest, style.cutoff(triplet(i, j, k)));
  return longest;
}

double ThreeBodyPotential::longest_cutoff() const {
  double longest = 0;
  for (u32 pair = 0; pair < element_count * element_count; ++pair)
    longest = std::max(longest, reach(pair / element_count, pair % element_count));
  return longest;
}

double ThreeBodyPotential::cutoff(std::size_t a, std::size_t b) const {
  const std::optional<u32> own = elements[a], other = elements[b];
  return own && other ? reach(*own, *other) : 0;
}

ForceType three_body_type(const ThreeBodyStyle& style) {
  return {many_body_rule(style.type), [&style](Node& entry, PotentialFiles& files) {
            return std::make_unique<ThreeBodyEntryReader>(style, entry, files);
          }};
}

}  // namespace lockstep
