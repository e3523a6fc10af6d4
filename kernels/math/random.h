/* Random numbers as a function of seed, purpose, atom id and step. */

enum RandomPurpose {
  RANDOM_SPECIES = 1,
  RANDOM_VELOCITIES = 2,
  RANDOM_LANGEVIN = 3,
  RANDOM_THERMOSTAT = 16,
  RANDOM_BAROSTAT = 17,
  RANDOM_EXCHANGE = 18,
  RANDOM_SWAP = 19
};

typedef struct RandomBits {
  u32 a, b, c, d;
} RandomBits;

/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). */
FUNCTION RandomBits philox(RandomBits counter, u64 key) {
  u32 key_low = (u32)key;
  u32 key_high = (u32)(key >> 32);
  for (int i = 0; i < 10; ++i) {
    const u64 first = (u64)0xd2511f53u * counter.a;
    const u64 second = (u64)0xcd9e8d57u * counter.c;
    counter.a = (u32)(second >> 32) ^ counter.b ^ key_low;
    counter.b = (u32)second;
    counter.c = (u32)(first >> 32) ^ counter.d ^ key_high;
    counter.d = (u32)first;
    key_low += 0x9e3779b9u;
    key_high += 0xbb67ae85u;
  }
  return counter;
}

FUNCTION RandomBits random_bits(u64 seed, u32 purpose, u32 id, u64 step_number) {
  const RandomBits counter = {id, purpose, (u32)step_number, (u32)(step_number >> 32)};
  return philox(counter, seed);
}

/* The radius of the Box-Muller transform: at most 6.76. */
FUNCTION float gaussian_radius(u32 bits) {
  const float uniform_value = fma((float)bits, 0x1p-32f, 0x1p-33f);
  const float radius2 = -2.0f * logarithm(uniform_value);
  return square_root(choose(radius2 > 0x1p-32f, radius2, 0x1p-32f));
}

typedef struct Normals {
  float x, y, z;
} Normals;

/* Three independent standard normal numbers. */
FUNCTION Normals normals_from(RandomBits bits) {
  const float radius = gaussian_radius(bits.a);
  const Phase phase = phase_of(bits.b);
  const Normals normals = {radius * phase.cosine, radius * phase.sine,
                           gaussian_radius(bits.c) * phase_of(bits.d).cosine};
  return normals;
}
