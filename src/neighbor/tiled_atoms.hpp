#pragma once

#include "cpu/language.hpp"
#include "device/buffer.hpp"

namespace lockstep {

/// The atoms of each tile, as a list that has tiles leaves them. The mesh goes by these.
class TiledAtoms {
 public:
  virtual ~TiledAtoms() = default;

  virtual const Buffer<kernel::Tile>& tiles() const = 0;
  /// Only their slots may be read.
  virtual const Buffer<kernel::TileRow>& rows() const = 0;
  /// Only its `tiles` and its `rows` may be read.
  virtual kernel::TileRoom tile_room() const = 0;
};

}  // namespace lockstep
