/* The pairs of two clusters in the lanes of a vector. Each 128-bit block holds one atom of the
   row's own cluster against all atoms of the other. A vector too narrow for all pairs takes a slice
   of the own cluster. */

constexpr u32 cluster_atoms = cluster_atoms_for(lane_count);
constexpr u32 block_clusters = block_atoms / cluster_atoms;
constexpr u32 slice_atoms = lane_count / cluster_atoms;
constexpr u32 slices = cluster_atoms / slice_atoms;

using ClusterIntegers = hn::CappedTag<i32, cluster_atoms>;
using ClusterReals = hn::Rebind<float, ClusterIntegers>;

/* Which atom of its cluster each lane has. */
FUNCTION integer other_atom_numbers() {
  return hn::And(lane_numbers(), every_lane(cluster_atoms - 1u));
}
FUNCTION integer own_atom_numbers(u32 slice) {
  return hn::Add(hn::ShiftRight<std::countr_zero(cluster_atoms)>(lane_numbers()),
                 every_lane(slice * slice_atoms));
}

/* From a word for each atom of a cluster. */
FUNCTION integer as_other(const i32* words) {
  if constexpr (cluster_atoms == 1) return every_lane(static_cast<u32>(*words));
  return hn::LoadDup128(Integers(), words);
}

#if HWY_TARGET == HWY_SCALAR

FUNCTION integer as_own(const i32* words, u32 /*slice*/) { return as_other(words); }

template <class Address>
HWY_INLINE integer join_clusters(Address address_of_lane) {
  return as_other(address_of_lane(0u));
}

template <class Vector, class Combine>
HWY_INLINE Vector combine_within_blocks(Vector values, Combine /*combine*/) {
  return values;
}

#else

FUNCTION integer as_own(const i32* words, u32 slice) {
  return hn::TableLookupBytes(
      as_other(words),
      hn::Add(hn::Mul(own_atom_numbers(slice), every_lane(0x04040404u)), every_lane(0x03020100u)));
}

/* Has a cluster in each block. */
template <class Address>
HWY_INLINE integer join_clusters(Address address_of_lane) {
  return gather_blocks(Integers(), address_of_lane, 0u);
}

/* Leaves the result in every lane of a block. */
template <class Vector, class Combine>
HWY_INLINE Vector combine_within_blocks(Vector values, Combine combine) {
  values = combine(values, hn::Shuffle1032(values));
  return combine(values, hn::Shuffle2301(values));
}

#endif

/* Gives a vector of one block. */
template <class Tag, class Combine>
HWY_INLINE auto combine_blocks([[maybe_unused]] Tag tag, hn::Vec<Tag> values,
                               [[maybe_unused]] Combine combine) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(Tag()) > cluster_atoms) {
    const hn::Half<Tag> half;
    return combine_blocks(half, combine(hn::LowerHalf(half, values), hn::UpperHalf(half, values)),
                          combine);
  } else
#endif
    return values;
}

struct Plus {
  template <class Vector>
  HWY_INLINE Vector operator()(Vector a, Vector b) const {
    return hn::Add(a, b);
  }
};

struct Least {
  template <class Vector>
  HWY_INLINE Vector operator()(Vector a, Vector b) const {
    return hn::Min(a, b);
  }
};

struct Most {
  template <class Vector>
  HWY_INLINE Vector operator()(Vector a, Vector b) const {
    return hn::Max(a, b);
  }
};
