// Each work-item writes its global ids as the decimal digits ZZYYXX, to its place in the launch.
kernel void ids(global int *out) {
    size_t place = 0;
    int digits = 0;
    for (int d = 2; d >= 0; d--) {
        place = place * get_global_size(d) + get_global_id(d) - get_global_offset(d);
        digits = digits * 100 + get_global_id(d);
    }
    out[place] = digits;
}

// Needs x from 3 on and y from 2 on.
kernel void halo(global const int *columns, global const int *rows, global int *out) {
    int x = get_global_id(0), y = get_global_id(1);
    out[y * 128 + x] = columns[x - 3] + rows[y - 2];
}

// No global offset mends this.
kernel void mistaken(global const int *in, global int *out) {
    out[get_global_id(0)] = in[(int)get_local_id(0) - 1];
}

kernel void widen(global const uchar *bytes, global const uint *words, global uint *out) {
    out[get_global_id(0)] = bytes[get_global_id(0)];
}

kernel void gather(global const int *data, global const int *index, global int *out) {
    out[get_global_id(0)] = data[index[get_global_id(0)]];
}

// One work-item, which no probe is likely to run, spoils its own index if `marks` is `index`.
kernel void spoil(global int *marks, global const int *index, global int *out) {
    size_t i = get_global_id(0);
    marks[i] = i == 9000 ? 1 << 20 : 0;
    out[index[i]] = 1;
}

typedef struct { int a, b, c; } Triple;

kernel void compare(global Triple *triples, global int *p, global int *q, global long *out) {
    out[get_global_id(0)] = p == q ? -1 : q - p;
}

kernel void promised(constant int *table, global const int *restrict in, global int *out) {
    out[get_global_id(0)] = (table ? table[get_global_id(0)] : 0) + in[get_global_id(0)];
}

kernel void pixels(read_only image2d_t in, global float *out, local int *unused, int by) {
    int x = get_global_id(0), y = get_global_id(1);
    out[y * 16 + x] = by * read_imagef(in, (int2)(x - 1, y - 1)).x;
}
