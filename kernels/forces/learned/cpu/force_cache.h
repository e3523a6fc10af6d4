/* Gathers a thread's forces on nearby atoms, since an atomic addition for each would take longer
   than the potential. */
class ForceCache {
 public:
  explicit ForceCache(Force* sums) : sums_(sums), lines_(size) {}
  ForceCache(const ForceCache&) = delete;
  ForceCache& operator=(const ForceCache&) = delete;
  ~ForceCache() {
    for (Line& line : lines_) hand_over(line, NEVER);
  }

  HWY_INLINE void add(u32 slot, Force force) {
    /* Neighbours lie in stretches that are whole layers of cells apart, so the high bits count. */
    Line& line = lines_[(slot + (slot >> 5) * 2654435761u / (1u << 20) * 32u) % size];
    if (line.slot != slot) hand_over(line, slot);
    line.force = scalar::force_sum(line.force, force);
  }

 private:
  struct Line {
    Force force = {0, 0, 0};
    u32 slot = NEVER;
  };

  static constexpr u32 size = 8192;

  HWY_NOINLINE void hand_over(Line& line, u32 next) {
    if (line.slot != NEVER) scalar::add_force(sums_ + line.slot, line.force);
    line = {.slot = next};
  }

  Force* sums_;
  std::vector<Line> lines_;
};
