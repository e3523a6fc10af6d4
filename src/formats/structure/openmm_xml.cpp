#include "formats/structure/openmm_xml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/structure/column_reader.hpp"
#include "formats/structure/file_text.hpp"

namespace lockstep {

OpenmmXml::OpenmmXml(const std::filesystem::path& path, std::string_view type)
    : source_(path.string()), text_(read_unpacked(path, 100)) {
  const pugi::xml_parse_result result = document_.load_buffer(text_.data(), text_.size());
  if (!result)
    throw LocatedError(at(result.offset),
                       fmt::format("this is not well-formed XML ({}). Is the file cut short?",
                                   lowercase(result.description())));
  // The serializer lets its caller name the root, and keeps the class in an attribute.
  const std::string_view found = root().attribute("type").as_string(root().name());
  if (found == "ForceField")
    throw fault(root(),
                "this is a force field of OpenMM's. Make a System with its createSystem, and "
                "write that with XmlSerializer");
  if (found != type)
    throw fault(root(), fmt::format("this must be OpenMM's {}, and is '{:.40}'. The System is "
                                    "system.topology, and the State is system.file",
                                    type, found));
  if (!root().next_sibling().empty())
    throw fault(root().next_sibling(), fmt::format("the file must hold only one {}", type));
}

Location OpenmmXml::at(std::ptrdiff_t offset) const {
  const auto end = text_.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text_));
  return {source_, 1 + std::count(text_.begin(), end, '\n'), 1};
}

OpenmmXml::Element OpenmmXml::child(Element parent, const char* name) const {
  const Element found = parent.child(name);
  if (found.empty() || !found.next_sibling(name).empty())
    throw fault(parent, fmt::format("this {:.40} must have one element {}", parent.name(), name));
  return found;
}

std::vector<OpenmmXml::Element> OpenmmXml::items(Element parent, const char* name) const {
  child(parent, name);
  return optional_items(parent, name);
}

std::vector<OpenmmXml::Element> OpenmmXml::optional_items(Element parent, const char* name) {
  std::vector<Element> all;
  for (const Element item : parent.child(name).children()) {
    if (item.type() == pugi::node_element) all.push_back(item);
  }
  return all;
}

double OpenmmXml::number(Element element, const std::string& name) const {
  const char* text = element.attribute(name.c_str()).value();
  const std::optional<double> value = parse_number(trimmed(text));
  if (!value || std::abs(*value) > 1e30)
    throw fault(element, fmt::format("the attribute {} of this {:.40} must be a number, and is "
                                     "'{:.40}'",
                                     name, element.name(), text));
  return *value;
}

u32 OpenmmXml::index(Element element, const std::string& name, std::size_t count) const {
  const double value = number(element, name);
  if (value < 0 || value >= static_cast<double>(count) || value != std::floor(value))
    throw fault(element, fmt::format("{} is {:g}, and must be a whole number from 0 that is less "
                                     "than {}",
                                     name, value, count));
  return static_cast<u32>(value);
}

std::optional<Mat3> OpenmmXml::box() const {
  const Element vectors = root().child("PeriodicBoxVectors");
  if (vectors.empty()) return std::nullopt;
  const auto edge = [&](const char* name) { return nanometre * vector(child(vectors, name)); };
  return Mat3{edge("A"), edge("B"), edge("C")};
}

bool is_xml(const std::filesystem::path& path) { return first_filled_line(path).starts_with('<'); }

}  // namespace lockstep
