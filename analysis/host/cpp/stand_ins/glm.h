// Stands in for the layout of GLM's types.
#pragma once

// GLM aligns its types only with Microsoft's extensions or with SIMD.
#if defined(GLM_FORCE_DEFAULT_ALIGNED_GENTYPES) || defined(GLM_FORCE_ALIGNED)
#if defined(_MSC_EXTENSIONS)
#define HLSL_LAYOUT_GLM_DEFAULT aligned_highp
#elif !defined(GLM_FORCE_PURE) &&                                                                  \
    ((defined(GLM_FORCE_INTRINSICS) && !defined(GLM_FORCE_XYZW_ONLY)) ||                           \
     defined(GLM_FORCE_SSE2) || defined(GLM_FORCE_SSE3) || defined(GLM_FORCE_SSSE3) ||             \
     defined(GLM_FORCE_SSE41) || defined(GLM_FORCE_SSE42) || defined(GLM_FORCE_AVX) ||             \
     defined(GLM_FORCE_AVX2) || defined(GLM_FORCE_NEON))
#define HLSL_LAYOUT_GLM_DEFAULT aligned_highp
#elif defined(HLSL_LAYOUT_COMPILER_IS_STATED)
#define HLSL_LAYOUT_GLM_DEFAULT packed_highp
#else
#pragma hlsl_layout_doubt _MSC_EXTENSIONS
#ifndef _MSC_EXTENSIONS
#define HLSL_LAYOUT_GLM_DEFAULT packed_highp
#endif
#endif
#else
#define HLSL_LAYOUT_GLM_DEFAULT packed_highp
#endif

namespace glm {
typedef int length_t;
typedef unsigned int uint;
typedef float f32, float32, float32_t;
typedef double f64, float64, float64_t;
typedef int8_t i8, int8;
typedef int16_t i16, int16;
typedef int32_t i32, int32;
typedef int64_t i64, int64;
typedef uint8_t u8, uint8;
typedef uint16_t u16, uint16;
typedef uint32_t u32, uint32;
typedef uint64_t u64, uint64;
using ::int16_t;
using ::int32_t;
using ::int64_t;
using ::int8_t;
using ::uint16_t;
using ::uint32_t;
using ::uint64_t;
using ::uint8_t;

enum qualifier {
  packed_highp,
  packed_mediump,
  packed_lowp,
  aligned_highp,
  aligned_mediump,
  aligned_lowp,
  highp = packed_highp,
  mediump = packed_mediump,
  lowp = packed_lowp,
};
typedef qualifier precision;
constexpr qualifier default_of_quaternions = HLSL_LAYOUT_GLM_DEFAULT;

#define HLSL_LAYOUT_GLM_STORAGE(slots) alignas(sizeof(Part) * (Kind >= aligned_highp ? (slots) : 1))

// Vectors then hold their parts alone, without the storage that would align them.
#ifdef GLM_FORCE_XYZW_ONLY
constexpr qualifier defaultp = packed_highp;
#define HLSL_LAYOUT_GLM_ALIGNED(slots)
#else
constexpr qualifier defaultp = HLSL_LAYOUT_GLM_DEFAULT;
#define HLSL_LAYOUT_GLM_ALIGNED(slots) HLSL_LAYOUT_GLM_STORAGE(slots)
#endif

template <length_t Length, typename Part, qualifier Kind = defaultp>
struct vec;
template <typename Part, qualifier Kind>
struct vec<1, Part, Kind> {
  Part x;
};
template <typename Part, qualifier Kind>
struct HLSL_LAYOUT_GLM_ALIGNED(2) vec<2, Part, Kind> {
  Part x, y;
};
template <typename Part, qualifier Kind>
struct HLSL_LAYOUT_GLM_ALIGNED(4) vec<3, Part, Kind> {
  Part x, y, z;
};
template <typename Part, qualifier Kind>
struct HLSL_LAYOUT_GLM_ALIGNED(4) vec<4, Part, Kind> {
  Part x, y, z, w;
};
// Whether SIMD aligns these to 16 or to 32 bytes differs by version and processor.
#if (defined(GLM_FORCE_INTRINSICS) || defined(GLM_FORCE_SSE2) || defined(GLM_FORCE_SSE3) ||        \
     defined(GLM_FORCE_SSSE3) || defined(GLM_FORCE_SSE41) || defined(GLM_FORCE_SSE42) ||           \
     defined(GLM_FORCE_NEON)) &&                                                                   \
    !defined(GLM_FORCE_XYZW_ONLY)
template <>
struct vec<3, double, aligned_highp>;
template <>
struct vec<4, double, aligned_highp>;
template <>
struct vec<3, double, aligned_mediump>;
template <>
struct vec<4, double, aligned_mediump>;
template <>
struct vec<3, double, aligned_lowp>;
template <>
struct vec<4, double, aligned_lowp>;
#endif
template <length_t Columns, length_t Rows, typename Part, qualifier Kind = defaultp>
struct mat {
  vec<Rows, Part, Kind> value[Columns];
};
// The order of its parts differs by version.
template <typename Part, qualifier Kind = default_of_quaternions>
struct HLSL_LAYOUT_GLM_STORAGE(4) qua {
  Part data[4];
};
template <typename Part, qualifier Kind = default_of_quaternions>
struct tdualquat {
  qua<Part, Kind> real, dual;
};
template <typename Part, qualifier Kind = default_of_quaternions>
using tquat = qua<Part, Kind>;

