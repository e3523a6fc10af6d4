#pragma once

#include "cpu/language.hpp"

namespace lockstep {

__extension__ using i128 = __int128;
__extension__ using u128 = unsigned __int128;

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
  return divide_up(value, multiple) * multiple;
}

}  // namespace lockstep
