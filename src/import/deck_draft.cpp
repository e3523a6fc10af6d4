#include "import/deck_draft.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <utility>

#include "formats/text.hpp"

namespace lockstep::import {
namespace {

double temperature_at(const Schedule& schedule, double step, bool just_after) {
  const auto next = std::ranges::find_if(schedule, [&](const auto& point) {
    return just_after ? point.first > step : point.first >= step;
  });
  if (next == schedule.begin()) return next->second;
  const auto [time, temperature] = *(next - 1);
  if (next == schedule.end()) return temperature;
  return std::lerp(temperature, next->second, (step - time) / (next->first - time));
}

Line thermostat_line(const StageDraft& stage, u64 first, u64 end) {
  std::vector<std::string> items;
  for (const Bath& bath : stage.baths) {
    const double from = temperature_at(bath.temperatures, static_cast<double>(first), true);
    const double to = temperature_at(bath.temperatures, static_cast<double>(end), false);
    items.push_back(fmt::format(
        "{{type: {}, {}temperature: {}, tau: {}}}", bath.type,
        bath.group == "all" ? "" : "group: " + bath.group + ", ",
        from == to ? amount(from, "K")
                   : fmt::format("{{from: {}, to: {}}}", amount(from, "K"), amount(to, "K")),
        bath.tau));
  }
  return {"thermostat",
          items.size() == 1 ? items[0] : fmt::format("- {}", fmt::join(items, "\n- ")),
          stage.bath_remark};
}

/// A stage has one ramp, so a schedule with corners takes several.
std::set<u64> corners_of(const StageDraft& stage) {
  std::set<u64> ends = {stage.steps};
  for (const Bath& bath : stage.baths) {
    for (const auto& point : bath.temperatures) {
      const double step = std::round(point.first);
      if (step > 0 && step < static_cast<double>(stage.steps)) ends.insert(static_cast<u64>(step));
    }
  }
  return ends;
}

class DeckWriter {
 public:
  explicit DeckWriter(const DeckDraft& draft) : draft_(draft) {
    const auto moving = std::ranges::find(draft.stages, false, &StageDraft::minimizes);
    lead_ = moving != draft.stages.end() ? &*moving : &draft.stages.front();
  }

  DeckText write() {
    comment(draft_.title, "");
    result_.text += "units: real\n";
    add_seed();
    result_.text += "system:\n";
    add(draft_.system, "  ");
    add(lead_->system, "  ");
    result_.text += "forces:\n  - type: topology\n";
    add(lead_->forces, "    ");
    add(lead_->top, "");
    if (!draft_.groups.empty()) result_.text += "groups:\n";
    for (const auto& [name, value] : draft_.groups) add({{yaml_scalar(name), value}}, "  ");
    add_output();
    result_.text += "run:\n";
    for (const StageDraft& stage : draft_.stages) add_stage(stage);
    problems_.throw_if_any();
    return std::move(result_);
  }

 private:
  void comment(const std::string& text, const std::string& indent) {
    constexpr std::size_t width = 100;
    std::string line;
    for (const std::string_view word : split(text, " \t\r\n")) {
      if (!line.empty() && indent.size() + line.size() + word.size() + 2 > width)
        result_.text += indent + '#' + std::exchange(line, "") + '\n';
      line += ' ';
      line += word;
    }
    if (!line.empty()) result_.text += indent + '#' + line + '\n';
  }

  void remark(const std::string& text, const std::string& indent) {
    comment(text, indent);
    if (!text.empty() && std::ranges::count(result_.remarks, text) == 0)
      result_.remarks.push_back(text);
  }

  void add(const Lines& lines, const std::string& indent) {
    for (const Line& line : lines) {
      remark(line.remark, indent);
      const std::vector<std::string_view> rows = split(line.value, "\n");
      result_.text += indent + line.key + ':';
      for (const std::string_view row : rows)
        result_.text += fmt::format("{}{}", rows.size() > 1 ? '\n' + indent + "  " : " ", row);
      result_.text += '\n';
    }
  }

  void add_seed() {
    std::vector<u64> seeds;
    for (const StageDraft& stage : draft_.stages)
      std::ranges::copy(stage.seeds, std::back_inserter(seeds));
    if (seeds.empty()) seeds = {1};
    if (std::ranges::count(seeds, seeds[0]) < std::ssize(seeds))
      remark(
          "The files have several seeds. A deck has one for all its random numbers, so this is the "
          "first.",
          "");
    result_.text += fmt::format("seed: {}  # The same seed gives the same run.\n", seeds[0]);
  }

