// dxc: -T cs_6_6 -E main

struct Light {
    float3 position;
    float3 color;
    float range;
};

cbuffer Frame : register(b0) {
    float2 screenSize;
    float3 ambient;
    float cascadeEnds[3];
    uint lightCount;
};

StructuredBuffer<Light> lights : register(t0);
RWTexture2D<float4> target : register(u0);

groupshared Light tileLights[256];
static groupshared bool tileIsLit;

[numthreads(16, 16, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
    if (thread == 0)
        tileIsLit = false;
    GroupMemoryBarrierWithGroupSync();

    if (thread < lightCount) {
        tileLights[thread] = lights[thread];
        tileIsLit = true;
    }
    GroupMemoryBarrierWithGroupSync();

    float3 color = ambient;
    if (tileIsLit) {
        for (uint i = 0; i < min(lightCount, 256); ++i) {
            float reach = distance(tileLights[i].position.xy, pixel / screenSize);
            color += tileLights[i].color * saturate(1 - reach / tileLights[i].range);
        }
    }
    target[pixel] = float4(color, 1);
}
