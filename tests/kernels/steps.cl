typedef struct { float3 pos; int id; uint tags[2]; } P;
__constant int table[3] = {5, -6, 7};
void bump(int *v, __global P *p) { *v += p->id; }
__kernel void all_kinds(__global P *ps, __global float *out, __local uint *tmp, int2 pair, __global uint *cnt)
{
    __local float tile[4][4];
    int i = get_global_id(0), acc = -1;
    uint big = 4000000000u;
    float own[3] = {1, 2, 3};
    __global P *p = ps + i;
    P copy = *p;
    bump(&acc, p);
    float4 v = vload4(1, out); v.y = 2;
    tile[i % 4][2] = own[i % 3] + table[1];
    tmp[get_local_id(0)] = big;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 2; k++) acc += pair.y;
    bool flag = i > 1 && acc; char c = -3; double d = 0.1;
    switch (i) { case 2: acc++; break; default: acc--; }
    atomic_add(cnt, 2);
    p->tags[1] = tmp[0]; p->pos.y = v.x;
    out[i + 8] = tile[1][2] + copy.pos.x + acc + flag + c + d;
}
__kernel void overrun(__global float *a, int n)
{
    int i = get_global_id(0);
    float s = 0;
    for (int k = 0; k <= n; k++)
        s += a[i * 2 + k];
    a[i] = s;
}
