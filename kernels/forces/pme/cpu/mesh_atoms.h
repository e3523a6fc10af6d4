/* Charges onto the mesh, and forces off it. An atom's points along x are one short vector. */

using RowReals = hn::CappedTag<float, std::min(lane_count, 8u)>;
using RowIntegers = hn::RebindToSigned<RowReals>;
using row_real = hn::Vec<RowReals>;
constexpr u32 row_lanes = hn::MaxLanes(RowReals());

FUNCTION row_real row_fma(float a, row_real b, row_real c) {
  if constexpr (row_lanes == 1)
    return hn::Set(RowReals(), scalar::fma(a, hn::GetLane(b), hn::GetLane(c)));
  return hn::MulAdd(hn::Set(RowReals(), a), b, c);
}

/* The splines of some atoms, which the compiler computes in vectors. */
class Splines {
 public:
  static constexpr u32 most_atoms = 32;

  HWY_INLINE void put(u32 atom, Position position) {
    fractions_[0][atom] = position.x;
    fractions_[1][atom] = position.y;
    fractions_[2][atom] = position.z;
  }

  HWY_NOINLINE void compute(MeshShape mesh) {
    const u32 points[] = {mesh.x, mesh.y, mesh.z};
    const scalar::BrickAxis brick[] = {mesh.brick.x, mesh.brick.y, mesh.brick.z};
    for (u32 axis = 0; axis < 3; ++axis) {
      const u32 count = points[axis];
      const scalar::BrickAxis own = brick[axis];
      for (u32 atom = 0; atom < most_atoms; ++atom) {
        const scalar::Spline spline = scalar::spline_in_brick(fractions_[axis][atom], own, count);
        for (u32 n = 0; n < SPLINE_ORDER; ++n) {
          const u32 step = axis == 0 ? 1 : axis == 1 ? mesh.row : mesh.plane;
          offsets[axis][n][atom] = scalar::nth_point(spline, n, count) * step;
          weights[axis][n][atom] = spline.weights[n];
          slopes[axis][n][atom] = spline.slopes[n];
        }
      }
    }
  }

  HWY_INLINE scalar::Spline along_x(u32 atom) const {
    scalar::Spline x = {};
    for (u32 i = 0; i < SPLINE_ORDER; ++i) {
      x.weights[i] = weights[0][i][atom];
      x.slopes[i] = slopes[0][i][atom];
    }
    return x;
  }

  /* By axis, point and atom. */
  alignas(64) u32 offsets[3][SPLINE_ORDER][most_atoms];
  alignas(64) float weights[3][SPLINE_ORDER][most_atoms], slopes[3][SPLINE_ORDER][most_atoms];

 private:
  alignas(64) u32 fractions_[3][most_atoms] = {};
};

/* Atoms come row by row, and each row of them meets new lines of the mesh. These are the next
   row's, in a plane that is new and in one that the last layer of atoms has used. */
FUNCTION void fetch_next_rows(const Splines& splines, u32 atom, const void* points, u32 row) {
  const u32 ahead =
      splines.offsets[0][0][atom] + splines.offsets[1][SPLINE_ORDER - 1][atom] + 3 * row;
  for (const u32 k : {1u, SPLINE_ORDER - 1})
    __builtin_prefetch(static_cast<const u32*>(points) + ahead + splines.offsets[2][k][atom]);
}

/* Only onto the points from `begin` up to `end`, which are whole planes. */
FUNCTION void spread_atoms(const Splines& splines, const float* atom_charges, u32 count,
                           i32* points, u32 row_points, u32 begin, u32 end) {
  alignas(32) float weights[Splines::most_atoms][8] = {};
  for (u32 atom = 0; atom < count; ++atom) {
    for (u32 i = 0; i < SPLINE_ORDER; ++i)
      weights[atom][i] = splines.weights[0][i][atom] * atom_charges[atom];
  }
  /* Adding it rounds a term, which is under 2^22, and leaves it in the last bits. */
  const row_real bias = hn::Set(RowReals(), INDEX_BIAS);
  for (u32 atom = 0; atom < count; ++atom) {
    fetch_next_rows(splines, atom, points, row_points);
    i32* rows[SPLINE_ORDER];
    row_real along_y[SPLINE_ORDER];
    for (u32 j = 0; j < SPLINE_ORDER; ++j) {
      rows[j] = points + splines.offsets[0][0][atom] + splines.offsets[1][j][atom];
      along_y[j] = hn::Set(RowReals(), splines.weights[1][j][atom]);
    }
    for (u32 first = 0; first < SPLINE_ORDER; first += row_lanes) {
      const row_real along_x = hn::Load(RowReals(), weights[atom] + first);
      for (u32 k = 0; k < SPLINE_ORDER; ++k) {
        const u32 plane = splines.offsets[2][k][atom];
        if (plane - begin >= end - begin) continue;
        const row_real along_z = hn::Set(RowReals(), splines.weights[2][k][atom]);
        for (u32 j = 0; j < SPLINE_ORDER; ++j) {
          const auto term =
              hn::Sub(hn::BitCast(RowIntegers(), along_x * (along_z * along_y[j]) + bias),
                      hn::BitCast(RowIntegers(), bias));
          i32* row = rows[j] + plane + first;
          hn::StoreU(hn::Add(hn::LoadU(RowIntegers(), row), term), RowIntegers(), row);
        }
      }
    }
  }
}

