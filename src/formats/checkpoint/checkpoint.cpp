#include "formats/checkpoint/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/hash.hpp"
#include "formats/checkpoint/protocol_arrays.hpp"
#include "formats/file.hpp"
#include "formats/hdf5_reader.hpp"
#include "formats/structure/stored_structure.hpp"
#include "formats/trajectory/chain_labels.hpp"
#include "lockstep/errors.hpp"
#include "model/stage.hpp"

namespace lockstep {
namespace {

// Format 1 has no `protocol`, and format 2 has no `output_hashes` and no `state`.
constexpr i32 latest_format = 3;

/// The hash of the hashes of the datasets' bytes, in the order in which they are written.
class Checksum {
 public:
  template <class Item>
  void add(const std::vector<Item>& items) {
    hashes_.push_back(
        hash_text({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)}));
  }
  void add(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) hashes_.push_back(hash_text(text));
  }
  void add(const std::string& name, const ExtendedState::Array& array) {
    hashes_.push_back(hash_text(name) + array.traits);
    add(array.words);
  }
  u64 value() const { return hash_words(hashes_); }

 private:
  std::vector<u64> hashes_;
};

/// Calls `each` with the name, the type of element, the shape and an accessor of each array.
template <class Each>
void for_each_atom_array(u64 count, Each each) {
  each(
      "atoms/fraction", u64{}, {count, 3},
      [](auto& atom) -> auto& { return atom.position.fraction; });
  each(
      "atoms/image", i32{}, {count, 3}, [](auto& atom) -> auto& { return atom.position.image; });
  each(
      "atoms/velocity", float{}, {count, 3}, [](auto& atom) -> auto& { return atom.velocity; });
  each(
      "atoms/mass", float{}, {count}, [](auto& atom) -> auto& { return atom.mass; });
  each(
      "atoms/species", u32{}, {count}, [](auto& atom) -> auto& { return atom.species; });
}

void write_state(hid_t file, const ExtendedState& state, Checksum& checksum) {
  if (!state.arrays().empty()) hdf5::create_group(file, "state");
  for (const auto& [name, array] : state.arrays()) {
    const hid_t type =
        (array.traits & state_trait::doubles) != 0 ? hdf5::type_of<double>() : hdf5::type_of<u64>();
    hdf5::set_integer(
        hdf5::write_dataset(file, "state/" + name, type, {array.words.size()}, array.words.data()),
        "traits", static_cast<i32>(array.traits));
    checksum.add(name, array);
  }
}

ExtendedState read_state(const hdf5::Reader& file, Checksum& checksum) {
  ExtendedState state;
  if (!file.has("state")) return state;
  for (const std::string& name : file.members("state")) {
    const std::string path = "state/" + name;
    ExtendedState::Array array{static_cast<u32>(file.integer(path, "traits"))};
    array.words = (array.traits & state_trait::doubles) != 0
                      ? file.values<u64, double>(path, file.shape(path))
                      : file.values<u64>(path, file.shape(path));
    checksum.add(name, array);
    state.set(name, std::move(array));
  }
  return state;
}

