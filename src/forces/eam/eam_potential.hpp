// The embedded-atom method.
#pragma once

#include "forces/eam/eam_file.hpp"
#include "forces/many_body.hpp"

namespace lockstep {

struct EamPotential final : Potential {
  std::shared_ptr<const EamTables> tables;
  ElementMap elements;

  std::string kind() const override { return "eam"; }
  std::unique_ptr<Force> make_force(const ForceContext& context) const override;
  void add_reference_terms(const reference::Sum& sum) const override;
  double longest_cutoff() const override { return tables->cutoff; }
  double cutoff(std::size_t a, std::size_t b) const override {
    return elements[a] && elements[b] ? tables->cutoff : 0;
  }
  bool many_body() const override { return true; }
  bool has_heat_flux() const override { return true; }
};

ForceType eam_type();

}  // namespace lockstep
