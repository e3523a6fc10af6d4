/* The mesh's transforms, with a line in each lane. An item takes one vector of lines. The spectrum
   is vectors of modes along x, each with its real parts before its imaginary ones, then y and z. */

/* A thread's room for a vector of lines. */
class Lines {
 public:
  HWY_INLINE explicit Lines(u32 points) : points_(points) {
    thread_local std::vector<LaneArray<float>> room;
    if (room.size() < 4 * std::size_t{points}) room.resize(4 * std::size_t{points});
    now_ = reinterpret_cast<Complex*>(room.data());
    spare_ = now_ + points;
  }

  HWY_INLINE Complex& operator[](u32 point) const { return now_[point]; }
  /* The real part of a lane. Its imaginary part is a vector further. */
  HWY_INLINE float* lane(u32 point, u32 number) const {
    return reinterpret_cast<float*>(now_ + point) + number;
  }

  HWY_NOINLINE void transform(const MeshWave* roots) {
    for (u32 span = 1; span < points_;) {
      const FourierPass pass = pass_after(span, points_, 1);
      switch (pass.radix) {
        case 2:
          take_pass<2>(pass, roots);
          break;
        case 3:
          take_pass<3>(pass, roots);
          break;
        case 4:
          take_pass<4>(pass, roots);
          break;
        case 5:
          take_pass<5>(pass, roots);
          break;
        default:
          take_pass<7>(pass, roots);
      }
      std::swap(now_, spare_);
      span *= pass.radix;
    }
  }

 private:
  template <u32 radix>
  HWY_INLINE void take_pass(FourierPass pass, const MeshWave* roots) const {
    const Complex* RESTRICT from = now_;
    Complex* RESTRICT to = spare_;
    for (u32 k = 0; k < pass.span; ++k) {
      for (u32 block = 0; block < pass.blocks; ++block)
        butterfly_of(radix, pass, block * pass.span + k, k, from, to, roots);
    }
  }

  u32 points_;
  Complex *now_, *spare_;
};

class Spectrum {
 public:
  HWY_INLINE Spectrum(float* spectrum, MeshShape mesh, u32 replica)
      : kept(mesh.x / 2 + 1),
        vectors((kept + lane_count - 1) / lane_count),
        first_(reinterpret_cast<Complex*>(spectrum + 2 * u64{replica} * mesh.modes)) {}

  HWY_INLINE Complex& at(u32 row, u32 vector) const { return first_[u64{row} * vectors + vector]; }
  /* As Lines::lane. */
  HWY_INLINE float* mode(u32 row, u32 k) const {
    return reinterpret_cast<float*>(&at(row, k / lane_count)) + k % lane_count;
  }

  u32 kept, vectors;

 private:
  Complex* first_;
};

/* Calls `visit` with each row of an item's lines, its lane, and where its part of that lane is. */
template <class Visit>
HWY_INLINE void for_rows(WorkItem work, MeshShape mesh, Visit visit) {
  const u32 first = 2 * lane_count * work.item;
  for (u32 row = first; row < std::min(first + 2 * lane_count, mesh.y * mesh.z); ++row)
    visit(row, (row - first) / 2, row % 2);
}

static void transform_charges(WorkItem work, TRANSFORM_PARAMETERS) {
  Lines lines(mesh.x);
  const Spectrum modes(spectrum, mesh, work.replica);
  for (u32 point = 0; point < mesh.x; ++point) lines[point] = {R(0.0f), R(0.0f)};
  for_rows(work, mesh, [&](u32 row, u32 lane, u32 part) HWY_ATTR {
    i32* own = charges + u64{work.replica} * mesh.points + u64{row} * mesh.row;
    u32 overflows = 0;
    for (u32 point = 0; point < mesh.x; ++point) {
      const u32 charge = scalar::charge_at(own, point, mesh.x);
      overflows |= scalar::overflow_of(charge);
      lines.lane(point, lane)[part * lane_count] = static_cast<float>(static_cast<i32>(charge));
    }
    scalar::check_overflow(replicas + work.replica, overflows, pass);
    std::fill_n(own, mesh.row, 0);
  });
  lines.transform(waves);
  for (u32 k = 0; k < modes.kept; ++k) {
    Complex z = lines[k], mirror = lines[k > 0 ? mesh.x - k : 0];
    Complex both[] = {first_row_mode(z, mirror), second_row_mode(z, mirror)};
    for_rows(work, mesh, [&](u32 row, u32 lane, u32 part) HWY_ATTR {
      const auto* from = reinterpret_cast<const float*>(both + part) + lane;
      modes.mode(row, k)[0] = from[0];
      modes.mode(row, k)[lane_count] = from[lane_count];
    });
  }
}