#define HLSL_LAYOUT_GLM_TEMPLATE(name, ...)                                                        \
  template <typename Part, qualifier Kind = defaultp>                                              \
  using name = __VA_ARGS__, Part, Kind > ;
#define HLSL_LAYOUT_GLM_TEMPLATES(count)                                                           \
  HLSL_LAYOUT_GLM_TEMPLATE(tvec##count, vec < count)                                               \
  HLSL_LAYOUT_GLM_TEMPLATE(tmat##count##x2, mat < count, 2)                                        \
  HLSL_LAYOUT_GLM_TEMPLATE(tmat##count##x3, mat < count, 3)                                        \
  HLSL_LAYOUT_GLM_TEMPLATE(tmat##count##x4, mat < count, 4)

#define HLSL_LAYOUT_GLM_VECTORS(prefix, part, kind)                                                \
  typedef vec<1, part, kind> prefix##vec1;                                                         \
  typedef vec<2, part, kind> prefix##vec2;                                                         \
  typedef vec<3, part, kind> prefix##vec3;                                                         \
  typedef vec<4, part, kind> prefix##vec4;
#define HLSL_LAYOUT_GLM_COLUMNS(prefix, part, kind, columns)                                       \
  typedef mat<columns, columns, part, kind> prefix##mat##columns;                                  \
  typedef mat<columns, 2, part, kind> prefix##mat##columns##x2;                                    \
  typedef mat<columns, 3, part, kind> prefix##mat##columns##x3;                                    \
  typedef mat<columns, 4, part, kind> prefix##mat##columns##x4;
#define HLSL_LAYOUT_GLM_REALS(prefix, part, kind)                                                  \
  HLSL_LAYOUT_GLM_VECTORS(prefix, part, kind)                                                      \
  HLSL_LAYOUT_GLM_COLUMNS(prefix, part, kind, 2)                                                   \
  HLSL_LAYOUT_GLM_COLUMNS(prefix, part, kind, 3) HLSL_LAYOUT_GLM_COLUMNS(prefix, part, kind, 4)
#define HLSL_LAYOUT_GLM_FAMILY(prefix, kind)                                                       \
  HLSL_LAYOUT_GLM_REALS(prefix, float, kind)                                                       \
  HLSL_LAYOUT_GLM_REALS(prefix##d, double, kind)                                                   \
  HLSL_LAYOUT_GLM_VECTORS(prefix##b, bool, kind)                                                   \
  HLSL_LAYOUT_GLM_VECTORS(prefix##i, int, kind) HLSL_LAYOUT_GLM_VECTORS(prefix##u, uint, kind)

// clang-format off
HLSL_LAYOUT_GLM_FAMILY(, defaultp)
HLSL_LAYOUT_GLM_FAMILY(highp_, highp)
HLSL_LAYOUT_GLM_FAMILY(mediump_, mediump)
HLSL_LAYOUT_GLM_FAMILY(lowp_, lowp)
HLSL_LAYOUT_GLM_COLUMNS(i, int, defaultp, 2)
HLSL_LAYOUT_GLM_COLUMNS(i, int, defaultp, 3)
HLSL_LAYOUT_GLM_COLUMNS(i, int, defaultp, 4)
HLSL_LAYOUT_GLM_COLUMNS(u, uint, defaultp, 2)
HLSL_LAYOUT_GLM_COLUMNS(u, uint, defaultp, 3)
HLSL_LAYOUT_GLM_COLUMNS(u, uint, defaultp, 4)
HLSL_LAYOUT_GLM_TEMPLATES(2)
HLSL_LAYOUT_GLM_TEMPLATES(3)
HLSL_LAYOUT_GLM_TEMPLATES(4)
HLSL_LAYOUT_GLM_REALS(f, float, defaultp)
HLSL_LAYOUT_GLM_REALS(f32, f32, defaultp)
HLSL_LAYOUT_GLM_REALS(f64, f64, defaultp)
typedef qua<float> quat, fquat, f32quat;
typedef qua<double> dquat, f64quat;
typedef qua<float, packed_highp> highp_quat;
typedef qua<double, packed_highp> highp_dquat;
typedef qua<float, packed_mediump> mediump_quat;
typedef qua<float, packed_lowp> lowp_quat;
typedef tdualquat<float, packed_highp> dualquat, fdualquat;
typedef tdualquat<double, packed_highp> ddualquat;
HLSL_LAYOUT_GLM_VECTORS(i8, i8, defaultp)
HLSL_LAYOUT_GLM_VECTORS(i16, i16, defaultp)
HLSL_LAYOUT_GLM_VECTORS(i32, i32, defaultp)
HLSL_LAYOUT_GLM_VECTORS(i64, i64, defaultp)
HLSL_LAYOUT_GLM_VECTORS(u8, u8, defaultp)
HLSL_LAYOUT_GLM_VECTORS(u16, u16, defaultp)
HLSL_LAYOUT_GLM_VECTORS(u32, u32, defaultp)
HLSL_LAYOUT_GLM_VECTORS(u64, u64, defaultp)
// clang-format on
} // namespace glm
