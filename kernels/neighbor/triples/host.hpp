// The host's view of the list of triples.
#pragma once

#include "cpu/host.hpp"

namespace lockstep::kernel::host {

#include "neighbor/triples/layout.h"

using FindTriplesSignature = void(WorkItem, FIND_TRIPLES_PARAMETERS);
using BuildTriplesSignature = void(WorkItem, BUILD_TRIPLES_PARAMETERS);
using BuildRingSignature = void(WorkItem, BUILD_RING_PARAMETERS);
using ShareTriplesSignature = void(WorkItem, SHARE_TRIPLES_PARAMETERS);
using TripleForcesSignature = void(WorkItem, TRIPLE_FORCES_PARAMETERS);

}  // namespace lockstep::kernel::host