static void transform_potential(WorkItem work, TRANSFORM_PARAMETERS) {
  Lines lines(mesh.x);
  const Spectrum modes(spectrum, mesh, work.replica);
  for (u32 k = 0; k < modes.kept; ++k) {
    Complex both[] = {{R(0.0f), R(0.0f)}, {R(0.0f), R(0.0f)}};
    for_rows(work, mesh, [&](u32 row, u32 lane, u32 part) HWY_ATTR {
      auto* to = reinterpret_cast<float*>(both + part) + lane;
      to[0] = modes.mode(row, k)[0];
      to[lane_count] = modes.mode(row, k)[lane_count];
    });
    lines[k] = exchanged(joined_mode(both[0], both[1], k, mesh.x));
    if (k > 0) lines[mesh.x - k] = exchanged(joined_mode(both[0], both[1], mesh.x - k, mesh.x));
  }
  lines.transform(waves);
  for_rows(work, mesh, [&](u32 row, u32 lane, u32 part) HWY_ATTR {
    float* own = potential + u64{work.replica} * mesh.points + u64{row} * mesh.row;
    for (u32 point = 0; point < mesh.x; ++point)
      scalar::put_potential(own, point, mesh.x, lines.lane(point, lane)[(1 - part) * lane_count]);
  });
}

static void transform_along_y(WorkItem work, TRANSFORM_PARAMETERS) {
  Lines lines(mesh.y);
  const Spectrum modes(spectrum, mesh, work.replica);
  const u32 first = work.item / modes.vectors * mesh.y, vector = work.item % modes.vectors;
  const auto turned = [&](Complex z) HWY_ATTR { return inverse ? exchanged(z) : z; };
  for (u32 point = 0; point < mesh.y; ++point)
    lines[point] = turned(modes.at(first + point, vector));
  lines.transform(waves + mesh.x);
  for (u32 point = 0; point < mesh.y; ++point)
    modes.at(first + point, vector) = turned(lines[point]);
}

static void convolve_along_z(WorkItem work, TRANSFORM_PARAMETERS) {
  Lines lines(mesh.z);
  const Spectrum modes(spectrum, mesh, work.replica);
  const u32 row = work.item / modes.vectors, vector = work.item % modes.vectors;
  const u32 first = vector * lane_count, lanes = std::min(lane_count, modes.kept - first);
  const MeshWave y = waves[mesh.x + row];
  const MeshWave* along_z = waves + mesh.x + mesh.y;
  LaneArray<float> numbers = {}, weights = {};
  for (u32 lane = 0; lane < lanes; ++lane) {
    numbers[lane] = waves[first + lane].number;
    weights[lane] = waves[first + lane].weight * y.weight;
  }
  const BoxMatrix box = scalar::box_of(replicas + work.replica);
  const BoxMatrix inverse_box = scalar::inverse_of(box, 1.0f);
  const float strength = scalar::strength_in(box, mesh);

  for (u32 point = 0; point < mesh.z; ++point)
    lines[point] = modes.at(point * mesh.y + row, vector);
  lines.transform(along_z);
  ModeVirial sum = {R(0.0f), R(0.0f), R(0.0f), R(0.0f), R(0.0f), R(0.0f)};
  for (u32 point = 0; point < mesh.z; ++point) {
    Mode mode = mode_at(inverse_box, {numbers.load(), R(y.number), R(along_z[point].number)},
                        weights.load() * R(along_z[point].weight), strength, mesh.damping);
    Complex z = lines[point];
    if (pass.actions & TALLY) sum = plus_mode(sum, mode, z, mesh.damping);
    lines[point] = {mode.influence * z.im, mode.influence * z.re};
  }
  lines.transform(along_z);
  for (u32 point = 0; point < mesh.z; ++point)
    modes.at(point * mesh.y + row, vector) = exchanged(lines[point]);
  if (!(pass.actions & TALLY)) return;

  LaneArray<float> parts[6];
  std::memcpy(parts, &sum, sizeof(parts));
  scalar::TensorSum total = {};
  for (u32 lane = 0; lane < lanes; ++lane) {
    const float own[] = {parts[0][lane], parts[1][lane], parts[2][lane],
                         parts[3][lane], parts[4][lane], parts[5][lane]};
    total = scalar::plus_line(total, replicas + work.replica, mesh, first + lane, own);
  }
  scalar::add_to_tensor(stripes, work.replica * pass.total_count + TOTAL_VIRIAL, work.item, total);
}
