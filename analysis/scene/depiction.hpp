#pragma once

#include "measure/chain_table.hpp"
#include "scene/backbone.hpp"
#include "scene/scene.hpp"
#include "source/atom_choice.hpp"
#include "source/placement.hpp"

namespace lockstep {

/// Decides which atoms are drawn, in which style, and where the camera looks.
class Depiction {
 public:
  /// Selections are made in `frame`, and a fit is to the frame `first`. The trajectory must outlive
  /// the depiction. Throws InputError.
  Depiction(const Trajectory& trajectory, const AtomChoice& choice, const SceneOptions& options,
            u64 frame, u64 first);

  /// Returns the atoms that are drawn, in ascending order.
  const std::vector<u32>& atoms() const { return atoms_; }
  /// Returns those that the chosen colouring applies to. Beside a ribbon, sticks have the colours
  /// of their elements.
  const std::vector<u32>& colored() const { return residues_.empty() ? atoms_ : guides_; }
  const ChainTable& chains() const;

  /// Takes a scene with a sphere for each of `atoms`, and their bonds. It moves them to their
  /// places in a close-up, and redraws them in the chosen style.
  void restyle(Scene& scene, const Snapshot& given) const;

 private:
  void choose_for_ribbons(const AtomChoice& choice, u64 frame);
  void thin_to_sticks(Scene& scene) const;
  void color_sticks(Scene& scene) const;
  void add_ribbons(Scene& scene, const Snapshot& frame) const;
  Vec3 best_side(const Snapshot& frame) const;
  /// Returns an angstrom, or in reduced units a length that is as large beside an atom.
  double angstrom() const;

  const Trajectory& trajectory_;
  const Contents& contents_ = trajectory_.contents();
  SceneOptions options_;
  std::vector<u32> atoms_, focus_;
  std::vector<BackboneResidue> residues_;  ///< This has all of them, or none if there is no ribbon.
  std::vector<u32> guides_;                ///< These are the guide atoms that are drawn.
  std::vector<u32> residue_of_;
  mutable std::optional<ChainTable> chains_;
  std::optional<Placement>
      placement_;  ///< There is one for a close-up, whose molecules are whole and centred.
  std::string camera_;
};

}  // namespace lockstep
