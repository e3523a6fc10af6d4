// When the frames of a trajectory or the rows of a table are, and choosing among them.
#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/protocol.hpp"

namespace lockstep {

struct Timeline {
  std::vector<i64> steps;
  std::vector<double> times;
  std::vector<u32> stage_of;  ///< This is empty if the stages are not known.
  std::vector<Stage> stages;
  /// In a file with no times, the steps stand in for them. That will not do if times have a unit.
  enum class Times { known, steps, missing } kind = Times::known;

  u64 size() const { return steps.size(); }
  /// A step on the border of two stages belongs to the one that ends there.
  void set_stages(std::vector<Stage> run);
};

/// The choice as it was typed. `frames` counts among the frames that `stage` and `time` leave.
struct FrameChoice {
  std::string frames;  ///< This is N or START:STOP:STEP, as in Python.
  std::string time;    ///< This is FROM:TO, with both ends included.
  std::string stage;   ///< This is a name or an index.
};

/// Returns the chosen frames in ascending order. Only `usable` frames count. Throws InputError if
/// that leaves none.
std::vector<u64> choose_frames(const Timeline& timeline, const FrameChoice& choice,
                               const std::function<bool(u64)>& usable = {});

/// Refuses a file whose steps stand in for its times.
void require_times(const Timeline& timeline);

/// Keeps at most so many frames, evenly spaced and including the last.
std::vector<u64> thinned(std::span<const u64> frames, std::size_t most);

/// Returns the number of frames after which the intervals of time repeat, which is 1 if they are
/// even. Throws InputError if time does not advance, or for too few frames.
std::size_t spacing_period(const Timeline& timeline, std::span<const u64> frames,
                           std::size_t fewest);

/// Returns the time from each frame to the next. Throws InputError if it varies, or for too few
/// frames.
double even_spacing(const Timeline& timeline, std::span<const u64> frames, std::size_t fewest);

/// Returns the stages that take steps between the first and the last of these frames.
std::vector<Stage> stages_between(const Timeline& timeline, std::span<const u64> frames);

/// Throws InputError for a result that would be wrong, or with `anyway` only warns of it.
void refuse_unless(bool anyway, const std::string& cause);

/// Refuses to follow atoms from one frame to another if replica exchange or swaps may make them
/// jump.
void require_no_jumps(const Timeline& timeline, u64 first, u64 last, bool anyway);

/// Warns if a thermostat has altered the motion in these frames.
void warn_of_friction(const Timeline& timeline, std::span<const u64> frames);

struct Interval {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
};

/// Reads LOW:HIGH, of which one may be left out. Throws an InputError that names the option.
Interval parse_interval(const std::string& text, std::string_view option);

}  // namespace lockstep
