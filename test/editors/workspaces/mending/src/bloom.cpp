struct BloomConstants {
    float texel[2];
    float threshold[3];
};

const char* bloomShader = "shaders/bloom.hlsl";
