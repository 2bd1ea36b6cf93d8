struct FogConstants {
    float range[4];
    int tint[4];
};

const char* fogShader = "shaders/fog.hlsl";
