#include "forces/eam/eam_potential.hpp"

namespace lockstep {
namespace {

class EamEntryReader final : public ManyBodyReader {
 public:
  EamEntryReader(Node& entry, PotentialFiles& files) : ManyBodyReader(entry) {
    const PotentialText& text = files.text_of(*entry.find("file"));
    tables_ = std::make_shared<EamTables>(read_eam(text, files.energy_unit(entry, text)));
  }

  std::vector<CoveringEntry> read(const EntrySource& source) const override {
    auto entry = std::make_shared<EamPotential>();
    entry->tables = tables_;
    entry->elements = map_elements(node, source.system.species, tables_->elements);
    return {{{.potential = entry}, pairs_among(entry->elements)}};
  }

  double reach() const override { return tables_->cutoff; }

  void add_masses(std::map<std::string, double>& masses) const override {
    add_file_masses(node, tables_->elements, tables_->masses, masses);
  }

 private:
  std::shared_ptr<const EamTables> tables_;
};

}  // namespace

ForceType eam_type() { return {many_body_rule("eam"), open_as<EamEntryReader>}; }

}  // namespace lockstep
