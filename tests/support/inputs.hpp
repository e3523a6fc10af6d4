// Models for tests, from decks or at random. Nothing here needs a device.
#pragma once

#include <algorithm>
#include <filesystem>
#include <random>

#include "deck/deck.hpp"
#include "forces/pair/pair_potential.hpp"

namespace lockstep::testing {

/// A path within the checkout.
std::filesystem::path source_path(const std::string& relative);
/// The public reference data, which may be absent.
std::filesystem::path reference_path(const std::string& relative);

/// Ends a test as skipped if it lacks this part of the reference data.
#define REQUIRE_REFERENCE(relative)                       \
  if (!std::filesystem::exists(reference_path(relative))) \
  GTEST_SKIP() << reference_path(relative) << " is absent"

/// The keys at the top of a YAML file.
std::vector<std::string> keys_of(const std::filesystem::path& path);
/// The text with only those characters that GoogleTest allows in a name.
std::string test_name(std::string text);

/// From tests/decks/.
Model test_model(const std::string& name, const std::vector<std::string>& overrides = {});

/// With the key `file` between two pieces of text, for a file of this name and text.
Deck deck_around_file(const std::string& name, const std::string& text, const std::string& before,
                      const std::string& after, const std::string& key = "file");

/// In metal units, with a structure file of this name and text, and `more` keys of `system`.
Deck deck_with_file(const std::string& name, const std::string& text, const std::string& more);

using Random = std::mt19937_64;

/// Checks a property for random seeds, the same ones every time unless RC_PARAMS sets another.
void for_random_seeds(int count, const std::function<void(Random&)>& property);

double uniform(Random& random, double low, double high);

/// With every width at least this. A tilted one is also turned, and may be left-handed.
Box random_box(Random& random, double least_width, double most_edge, bool tilted);

/// Adds up to `count` atoms within `spread` of a point, none nearer than `gap` to another.
void scatter_atoms(Random& random, System& system, int count, Vec3 centre, double spread,
                   double gap);

/// Of the first entry of its forces.
inline std::vector<PairParameters>& pairs_of(Model& model) {
  ForceEntry& entry = model.force_field.entries[0];
  const auto copy = std::make_shared<PairPotential>(*entry.as<PairPotential>());
  entry.potential = copy;
  return copy->pairs.edit();
}

/// Each pair of species gets its own epsilon, sigma and cutoff, the longest of them 2.5.
Model model_of(Random& random, System system, Truncation truncation = Truncation::none);

}  // namespace lockstep::testing
