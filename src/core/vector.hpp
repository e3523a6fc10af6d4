// Vectors and matrices in double precision, for the host.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace lockstep {

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  double operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  double& operator[](std::size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vec3&) const = default;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(double s, Vec3 v) { return {s * v.x, s * v.y, s * v.z}; }
inline Vec3 operator/(Vec3 v, double s) { return {v.x / s, v.y / s, v.z / s}; }
inline Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double norm(Vec3 v) { return std::sqrt(dot(v, v)); }
inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Three rows.
using Mat3 = std::array<Vec3, 3>;

inline Vec3 operator*(const Mat3& m, Vec3 v) { return {dot(m[0], v), dot(m[1], v), dot(m[2], v)}; }

/// The rows, weighted and added.
inline Vec3 operator*(Vec3 v, const Mat3& m) { return v.x * m[0] + v.y * m[1] + v.z * m[2]; }

inline double determinant(const Mat3& m) { return dot(m[0], cross(m[1], m[2])); }

/// Rows whose products with those of `m` are 1 or 0.
inline Mat3 reciprocal_of(const Mat3& m) {
  const double volume = determinant(m);
  return {cross(m[1], m[2]) / volume, cross(m[2], m[0]) / volume, cross(m[0], m[1]) / volume};
}

inline double trace(const Mat3& m) { return m[0].x + m[1].y + m[2].z; }

}  // namespace lockstep
