// Stands in for those value types of OpenXR that are written into buffers.
#pragma once

#define XR_FALSE 0
#define XR_TRUE 1

typedef uint32_t XrBool32;
typedef uint64_t XrFlags64;
typedef int64_t XrTime, XrDuration;

struct XrVector2f {
  float x, y;
};
struct XrVector3f {
  float x, y, z;
};
struct XrVector4f {
  float x, y, z, w;
};
struct XrQuaternionf {
  float x, y, z, w;
};
struct XrColor3f {
  float r, g, b;
};
struct XrColor4f {
  float r, g, b, a;
};
struct XrPosef {
  XrQuaternionf orientation;
  XrVector3f position;
};
struct XrFovf {
  float angleLeft, angleRight, angleUp, angleDown;
};
struct XrOffset2Di {
  int32_t x, y;
};
struct XrOffset2Df {
  float x, y;
};
struct XrExtent2Di {
  int32_t width, height;
};
struct XrExtent2Df {
  float width, height;
};
struct XrExtent3Df {
  float width, height, depth;
};
struct XrRect2Di {
  XrOffset2Di offset;
  XrExtent2Di extent;
};
struct XrRect2Df {
  XrOffset2Df offset;
  XrExtent2Df extent;
};
// Of the SDK's xr_linear.h.
struct XrMatrix4x4f {
  float m[16];
};
