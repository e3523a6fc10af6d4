// Functions in double precision for set-up code that feeds the state. The standard library's differ
// between versions and processors. These use only operations that IEEE 754 fixes.
#pragma once

namespace lockstep::portable {

/// Within 1 ulp, for positive x.
double cube_root(double x);

/// 1 - exp(-x) for x >= 0, with a relative error under 1e-15.
double one_minus_exp(double x);

/// x^n for n >= 0, by repeated multiplication.
double power(double x, int n);

/// The nearest float, or zero where that would be subnormal or close to it.
float to_float(double x);

}  // namespace lockstep::portable
