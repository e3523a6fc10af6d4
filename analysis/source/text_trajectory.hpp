#pragma once

#include <mutex>

#include "formats/structure/text_structure.hpp"
#include "source/input.hpp"

namespace lockstep {

/// Returns the reader of a LAMMPS dump or of extended XYZ, or null for any other file.
FrameReader frame_reader_of(const std::filesystem::path& path);

/// The frames of a text file. Opening it finds where each begins, and only one is kept in memory.
class TextTrajectory : public Trajectory {
 public:
  TextTrajectory(const std::filesystem::path& path, FrameReader next_frame, const Input& input);

  bool has(Field field, u64 frame) const override { return (frames_[frame].fields & field) != 0; }
  Cell cell(u64 frame) const override { return frames_[frame].cell; }

 private:
  struct Entry {
    LineReader::Bookmark start;
    Cell cell;
    unsigned fields = 0;
  };

  Snapshot read_atoms(u64 frame, unsigned fields, AtomRange atoms) const override;

  /// Returns true if the file has the times of all frames.
  bool index_frames();
  void set_units(const std::string& named, bool has_times, const Input& input);
  void set_atoms(const TextStructure& first);
  void set_cells(const TextStructure& first);
  const TextStructure& parsed(u64 frame) const;

  FrameReader next_frame_;
  std::vector<Entry> frames_;
  mutable std::mutex reading_;
  mutable LineReader reader_;
  mutable std::optional<std::pair<u64, TextStructure>> last_;
  mutable bool warned_of_species_ = false;
};

}  // namespace lockstep