/* An item takes a slab of the planes along z, so that no two add to one point. */
static void spread_charges(WorkItem work, SPREAD_PARAMETERS) {
  const Replica& replica = replicas[work.replica];
  const u32 planes = mesh.points / mesh.plane;
  const u32 begin = planes * work.item / slabs, end = planes * (work.item + 1) / slabs;
  const u32 lowest = (mesh.brick.z.first + begin + mesh.z - (SPLINE_ORDER - 1)) % mesh.z;
  Splines splines;
  float atom_charges[Splines::most_atoms];
  for (u32 atom = 0; atom < replica.atoms;) {
    u32 count = 0;
    for (; atom < replica.atoms && count < Splines::most_atoms; ++atom) {
      const Position self = positions[replica.first_slot + atom];
      const u32 above = scalar::point_before(self.z, mesh.z) - lowest;
      if (std::min(above, above + mesh.z) >= end - begin + SPLINE_ORDER - 1 ||
          scalar::holds_a_ghost(&replica, references, replica.first_slot + atom))
        continue;
      splines.put(count, self);
      atom_charges[count++] = scalar::charge_of(self, mesh.charge_bits) * mesh.charge_scale;
    }
    splines.compute(mesh);
    spread_atoms(splines, atom_charges, count, charges + u64{work.replica} * mesh.points, mesh.row,
                 begin * mesh.plane, end * mesh.plane);
  }
}

/* A scalar::Columns, with room for whole vectors. */
struct WideColumns {
  HWY_INLINE scalar::Columns narrowed() const {
    scalar::Columns columns;
    std::copy_n(sums[0], SPLINE_ORDER, columns.value);
    std::copy_n(sums[1], SPLINE_ORDER, columns.y);
    std::copy_n(sums[2], SPLINE_ORDER, columns.z);
    return columns;
  }

  alignas(32) float sums[3][8];
};

FUNCTION void gather_columns(const Splines& splines, u32 atom, const float* potential,
                             WideColumns& columns) {
  const float* rows[SPLINE_ORDER];
  for (u32 j = 0; j < SPLINE_ORDER; ++j)
    rows[j] = potential + splines.offsets[0][0][atom] + splines.offsets[1][j][atom];
  auto& sums = columns.sums;
  for (u32 first = 0; first < SPLINE_ORDER; first += row_lanes) {
    const row_real zero = hn::Zero(RowReals());
    row_real value = zero, along_y = zero, along_z = zero;
    for (u32 k = 0; k < SPLINE_ORDER; ++k) {
      row_real level = zero, sloped = zero;
      for (u32 j = 0; j < SPLINE_ORDER; ++j) {
        const row_real row = hn::LoadU(RowReals(), rows[j] + splines.offsets[2][k][atom] + first);
        level = row_fma(splines.weights[1][j][atom], row, level);
        sloped = row_fma(splines.slopes[1][j][atom], row, sloped);
      }
      value = row_fma(splines.weights[2][k][atom], level, value);
      along_y = row_fma(splines.weights[2][k][atom], sloped, along_y);
      along_z = row_fma(splines.slopes[2][k][atom], level, along_z);
    }
    hn::Store(value, RowReals(), sums[0] + first);
    hn::Store(along_y, RowReals(), sums[1] + first);
    hn::Store(along_z, RowReals(), sums[2] + first);
  }
}

/* The ordinary case of mesh_share and finalize_coulomb, with an atom in each lane: nothing is left
   but the mesh's force, and that fits 32 bits. Otherwise it changes nothing and returns false. */
