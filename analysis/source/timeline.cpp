#include "source/timeline.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "formats/text.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

/// Returns the numbers between colons, of which any may be left out, or nothing if an item is not a
/// number.
std::vector<std::optional<double>> colon_parts(std::string_view text) {
  std::vector<std::optional<double>> parts;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(':', begin), text.size());
    const std::string_view word = trimmed(text.substr(begin, end - begin));
    parts.push_back(parse_number(word));
    if (!word.empty() && !parts.back()) return {};
    begin = end + 1;
  }
  return parts;
}

/// Other programs store times as float32.
double rounding_of(double time, double spacing) {
  return std::min(0x1p-22 * std::abs(time), 0.1 * spacing);
}

bool same_gap(double gap, double first, double time) {
  return std::abs(gap - first) <= 1e-4 * first + rounding_of(time, first);
}

constexpr std::string_view how_to_choose = "Choose a part with --stage, --time or --frames";

constexpr std::string_view how_to_time =
    "Give --timestep, the time of a step, or of a frame if the file has no steps";

void require_frames(const Timeline& timeline, std::span<const u64> frames, std::size_t fewest) {
  if (timeline.kind == Timeline::Times::missing) require_times(timeline);
  if (timeline.kind == Timeline::Times::steps)
    warn(fmt::format("the file has no times, so time is counted in steps. {}", how_to_time));
  if (frames.size() >= fewest) return;
  throw InputError(
      fmt::format("this needs at least {} frames or rows, and it has {}{}", fewest, frames.size(),
                  timeline.size() == 1 ? ", as a deck or a run with no trajectory does" : ""));
}

u32 stage_index(const Timeline& timeline, const std::string& wanted) {
  if (timeline.stage_of.empty())
    throw InputError("this file does not record stages. Choose with --frames or --time");
  std::vector<std::string> names(timeline.stages.size());
  std::ranges::transform(timeline.stages, names.begin(), &Stage::name);
  if (const auto named = std::ranges::find(names, wanted); named != names.end())
    return static_cast<u32>(named - names.begin());
  for (u32 index = 0; index < names.size(); ++index) {
    if (std::to_string(index) == wanted) return index;
  }
  throw InputError(
      fmt::format("there is no stage '{}'. The stages are: {}", wanted, fmt::join(names, ", ")));
}

std::vector<u64> sliced(const std::vector<u64>& frames, const std::string& text) {
  const std::vector<std::optional<double>> parts = colon_parts(text);
  const auto whole = [](std::optional<double> part) { return !part || *part == std::floor(*part); };
  const double stride = parts.size() == 3 ? parts[2].value_or(1) : 1;
  if (trimmed(text).empty() || parts.empty() || parts.size() > 3 ||
      !std::ranges::all_of(parts, whole) || stride < 1) {
    throw InputError(fmt::format(
        "'{}' is not a frame or a range of frames. Give N or START:STOP:STEP, such as 10: or ::5",
        text));
  }
  const auto count = static_cast<double>(frames.size());
  const auto from_start = [&](double index) { return index < 0 ? index + count : index; };
  const double start = from_start(parts[0].value_or(0));
  const double stop = parts.size() == 1 ? start + 1 : from_start(parts[1].value_or(count));
  const auto clamped = [&](double index) {
    return static_cast<u64>(std::clamp(index, 0.0, count));
  };
  std::vector<u64> kept;
  for (u64 index = clamped(start); index < clamped(stop); index += clamped(stride))
    kept.push_back(frames[index]);
  if (kept.empty()) {
    throw InputError(fmt::format(
        "there is no frame {}: there are {} to choose from, counted from 0", text, frames.size()));
  }
  return kept;
}

}  // namespace

void Timeline::set_stages(std::vector<Stage> run) {
  stages = std::move(run);
  if (stages.empty()) return;
  std::vector<i64> ends;
  i64 end = 0;
  for (const Stage& stage : stages) ends.push_back(end += static_cast<i64>(stage.steps));
  ends.pop_back();
  stage_of.clear();
  for (const i64 step : steps) {
    auto stage = static_cast<u32>(std::ranges::lower_bound(ends, step) - ends.begin());
    // A step has one frame, which is taken after any instantaneous stages at that step.
    while (stage < ends.size() && ends[stage] == step && stages[stage + 1].instant()) ++stage;
    stage_of.push_back(stage);
  }
}

void require_times(const Timeline& timeline) {
  if (timeline.kind != Timeline::Times::known)
    throw InputError(fmt::format("this needs times, which the file lacks. {}", how_to_time));
}

Interval parse_interval(const std::string& text, std::string_view option) {
  if (text.empty()) return {};
  const std::vector<std::optional<double>> parts = colon_parts(text);
  if (parts.size() != 2 || parts[0].value_or(-HUGE_VAL) > parts[1].value_or(HUGE_VAL)) {
    throw InputError(fmt::format(
        "{} takes two bare numbers, the lower first, as in 10:50, not '{}'", option, text));
  }
  return {parts[0].value_or(-HUGE_VAL), parts[1].value_or(HUGE_VAL)};
}

