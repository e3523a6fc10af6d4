// A deck on its way from another program's files to its text.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/integers.hpp"
#include "formats/problems.hpp"

namespace lockstep::import {

/// A key with its value as YAML. A value of several lines is a block.
struct Line {
  std::string key, value;
  std::string remark;  ///< It says how the line differs from the setting that it stands for.
};
using Lines = std::vector<Line>;

/// A temperature at some steps into a stage. It is linear between them.
using Schedule = std::vector<std::pair<double, double>>;

struct Bath {
  std::string type, group, tau;
  Schedule temperatures;
};

/// What one input file asks for.
struct StageDraft {
  std::string source;  ///< The file's name.
  bool minimizes = false;
  u64 steps = 0;
  /// What a deck has only once, by the section that it goes into.
  Lines system, forces, top;
  Lines opening;  ///< These act once, as the stage begins.
  Lines keys;
  std::vector<Bath> baths;
  std::string bath_remark;
  u64 thermo_every = 0, frames_every = 0;
  std::set<std::string> fields;
  std::string frame_group;
  std::vector<u64> seeds;
  std::vector<std::string> remarks;
  std::vector<std::string> unneeded;  ///< The settings that have no bearing on the physics.
};

struct DeckDraft {
  std::string title;
  Lines system;
  std::map<std::string, std::string> groups;
  std::vector<StageDraft> stages;

  /// Returns the group's name in the deck.
  std::string add_group(std::string name, const std::string& value);
};

struct DeckText {
  std::string text;
  std::vector<std::string> remarks;  ///< Each once.
};

/// Throws InputError if stages differ in what a deck has only once.
DeckText write_deck(const DeckDraft& draft);

/// Any text as a YAML scalar.
std::string yaml_scalar(const std::string& text);
std::string yaml_list(const std::vector<std::string>& items);
/// A number with no more digits than people type, and any unit.
std::string amount(double value, std::string_view unit = "");

}  // namespace lockstep::import
