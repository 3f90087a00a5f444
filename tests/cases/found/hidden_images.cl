/* The host writes a set of macros for each image. */
kernel void k(INPUT_TYPE in, OUTPUT_TYPE out)
{
    const sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | EDGE_MODE;
    int x = get_global_id(0), y = get_global_id(1);
    float value = READ_in_IMAGE(in, sampler, AT_in(x, y)).x + IMAGE_WIDTH_OF(in);
    WRITE_out_IMAGE(out, (int2)(x, y), CONVERT_out(value));
}
