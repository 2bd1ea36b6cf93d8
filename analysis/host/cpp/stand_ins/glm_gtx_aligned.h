// Stands in for glm/gtx/type_aligned.hpp. Its types are the usual ones with an alignment, which
// does not add to their size.
#pragma once

#include "./glm.h"

#define HLSL_LAYOUT_GLM_ALIGN(type, bytes)                                                         \
  typedef type aligned_##type __attribute__((aligned(bytes)));
#define HLSL_LAYOUT_GLM_ALIGN_VECTORS(prefix, bytes)                                               \
  HLSL_LAYOUT_GLM_ALIGN(prefix##vec1, bytes)                                                       \
  HLSL_LAYOUT_GLM_ALIGN(prefix##vec2, 2 * bytes)                                                   \
  HLSL_LAYOUT_GLM_ALIGN(prefix##vec3, 4 * bytes) HLSL_LAYOUT_GLM_ALIGN(prefix##vec4, 4 * bytes)
#define HLSL_LAYOUT_GLM_ALIGN_COLUMNS(name, bytes)                                                 \
  HLSL_LAYOUT_GLM_ALIGN(name, bytes)                                                               \
  HLSL_LAYOUT_GLM_ALIGN(name##x2, bytes)                                                           \
  HLSL_LAYOUT_GLM_ALIGN(name##x3, bytes) HLSL_LAYOUT_GLM_ALIGN(name##x4, bytes)
#define HLSL_LAYOUT_GLM_ALIGN_REALS(prefix, bytes)                                                 \
  HLSL_LAYOUT_GLM_ALIGN_VECTORS(prefix, bytes)                                                     \
  HLSL_LAYOUT_GLM_ALIGN(prefix##quat, 4 * bytes)                                                   \
  HLSL_LAYOUT_GLM_ALIGN_COLUMNS(prefix##mat2, 4 * bytes)                                           \
  HLSL_LAYOUT_GLM_ALIGN_COLUMNS(prefix##mat3, 4 * bytes)                                           \
  HLSL_LAYOUT_GLM_ALIGN_COLUMNS(prefix##mat4, 4 * bytes)

namespace glm {
// clang-format off
HLSL_LAYOUT_GLM_ALIGN(int8, 1)
HLSL_LAYOUT_GLM_ALIGN(int16, 2)
HLSL_LAYOUT_GLM_ALIGN(int32, 4)
HLSL_LAYOUT_GLM_ALIGN(int64, 8)
HLSL_LAYOUT_GLM_ALIGN(uint8, 1)
HLSL_LAYOUT_GLM_ALIGN(uint16, 2)
HLSL_LAYOUT_GLM_ALIGN(uint32, 4)
HLSL_LAYOUT_GLM_ALIGN(uint64, 8)
HLSL_LAYOUT_GLM_ALIGN(i8, 1)
HLSL_LAYOUT_GLM_ALIGN(i16, 2)
HLSL_LAYOUT_GLM_ALIGN(i32, 4)
HLSL_LAYOUT_GLM_ALIGN(i64, 8)
HLSL_LAYOUT_GLM_ALIGN(u8, 1)
HLSL_LAYOUT_GLM_ALIGN(u16, 2)
HLSL_LAYOUT_GLM_ALIGN(u32, 4)
HLSL_LAYOUT_GLM_ALIGN(u64, 8)
HLSL_LAYOUT_GLM_ALIGN(float32, 4)
HLSL_LAYOUT_GLM_ALIGN(float64, 8)
HLSL_LAYOUT_GLM_ALIGN(f32, 4)
HLSL_LAYOUT_GLM_ALIGN(f64, 8)
HLSL_LAYOUT_GLM_ALIGN_REALS(, 4)
HLSL_LAYOUT_GLM_ALIGN_REALS(f, 4)
HLSL_LAYOUT_GLM_ALIGN_REALS(f32, 4)
HLSL_LAYOUT_GLM_ALIGN_REALS(d, 8)
HLSL_LAYOUT_GLM_ALIGN_REALS(f64, 8)
HLSL_LAYOUT_GLM_ALIGN_VECTORS(i, 4)
HLSL_LAYOUT_GLM_ALIGN_VECTORS(i8, 1)
HLSL_LAYOUT_GLM_ALIGN_VECTORS(i16, 2)
HLSL_LAYOUT_GLM_ALIGN_VECTORS(i32, 4)
HLSL_LAYOUT_GLM_ALIGN_VECTORS(i64, 8)
HLSL_LAYOUT_GLM_ALIGN_VECTORS(u, 4)
HLSL_LAYOUT_GLM_ALIGN_VECTORS(u8, 1)
HLSL_LAYOUT_GLM_ALIGN_VECTORS(u16, 2)
HLSL_LAYOUT_GLM_ALIGN_VECTORS(u32, 4)
HLSL_LAYOUT_GLM_ALIGN_VECTORS(u64, 8)
// clang-format on
} // namespace glm
