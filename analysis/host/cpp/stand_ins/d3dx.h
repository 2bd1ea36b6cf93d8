// Stands in for the maths of D3DX, which came with the DirectX SDK for Direct3D 9 and 10.
#pragma once

#include "./direct3d.h"

struct D3DXVECTOR2 {
  FLOAT x, y;
};
struct D3DXVECTOR3 {
  FLOAT x, y, z;
};
struct D3DXVECTOR4 {
  FLOAT x, y, z, w;
};
struct D3DXQUATERNION {
  FLOAT x, y, z, w;
};
struct D3DXPLANE {
  FLOAT a, b, c, d;
};
struct D3DXCOLOR {
  FLOAT r, g, b, a;
};
struct D3DXMATRIX {
  FLOAT m[4][4];
};
struct alignas(16) D3DXMATRIXA16 {
  FLOAT m[4][4];
};
