#pragma pack_matrix(row_major)
#define SLOT(n) register(b##n, space1)
#if __HLSL_VERSION >= 2021
#define TILE 8
#endif

namespace fog {
enum class Mode : uint { Off, Linear };
static const uint2 grid = uint2(TILE, 2);
template <typename T, int N = 2> struct Ramp { T stops[N]; };
}

typedef column_major float3x2 Turn;
struct Base { float3 origin; };
struct Probe : Base {
  uint kind : 4;
  uint flags : 12;
  fog::Ramp<half2> ramp;
  float reach() { return origin.x; }
};

cbuffer Scene : SLOT(0) {
  float2 range;
  Probe probes[fog::grid.y];
  Turn turn;
  fog::Mode mode;
};
cbuffer Pinned { float4 tint : packoffset(c1); float gain : packoffset(c0.y); }
[[vk::binding(1)]] RWStructuredBuffer<Probe> output;
ByteAddressBuffer bytes;
float exposure = 1.0;

groupshared Probe cache[TILE * sizeof(uint)];
static groupshared bool done;

void mark(out bool flag, uint value = 1) { flag = value; }

[numthreads(TILE, 1, 1)]
void main(uint i : SV_GroupIndex) {
  ConstantBuffer<Base> base = ResourceDescriptorHeap[0];
  done = false;
  for (uint k = 0; k < 2; ++k)
    cache[i + k] = bytes.Load<Probe>(k);
  if (cache[0].reach() > range.x)
    mark(done);
  else
    return;
  output[i].origin = done ? base.origin : 0;
}
