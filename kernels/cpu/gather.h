/* Records of four words, such as positions, with one record in each lane. */

struct Records {
  integer x, y, z, w;
};

#if HWY_TARGET == HWY_SCALAR

template <class Address>
HWY_INLINE Records gather_records(Address address_of_lane) {
  Position words;
  std::memcpy(&words, address_of_lane(0u), sizeof(words));
  return {every_lane(words.x), every_lane(words.y), every_lane(words.z), every_lane(words.species)};
}

template <class Address>
HWY_INLINE Records interleave_records(Address address_of_run) {
  return gather_records(address_of_run);
}

FUNCTION void store_records(const Records& records, void* first) {
  const i32 words[] = {hn::GetLane(records.x), hn::GetLane(records.y), hn::GetLane(records.z),
                       hn::GetLane(records.w)};
  std::memcpy(first, words, sizeof(words));
}

#else

/* The records of every fourth lane, one in each 128-bit block. */
template <class Tag, class Address>
HWY_INLINE hn::Vec<Tag> gather_blocks(Tag tag, Address address_of_lane, u32 lane) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::Load(tag, reinterpret_cast<const i32*>(address_of_lane(lane)));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, gather_blocks(half, address_of_lane, lane + hn::MaxLanes(half)),
                       gather_blocks(half, address_of_lane, lane));
  }
}

/* From four vectors with a record in each block. */
FUNCTION Records transposed(integer a, integer b, integer c, integer d) {
  const Integers tag;
  const integer low_ac = hn::InterleaveLower(tag, a, c);
  const integer high_ac = hn::InterleaveUpper(tag, a, c);
  const integer low_bd = hn::InterleaveLower(tag, b, d);
  const integer high_bd = hn::InterleaveUpper(tag, b, d);
  return {hn::InterleaveLower(tag, low_ac, low_bd), hn::InterleaveUpper(tag, low_ac, low_bd),
          hn::InterleaveLower(tag, high_ac, high_bd), hn::InterleaveUpper(tag, high_ac, high_bd)};
}

/* Loads of whole records and a transpose are faster than gather instructions. */
template <class Address>
HWY_INLINE Records gather_records(Address address_of_lane) {
  const Integers tag;
  return transposed(
      gather_blocks(tag, address_of_lane, 0u), gather_blocks(tag, address_of_lane, 1u),
      gather_blocks(tag, address_of_lane, 2u), gather_blocks(tag, address_of_lane, 3u));
}

/* Lane n of each block takes the next of the consecutive records of run n. */
template <class Address>
HWY_INLINE Records interleave_records(Address address_of_run) {
  const auto run = [&](u32 n) HWY_ATTR {
    return hn::LoadU(Integers(), reinterpret_cast<const i32*>(address_of_run(n)));
  };
  return transposed(run(0u), run(1u), run(2u), run(3u));
}

FUNCTION void store_records(const Records& records, void* first) {
  hn::StoreInterleaved4(records.x, records.y, records.z, records.w, Integers(),
                        static_cast<i32*>(first));
}

#endif

/* Consecutive records. The arrays of atoms are padded to whole vectors. */
template <class Record>
HWY_INLINE Records load_records(const Record* first) {
  static_assert(sizeof(Record) == 16);
  return gather_records([first](u32 lane) { return first + lane; });
}
