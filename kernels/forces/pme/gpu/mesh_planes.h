/* A small mesh's transforms along x and y in one launch. A group takes a plane, which has an even
   number of rows. */
#include "forces/pme/gpu/mesh_lines.h"

/* The two share their memory. */
typedef struct Plane {
  Lines along_x, along_y;
} Plane;

FUNCTION Plane plane_in(LOCAL uint4* scratch, GLOBAL const MeshWave* waves, MeshShape mesh) {
  const u32 kept = mesh.x / 2u + 1u;
  LOCAL MeshWave* roots = roots_in(scratch, waves, mesh.x + mesh.y);
  LOCAL Complex* first = (LOCAL Complex*)(scratch + mesh.x + mesh.y);
  LOCAL Complex* second = first + PLANE_POINTS(mesh.x, mesh.y);
  const Plane plane = {{roots, first, second, mesh.x, mesh.y / 2u},
                       {roots + mesh.x, first, second, mesh.y, kept}};
  return plane;
}

/* Gives `lines` the memory that `done` has to spare. */
FUNCTION Lines following(Lines lines, Lines done) {
  lines.now = done.spare;
  lines.spare = done.now;
  return lines;
}

STARTS_EARLY(transform_charge_planes)
GROUP_KERNEL void transform_charge_planes(TRANSFORM_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  await_earlier_launches();
  mesh = with_known_sizes(mesh);
  const Plane plane = plane_in(scratch, waves, mesh);
  const Lines along_x =
      transformed_charges(TRANSFORM_ARGUMENTS, plane.along_x, GROUP * mesh.y, mesh.y);
  Lines along_y = following(plane.along_y, along_x);
  const u32 kept = along_y.count;
  FOR_OWN(item, kept * along_x.count) {
    const u32 line = item / kept, k = item % kept;
    Complex both[2];
    split_mode(along_x, line, k, both);
    *point_in(along_y, k, 2u * line) = both[0];
    *point_in(along_y, k, 2u * line + 1u) = both[1];
  }
  along_y = transformed(along_y);
  GLOBAL uint2* modes = modes_of(spectrum, mesh) + GROUP * mesh.y * kept;
  FOR_OWN(item, kept * mesh.y)
  store_mode(modes + item, true, *point_in(along_y, item % kept, item / kept));
}

STARTS_EARLY(transform_potential_planes)
GROUP_KERNEL void transform_potential_planes(TRANSFORM_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  await_earlier_launches();
  mesh = with_known_sizes(mesh);
  const Plane plane = plane_in(scratch, waves, mesh);
  const u32 kept = plane.along_y.count, count = kept * mesh.y;
  GLOBAL const uint2* modes = modes_of(spectrum, mesh) + GROUP * count;
  FOR_FOURS(some, count) {
    Complex z[4];
    FOR_TURNS(turn, item, some) z[turn] = load_mode(modes + item, item < count);
    FOR_TURNS(turn, item, some) {
      if (item < count) *point_in(plane.along_y, item % kept, item / kept) = exchanged(z[turn]);
    }
  }
  const Lines along_y = transformed(plane.along_y), along_x = following(plane.along_x, along_y);
  FOR_OWN(item, kept * along_x.count) {
    const u32 line = item / kept, k = item % kept;
    join_modes(along_x, line, k, exchanged(*point_in(along_y, k, 2u * line)),
               exchanged(*point_in(along_y, k, 2u * line + 1u)));
  }
  store_potential(potential, mesh, transformed(along_x), GROUP * mesh.y, mesh.y);
}
