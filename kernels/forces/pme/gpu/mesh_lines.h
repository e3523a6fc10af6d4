/* Transforms of lines of the mesh in local memory. The lines lie side by side, with a gap that
   keeps a line's points on different banks. The spectrum has the modes 0 to x / 2 along x, which is
   fastest, then y and z. */

// clang-format off
#include "forces/pme/layout.h"
#include "forces/pme/fourier.h"
#include "forces/pme/ewald.h"
#include "forces/pme/mesh.h"
// clang-format on

/* The host may define the sizes, so that loops unroll and divisions become products. */
FUNCTION MeshShape with_known_sizes(MeshShape mesh) {
#ifdef MESH_SIZES
  const u32 sizes[] = {MESH_SIZES};
  mesh.x = sizes[0];
  mesh.y = sizes[1];
  mesh.z = sizes[2];
  mesh.row = sizes[3];
#endif
  return mesh;
}

/* A thread's part of the items from 0 to `count`. */
#define FOR_OWN(item, count)                                                                       \
  UNROLLED                                                                                         \
  for (u32 before = 0u, item = MEMBER; before < (count); before += GROUP_SIZE, item += GROUP_SIZE) \
    if (item < (count))

/* The same, four at a time, so that a thread can start four loads before it waits for one. */
#define FOR_FOURS(first, count)                           \
  UNROLLED                                                \
  for (u32 before = 0u, first = MEMBER; before < (count); \
       before += 4u * GROUP_SIZE, first += 4u * GROUP_SIZE)
#define FOR_TURNS(turn, item, first) \
  UNROLLED                           \
  for (u32 turn = 0u, item = (first); turn < 4u; ++turn, item += GROUP_SIZE)

typedef struct Lines {
  LOCAL MeshWave* roots;
  LOCAL Complex *now, *spare;
  u32 points, count;
} Lines;

FUNCTION LOCAL Complex* point_in(Lines lines, u32 line, u32 point) {
  return lines.now + point * (lines.count | 1u) + line;
}

FUNCTION LOCAL MeshWave* roots_in(LOCAL uint4* scratch, GLOBAL const MeshWave* waves, u32 points) {
  FOR_OWN(point, points) scratch[point] = load_cached((GLOBAL const uint4*)waves + point);
  return (LOCAL MeshWave*)scratch;
}

FUNCTION Lines swapped(Lines lines) {
  const Lines other = {lines.roots, lines.spare, lines.now, lines.points, lines.count};
  return other;
}

FUNCTION void butterfly(FourierPass pass, u32 j, u32 k, LOCAL const Complex* from,
                        LOCAL Complex* to, LOCAL const MeshWave* roots) {
  if (pass.radix == 4u) {
    butterfly_of(4u, pass, j, k, from, to, roots);
  } else if (pass.radix == 2u) {
    butterfly_of(2u, pass, j, k, from, to, roots);
  } else if (pass.radix == 3u) {
    butterfly_of(3u, pass, j, k, from, to, roots);
  } else if (pass.radix == 5u) {
    butterfly_of(5u, pass, j, k, from, to, roots);
  } else {
    butterfly_of(7u, pass, j, k, from, to, roots);
  }
}

/* `span` is the length of the transforms that the passes so far have made. */
FUNCTION void take_pass(Lines* lines, u32* span) {
  const FourierPass pass = pass_after(*span, lines->points, lines->count | 1u);
  FOR_OWN(item, pass.count * lines->count) {
    const u32 line = item % lines->count, j = item / lines->count;
    butterfly(pass, j, j % pass.span, lines->now + line, lines->spare + line, lines->roots);
  }
  *lines = swapped(*lines);
  *span *= pass.radix;
  group_barrier();
}