  void add_output() {
    std::set<std::string> fields = {"position"}, groups;
    for (const StageDraft& stage : draft_.stages) {
      fields.insert(stage.fields.begin(), stage.fields.end());
      if (stage.frames_every > 0) groups.insert(stage.frame_group);
    }
    const bool one_group = groups.size() == 1 && !groups.begin()->empty();
    const Line frames = {
        "trajectory",
        groups.empty() ? "false"
                       : fmt::format("{{fields: [{}]{}}}", fmt::join(fields, ", "),
                                     one_group ? ", group: " + *groups.begin() : ""),
        groups.size() > 1 ? "The stages write different atoms, so the trajectory has all." : ""};
    has_frames_ = !groups.empty();
    result_.text += "output:\n";
    add({{"thermo", "{columns: [density]}"}, frames}, "  ");
  }

  /// A minimisation only prepares the run, so it can do with the forces of the dynamics.
  void compare_with_lead(const StageDraft& stage) {
    std::map<std::string, std::array<std::string, 2>> values;
    for (std::size_t side = 0; side < 2; ++side) {
      const StageDraft& own = side == 0 ? stage : *lead_;
      for (const Lines* lines : {&own.system, &own.forces, &own.top}) {
        for (const Line& line : *lines) values[line.key][side] = line.value;
      }
    }
    std::erase_if(values, [](const auto& one) { return one.second[0] == one.second[1]; });
    if (values.empty()) return;
    std::vector<std::string> keys;
    std::string differences;
    const auto shown = [](const std::string& value) {
      return value.empty() ? "none" : fmt::to_string(fmt::join(split(value, "\n"), ", "));
    };
    for (const auto& [key, both] : values) {
      keys.push_back(key);
      differences += fmt::format("\n  {}: {}, against {}", key, shown(both[0]), shown(both[1]));
    }
    if (stage.minimizes)
      return remark(fmt::format("{} minimises with the force field of {}, and not with its own {}.",
                                stage.source, lead_->source, fmt::join(keys, ", ")),
                    "  ");
    problems_.add({stage.source},
                  fmt::format("its force field is not that of {}, and a deck has only one. Make "
                              "the files agree, or import them apart and start the later run from "
                              "the earlier one's checkpoint.h5. They differ in:{}",
                              lead_->source, differences));
  }

  std::string new_name(const StageDraft& stage) {
    const std::string stem = std::filesystem::path(stage.source).stem();
    std::string name = stem;
    for (int number = 2; !names_.insert(name).second; ++number)
      name = fmt::format("{}-{}", stem, number);
    return name;
  }

  void add_stage(const StageDraft& stage) {
    if (&stage != &draft_.stages.front()) result_.text += '\n';
    if (!stage.unneeded.empty())
      comment(fmt::format("These settings of {} do not change the physics, and are not needed: {}.",
                          stage.source, fmt::join(stage.unneeded, ", ")),
              "  ");
    for (const std::string& text : stage.remarks) remark(text, "  ");
    compare_with_lead(stage);
    u64 first = 0;
    for (const u64 end : corners_of(stage)) {
      result_.text += fmt::format("  - name: {}\n", yaml_scalar(new_name(stage)));
      if (!stage.minimizes) add({{"steps", std::to_string(end - first)}}, "    ");
      if (first == 0) add(stage.opening, "    ");
      if (!stage.baths.empty()) add({thermostat_line(stage, first, end)}, "    ");
      add(stage.keys, "    ");
      std::vector<std::string> outputs;
      if (stage.thermo_every > 0)
        outputs.push_back(fmt::format("thermo: {{every: {}}}", stage.thermo_every));
      if (stage.frames_every > 0) {
        outputs.push_back(fmt::format("trajectory: {{every: {}}}", stage.frames_every));
      } else if (has_frames_) {
        outputs.emplace_back("trajectory: false");
      }
      if (!stage.minimizes && !outputs.empty())
        add({{"output", fmt::format("{{{}}}", fmt::join(outputs, ", "))}}, "    ");
      first = end;
    }
  }

  const DeckDraft& draft_;
  const StageDraft* lead_;
  bool has_frames_ = false;
  std::set<std::string> names_;
  Problems problems_;
  DeckText result_;
};

}  // namespace

std::string DeckDraft::add_group(std::string name, const std::string& value) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  while (name == "all" || groups.try_emplace(name, value).first->second != value) name += '_';
  return name;
}

DeckText write_deck(const DeckDraft& draft) { return DeckWriter(draft).write(); }

std::string yaml_scalar(const std::string& text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("._/=+-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!text.empty() && text[0] != '-' && lowercase(text) != "null" &&
      std::ranges::all_of(text, plain))
    return text;
  std::string quoted = "\"";
  for (const char c : text) quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return quoted + '"';
}

std::string yaml_list(const std::vector<std::string>& items) {
  std::vector<std::string> scalars(items.size());
  std::ranges::transform(items, scalars.begin(), yaml_scalar);
  return fmt::format("[{}]", fmt::join(scalars, ", "));
}

std::string amount(double value, std::string_view unit) {
  return fmt::format("{:.8g}{}{}", value, unit.empty() ? "" : " ", unit);
}

}  // namespace lockstep::import
