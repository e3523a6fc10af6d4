#include "forces/adp/adp_model.hpp"

namespace lockstep {
namespace {

class AdpEntryReader final : public ManyBodyReader {
 public:
  AdpEntryReader(Node& entry, PotentialFiles& files) : ManyBodyReader(entry) {
    const PotentialText& text = files.text_of(*entry.find("file"));
    energy_ = files.energy_unit(entry, text);
    model_ = std::make_shared<AdpModel>(read_adp(text));
  }

  std::vector<CoveringEntry> read(const EntrySource& source) const override {
    return {model_entry(node, source, model_, energy_)};
  }

  double reach() const override { return model_->tables.cutoff; }

  void add_masses(std::map<std::string, double>& masses) const override {
    add_file_masses(node, model_->elements, model_->tables.masses, masses);
  }

 private:
  double energy_;
  std::shared_ptr<const AdpModel> model_;
};

}  // namespace

ForceType adp_type() { return {many_body_rule("adp"), open_as<AdpEntryReader>}; }

}  // namespace lockstep
