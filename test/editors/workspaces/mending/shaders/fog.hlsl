cbuffer FogConstants {
    float4 range;
    float4 tint;
};

float4 main() : SV_Target { return range * tint; }
