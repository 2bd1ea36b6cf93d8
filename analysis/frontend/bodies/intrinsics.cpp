#include "analysis/frontend/bodies/intrinsics.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace hlsl_layout {
namespace {

// Only those that return a number matter, as only a result can decide a condition.
constexpr llvm::StringLiteral intrinsicNames =
    "abs acos all and any asdouble asfloat asfloat16 asin asint asint16 asuint asuint16 atan atan2 "
    "ceil clamp cos cosh countbits cross ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees "
    "determinant distance dot dot2add dot4add_i8packed dot4add_u8packed dst exp exp2 f16tof32 "
    "f32tof16 faceforward firstbithigh firstbitlow floor fma fmod frac frexp fwidth isfinite isinf "
    "isnan isnormal ldexp length lerp lit log log10 log2 mad max min modf msad4 mul normalize or "
    "pow radians rcp reflect refract reversebits round rsqrt saturate select sign sin sincos sinh "
    "smoothstep sqrt step tan tanh transpose trunc AddUint64 CheckAccessFullyMapped ClusterID "
    "D3DCOLORtoUBYTE4 GeometryIndex HitKind InstanceID InstanceIndex IsHelperLane "
    "NonUniformResourceIndex PrimitiveIndex RayFlags RayTCurrent RayTMin ReportHit";

constexpr llvm::StringLiteral intrinsicPrefixes =
    "Wave Quad Interlocked DispatchRays EvaluateAttribute GetAttributeAt GetGroupWave "
    "GetRemaining GetRenderTarget ObjectRay ObjectToWorld WorldRay WorldToObject pack_ unpack_ "
    "tex1D tex2D tex3D texCUBE";

constexpr llvm::StringLiteral otherBuiltInNames =
    "true false this void vector matrix vk dx clip abort printf errorf Barrier DispatchMesh "
    "SetMeshOutputCounts TraceRay CallShader IgnoreHit AcceptHitAndEndSearch RayDesc RayQuery "
    "ResourceDescriptorHeap SamplerDescriptorHeap";

constexpr llvm::StringLiteral otherBuiltInPrefixes =
    "GroupMemoryBarrier DeviceMemoryBarrier AllMemoryBarrier RAY_FLAG_ COMMITTED_ CANDIDATE_ "
    "HIT_KIND_";

} // namespace

bool isBuiltInName(llvm::StringRef name) {
  return mayBeIntrinsic(name) || llvm::is_contained(llvm::split(otherBuiltInNames, ' '), name) ||
         llvm::any_of(llvm::split(otherBuiltInPrefixes, ' '),
                      [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

bool mayBeIntrinsic(llvm::StringRef name) {
  static const llvm::StringSet<> names(llvm::from_range, llvm::split(intrinsicNames, ' '));
  static const auto prefixes = llvm::to_vector(llvm::split(intrinsicPrefixes, ' '));
  return names.contains(name) ||
         llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

bool intrinsicMayWrite(llvm::StringRef name, bool isMethod, std::size_t index, std::size_t count) {
  const bool isLast = index + 1 == count;
  if (name.starts_with("Interlocked"))
    return index >= 2 && isLast;
  if (name.starts_with("Get") && isMethod)
    return name == "GetDimensions" || name == "GetAttributes";
  // Methods put a status or a payload last.
  if (isMethod)
    return index > 0 && isLast && !name.starts_with("Store");
  if (name == "TraceRay" || name == "CallShader")
    return isLast;
  return name.starts_with("__builtin") || (name.starts_with("Process") && index >= 2) ||
         (index > 0 && llvm::is_contained({"sincos", "modf", "frexp", "asuint"}, name));
}

} // namespace hlsl_layout
