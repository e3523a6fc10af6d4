#include "forces/three_body/three_body_potential.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace lockstep {
namespace {

using Names = std::vector<std::string>;

/// With only the elements that are in use, since a file need not have all triplets of the others.
ThreeBodyPotential three_body_potential(const ThreeBodyStyle& style, const Node& node,
                                        const Names& species, const ThreeBodyFile& file) {
  std::set<std::string> known;
  for (const auto& entry : file) known.insert(entry.first.begin(), entry.first.end());
  const Names all(known.begin(), known.end());
  ThreeBodyPotential entry(style);
  entry.elements = map_elements(node, species, all);
  Names used;
  for (const u32 element : keep_used_elements(entry.elements)) used.push_back(all[element]);
  const std::size_t count = used.size();
  entry.element_count = static_cast<u32>(count);
  for (std::size_t index = 0; index < count * count * count; ++index) {
    const std::array triplet = {used[index / count / count], used[index / count % count],
                                used[index % count]};
    if (!file.contains(triplet))
      throw LocatedError(node["file"].where,
                         fmt::format("the file has no entry for {}", fmt::join(triplet, " ")));
    entry.triplets.push_back(file.at(triplet));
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
    auto entry = std::make_shared<ThreeBodyPotential>(
        three_body_potential(style_, node, source.system.species, file_));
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
