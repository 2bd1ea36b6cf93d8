f = false;
uint a = K * 2, b[2] = {1, i};
for (int f = 0; f < a; ++f) { if (f == B) continue; else ns::m[0].x = i ? 1 : 0; }
set(p[1].n);
switch (g.get()) { case 1: (p[i]).on[0] = f = true; break; }
do { InterlockedAdd(p[0].v.x, 1, a); } while (!f && sizeof(g) > 2);
if (pick<uint>(a, 0)) return;
DispatchMesh(1, 1, 1, g);
}
template <typename T> T pick(T x, inout T y) { y = x; return (T)::f + p[x].n;
}
uint pick(uint x) { static uint s; return s++ ? pick(x) : g.n;
