#pragma once

#include "formats/topology/openmm/custom_energy.hpp"
#include "model/topology.hpp"

namespace lockstep {

/// True for the types of bonded force that are implemented.
bool is_openmm_bonded(std::string_view type);

/// Adds the terms of such a force, in the deck's units, of which `energy` is a kJ/mol. Throws
/// LocatedError.
void add_openmm_terms(const OpenmmXml& file, OpenmmXml::Element force,
                      const GlobalParameters& globals, double energy, Topology& topology);

/// A System does not say which springs and constraints are chemical bonds, or which torsions are
/// impropers. This finds the bonds, and moves the other terms to the families that they belong to.
void find_chemical_bonds(Topology& topology, const std::vector<double>& masses);

}  // namespace lockstep
