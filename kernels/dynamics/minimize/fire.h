/* FIRE: Bitzek, Koskinen, Gaehler, Moseler and Gumbsch, Phys. Rev. Lett. 97, 170201 (2006). Atoms
   slide downhill, are steered along the force, and stop whenever they go uphill. */

enum Climb { CLIMBS_NEVER, CLIMBS_LATER, CLIMBS_NOW };

/* The images of a nudged elastic band are replicas, and descend as one system. Any other replica is
   its own first image, and has NEVER for both neighbours. */
typedef struct BandImage {
  u32 first, previous, next; /* replicas */
  u32 climb;
  float spring;          /* in force quanta per length */
  float last_tolerance2; /* which holds once an image climbs */
  float ahead, behind;   /* the nudge is the ways to the two neighbours, times these */
} BandImage;

/* The state of one replica. The atoms have unit mass, and their velocities are in force quanta. */
typedef struct Fire {
  float timestep, longest_timestep; /* in units of the first */
  float mixing;
  float least_force2; /* of the whole system, since the last stop */
  float keep, push;   /* the next velocity is keep * velocity + push * force */
  float box_velocity[6];
  u32 downhill; /* iterations since the last stop */
  u32 iterations;
  u32 converged;
  float unit_move; /* length per force quantum, with a timestep of 1 */
  float longest_move;
  float tolerance2; /* in force quanta */
  float box_length; /* turns a strain into a coordinate that is as stiff as an atom's */
  float pressure_tolerance;
  BandImage band;
} Fire;

/* The minimiser has no kinetic tensor, and sums these in its place. */
enum FireTotal { FIRE_POWER, FIRE_SPEED2, FIRE_FORCE2, FIRE_UNSETTLED, FIRE_CAPPED };

#define FIRE_MIXING 0.1f
/* A reflecting wall stops an atom at half of this distance, and bears its force within it. */
#define FIRE_CONTACT 2e-5f
#define FIRE_DELAY 5u
/* A band begins to climb after so many iterations, if it has not nearly settled before. */
#define LATEST_CLIMB 300u

/* These keep the squares within one term of a total. Shortening each atom's force apart still
   gives a direction that leads downhill. */
#define FIRE_LARGEST_FORCE 0x1p28f
#define FIRE_LARGEST_VELOCITY 0x1p30f
/* A larger force on an atom shows an overlap, whose virial says nothing of the box. */
#define FIRE_OVERLAP_FORCE 0x1p31f

FUNCTION Vector no_longer_than(Vector v, float longest) {
  if (norm2(v) > 0x1p96f) v = times(0x1p-16f, v); /* This keeps the root in its range. */
  const float length2 = norm2(v);
  if (!(length2 > longest * longest)) return v;
  const float scale = longest * reciprocal(square_root(length2));
  const Vector shortened = {scale * v.x, scale * v.y, scale * v.z};
  return shortened;
}

/* Sets the timestep and the next velocity from the sums of f.v, v.v and f.f. There is no timestep
   to go by, so the longest one is learnt: a force that has grown on the way to a stop is an
   instability, where a plain overshoot leaves it much as it was. */
FUNCTION void update_fire(GLOBAL Fire* fire, float power, float speed2, float force2) {
  if (power > 0.0f || fire->iterations == 0u) {
    if (++fire->downhill > FIRE_DELAY) {
      fire->timestep = limited(1.1f * fire->timestep, fire->longest_timestep);
      fire->mixing = without_creep(0.99f * fire->mixing);
    }
    if (fire->iterations == 0u || force2 < fire->least_force2) fire->least_force2 = force2;
    const float ratio2 = speed2 * reciprocal(force2 + 1.0f);
    fire->keep = 1.0f - fire->mixing;
    fire->push = fma(fire->mixing, square_root(ratio2 + 0x1p-100f), fire->keep * fire->timestep);
    return;
  }
  const bool unstable = force2 > 4.0f * fire->least_force2;
  const float longest = choose(unstable, 0.8f * fire->timestep, 1.1f * fire->longest_timestep);
  fire->longest_timestep = choose(longest > 0x1p-6f, limited(longest, 0x1p10f), 0x1p-6f);
  fire->timestep = choose(fire->timestep > 0x1p-7f, 0.5f * fire->timestep, fire->timestep);
  fire->downhill = 0u;
  fire->mixing = FIRE_MIXING;
  fire->least_force2 = force2;
  fire->keep = 0.0f;
  fire->push = fire->timestep;
}
