struct HazeConstants {
    public float Height;
    public float Falloff;
    public int Steps;
}

class Haze {
    const string Shader = "shaders/haze.hlsl";
}
