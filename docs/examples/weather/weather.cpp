struct HazeConstants {
  float range[2];
  float tint[3];
  float density;
};

const char* const hazeShader = "haze.hlsl";
