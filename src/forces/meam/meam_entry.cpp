#include <fmt/format.h>

#include <algorithm>

#include "forces/meam/meam_model.hpp"

namespace lockstep {
namespace {

class MeamEntryReader final : public EntryReader {
 public:
  MeamEntryReader(Node& entry, PotentialFiles& files) : EntryReader(entry) {
    std::vector<std::string> names;
    for (const Node& name : entry["library_elements"].children) {
      if (std::ranges::count(names, name.text) > 0)
        throw LocatedError(name.where, fmt::format("'{}' is listed twice", name.text));
      names.push_back(name.text);
    }
    const PotentialText& library = text_in_metal_units(*entry.find("library"), files);
    Node* file = entry.find("file");
    const PotentialText* settings = file != nullptr ? &text_in_metal_units(*file, files) : nullptr;
    model_ =
        std::make_shared<MeamModel>(names, read_meam(library, names, settings, files.problems()));
  }

  std::vector<CoveringEntry> read(const EntrySource& source) const override {
    return {model_entry(node, source, model_, electronvolt_in(source.units, node))};
  }

  double reach() const override {
    double longest = 0;
    const auto count = static_cast<u32>(model_->elements.size());
    for (u32 pair = 0; pair < count * count; ++pair)
      longest = std::max(longest, model_->ranges(pair / count, pair % count).front());
    return longest;
  }

  void add_masses(std::map<std::string, double>& masses) const override {
    std::vector<double> own;
    for (const MeamParameters::Element& element : model_->meam.elements)
      own.push_back(element.mass);
    add_file_masses(node, model_->elements, own, masses);
  }

  const Node& source_of_cutoff(double /*cutoff*/) const override {
    return node[node.find("file") != nullptr ? "file" : "library"];
  }
  const Node& source_of_species() const override { return node["library_elements"]; }
  std::string advice_on_species() const override {
    return "Add its element to library_elements, say which it is under 'elements', or cover its "
           "pairs with another entry";
  }

 private:
  static const PotentialText& text_in_metal_units(Node& file, PotentialFiles& files) {
    const PotentialText& text = files.text_of(file, file.key);
    if (text.units().empty() || text.units() == "metal") return text;
    throw LocatedError(
        file.where, fmt::format("this file is in {} units, and those of MEAM must be in eV and Å",
                                text.units()));
  }

  std::shared_ptr<const MeamModel> model_;
};

}  // namespace

ForceType meam_type() {
  using namespace rules;
  return {
      entry_rule("meam",
                 {{"library", text(), "The library of elements, as LAMMPS reads it", required},
                  {"library_elements", list(text(), 1, most_meam_elements),
                   "The entries to take from the library, in the order by which `file` counts them",
                   required},
                  {"file", text(), "LAMMPS's parameter file. Without one, its defaults hold"},
                  {"elements", dictionary(text()),
                   "A species is the entry of `library_elements` with the same name, unless this "
                   "says otherwise: "
                   "`{Al: AlS}`, or `{Ni: none}` to leave one out"}}),
      open_as<MeamEntryReader>};
}

}  // namespace lockstep
