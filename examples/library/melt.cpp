// Runs a deck in ten parts, and prints the temperature after each.
#include <iostream>
#include <lockstep/simulation.hpp>

int main(int count, char** words) try {
  if (count != 2) throw lockstep::InputError("Usage: melt DECK");
  lockstep::Simulation simulation(words[1]);
  for (int part = 0; part < 10; ++part) {
    simulation.step(20);
    std::cout << simulation.current_step() << ' ' << simulation.thermo()["temperature"] << '\n';
  }
  std::cout << "state_hash " << simulation.state_hash() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
