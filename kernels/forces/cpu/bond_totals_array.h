/* BondTotals for each lane, in memory. */
class BondTotalsArray {
 public:
  HWY_INLINE explicit BondTotalsArray(const BondTotals& totals) {
    energy_.store(totals.energy);
    capped_.store(totals.capped);
    diagonal_.store(totals.diagonal);
    shears_.store(totals.shears);
  }

  HWY_INLINE scalar::BondTotals get(u32 lane) const {
    return {energy_[lane], capped_[lane], diagonal_.get(lane), shears_.get(lane)};
  }

 private:
  LaneArray<float> energy_, capped_;
  VectorArray diagonal_, shears_;
};
