// The first byte says which of a deck's files the rest is. The other file is a sound one.
#include <unistd.h>

#include <fstream>

#include "deck/deck.hpp"
#include "lockstep/errors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace fs = std::filesystem;
  static const fs::path folder =
      fs::temp_directory_path() / ("lockstep-fuzz-" + std::to_string(getpid()));
  static const std::map<char, std::string> keys = {
      {'t', "file: sound.gro, topology: input"},
      {'g', "file: input, format: gro, topology: sound.top"},
      {'p', "file: input, format: pdb, topology: sound.top"},
      {'r', "file: input, format: amber, topology: sound.top"},
      {'c', "file: input, format: crd, topology: sound.top"},
      {'x', "file: input, format: pdbx, topology: sound.top"},
      {'o', "file: input, format: openmm, topology: sound.top"},
      {'s', "file: sound.gro, topology: input, parameters: sound.prm"},
      {'f', "file: sound.gro, topology: sound.psf, parameters: input"},
      {'l', "file: input, format: lammps"}};
  if (size == 0 || !keys.contains(static_cast<char>(data[0]))) return -1;
  fs::create_directories(folder);
  std::ofstream(folder / "input")
      .write(reinterpret_cast<const char*>(data) + 1, static_cast<std::streamsize>(size) - 1);
  std::ofstream(folder / "sound.gro") << "\n4\n    1SOL     OW    1   0.000   0.000   0.000\n    "
                                         "1SOL    HW1    2   0.100   0.000   0.000\n"
                                         "    1SOL    HW2    3   0.000   0.100   0.000\n    1SOL   "
                                         "  MW    4   0.000   0.000   0.100\n3 3 3\n";
  std::ofstream(folder / "sound.top")
      << "[defaults]\n1 2\n[atomtypes]\nA 1 0 A 0.3 1\n[moleculetype]\nA 1\n[atoms]\n1 A 1 A "
         "A\n[molecules]\nA 4\n";
  std::ofstream(folder / "sound.prm")
      << "ATOMS\nMASS 1 A 12\nBONDS\nA A 1 1\nANGLES\nA A A 1 100 1 2\nDIHEDRALS\nX A A X 1 3 0\n"
         "IMPROPERS\nA X X A 1 0 0\nNONBONDED\nA 0 -0.1 1\nEND\n";
  std::ofstream(folder / "sound.psf")
      << "PSF\n4 !NATOM\n1 A 1 SOL OW A 0.1 12.0\n2 A 1 SOL HW1 A -0.1 12.0\n3 A 1 SOL HW2 A 0.0 "
         "12.0\n"
         "4 A 1 SOL MW 1 0.0 12.0\n3 !NBOND\n1 2 2 3 3 4\n1 !NTHETA\n1 2 3\n1 !NPHI\n1 2 3 4\n"
         "1 !NIMPHI\n2 1 3 4\n";
  const std::string script =
      data[0] == 'l' ? ", mixing: geometric, special: {lj: [0, 0, 0.5], coulomb: [0, 0, 0.5]}" : "";
  try {
    lockstep::parse_deck("{units: real, constraints: h-bonds, system: {" +
                             keys.at(static_cast<char>(data[0])) +
                             ", replicate: [2, 1, 1], velocities: {temperature: 1}}, forces: "
                             "[{type: topology, cutoff: 9, truncation: none" +
                             script + "}]}",
                         folder / "deck.yaml");
  } catch (const lockstep::InputError&) {
  } catch (const lockstep::ResourceError&) {
  }
  fs::remove_all(folder);
  return 0;
}
