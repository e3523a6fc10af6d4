// What learned potentials share: an atom's energy is a function of all its neighbours. MEAM, ADP
// and Vashishta's potential are models of this kind too.
#pragma once

#include <functional>

#include "forces/many_body.hpp"
#include "reference/tape.hpp"

namespace lockstep {

namespace reference {

struct TapedNeighbor {
  u32 element;  ///< As the file numbers it.
  Variable distance;
  std::array<Variable, 3> unit;

  Variable cosine(const TapedNeighbor& other) const {
    return unit[0] * other.unit[0] + unit[1] * other.unit[1] + unit[2] * other.unit[2];
  }
};

/// 1 up to `start`, 0 from `end`, and half a cosine between them.
Variable cosine_fall(const Variable& r, double start, double end);

}  // namespace reference

struct LearnedPotential;

/// A model as its file has it, in eV and Å.
struct LearnedModel {
  virtual ~LearnedModel() = default;

  /// The distances within which a neighbour of element b counts for an atom of a, as the kernels'
  /// NeighborRange orders them. The outer is no less than the inner.
  virtual std::array<double, 2> ranges(u32 a, u32 b) const = 0;
  /// An atom's energy as the papers write it, with no formula of the kernels'.
  virtual reference::Variable reference_energy(
      u32 element, std::span<const reference::TapedNeighbor> neighbors) const = 0;
  virtual std::unique_ptr<Force> make_force(const ForceContext& context,
                                            const LearnedPotential& entry) const = 0;

  std::vector<std::string> elements;
};

/// A model, and the part of it that a system uses.
struct LearnedPotential final : Potential {
  std::string type;
  std::shared_ptr<const LearnedModel> model;
  std::vector<u32> used;    ///< The model's elements that some species is.
  ElementMap elements;      ///< Each species' place among those.
  double electronvolt = 1;  ///< Or whichever unit of energy the model has, in the deck's.

  std::string kind() const override { return type; }
  std::unique_ptr<Force> make_force(const ForceContext& context) const override;
  void add_reference_terms(const reference::Sum& sum) const override;
  double longest_cutoff() const override;
  double cutoff(std::size_t a, std::size_t b) const override;
  bool many_body() const override { return true; }
  bool has_heat_flux() const override { return true; }
};

/// Returns the entry for a model, with the elements that the system's species are. `energy` is the
/// model's unit of energy, in the deck's.
CoveringEntry model_entry(const Node& node, const EntrySource& source,
                          const std::shared_ptr<const LearnedModel>& model, double energy);

using ModelReader = std::function<std::shared_ptr<const LearnedModel>(const PotentialText& text)>;

/// `file` describes that key.
ForceType learned_type(const char* type, const char* file, const ModelReader& read);

}  // namespace lockstep
