/* The kernels that change the slow variables. Each has one work item for each replica. */

/* Acts on the totals of one step, before the next begins. It changes the box, and leaves the
   velocities to the integrator. */
STARTS_EARLY(couple)
KERNEL void couple(WORK_ITEM GLOBAL Replica* replicas, DYNAMICS_PARAMETERS, IN(i64, samples),
                   u32 first_word, u32 total_count, IN(Coupling, couplings), u32 first_coupling,
                   u32 elapsed) {
  await_earlier_launches();
  if (ITEM > 0u) return;
  GLOBAL DynamicsRecord* dynamics = dynamics_records + REPLICA;
  GLOBAL const Coupling* coupling = couplings + first_coupling + REPLICA;
  GLOBAL const i64* totals = samples + first_word + 2u * REPLICA * total_count;
  const bool accumulates = replicas[REPLICA].role != ROLE_OTHER;
  couple_thermostats(dynamics, coupling, samples + first_word, totals, stripes, accumulates);
  couple_drifts(dynamics, (coupling->actions & COUPLE_DRIFTS) != 0u,
                replicas[REPLICA].kinetic_scale, samples + first_word, stripes, accumulates);

  SymmetricTensor strain;
  for (u32 n = 0u; n < 6u; ++n) strain.at[n] = coupling->flow[n];
  const SymmetricTensor stress = stress_in(totals, dynamics, coupling->tail, true);
  float done = coupling->actions & COUPLE_FLOW_WORK ? work_of(stress, strain) : 0.0f;
  if (coupling->actions & COUPLE_BAROSTAT) {
    const SymmetricTensor own = barostat_strain(dynamics, coupling, stress);
    done += barostat_work(dynamics, stress, own);
    strain_box(replicas + REPLICA, dynamics, own, elapsed + 1u);
    for (u32 n = 0u; n < 6u; ++n) strain.at[n] = limited(strain.at[n] + own.at[n], 1.0f);
  }
  if (accumulates)
    add_term(stripes, work_total(dynamics), 0u, done * reciprocal(dynamics->energy_quantum));
  dynamics->flow = scaling_less_one(strain, -1.0f);
}

/* Sets up the step that is `elapsed` into the batch, once the drift that leads to it is queued. */
STARTS_EARLY(set_step_parameters)
KERNEL void set_step_parameters(WORK_ITEM GLOBAL Replica* replicas,
                                GLOBAL DynamicsRecord* dynamics_records,
                                IN(StepParameters, step_parameters), u32 first_of_step,
                                u32 elapsed) {
  await_earlier_launches();
  if (ITEM > 0u) return;
  GLOBAL Replica* replica = replicas + REPLICA;
  GLOBAL DynamicsRecord* dynamics = dynamics_records + REPLICA;
  GLOBAL const StepParameters* parameters = step_parameters + first_of_step + REPLICA;
  for (u32 n = 0u; n < dynamics->thermostat_count; ++n)
    dynamics->thermostats[n].noise_variance = parameters->noise_variances[n];
  replica->noise_variance = parameters->noise_variances[0];
  dynamics->progress = parameters->progress;
  dynamics->indenter.center = parameters->indenter;
  bool changed = false;
  for (u32 n = 0u; n < 6u && !box_has_failed(replica, dynamics); ++n) {
    dynamics->edges[n] += parameters->edge_changes[n];
    changed = changed || parameters->edge_changes[n] != 0;
  }
  if (changed) adopt_edges(replica, dynamics, elapsed);
}
