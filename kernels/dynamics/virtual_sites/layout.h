/* What the host shares with the kernels of virtual sites. model/virtual_site.hpp has each kind's
   formula. Atoms are named by their ids. */

enum SiteKind {
  SITE_LINEAR,
  SITE_ON_LINE,
  SITE_IN_PLANE,
  SITE_AT_ANGLE,
  SITE_OUT_OF_PLANE,
  SITE_ON_NORMAL
};

/* An arm leads from a site's first parent to another. Only a linear site uses its weight. */
typedef struct ALIGNED(8) SiteArm {
  u32 parent; /* its id less the site's, so that molecules share their arms */
  float weight;
} SiteArm;

typedef struct ALIGNED(16) SiteRecord {
  u32 atom;
  u32 base; /* the first parent */
  u32 first_arm, arm_count;
  u32 kind;
  float a, b, c;
} SiteRecord;

#define SITE_PARAMETERS \
  IN(u32, slots_by_id), IN(SiteRecord, records), IN(SiteArm, arms), u32 first, u32 count
