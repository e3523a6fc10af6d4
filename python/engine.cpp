// lockstep._engine. Arrays cross as the bytes of their doubles, so it works with any NumPy.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstring>
#include <span>

#include "lockstep/simulation.hpp"

namespace {

namespace py = pybind11;
using lockstep::Simulation;
using Vectors = Simulation::Vectors;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

/// A message may quote a file that is not UTF-8.
py::object text_of(const std::string& message) {
  return py::bytes(message).attr("decode")("utf-8", "replace");
}

void translate(std::exception_ptr thrown) {
  const auto raise = [](const char* name, const std::exception& error) {
    PyErr_SetObject(py::module_::import("lockstep.errors").attr(name).ptr(),
                    text_of(error.what()).ptr());
  };
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const lockstep::InputError& error) {
    raise("InputError", error);
  } catch (const lockstep::InstabilityError& error) {
    raise("InstabilityError", error);
  } catch (const lockstep::ResourceError& error) {
    raise("ResourceError", error);
  } catch (const std::filesystem::filesystem_error& error) {
    raise("ResourceError", error);
  }
}

/// Lets other threads run. It stops at a signal whose handler raises, or once `stop` is not empty.
void interruptibly(const py::list& stop,
                   const std::function<void(const Simulation::KeepGoing&)>& work) {
  std::exception_ptr raised;
  {
    const py::gil_scoped_release released;
    work([&] {
      const py::gil_scoped_acquire acquired;
      if (PyErr_CheckSignals() != 0) raised = std::make_exception_ptr(py::error_already_set());
      return raised == nullptr && stop.empty();
    });
  }
  if (raised) std::rethrow_exception(raised);
}

py::bytearray bytes_of(std::span<const Simulation::Vector> vectors) {
  return {reinterpret_cast<const char*>(vectors.data()), vectors.size_bytes()};
}

Vectors vectors_in(const std::string& bytes) {
  Vectors vectors(bytes.size() / sizeof(Simulation::Vector));
  std::memcpy(vectors.data(), bytes.data(), vectors.size() * sizeof(vectors[0]));
  return vectors;
}

void add_vectors(py::class_<Simulation>& type, const char* name, Vectors (Simulation::*get)() const,
                 void (Simulation::*set)(const Vectors&)) {
  type.def_property(
      name, [get](const Simulation& simulation) { return bytes_of((simulation.*get)()); },
      [set](Simulation& simulation, const std::string& bytes) {
        (simulation.*set)(vectors_in(bytes));
      });
}

/// The model is one of _calculators.py. The engine may drop it while other threads run.
lockstep::Calculator calculator_from(py::handle model) {
  const std::shared_ptr<PyObject> owned(model.inc_ref().ptr(), [](PyObject* object) {
    const py::gil_scoped_acquire acquired;
    Py_DECREF(object);
  });
  return [owned](const lockstep::ExternalAtoms& atoms) {
    const py::gil_scoped_acquire acquired;
    const py::object answer =
        py::handle(owned.get())(atoms.atomic_numbers, bytes_of(atoms.positions),
                                bytes_of(atoms.box), atoms.periodic, atoms.wants_virial);
    if (py::isinstance<py::str>(answer)) throw std::runtime_error(answer.cast<std::string>());
    const auto [energy, forces, virial] =
        answer.cast<std::tuple<double, std::string, std::string>>();
    lockstep::ExternalResult result = {energy, vectors_in(forces)};
    if (const Vectors rows = vectors_in(virial); rows.size() == 3)
      result.virial = {rows[0], rows[1], rows[2]};
    return result;
  };
}

std::unique_ptr<Simulation> open_simulation(const std::string& deck, bool is_text,
                                            const std::string& backend, std::optional<int> device,
                                            int threads, const std::vector<std::string>& overrides,
                                            const std::string& output, bool resume, bool overwrite,
                                            const py::list& warnings, const py::dict& models) {
  // The caller keeps the list alive.
  const auto warn = [list = py::handle(warnings)](const std::string& message) {
    const py::gil_scoped_acquire acquired;
    list.attr("append")(text_of(message));
  };
  lockstep::SimulationOptions options{backend, device, threads,   overrides,
                                      output,  resume, overwrite, warn};
  for (const auto& [name, function] : models)
    options.calculators[name.cast<std::string>()] = calculator_from(function);
  const py::gil_scoped_release released;
  return is_text ? std::make_unique<Simulation>(lockstep::DeckText{deck}, options)
                 : std::make_unique<Simulation>(deck, options);
}

}  // namespace

PYBIND11_MODULE(_engine, module) {
  py::register_local_exception_translator(translate);
  module.def("version", lockstep::library_version);
  module.def("cutoff_of", [](const std::string& text) { return lockstep::cutoff_of({text}); });

  py::class_<Simulation> type(module, "Simulation");
  type.def(py::init(&open_simulation))
      .def("step",
           [](Simulation& simulation, std::uint64_t steps, const py::list& stop) {
             interruptibly(stop,
                           [&](const auto& keep_going) { simulation.step(steps, keep_going); });
           })
      .def("run",
           [](Simulation& simulation, const py::list& stop) {
             interruptibly(stop, [&](const auto& keep_going) { simulation.run(keep_going); });
           })
      // A traceback may hold the object for long, so Python cannot be left to destroy it.
      .def("close", [](Simulation& simulation) { const Simulation ending = std::move(simulation); })
      .def("save", &Simulation::save, WithoutGil())
      .def("thermo", &Simulation::thermo, WithoutGil())
      .def("state_hash", &Simulation::state_hash, WithoutGil())
      .def("current_step", &Simulation::current_step)
      .def("time", &Simulation::time)
      .def("stage", &Simulation::stage)
      .def("species", &Simulation::species)
      .def("masses", &Simulation::masses)
      .def("units", &Simulation::units)
      .def("backend", &Simulation::backend)
      .def("device", &Simulation::device);
  add_vectors(type, "positions", &Simulation::positions, &Simulation::set_positions);
  add_vectors(type, "velocities", &Simulation::velocities, &Simulation::set_velocities);
  add_vectors(type, "forces", &Simulation::forces, &Simulation::set_forces);
  add_vectors(type, "box", &Simulation::box, &Simulation::set_box);
}
