/* The host puts a struct and a table in front, and hides its buffers behind macros. */
kernel void k(BUFFER in, global float *out, Layout layout)
{
    int i = get_global_id(0);
    uint code = codes[i + layout.first_index];
    STORE(out, i, LOAD(in, i) * layout.gain + code);
}