std::vector<u64> choose_frames(const Timeline& timeline, const FrameChoice& choice,
                               const std::function<bool(u64)>& usable) {
  const Interval time = parse_interval(choice.time, "--time");
  if (!choice.time.empty()) require_times(timeline);
  const bool any_stage = choice.stage.empty();
  const u32 stage = any_stage ? 0 : stage_index(timeline, choice.stage);
  std::vector<u64> frames;
  for (u64 frame = 0; frame < timeline.size(); ++frame) {
    const double at = timeline.times[frame];
    const double neighbor =
        timeline.size() > 1 ? timeline.times[frame > 0 ? frame - 1 : 1] : HUGE_VAL;
    const double rounding = rounding_of(at, std::abs(at - neighbor));
    if (at + rounding >= time.low && at - rounding <= time.high &&
        (any_stage || timeline.stage_of[frame] == stage) && (!usable || usable(frame)))
      frames.push_back(frame);
  }
  if (frames.empty()) {
    throw InputError(fmt::format(
        "nothing was recorded in that stage or time. The record goes from time {:g} to {:g}",
        timeline.times.front(), timeline.times.back()));
  }
  return choice.frames.empty() ? frames : sliced(frames, choice.frames);
}

std::vector<u64> thinned(std::span<const u64> frames, std::size_t most) {
  const std::size_t stride = divide_up(frames.size(), most);
  std::vector<u64> kept;
  for (std::size_t index = (frames.size() - 1) % stride; index < frames.size(); index += stride)
    kept.push_back(frames[index]);
  return kept;
}

std::size_t spacing_period(const Timeline& timeline, std::span<const u64> frames,
                           std::size_t fewest) {
  require_frames(timeline, frames, fewest);
  const auto time = [&](std::size_t index) { return timeline.times[frames[index]]; };
  const auto gap = [&](std::size_t index) { return time(index) - time(index - 1); };
  for (std::size_t index = 1; index < frames.size(); ++index) {
    if (!(gap(index) > 0))
      throw InputError(
          fmt::format("the time does not advance at {:g}. {}", time(index), how_to_choose));
  }
  for (std::size_t period = 1;; ++period) {
    std::size_t index = period + 1;
    while (index < frames.size() &&
           same_gap(gap(index), gap((index - 1) % period + 1), time(index)))
      ++index;
    if (index == frames.size()) return period;
  }
}

double even_spacing(const Timeline& timeline, std::span<const u64> frames, std::size_t fewest) {
  require_frames(timeline, frames, fewest);
  const auto time = [&](std::size_t index) { return timeline.times[frames[index]]; };
  const double first = time(1) - time(0);
  for (std::size_t index = 1; index < frames.size(); ++index) {
    const double gap = time(index) - time(index - 1);
    if (gap > 0 && same_gap(gap, first, time(index))) continue;
    throw InputError(fmt::format(
        "this needs even steps in time, but they begin as {:g} and are {:g} before time {:g}. {}",
        first, gap, time(index), how_to_choose));
  }
  return (time(frames.size() - 1) - time(0)) / static_cast<double>(frames.size() - 1);
}

std::vector<Stage> stages_between(const Timeline& timeline, std::span<const u64> frames) {
  std::vector<Stage> stages;
  if (timeline.stage_of.empty()) return stages;
  for (u32 index = timeline.stage_of[frames.front()]; index <= timeline.stage_of[frames.back()];
       ++index) {
    const Stage& stage = timeline.stages[index];
    // A run that Python has taken past its end has made its last stage longer.
    if (stage.steps > 0 &&
        (static_cast<i64>(stage.first_step + stage.steps) > timeline.steps[frames.front()] ||
         index == timeline.stage_of[frames.back()]))
      stages.push_back(stage);
  }
  return stages;
}

void refuse_unless(bool anyway, const std::string& cause) {
  if (!anyway) throw InputError(cause + ". To go on all the same, give --anyway");
  warn(cause);
}

void require_no_jumps(const Timeline& timeline, u64 first, u64 last, bool anyway) {
  if (timeline.stage_of.empty() || first == last) return;
  for (u32 index = timeline.stage_of[first]; index <= timeline.stage_of[last]; ++index) {
    if (timeline.stages[index].swaps)
      return refuse_unless(
          anyway, fmt::format("in stage '{}' atoms trade places by Monte Carlo, which is no motion "
                              "of theirs. Choose a stage without swaps",
                              timeline.stages[index].name));
    if (timeline.stages[index].exchange_every == 0) continue;
    return refuse_unless(
        anyway,
        fmt::format("in stage '{}' this run exchanges its atoms with other runs, so it holds "
                    "no one motion. Choose a stage without exchange, or run without it",
                    timeline.stages[index].name));
  }
}

void warn_of_friction(const Timeline& timeline, std::span<const u64> frames) {
  for (const Stage& stage : stages_between(timeline, frames)) {
    if (!stage.has(&Thermostat::has_friction)) continue;
    return warn(
        fmt::format("stage '{}' has a Langevin thermostat, whose friction alters the motion. "
                    "For transport coefficients, use a stage without one",
                    stage.name));
  }
}

}  // namespace lockstep
