/* The mesh's transforms along one axis at a time. A group takes LINES lines. */
#include "forces/pme/gpu/mesh_lines.h"

#define STRIDE (LINES | 1u)

FUNCTION Lines lines_in(LOCAL uint4* scratch, GLOBAL const MeshWave* waves, u32 points) {
  LOCAL Complex* first = (LOCAL Complex*)(scratch + points);
  const Lines lines = {roots_in(scratch, waves, points), first, first + points * STRIDE, points,
                       LINES};
  return lines;
}

STARTS_EARLY(transform_charges)
GROUP_KERNEL void transform_charges(TRANSFORM_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  await_earlier_launches();
  mesh = with_known_sizes(mesh);
  const u32 first = 2u * LINES * GROUP, rows = min(mesh.y * mesh.z - first, 2u * LINES);
  const u32 kept = mesh.x / 2u + 1u;
  const Lines lines =
      transformed_charges(TRANSFORM_ARGUMENTS, lines_in(scratch, waves, mesh.x), first, rows);
  FOR_OWN(item, kept * LINES) {
    const u32 line = item / kept, k = item % kept, row = 2u * line;
    Complex both[2];
    split_mode(lines, line, k, both);
    GLOBAL uint2* mode = modes_of(spectrum, mesh) + (first + row) * kept + k;
    store_mode(mode, row < rows, both[0]);
    store_mode(mode + kept, row + 1u < rows, both[1]);
  }
}

STARTS_EARLY(transform_potential)
GROUP_KERNEL void transform_potential(TRANSFORM_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  await_earlier_launches();
  mesh = with_known_sizes(mesh);
  const Lines lines = lines_in(scratch, waves, mesh.x);
  const u32 rows = mesh.y * mesh.z, first = 2u * LINES * GROUP, kept = mesh.x / 2u + 1u;
  FOR_FOURS(some, kept * LINES) {
    Complex a[4], b[4];
    FOR_TURNS(turn, item, some) {
      const u32 row = first + item / kept * 2u;
      GLOBAL const uint2* mode = modes_of(spectrum, mesh) + row * kept + item % kept;
      a[turn] = load_mode(mode, item < kept * LINES && row < rows);
      b[turn] = load_mode(mode + kept, item < kept * LINES && row + 1u < rows);
    }
    FOR_TURNS(turn, item, some) {
      if (item < kept * LINES) join_modes(lines, item / kept, item % kept, a[turn], b[turn]);
    }
  }
  store_potential(potential, mesh, transformed(lines), first, rows - first);
}

/* A line of the spectrum. A group is a multiple of LINES, so a thread's items keep to one. */
typedef struct Strand {
  GLOBAL uint2* first;
  u32 step;
  bool present;
} Strand;

FUNCTION u32 place_in_lines(u32 item) { return item / LINES * STRIDE + MEMBER % LINES; }

FUNCTION void load_strand(Lines lines, Strand strand, bool exchange) {
  const u32 count = lines.points * LINES;
  FOR_FOURS(some, count) {
    Complex z[4];
    FOR_TURNS(turn, item, some) {
      z[turn] =
          load_mode(strand.first + item / LINES * strand.step, strand.present && item < count);
    }
    FOR_TURNS(turn, item, some) {
      if (item < count) lines.now[place_in_lines(item)] = exchange ? exchanged(z[turn]) : z[turn];
    }
  }
}

FUNCTION void store_strand(Lines lines, Strand strand, bool exchange) {
  FOR_OWN(item, lines.points * LINES) {
    const Complex z = lines.now[place_in_lines(item)];
    store_mode(strand.first + item / LINES * strand.step, strand.present,
               exchange ? exchanged(z) : z);
  }
}

STARTS_EARLY(transform_along_y)
GROUP_KERNEL void transform_along_y(TRANSFORM_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  await_earlier_launches();
  mesh = with_known_sizes(mesh);
  const Lines lines = lines_in(scratch, waves + mesh.x, mesh.y);
  const u32 kept = mesh.x / 2u + 1u, line = GROUP * LINES + MEMBER % LINES;
  const Strand strand = {modes_of(spectrum, mesh) + line / kept * mesh.y * kept + line % kept, kept,
                         line < kept * mesh.z};
  load_strand(lines, strand, inverse != 0u);
  store_strand(transformed(lines), strand, inverse != 0u);
}

FUNCTION Mode mode_of(BoxMatrix inverse_box, float strength, MeshShape mesh, MeshWave x, MeshWave y,
                      MeshWave z) {
  const Vector numbers = {x.number, y.number, z.number};
  return mode_at(inverse_box, numbers, x.weight * y.weight * z.weight, strength, mesh.damping);
}

/* Along z: there, from charges to the potential, and back. */
STARTS_EARLY(convolve_along_z)
GROUP_KERNEL void convolve_along_z(TRANSFORM_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  await_earlier_launches();
  mesh = with_known_sizes(mesh);
  Lines lines = lines_in(scratch, waves + mesh.x + mesh.y, mesh.z);
  const u32 kept = mesh.x / 2u + 1u, line = GROUP * LINES + MEMBER % LINES;
  const Strand strand = {modes_of(spectrum, mesh) + line, kept * mesh.y, line < kept * mesh.y};
  const MeshWave x = waves[line % kept], y = waves[mesh.x + (strand.present ? line / kept : 0u)];
  const BoxMatrix box = box_of(replicas + REPLICA);
  load_strand(lines, strand, false);
  const BoxMatrix inverse_box = inverse_of(box, 1.0f);
  const float strength = strength_in(box, mesh);
  lines = transformed(lines);

  if (pass.actions & TALLY && MEMBER < LINES && strand.present) {
    ModeVirial sum = {0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
#pragma unroll 2
    for (u32 point = 0u; point < mesh.z; ++point) {
      sum = plus_mode(sum, mode_of(inverse_box, strength, mesh, x, y, lines.roots[point]),
                      lines.now[point * STRIDE + MEMBER], mesh.damping);
    }
    const float parts[6] = {sum.xx, sum.yy, sum.zz, sum.xy, sum.xz, sum.yz};
    add_to_tensor(stripes, REPLICA * pass.total_count + TOTAL_VIRIAL, line,
                  plus_line(empty_tensor(), replicas + REPLICA, mesh, line % kept, parts));
  }
  FOR_OWN(item, mesh.z * LINES) {
    const float influence =
        mode_of(inverse_box, strength, mesh, x, y, lines.roots[item / LINES]).influence;
    const Complex z = lines.now[place_in_lines(item)];
    lines.spare[place_in_lines(item)] = complex_of(influence * z.im, influence * z.re);
  }
  store_strand(transformed(swapped(lines)), strand, true);
}
