// Functions in double precision for set-up code that feeds the state. The standard library's differ
// between versions and processors. These use only operations that IEEE 754 fixes.
#pragma once

namespace lockstep::portable {

/// Within 1 ulp, for positive x.
double cube_root(double x);

/// 1 - exp(-x) for x >= 0, with a relative error under 1e-15.
double one_minus_exp(double x);

// Each of these is within a few ulp, and takes infinities and NaN as the standard one does.
double exp(double x);
double log(double x);
double erfc(double x);

/// Of an angle under a million radians. The absolute error is under 1e-15.
double sin(double x);
double cos(double x);

/// The relative error is about 1e-16 times ln of the result.
double pow(double x, double y);

/// x^n for n >= 0, by repeated multiplication.
double power(double x, int n);

/// The nearest float, or zero where that would be subnormal or close to it.
float to_float(double x);

}  // namespace lockstep::portable
