// Stands in for those core types of Unreal Engine that are written into buffers.
#pragma once

// What the engine's header tool reads adds no member to a struct.
#define USTRUCT(...)
#define UCLASS(...)
#define UENUM(...)
#define UMETA(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
#define GENERATED_BODY(...)
#define GENERATED_USTRUCT_BODY(...)
#define FORCEINLINE inline
#define FORCEINLINE_DEBUGGABLE inline
#define MS_ALIGN(bytes)
#define GCC_ALIGN(bytes) __attribute__((aligned(bytes)))
#define SHADER_PARAMETER_STRUCT_ALIGNMENT 16

typedef int8_t int8;
typedef int16_t int16;
typedef int32_t int32;
typedef long long int64;
typedef uint8_t uint8;
typedef uint16_t uint16;
typedef uint32_t uint32;
typedef unsigned long long uint64;
typedef size_t SIZE_T;

namespace UE::Math {
template <typename Part>
struct TVector2 {
  Part X, Y;
};
template <typename Part>
struct TVector {
  Part X, Y, Z;
};
template <typename Part>
struct alignas(16) TVector4 {
  Part X, Y, Z, W;
};
template <typename Part>
struct alignas(16) TQuat {
  Part X, Y, Z, W;
};
template <typename Part>
struct alignas(16) TPlane {
  Part X, Y, Z, W;
};
template <typename Part>
struct alignas(16) TMatrix {
  Part M[4][4];
};
template <typename Part>
struct TRotator {
  Part Pitch, Yaw, Roll;
};
template <typename Part>
struct TIntVector4 {
  Part X, Y, Z, W;
};
} // namespace UE::Math

#define HLSL_LAYOUT_UNREAL_REALS(part, vector2, vector3, vector4, quat, plane, matrix, rotator)    \
  using vector2 = UE::Math::TVector2<part>;                                                        \
  using vector3 = UE::Math::TVector<part>;                                                         \
  using vector4 = UE::Math::TVector4<part>;                                                        \
  using quat = UE::Math::TQuat<part>;                                                              \
  using plane = UE::Math::TPlane<part>;                                                            \
  using matrix = UE::Math::TMatrix<part>;                                                          \
  using rotator = UE::Math::TRotator<part>;

// clang-format off
// Version 5 made the plain names hold doubles, and brought those with a suffix.
#ifndef ENGINE_MAJOR_VERSION
#pragma hlsl_layout_doubt ENGINE_MAJOR_VERSION
#define HLSL_LAYOUT_UNREAL_HAS_SUFFIXES
#elif ENGINE_MAJOR_VERSION >= 5
#define HLSL_LAYOUT_UNREAL_HAS_SUFFIXES
#endif

#ifdef HLSL_LAYOUT_UNREAL_HAS_SUFFIXES
HLSL_LAYOUT_UNREAL_REALS(float, FVector2f, FVector3f, FVector4f, FQuat4f, FPlane4f, FMatrix44f, FRotator3f)
HLSL_LAYOUT_UNREAL_REALS(double, FVector2d, FVector3d, FVector4d, FQuat4d, FPlane4d, FMatrix44d, FRotator3d)
#endif

#if ENGINE_MAJOR_VERSION >= 5
HLSL_LAYOUT_UNREAL_REALS(double, FVector2D, FVector, FVector4, FQuat, FPlane, FMatrix, FRotator)
#else
HLSL_LAYOUT_UNREAL_REALS(float, FVector2D, FVector, FVector4, FQuat, FPlane, FMatrix, FRotator)
#endif
// clang-format on

typedef UE::Math::TVector2<int32> FIntPoint, FIntVector2, FInt32Point, FInt32Vector2;
typedef UE::Math::TVector2<uint32> FUintPoint, FUintVector2, FUint32Point, FUint32Vector2;
typedef UE::Math::TVector<int32> FIntVector, FIntVector3, FInt32Vector, FInt32Vector3;
typedef UE::Math::TVector<uint32> FUintVector, FUintVector3, FUint32Vector, FUint32Vector3;
typedef UE::Math::TIntVector4<int32> FIntVector4, FInt32Vector4;
typedef UE::Math::TIntVector4<uint32> FUintVector4, FUint32Vector4;

struct FIntRect {
  FIntPoint Min, Max;
};
struct FLinearColor {
  float R, G, B, A;
};
struct alignas(4) FColor {
  uint8 B, G, R, A;
};
struct FFloat16 {
  uint16 Encoded;
};
struct FVector2DHalf {
  FFloat16 X, Y;
};
struct FFloat16Color {
  FFloat16 R, G, B, A;
};
template <typename Element, uint32 Count>
struct TStaticArray {
  Element Elements[Count];
};
