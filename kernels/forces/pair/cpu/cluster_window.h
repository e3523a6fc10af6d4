/* A thread's window on the atoms: a ring of blocks, from the one whose rows it is walking to the
   furthest that those reach. A block enters with its positions laid out for broadcasts, gathers
   sums while it is inside, and leaves with them. So what the walk touches stays in the thread's own
   cache, and no two threads add to one address. */

/* Four sums for each lane. */
struct LaneSums {
  integer words[3];
  real magnitudes;
};

FUNCTION LaneSums no_sums() { return {{every_lane(0u), every_lane(0u), every_lane(0u)}, R(0.0f)}; }

/* What is in a slot. A rank that alone computes a pair tallies it for both atoms, as if it owned
 * them. */
enum Tenure : u32 { VACANT = 0, COPIED = 2, OWNED = 3 };

class Window {
 public:
  /* `memory` has zeros for sums, and is left so once every block has left. */
  HWY_INLINE Window(i32* memory, u32 blocks)
      : sums_(memory),
        atoms_(memory + u64{blocks} * block_clusters * 4u * lane_count),
        stride_(u64{blocks} * block_atoms) {}

  /* Each has a word for every atom of the cluster at a place. The first four share a line of the
     cache. */
  HWY_INLINE i32* x(u64 place) const { return atoms_ + place * 4 * cluster_atoms; }
  HWY_INLINE i32* y(u64 place) const { return x(place) + cluster_atoms; }
  HWY_INLINE i32* z(u64 place) const { return x(place) + 2 * cluster_atoms; }
  HWY_INLINE i32* species(u64 place) const { return x(place) + 3 * cluster_atoms; }
  HWY_INLINE i32* tenures(u64 place) const { return atoms_ + 4 * stride_ + place * cluster_atoms; }
  /* More gap units than any atom of the cluster has moved since the build. */
  HWY_INLINE i32* travel(u64 place) const { return tenures(place) + stride_; }
  /* Four more sums for each atom, in one line too. They count as those of the lanes do. */
  HWY_INLINE i32* atom_sums(u64 place) const { return x(place) + 6 * stride_; }

  HWY_INLINE LaneSums sums(u64 place) const {
    const i32* first = sums_ + place * 4u * lane_count;
    return {{hn::Load(Integers(), first), hn::Load(Integers(), first + lane_count),
             hn::Load(Integers(), first + 2 * lane_count)},
            hn::Load(Reals(), reinterpret_cast<const float*>(first + 3 * lane_count))};
  }

  HWY_INLINE void set_sums(u64 place, const LaneSums& sums) const {
    i32* first = sums_ + place * 4u * lane_count;
    for (u32 n = 0; n < 3; ++n) hn::Store(sums.words[n], Integers(), first + n * lane_count);
    hn::Store(sums.magnitudes, Reals(), reinterpret_cast<float*>(first + 3 * lane_count));
  }

  /* `place` is that of the block's first cluster. */
  HWY_INLINE void enter(u32 place, const Replica& replica, u32 block, const Position* positions,
                        const ReferencePosition* references, const ClusterShape& shape) const {
    for (u32 offset = 0; offset < block_atoms; offset += lane_count) {
      const u32 atom = block * block_atoms + offset;
      Records now = load_records(positions + replica.first_slot + atom);
      Records then = load_records(references + replica.first_slot + atom);
      const auto present =
          hn::Lt(hn::Add(lane_numbers(), every_lane(atom)), every_lane(replica.atoms));
      const real distance = square_root(norm2(separation(replica.list_box, 1u, now, then)));
      const integer gaps = hn::ConvertTo(
          Integers(), hn::Min(fma(distance, R(shape.gaps_per_length), R(1.0f)), R(widest_gap)));
      const integer tenure =
          hn::Sub(every_lane(OWNED), hn::And(then.w, every_lane(shape.once ? 0u : OWNED - COPIED)));
      LaneArray<i32> words[4];
      words[0].store(now.x);
      words[1].store(now.y);
      words[2].store(now.z);
      words[3].store(hn::IfThenElseZero(present, now.w));
      for (u32 lane = 0; lane < lane_count; lane += cluster_atoms) {
        for (u32 n = 0; n < 4; ++n)
          std::copy_n(words[n].lanes + lane, cluster_atoms,
                      x(place + (offset + lane) / cluster_atoms) + n * cluster_atoms);
      }
      hn::Store(hn::IfThenElseZero(present, tenure), Integers(), tenures(place) + offset);
      hn::Store(combine_within_blocks(hn::IfThenElseZero(present, gaps), Most()), Integers(),
                travel(place) + offset);
    }
  }

  HWY_INLINE void leave(u32 place, BlockSums& result) const {
    for (u32 cluster = 0; cluster < block_clusters; ++cluster) {
      LaneSums lanes = sums(place + cluster);
      set_sums(place + cluster, no_sums());
      i32* more = atom_sums(place + cluster);
      for (u32 n = 0; n < 3; ++n) {
        hn::Store(hn::Add(combine_blocks(Integers(), lanes.words[n], Plus()),
                          hn::Load(ClusterIntegers(), more + n * cluster_atoms)),
                  ClusterIntegers(), result.words[n] + cluster * cluster_atoms);
      }
      hn::Store(
          hn::Add(combine_blocks(Reals(), lanes.magnitudes, Plus()),
                  hn::Load(ClusterReals(), reinterpret_cast<float*>(more + 3 * cluster_atoms))),
          ClusterReals(), result.magnitudes + cluster * cluster_atoms);
      std::memset(more, 0, 4 * cluster_atoms * sizeof(i32));
    }
  }

 private:
  i32* sums_;
  i32* atoms_;
  u64 stride_;
};
