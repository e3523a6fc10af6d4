#include "formats/trajectory/chain_labels.hpp"

#include <algorithm>

namespace lockstep {

std::vector<std::pair<std::string, std::vector<std::string>>> chain_label_datasets(
    std::span<const AtomLabel> labels) {
  std::vector<std::pair<std::string, std::vector<std::string>>> datasets;
  const auto add = [&](const char* name, auto text_of) {
    if (std::ranges::all_of(labels, [&](const AtomLabel& label) { return text_of(label).empty(); }))
      return;
    std::vector<std::string> texts(labels.size());
    std::ranges::transform(labels, texts.begin(), text_of);
    datasets.emplace_back(name, std::move(texts));
  };
  const auto letter = [](char code) { return std::string(code == ' ' ? 0 : 1, code); };
  add("chain", [&](const AtomLabel& label) { return letter(label.chain); });
  add("insertion", [&](const AtomLabel& label) { return letter(label.insertion); });
  add("segment", [](const AtomLabel& label) { return label.segment; });
  return datasets;
}

void read_chain_labels(const hdf5::Reader& file, const std::string& prefix,
                       std::span<AtomLabel> labels) {
  const auto read = [&](const char* name, auto take) {
    if (!file.has(prefix + name)) return;
    const std::vector<std::string> texts = file.texts(prefix + name);
    if (texts.size() != labels.size()) file.damaged("it has too few or too many names");
    for (std::size_t atom = 0; atom < labels.size(); ++atom) take(labels[atom], texts[atom]);
  };
  const auto letter = [](const std::string& text) { return text.empty() ? ' ' : text.front(); };
  read("chain", [&](AtomLabel& label, const std::string& text) { label.chain = letter(text); });
  read("insertion",
       [&](AtomLabel& label, const std::string& text) { label.insertion = letter(text); });
  read("segment", [](AtomLabel& label, const std::string& text) { label.segment = text; });
}

}  // namespace lockstep
