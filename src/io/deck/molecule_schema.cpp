#include "io/deck/molecule_parts.hpp"
#include "io/deck/rules.hpp"
#include "model/builders.hpp"

namespace lockstep {
namespace {

using namespace rules;

std::vector<Key> electrostatics_keys() {
  return {{"method", choice({"pme", "reaction-field", "dsf", "plain"}), "pme"},
          {"tolerance", positive(Dimension::none, 1e-7, 0.1)},
          {"mesh", triple(integer(6, most_mesh_points))},
          {"alpha", or_zero(positive(Dimension::none, 1e-6, 1e3))},
          {"dielectric", positive(Dimension::none, 1, 1e9)}};
}

}  // namespace

std::vector<Key> molecule_keys() {
  constexpr u64 most_molecules = most_atoms / 8;
  const Rule names = either(text(), list(text(), 0, 1000));
  return {{"topology", text()},
          {"include", names},
          {"defines", names},
          {"charges", dictionary(positive(Dimension::none, -1e4, 1e4))},
          {"hydrogen_mass", positive(Dimension::mass, 1, 6)},
          {"water", table({{"model", choice(water_models()), required},
                           {"molecules", integer(1, most_molecules), required},
                           {"salt", integer(0, most_molecules), "0"},
                           {"density", positive(Dimension::density, 1e-6, 2), "1 g/cm3"}})},
          {"chains", table({{"count", integer(1, most_atoms), required},
                            {"beads", integer(2, 1e6), required},
                            {"density", positive(Dimension::none, 1e-9, 1e3), required},
                            {"bond_length", length(), required},
                            {"species", text(), "\"1\""}})}};
}

std::vector<Rule> molecule_entries() {
  std::vector<Key> coulomb = {{"type", choice({"coulomb"}), required},
                              {"name", text()},
                              {"stages", list(text(), 1, 1e5)},
                              {"cutoff", length(), required}};
  for (const Key& key : electrostatics_keys()) coulomb.push_back(key);

  Rule cutoff = length();
  cutoff.choices = {"none"};
  const Rule weights = triple(or_zero(positive(Dimension::none, 1e-9, 1)));
  const Rule by_type = dictionary(dictionary(positive(Dimension::none, -1e12, 1e12)));
  const Rule pairs =
      dictionary(table({{"epsilon", or_zero(positive(Dimension::energy, 1e-12, 1e6)), required},
                        {"sigma", or_zero(positive(Dimension::length, 1e-2, 1e2)), required}}));
  return {
      table(coulomb),
      table({{"type", choice({"topology"}), required},
             {"cutoff", cutoff},
             {"electrostatics", either(table(electrostatics_keys()), choice({"none"}))},
             {"truncation", choice({"none", "shift", "force-shift", "switch", "force-switch"}),
              "none"},
             {"switch_from", length()},
             {"tail_correction", boolean(), "false"},
             {"styles",
              table({{"pair", choice({"lj", "none"})},
                     {"bond", choice({"harmonic", "fene", "morse", "none"})},
                     {"angle", choice({"harmonic", "cosine", "cosine/squared", "charmm", "none"})},
                     {"dihedral", choice({"harmonic", "charmm", "charmmfsw", "opls",
                                          "multi/harmonic", "fourier", "none"})},
                     {"improper", choice({"harmonic", "cvff", "none"})}})},
             {"special", table({{"lj", weights}, {"coulomb", weights}})},
             {"mixing", choice({"lorentz-berthelot", "arithmetic", "geometric"})},
             {"coefficients", table({{"pair", pairs},
                                     {"bond", by_type},
                                     {"angle", by_type},
                                     {"dihedral", by_type},
                                     {"improper", by_type}})}})};
}

}  // namespace lockstep
