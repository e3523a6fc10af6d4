#include "forces/learned/learned_potential.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "forces/force.hpp"
#include "reference/terms.hpp"

namespace lockstep {
namespace {

double longest_range(const LearnedModel& model, const std::vector<u32>& elements) {
  double longest = 0;
  for (const u32 a : elements) {
    for (const u32 b : elements) longest = std::max(longest, model.ranges(a, b).front());
  }
  return longest;
}

class LearnedEntryReader final : public ManyBodyReader {
 public:
  LearnedEntryReader(const Node& entry, std::shared_ptr<const LearnedModel> model)
      : ManyBodyReader(entry), model_(std::move(model)) {}

  std::vector<CoveringEntry> read(const EntrySource& source) const override {
    return {model_entry(node, source, model_, electronvolt_in(source.units, node))};
  }

  double reach() const override {
    std::vector<u32> all(model_->elements.size());
    std::iota(all.begin(), all.end(), 0u);
    return longest_range(*model_, all);
  }

  std::string advice_on_species() const override {
    return fmt::format(
        "The model knows {}. Give the species one of those under 'elements', or cover "
        "its pairs with another entry",
        fmt::join(model_->elements, ", "));
  }

 private:
  std::shared_ptr<const LearnedModel> model_;
};

}  // namespace

CoveringEntry model_entry(const Node& node, const EntrySource& source,
                          const std::shared_ptr<const LearnedModel>& model, double energy) {
  auto entry = std::make_shared<LearnedPotential>();
  entry->type = node["type"].text;
  entry->model = model;
  entry->electronvolt = energy;
  entry->elements = map_elements(node, source.system.species, model->elements, std::nullopt);
  entry->used = keep_used_elements(entry->elements);
  return {{.potential = entry}, pairs_among(entry->elements)};
}

std::unique_ptr<Force> LearnedPotential::make_force(const ForceContext& context) const {
  return model->make_force(context, *this);
}

double LearnedPotential::longest_cutoff() const { return longest_range(*model, used); }

double LearnedPotential::cutoff(std::size_t a, std::size_t b) const {
  const std::optional<u32> own = elements[a], other = elements[b];
  return own && other ? model->ranges(used[*own], used[*other]).front() : 0;
}

void LearnedPotential::add_reference_terms(const reference::Sum& sum) const {
  using reference::Variable;
  reference::Tape tape;
  for (std::size_t i = 0; i < sum.all_neighbors.size(); ++i) {
    const std::optional<u32> own = elements[sum.species(i)];
    if (!own) continue;
    tape.clear();
    std::vector<reference::TapedNeighbor> taped;
    std::vector<std::pair<const reference::Neighbor*, std::size_t>> places;
    for (const reference::Neighbor& j : sum.all_neighbors[i]) {
      const std::optional<u32> other = elements[sum.species(j.atom)];
      if (!other || j.distance >= cutoff(sum.species(i), sum.species(j.atom))) continue;
      const Variable x = tape.input(j.offset.x), y = tape.input(j.offset.y),
                     z = tape.input(j.offset.z);
      const Variable r = pow(x * x + y * y + z * z, 0.5);
      taped.push_back({used[*other], r, {x / r, y / r, z / r}});
      places.emplace_back(&j, x.place);
    }
    const Variable energy = electronvolt * model->reference_energy(used[*own], taped);
    const std::vector<double> slopes = tape.slopes_of(energy);
    sum.add_energy(i, energy.value);
    for (const auto& [j, place] : places)
      sum.add_gradient(i, *j, {slopes[place], slopes[place + 1], slopes[place + 2]});
  }
}

reference::Variable reference::cosine_fall(const Variable& r, double start, double end) {
  if (r.value >= end) return 0;
  if (r.value <= start) return 1;
  return 0.5 + 0.5 * cos(std::numbers::pi * (r - start) / (end - start));
}

ForceType learned_type(const char* type, const char* file, const ModelReader& read) {
  using namespace rules;
  return {entry_rule(type, {{"file", text(), file, required},
                            {"elements", dictionary(text()),
                             "A species is the model's element of the same name, unless this says "
                             "otherwise: `{grip: Ni}`, or `{Ni: none}` to leave one out"}}),
          [read](Node& entry, PotentialFiles& files) {
            return std::make_unique<LearnedEntryReader>(entry,
                                                        read(files.text_of(*entry.find("file"))));
          }};
}

}  // namespace lockstep
