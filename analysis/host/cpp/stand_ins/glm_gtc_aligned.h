// Stands in for glm/gtc/type_aligned.hpp, whose types have a qualifier that pads and aligns them.
#pragma once

#include "./glm.h"

namespace glm {
// clang-format off
HLSL_LAYOUT_GLM_FAMILY(packed_, packed_highp)
HLSL_LAYOUT_GLM_FAMILY(aligned_, aligned_highp)
HLSL_LAYOUT_GLM_FAMILY(packed_highp_, packed_highp)
HLSL_LAYOUT_GLM_FAMILY(packed_mediump_, packed_mediump)
HLSL_LAYOUT_GLM_FAMILY(packed_lowp_, packed_lowp)
HLSL_LAYOUT_GLM_FAMILY(aligned_highp_, aligned_highp)
HLSL_LAYOUT_GLM_FAMILY(aligned_mediump_, aligned_mediump)
HLSL_LAYOUT_GLM_FAMILY(aligned_lowp_, aligned_lowp)
typedef qua<float, aligned_highp> aligned_quat, aligned_highp_quat;
typedef qua<float, packed_highp> packed_quat, packed_highp_quat;
// clang-format on
} // namespace glm
