#include "forces/eam/eam_heat_flux.hpp"

#include "forces/adp/adp_model.hpp"

namespace lockstep {

EamHeatFlux::EamHeatFlux(const ForceContext& context, const EamPotential& entry) {
  EamTables tables = *entry.tables;
  const EamTables::Values zeros(tables.pair_terms.front().size());
  tables.dipoles.assign(tables.pair_terms.size(), zeros);
  tables.quadrupoles = tables.dipoles;
  const auto model = std::make_shared<AdpModel>(std::move(tables));
  half_.type = "adp";
  half_.model = model;
  half_.elements = entry.elements;
  half_.used = keep_used_elements(half_.elements);
  half_.electronvolt = 0.5;
  force_ = model->force_with_declared_warning(context, half_);
}

}  // namespace lockstep
