cbuffer HazeConstants {
    float height;
    float falloff;
    float density;
    int steps;
};

float4 main() : SV_Target { return height * falloff * density * steps; }
