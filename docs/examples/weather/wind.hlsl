RWStructuredBuffer<float> speeds;
groupshared float row[128];

[numthreads(128, 1, 1)]
void main(uint i : SV_GroupIndex) {
  row[i] = speeds[i];
  speeds[i] = row[127 - i];
}