HWY_NOINLINE static bool try_mesh_forces(const BoxMatrix inverse, MeshShape mesh,
                                         const Splines& splines, const WideColumns* columns,
                                         const Position* positions, const u32* slots,
                                         Force* forces) {
  constexpr u32 count = Splines::most_atoms;
  alignas(64) float sums[3][8][count], charges[count], found[3][count];
  for (u32 first = 0; first < count; first += lane_count) {
    const auto put = [first](integer words, float* row)
                         HWY_ATTR { hn::Store(real_from_bits(words), Reals(), row + first); };
    for (u32 n = 0; n < 3; ++n) {
      Records low = gather_records([&](u32 lane) { return columns[first + lane].sums[n]; });
      put(low.x, sums[n][0]);
      put(low.y, sums[n][1]);
      put(low.z, sums[n][2]);
      put(low.w, sums[n][3]);
      put(gather_records([&](u32 lane) { return columns[first + lane].sums[n] + 4; }).x,
          sums[n][4]);
    }
  }
  for (u32 atom = 0; atom < count; ++atom)
    charges[atom] = scalar::charge_of(positions[slots[atom]], mesh.charge_bits);
  /* The compiler vectorises this loop. */
  for (u32 atom = 0; atom < count; ++atom) {
    scalar::Columns own;
    for (u32 i = 0; i < SPLINE_ORDER; ++i) {
      own.value[i] = sums[0][i][atom];
      own.y[i] = sums[1][i][atom];
      own.z[i] = sums[2][i][atom];
    }
    const scalar::Vector force =
        scalar::times(-charges[atom],
                      scalar::potential_from(inverse, mesh, splines.along_x(atom), &own).gradient);
    found[0][atom] = force.x;
    found[1][atom] = force.y;
    found[2][atom] = force.z;
  }
  alignas(64) i32 quanta[3][count];
  for (u32 axis = 0; axis < 3; ++axis) {
    for (u32 first = 0; first < count; first += lane_count) {
      const real force = hn::Load(Reals(), found[axis] + first);
      if (!all_of(magnitude(force) < R(0x1p30f))) return false;
      hn::Store(round_to_i32(force), Integers(), quanta[axis] + first);
    }
  }
  for (u32 atom = 0; atom < count; ++atom)
    forces[slots[atom]] =
        scalar::force_sum(forces[slots[atom]], {quanta[0][atom], quanta[1][atom], quanta[2][atom]});
  return true;
}

/* At most Splines::most_atoms of them. */
FUNCTION void finish_atoms(COULOMB_PARAMETERS, u32 replica_number, const u32* slots, u32 count) {
  const Replica* replica = replicas + replica_number;
  if (try_excluded_pairs(COULOMB_ARGUMENTS, replica_number, slots, count)) pass.excluding = 0;
  const BoxMatrix inverse = scalar::inverse_box_of(replica);
  Splines splines;
  WideColumns columns[Splines::most_atoms];
  if (mesh.points > 0) {
    for (u32 atom = 0; atom < count; ++atom) splines.put(atom, positions[slots[atom]]);
    splines.compute(mesh);
    const float* points = potential + u64{replica_number} * mesh.points;
    for (u32 atom = 0; atom < count; ++atom) {
      fetch_next_rows(splines, atom, points, mesh.row);
      gather_columns(splines, atom, points, columns[atom]);
    }
    if (count == Splines::most_atoms && !pass.excluding && !(pass.actions & TALLY) &&
        try_mesh_forces(inverse, mesh, splines, columns, positions, slots, forces))
      return;
  }
  const auto finalize = [&](ForcePass known) HWY_ATTR __attribute__((always_inline)) {
    for (u32 atom = 0; atom < count; ++atom) {
      scalar::WideSum sum = scalar::empty_wide_sum();
      if (mesh.points > 0) {
        const scalar::Columns own = columns[atom].narrowed();
        sum = scalar::mesh_share(replica, inverse, mesh, positions[slots[atom]],
                                 splines.along_x(atom), &own);
      }
      scalar::finalize_coulomb(MOTION_ARGUMENTS, exclusions, slots_by_id, table, potential, mesh,
                               known, TALLY_ARGUMENTS, replica_number, slots[atom], sum);
    }
  };
  if (pass.excluding || pass.actions & TALLY) return finalize(pass);
  /* The compiler then leaves out the energies. */
  finalize({.elapsed = pass.elapsed});
}

static void finish_coulomb(WorkRange range, COULOMB_PARAMETERS) {
  const Replica& replica = replicas[range.replica];
  const u32 end = std::min(range.end, replica.atoms);
  for (u32 atom = range.begin; atom < end;) {
    u32 slots[Splines::most_atoms], count = 0;
    for (; atom < end && count < Splines::most_atoms; ++atom) {
      slots[count] = replica.first_slot + atom;
      count += scalar::holds_a_ghost(&replica, references, slots[count]) ? 0 : 1;
    }
    if (count > 0) finish_atoms(COULOMB_ARGUMENTS, range.replica, slots, count);
  }
}