FUNCTION Lines transformed(Lines lines) {
  group_barrier();
  u32 span = 1u;
#ifdef MESH_SIZES
  /* No mesh needs more than six. NVIDIA's OpenCL would not unroll a loop over them. */
  if (span < lines.points) take_pass(&lines, &span);
  if (span < lines.points) take_pass(&lines, &span);
  if (span < lines.points) take_pass(&lines, &span);
  if (span < lines.points) take_pass(&lines, &span);
  if (span < lines.points) take_pass(&lines, &span);
  if (span < lines.points) take_pass(&lines, &span);
#else
  while (span < lines.points) take_pass(&lines, &span);
#endif
  return lines;
}

FUNCTION GLOBAL uint2* modes_of(GLOBAL float* spectrum, MeshShape mesh) {
  return (GLOBAL uint2*)spectrum + (u64)REPLICA * mesh.modes;
}

FUNCTION Complex load_mode(GLOBAL const uint2* address, bool present) {
  const uint2 bits = present ? *address : make_uint2(0u, 0u);
  return complex_of(float_from_bits(bits.x), float_from_bits(bits.y));
}

FUNCTION void store_mode(GLOBAL uint2* address, bool present, Complex z) {
  if (present) *address = make_uint2(float_bits(z.re), float_bits(z.im));
}

/* Along x, a line is two rows. These take `rows` of them from the row `first` on. */

/* It leaves the charges zero for the next step. */
FUNCTION Lines transformed_charges(TRANSFORM_PARAMETERS, Lines lines, u32 first, u32 rows) {
  GLOBAL i32* own = charges + (u64)REPLICA * mesh.points + first * mesh.row;
  u32 overflows = 0u;
  FOR_FOURS(some, mesh.x * lines.count) {
    u32 re[4], im[4];
    FOR_TURNS(turn, item, some) {
      const u32 row = item / mesh.x * 2u, point = item % mesh.x;
      re[turn] = charge_at(own + min(row, rows - 1u) * mesh.row, point, mesh.x);
      im[turn] = charge_at(own + min(row + 1u, rows - 1u) * mesh.row, point, mesh.x);
    }
    FOR_TURNS(turn, item, some) {
      const u32 line = item / mesh.x;
      if (line >= lines.count) break;
      overflows |= overflow_of(re[turn]) | overflow_of(im[turn]);
      *point_in(lines, line, item % mesh.x) =
          complex_of((float)(i32)re[turn], 2u * line + 1u < rows ? (float)(i32)im[turn] : 0.0f);
    }
  }
  check_overflow(replicas + REPLICA, overflows, pass);
  lines = transformed(lines);
  global_barrier();
  FOR_OWN(four, lines.count * mesh.row / 2u) {
    if (4u * four < rows * mesh.row) ((GLOBAL uint4*)own)[four] = make_uint4(0u, 0u, 0u, 0u);
  }
  return lines;
}

/* Gives the mode k of a transformed line's two rows. */
FUNCTION void split_mode(Lines lines, u32 line, u32 k, Complex* both) {
  const Complex z = *point_in(lines, line, k),
                mirror = *point_in(lines, line, k > 0u ? lines.points - k : 0u);
  both[0] = first_row_mode(z, mirror);
  both[1] = second_row_mode(z, mirror);
}

/* The way back. */
FUNCTION void join_modes(Lines lines, u32 line, u32 k, Complex a, Complex b) {
  const u32 mirror = lines.points - k;
  *point_in(lines, line, k) = exchanged(joined_mode(a, b, k, lines.points));
  if (k > 0u && k < mirror)
    *point_in(lines, line, mirror) = exchanged(joined_mode(a, b, mirror, lines.points));
}

FUNCTION void store_potential(GLOBAL float* potential, MeshShape mesh, Lines lines, u32 first,
                              u32 rows) {
  GLOBAL float* own = potential + (u64)REPLICA * mesh.points + first * mesh.row;
  FOR_OWN(item, mesh.x * lines.count) {
    const u32 line = item / mesh.x, point = item % mesh.x, row = 2u * line;
    const Complex z = exchanged(*point_in(lines, line, point));
    if (row < rows) put_potential(own + row * mesh.row, point, mesh.x, z.re);
    if (row + 1u < rows) put_potential(own + (row + 1u) * mesh.row, point, mesh.x, z.im);
  }
}
