#pragma once

#include <filesystem>
#include <optional>
#include <pugixml.hpp>

#include "core/integers.hpp"
#include "core/vector.hpp"
#include "formats/problems.hpp"

namespace lockstep {

/// OpenMM's unit of length, in angstroms.
constexpr double nanometre = 10;

/// A file that OpenMM's XmlSerializer wrote. Failures are LocatedErrors.
class OpenmmXml {
 public:
  using Element = pugi::xml_node;

  /// `type` is the class that the file must hold, such as System.
  OpenmmXml(const std::filesystem::path& path, std::string_view type);

  Element root() const { return document_.document_element(); }
  /// It counts the lines, so it is for messages and not for every element.
  Location where(Element element) const { return at(element.offset_debug()); }
  LocatedError fault(Element element, const std::string& what) const {
    return {where(element), what};
  }

  Element child(Element parent, const char* name) const;
  /// Returns the elements within a child that must be there.
  std::vector<Element> items(Element parent, const char* name) const;
  /// Likewise, for a child that older versions of OpenMM leave out.
  static std::vector<Element> optional_items(Element parent, const char* name);

  double number(Element element, const std::string& name) const;
  double number_or(Element element, const char* name, double fallback) const {
    return element.attribute(name).empty() ? fallback : number(element, name);
  }
  /// Reads a whole number from 0 that is less than `count`.
  u32 index(Element element, const std::string& name, std::size_t count) const;
  Vec3 vector(Element element) const {
    return {number(element, "x"), number(element, "y"), number(element, "z")};
  }
  /// In angstroms.
  std::optional<Mat3> box() const;

 private:
  Location at(std::ptrdiff_t offset) const;

  std::string source_;
  std::string text_;
  pugi::xml_document document_;
};

}  // namespace lockstep
