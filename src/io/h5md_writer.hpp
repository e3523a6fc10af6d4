#pragma once

#include <map>

#include "io/hdf5.hpp"
#include "model/observables.hpp"

namespace lockstep {

/// A trajectory in H5MD 1.1, laid out as docs/files.md says. It is flushed after every frame.
class H5mdWriter {
 public:
  H5mdWriter(const std::filesystem::path& path, const Model& model, const TrajectoryOutput& fields,
             const std::string& deck);

  void append(const Frame& frame);

 private:
  void add_element(hid_t parent, const std::string& name, hid_t type, const hdf5::Shape& shape,
                   const std::string& unit);
  void set_unit(hid_t dataset, const std::string& unit) const;

  UnitSystem units_;
  hdf5::Object file_;
  hdf5::Object particles_;
  hdf5::Object position_;
  hdf5::Series step_;
  hdf5::Series time_;
  std::map<std::string, hdf5::Series> values_;
};

}  // namespace lockstep
