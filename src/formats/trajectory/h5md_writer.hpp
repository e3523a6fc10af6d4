#pragma once

#include "formats/hdf5_reader.hpp"
#include "formats/trajectory/frame_store.hpp"
#include "model/observables.hpp"

namespace lockstep {

constexpr i32 trajectory_format = 1;

/// The length along each axis that counts as volume. Their product is the system's volume.
Vec3 counted_extent(const System& system);
std::vector<Link> constraint_links(const Topology& topology);
/// Pairs each virtual site with each of its parents.
std::vector<Link> site_links(const Topology& topology);

/// A restraint of the topology that keeps an atom near a place.
struct HeldAxes {
  u32 id;
  u32 restraint_set;
  u32 axes;  ///< A bit for each.
};
std::vector<HeldAxes> held_axes(const Topology& topology);

/// The frames that are finished.
u64 frame_count(const hdf5::Reader& trajectory);

/// A trajectory in H5MD 1.1, laid out as docs/files.md says. Only the constructor calls the HDF5
/// library, so any thread may append.
class H5mdWriter {
 public:
  /// A new file appears with its first frame. One that exists is continued, and is not
  /// changed before `rewind`. Throws InputError if it cannot be continued.
  H5mdWriter(std::filesystem::path path, const Model& model, const TrajectoryOutput& fields,
             std::string deck);

  std::size_t atoms() const { return ids_.size(); }
  /// Of the frames in the file.
  const std::vector<i64>& steps() const { return steps_; }
  const std::vector<double>& times() const { return times_; }

  /// Drops the frames after this step, and stores the deck if there is room for it.
  void rewind(u64 step);
  /// A step has one frame: its first, or else that of its last stage that acts at once.
  void append(const Frame& frame);
  void sync();
  /// Gives back the room that was made for later frames.
  void trim();

 private:
  void keep(std::size_t kept);
  void create();
  void open(const std::filesystem::path& path, bool fresh);

  std::filesystem::path path_;
  const Model& model_;
  TrajectoryOutput fields_;
  std::vector<u32> ids_;  ///< Of the group that is written.
  bool aligned_ = false;  ///< True if the file has /particles/aligned.
  std::string deck_;
  std::pair<u64, u64> deck_storage_;
  std::vector<i64> steps_;
  std::vector<double> times_;
  std::optional<PartialFile> partial_;
  std::unique_ptr<FrameStore> store_;
};

}  // namespace lockstep
