#pragma once

#include "source/trajectory.hpp"

namespace lockstep {

/// The chains of a system. If the atoms' labels name none, each molecule is a chain.
struct ChainTable {
  explicit ChainTable(const Contents& contents);

  std::vector<u32> of;  ///< This has the chain of each atom.
  std::vector<std::string> names;
};

}  // namespace lockstep