void write_contents(hid_t file, const Checkpoint& checkpoint) {
  Checksum checksum;
  const auto numbers = [&]<class Element>(const char* name, Element, const hdf5::Shape& shape,
                                          const auto& items) {
    hdf5::write_dataset(file, name, hdf5::type_of<Element>(), shape, items.data());
    checksum.add(items);
  };
  const auto texts = [&](const char* name, const std::vector<std::string>& items,
                         const hdf5::Shape& shape) {
    hdf5::write_texts(file, name, items, shape);
    checksum.add(items);
  };
  const System& system = checkpoint.system;
  const OutputMarks& marks = checkpoint.marks;
  const bool has_protocol = ProtocolArrays::needed_by(system);

  hdf5::set_integer(file, "lockstep_checkpoint", latest_format);
  hdf5::set_text(file, "version", std::string(version()));
  numbers("arithmetic", i32{}, {}, std::vector{checkpoint.arithmetic});
  numbers("step", u64{}, {}, std::vector{checkpoint.step});
  numbers("seed", u64{}, {}, std::vector{checkpoint.seed});
  numbers("time", double{}, {}, std::vector{checkpoint.time});
  numbers("output_steps", i64{}, {2}, std::vector{marks.row, marks.frame});
  numbers("output_hashes", u64{}, {2}, std::vector{marks.rows_hash, marks.swaps_hash});
  numbers("box", double{}, {3, 3}, std::vector{system.box.vectors()});
  texts("units", {checkpoint.units}, {});
  texts("deck", {checkpoint.deck}, {});

  texts("species", system.species, {system.species.size()});
  hdf5::create_group(file, "atoms");
  for_each_atom_array(system.atoms.size(), [&](const char* name, auto element,
                                               const hdf5::Shape& shape, auto member) {
    std::vector<std::decay_t<decltype(member(system.atoms[0]))>> items(system.atoms.size());
    std::ranges::transform(system.atoms, items.begin(), member);
    numbers(name, element, shape, items);
  });
  if (has_protocol) {
    hdf5::create_group(file, "protocol");
    ProtocolArrays(system).for_each(
        [&](const char* name, auto element, hdf5::Shape shape, const auto& items) {
          shape.insert(shape.begin(), items.size());
          if (!items.empty()) numbers(name, element, shape, items);
        });
  }
  write_state(file, system.extended, checksum);
  if (const std::vector<AtomLabel>& labels = system.molecules().labels; !labels.empty()) {
    std::vector<i32> residues(labels.size());
    std::ranges::transform(labels, residues.begin(), &AtomLabel::residue_number);
    numbers(checkpoint_residues, i32{}, {residues.size()}, residues);
    for (const auto& [name, items] : chain_label_datasets(labels))
      texts(name.c_str(), items, {items.size()});
  }
  numbers("checksum", u64{}, {}, std::vector{checksum.value()});
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint) {
  const System& system = checkpoint.system;
  u64 bytes =
      56 * system.atoms.size() + 4 * system.molecules().labels.size() +
      8 * system.origin.ids.size() + 4 * system.groups.size() +

      (ProtocolArrays::needed_by(system) ? 16 << 10 : 0) + checkpoint.deck.size() + (16 << 10) +
      system.species.size() * std::ranges::max(system.species, {}, &std::string::size).size();
  for (const auto& [name, array] : system.extended.arrays())
    bytes += sizeof(u64) * array.words.size() + (2 << 10);
  for (const auto& [name, items] : chain_label_datasets(system.molecules().labels))
    bytes +=
        items.size() * (std::ranges::max(items, {}, &std::string::size).size() + 1) + (2 << 10);
  PartialFile partial(path);
  hdf5::Object file = hdf5::create_file(partial.path(), bytes);
  write_contents(file, checkpoint);
  file.close();
  partial.publish();
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  const hdf5::Reader file(path);
  const i32 format = file.integer("/", "lockstep_checkpoint");
  require_known_format(path, format, latest_format);

  Checksum checksum;
  const auto counted = [&](auto items) {
    checksum.add(items);
    return items;
  };
  const auto text = [&](const char* name) {
    if (!file.shape(name).empty()) file.damaged(fmt::format("its '{}' has the wrong shape", name));
    return counted(file.texts(name))[0];
  };
  const i32 arithmetic = counted(file.values<i32>("arithmetic", {}))[0];
  const u64 step = counted(file.values<u64>("step", {}))[0];
  const u64 seed = counted(file.values<u64>("seed", {}))[0];
  const double time = counted(file.values<double>("time", {}))[0];
  const std::vector<i64> steps = counted(file.values<i64>("output_steps", {2}));
  const std::vector<u64> hashes =
      format >= 3 ? counted(file.values<u64>("output_hashes", {2})) : std::vector<u64>(2);
  const OutputMarks marks = {steps[0], steps[1], hashes[0], hashes[1]};
  const Mat3 box = counted(file.values<Mat3, double>("box", {3, 3}))[0];
  const std::string units = text("units");
  const std::string deck = text("deck");

  const std::vector<std::string> species = counted(file.texts("species"));

  std::vector<Atom> atoms;
  for_each_atom_array(
      stored_atom_count(file, "atoms/mass"),
      [&]<class Element>(const char* name, Element, const hdf5::Shape& shape, auto member) {
        const auto items =
            counted(file.values<std::decay_t<decltype(member(atoms[0]))>, Element>(name, shape));
        atoms.resize(items.size());
        for (std::size_t id = 0; id < items.size(); ++id) member(atoms[id]) = items[id];
      });
  ProtocolArrays protocol;
  protocol.for_each([&]<class Element, class Item>(const char* name, Element, hdf5::Shape shape,
                                                   std::vector<Item>& items) {
    if (!file.has("protocol") || !file.has(name)) return;
    const hdf5::Shape stored = file.shape(name);
    shape.insert(shape.begin(), stored.empty() ? 0 : stored[0]);
    items = counted(file.values<Item, Element>(name, shape));
  });
  ExtendedState state = read_state(file, checksum);
  if (file.has(checkpoint_residues)) counted(file.values<i32>(checkpoint_residues, {atoms.size()}));
  for (const char* name : chain_label_names) {
    if (file.has(name)) counted(file.texts(name));
  }
  if (file.values<u64>("checksum", {})[0] != checksum.value())
    file.damaged("its checksum does not match");

  Checkpoint checkpoint{
      {Box(box), species, std::move(atoms)}, step, time, units, deck, seed, marks, arithmetic};
  if (file.has("protocol") && !protocol.apply_to(checkpoint.system))
    file.damaged("its protocol does not fit its atoms");
  if (file.has("state")) checkpoint.system.extended = std::move(state);
  const std::size_t restrained = restraint_positions(checkpoint.system.extended).size();
  if ((restrained != 0 && restrained != checkpoint.system.atoms.size()) ||
      checkpoint.system.extended.count(state_keys::chains) > most_thermostats)
    file.damaged("its state does not fit its atoms");
  require_sound(file, checkpoint.system);
  return checkpoint;
}

}  // namespace lockstep
