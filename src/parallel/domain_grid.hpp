// Sharing a box out among ranks, as subdomains in fractional coordinates.
#pragma once

#include <span>
#include <vector>

#include "cpu/language.hpp"
#include "model/system.hpp"

namespace lockstep {

/// The box is cut into slabs along z, each of those along y, and each of those along x. Every
/// position is in just one subdomain.
class DomainGrid {
 public:
  /// About as thick as they are wide, and with about as many atoms each.
  DomainGrid(const System& system, u32 count);

  kernel::Subdomain operator[](u32 number) const;
  u32 size() const { return parts_[0] * parts_[1] * parts_[2]; }
  /// Returns the number of the subdomain that a position is in.
  u32 holder_of(kernel::Position position) const;
  /// How many lie along each box vector.
  std::array<u32, 3> parts() const { return parts_; }

  /// Moves the cuts part of the way to where the subdomains would have equal loads.
  void balance(std::span<const double> loads);

  friend void carry(Wire& wire, DomainGrid& grid) { wire(grid.parts_, grid.cuts_); }

 private:
  /// From 0 to 1.
  using Cuts = std::vector<double>;

  /// The subdomains of one part along an axis are numbered in a row. This is how many there are.
  u32 stride(std::size_t axis) const { return axis == 0 ? 1 : parts_[axis - 1] * stride(axis - 1); }
  void cut_evenly(std::size_t axis, u32 first, std::span<Vec3> atoms);

  std::array<u32, 3> parts_;
  std::array<std::vector<Cuts>, 3> cuts_;  ///< For each axis, those of each piece that it cuts.
};

/// A subdomain that also holds every point within `radius` of this one.
kernel::Subdomain widened(kernel::Subdomain subdomain, const Box& box, double radius);

}  // namespace lockstep
