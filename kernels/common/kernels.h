/* The kernels that are the same on every device. Each is a function of one work item, with no
   barrier and no local memory. A launch may have more items than there is work. */

#include "common/integrate.h"
#include "common/measure.h"
#include "common/probe.h"
#include "common/sort.h"
