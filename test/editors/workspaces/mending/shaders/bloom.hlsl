cbuffer BloomConstants {
    float2 texel;
    float3 threshold;
};

float4 main() : SV_Target { return threshold.x * texel.x; }
