// RUN nest fuel
// CHECK site: loop +2 rows
// CHECK site: loop +3 in +2 columns
// CHECK fuel: alone
// CHECK fuel: alone
// RUN nest guards
// CHECK fuel: none
kernel void nest(int rows, int columns)
{
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            ;
}

// A group must leave a loop with a barrier all at once.
// RUN in_step fuel
// CHECK fuel: together
// CHECK fuel: alone
// CHECK barriers: branchy
kernel void in_step(int n)
{
    for (int i = 0; i < n; i++)
        barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < n; i++)
        ;
}
