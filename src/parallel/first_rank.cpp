// What a SplitDomain does through the first rank, which alone holds the whole system.
#include "lockstep/errors.hpp"
#include "model/constraints.hpp"
#include "parallel/collectives.hpp"
#include "parallel/packed_atom.hpp"
#include "parallel/split_domain.hpp"

namespace lockstep {
namespace {

enum class Failure : u32 { none, input, instability };

/// Returns the atoms of each rank.
std::vector<std::vector<kernel::PackedAtom>> dealt_out(const System& system, const DomainGrid& grid,
                                                       const DeviceTopology& topology) {
  const std::vector<u32> leads = rigid_leads(system);
  std::vector<std::vector<kernel::PackedAtom>> shares(grid.size());
  for (u32 id = 0; id < system.atoms.size(); ++id) {
    const Atom& lead = system.atoms[leads.empty() ? id : leads[id]];
    kernel::PackedAtom& atom = shares[grid.holder_of(packed(lead, id).position)].emplace_back(
        packed(system.atoms[id], id));
    atom.position.species = topology.word_of(system.atoms[id], id);
  }
  return shares;
}

}  // namespace

void SplitDomain::share(const std::function<void(Wire&)>& work) {
  Failure failure = Failure::none;
  std::string text;
  Wire out;
  if (rank() == 0) {
    try {
      out(failure);
      work(out);
    } catch (const InputError& error) {
      failure = Failure::input;
      text = error.what();
    } catch (const InstabilityError& error) {
      failure = Failure::instability;
      text = error.what();
    }
    if (failure != Failure::none) (out = {})(failure, text);
  }
  std::vector<std::byte> message = std::move(out).message();
  halo_exchange_.waiting([&] { broadcast_over(transport_, message); });
  if (rank() > 0) {
    Wire in(std::move(message));
    in(failure);
    failure == Failure::none ? work(in) : in(text);
  }
  if (failure == Failure::input) throw InputError(text);
  if (failure == Failure::instability) throw InstabilityError(text);
}

void SplitDomain::upload(DeviceState& state, std::span<const System* const> systems) {
  if (state.replica_count() > 1) throw std::logic_error("ranks that share a box have one replica");
  System metadata = systems.front()->without_atoms();
  share([&](Wire& wire) { wire(metadata); });
  state.set_metadata(std::array<const System*, 1>{&metadata});

  std::vector<std::vector<kernel::PackedAtom>> shares;
  if (rank() == 0) shares = dealt_out(*systems.front(), grid_, state.topology);
  std::vector<std::span<std::byte>> parts;
  parts.reserve(shares.size());
  for (auto& atoms : shares) parts.push_back(std::as_writable_bytes(std::span(atoms)));
  std::vector<kernel::PackedAtom> owned;
  halo_exchange_.waiting([&] {
    scatter_over(transport_, parts, [&](u64 bytes) {
      owned.resize(bytes / sizeof(kernel::PackedAtom));
      return reinterpret_cast<std::byte*>(owned.data());
    });
  });
  shares.clear();
  take_atoms(state, 0, uploaded(device_, owned), static_cast<u32>(owned.size()));
}

void SplitDomain::gather_bytes(std::span<std::byte> own, Reach reach,
                               const std::function<std::byte*(u64)>& room) {
  halo_exchange_.waiting([&] { gather_over(transport_, own, reach == Reach::all_ranks, room); });
}

}  // namespace lockstep
