/* Virtual sites, an item for each. A launch takes one generation, in which no site is the parent of
   another. */

// clang-format off
#include "dynamics/virtual_sites/layout.h"
#include "dynamics/virtual_sites/formulas.h"
// clang-format on

/* `slots` are the replica's. The first parent stands in for those that the site lacks. */
FUNCTION u32 slot_of_parent(GLOBAL const u32* slots, SiteRecord site, GLOBAL const SiteArm* arms,
                            u32 arm) {
  return slots[arm < site.arm_count ? site.atom + arms[site.first_arm + arm].parent : site.base];
}

FUNCTION Arms arms_of(SiteRecord site, GLOBAL const SiteArm* arms, GLOBAL const u32* slots,
                      GLOBAL const Position* positions, BoxMatrix box) {
  const Position base = positions[slots[site.base]];
  const Arms found = {separation(box, 1u, positions[slot_of_parent(slots, site, arms, 0u)], base),
                      separation(box, 1u, positions[slot_of_parent(slots, site, arms, 1u)], base),
                      separation(box, 1u, positions[slot_of_parent(slots, site, arms, 2u)], base)};
  return found;
}

FUNCTION Vector velocity_at(GLOBAL const Velocity* velocities, u32 slot) {
  const Vector velocity = {velocities[slot].x, velocities[slot].y, velocities[slot].z};
  return velocity;
}

/* A component of the site's velocity is the power of a unit force on it along that axis. */
FUNCTION float speed_along(Vector axis, SiteRecord site, Arms arms, Arms velocities) {
  Arms shares;
  site_offset(site, arms, axis, &shares);
  return dot_product(shares.u, velocities.u) + dot_product(shares.v, velocities.v) +
         dot_product(shares.w, velocities.w);
}

/* After a drift, in the next positions. A site that `moves` gets its velocity too, which serves
   only its displacement limit and the output. */
STARTS_EARLY(place_sites)
KERNEL void place_sites(WORK_ITEM MOTION_PARAMETERS, SITE_PARAMETERS, u32 moves, u32 elapsed) {
  await_earlier_launches();
  GLOBAL const Replica* replica = replicas + REPLICA;
  if (ITEM >= count) return;
  GLOBAL const u32* slots = slots_by_id + replica->first_slot;
  const SiteRecord site = records[first + ITEM];
  const u32 slot = slots[site.atom], base = slots[site.base];
  Position position = next_positions[base];
  const Vector own_velocity = velocity_at(velocities, base);
  Vector distance = {0.0f, 0.0f, 0.0f};
  Vector velocity = own_velocity;
  if (site.kind == SITE_LINEAR) {
    const BoxMatrix widened = {0x1p32f, 0x1p32f, 0x1p32f, 0.0f, 0.0f, 0.0f};
    for (u32 n = 0u; n < site.arm_count; ++n) {
      const SiteArm arm = arms[site.first_arm + n];
      const u32 parent = slots[site.atom + arm.parent];
      distance = plus_times(distance, arm.weight,
                            separation(widened, 0u, next_positions[parent], position));
      velocity = plus_times(velocity, arm.weight,
                            difference(velocity_at(velocities, parent), own_velocity));
    }
  } else {
    const Arms own = arms_of(site, arms, slots, next_positions, replica->box);
    Arms rates;
    distance =
        transform(inverse_of(replica->box, 0x1p32f), 1u, site_offset(site, own, distance, &rates));
    rates.u =
        difference(velocity_at(velocities, slot_of_parent(slots, site, arms, 0u)), own_velocity);
    rates.v =
        difference(velocity_at(velocities, slot_of_parent(slots, site, arms, 1u)), own_velocity);
    rates.w =
        difference(velocity_at(velocities, slot_of_parent(slots, site, arms, 2u)), own_velocity);
    for (u32 axis = 0u; axis < 3u; ++axis) {
      const Vector none = {0.0f, 0.0f, 0.0f};
      const Vector unit = with_component(none, axis, 1.0f);
      velocity = plus_times(velocity, speed_along(unit, site, own, rates), unit);
    }
  }
  FinePosition fine = fine_positions[base];
  fine.id = site.atom;
  position.species = positions[slot].species;
  images[slot] = images[base];
  drift_atom(MOTION_ARGUMENTS, REPLICA, slot, position, fine, distance, elapsed);
  const Velocity stored = {without_creep(velocity.x), without_creep(velocity.y),
                           without_creep(velocity.z), 0.0f};
  if (moves) velocities[slot] = stored;
}

/* Gives a parent its share, and returns what is left for the first. */
FUNCTION Force after_sharing(Force rest, Vector share, GLOBAL Force* parent) {
  const Force part = rounded_force(share);
  add_force(parent, part);
  return force_sum(rest, negated_force(part));
}

/* Hands each site's force to its parents. That changes the virial unless the site is linear. */
STARTS_EARLY(pass_on_site_forces)
KERNEL void pass_on_site_forces(WORK_ITEM IN(Replica, replicas), IN(Position, positions),
                                SITE_PARAMETERS, GLOBAL Force* forces, GLOBAL i64* stripes,
                                u32 total_count, u32 actions) {
  await_earlier_launches();
  GLOBAL const Replica* replica = replicas + REPLICA;
  if (ITEM >= count) return;
  GLOBAL const u32* slots = slots_by_id + replica->first_slot;
  const SiteRecord site = records[first + ITEM];
  Force rest = forces[slots[site.atom]];
  const Vector whole = in_quanta(rest);
  const Force none = {0, 0, 0};
  forces[slots[site.atom]] = none;
  if (site.kind == SITE_LINEAR) {
    for (u32 n = 0u; n < site.arm_count; ++n) {
      const SiteArm arm = arms[site.first_arm + n];
      rest = after_sharing(rest, times(arm.weight, whole), forces + slots[site.atom + arm.parent]);
    }
  } else {
    const Arms own = arms_of(site, arms, slots, positions, replica->box);
    Arms shares;
    const Vector offset = site_offset(site, own, whole, &shares);
    rest = after_sharing(rest, shares.u, forces + slot_of_parent(slots, site, arms, 0u));
    rest = after_sharing(rest, shares.v, forces + slot_of_parent(slots, site, arms, 1u));
    rest = after_sharing(rest, shares.w, forces + slot_of_parent(slots, site, arms, 2u));
    /* As for pairs, the virial is doubled. It is in the order of BoxMatrix. */
    for (u32 n = 0u; actions & TALLY && n < 6u; ++n) {
      const u32 i = n < 3u ? n : n / 5u, j = n < 3u ? n : n == 3u ? 1u : 2u;
      const float moment = component(own.u, i) * component(shares.u, j) +
                           component(own.v, i) * component(shares.v, j) +
                           component(own.w, i) * component(shares.w, j) -
                           component(offset, i) * component(whole, j);
      add_term(stripes, REPLICA * total_count + TOTAL_VIRIAL + n, ITEM,
               2.0f * replica->energy_scale * moment);
    }
  }
  add_force(forces + slots[site.base], rest);
}
