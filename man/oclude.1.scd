oclude(1)

# NAME

oclude - profile OpenCL kernels
