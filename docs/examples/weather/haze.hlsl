cbuffer HazeConstants { float2 range; float3 tint; float density; };

float4 main(float depth : DEPTH) : SV_Target { return float4(tint, density * saturate((depth - range.x) / range.y)); }
