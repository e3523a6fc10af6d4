#include "cli/terminal.hpp"
#include "measure/conformation.hpp"
#include "measure/selection.hpp"
#include "measure/wigner_seitz.hpp"

namespace lockstep {
namespace {

void list_defect(std::vector<Column>& list, const Snapshot& frame, Defect defect,
                 const std::string& species, const std::string& atom, Vec3 place) {
  auto column = list.begin();
  for (const double number : {static_cast<double>(frame.step), frame.time})
    column++->numbers.push_back(number);
  for (const std::string& text :
       {std::string(defect_kinds[static_cast<std::size_t>(defect)].name), species, atom})
    column++->texts.push_back(text);
  for (const double number : {place.x, place.y, place.z}) column++->numbers.push_back(number);
}

}  // namespace

Result point_defects(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  const Selection sample(trajectory, settings);
  const WignerSeitz sites(trajectory, settings.superposition, settings.atoms);
  Result result = time_series(contents, sample.frames, "number of defects");
  if (contents.timeline.size() == 1 && contents.timeline.steps[0] == 0 &&
      !contents.timeline.stages.empty() && settings.superposition.reference.empty())
    warn(
        "this run has only its first frame, which is compared with itself. For its last state, "
        "analyse its checkpoint, with the run as --reference");
  if (!settings.list.empty())
    result.list = {{"step"}, {"time"}, {"defect"}, {"species"}, {"atom"}, {"x"}, {"y"}, {"z"}};

  std::array<std::vector<double>, defect_kinds.size()> counts;
  Progress progress("defects", sample.frames.size());
  for (const u64 index : sample.frames) {
    const Snapshot frame = trajectory.read(index);
    const PointDefects found = sites.defects_of(index, frame);
    for (std::vector<double>& series : counts) series.push_back(0);
    const auto add = [&](Defect defect, const std::string& species, const std::string& atom,
                         Vec3 place) {
      ++counts[static_cast<std::size_t>(defect)].back();
      if (!result.list.empty()) list_defect(result.list, frame, defect, species, atom, place);
    };
    for (const auto& [place, species] : found.vacancies) add(Defect::vacancy, species, "", place);
    for (const u32 atom : sample.atoms) {
      if (found.of_atom[atom] != Defect::lattice)
        add(found.of_atom[atom], contents.species[contents.species_of[atom]],
            std::to_string(contents.number_of(atom)), frame.cell.wrapped(frame.positions[atom]));
    }
    progress.advance();
  }

  const std::vector<double> times = result.column("time").numbers;
  Panel& panel = result.figure.panels.front();
  panel.level = 0;
  for (const Defect defect : {Defect::vacancy, Defect::interstitial, Defect::antisite}) {
    const Category& kind = defect_kinds[static_cast<std::size_t>(defect)];
    const std::vector<double>& series = counts[static_cast<std::size_t>(defect)];
    result.table.push_back({kind.label, series});
    result.findings.push_back({kind.label, {series.back()}});
    // There are often as many interstitials as vacancies, and both curves must show.
    const Stroke stroke = defect == Defect::interstitial && times.size() > 1
                              ? Stroke::dashed
                              : stroke_for(times.size());
    if (defect != Defect::antisite || std::ranges::max(series) > 0)
      panel.curves.push_back({kind.label, times, series, {}, stroke, kind.color});
  }
  result.findings.push_back(
      {"vacancies_max", {std::ranges::max(result.column("vacancies").numbers)}});
  return result;
}

}  // namespace lockstep
