// The data arrays of VTK's XML file formats.
#pragma once

#include <pugixml.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/integers.hpp"

namespace lockstep {

/// Adds the root element, which says how the arrays are encoded, and returns that of the data set.
pugi::xml_node add_vtk_data_set(pugi::xml_document& document, const char* type);

/// `type` is one of VTK's, such as Float32. The bytes are compressed.
void add_vtk_array(pugi::xml_node parent, const char* name, const char* type, std::size_t tuples,
                   std::size_t components, std::span<const std::byte> bytes);

void add_vtk_texts(pugi::xml_node parent, const char* name, const std::vector<std::string>& texts);

}  // namespace lockstep
