// Sparse matrix times vector, y = A x, with A in compressed rows (CSR) and one row per thread.
// The data decide both the length of the loop and the addresses, so random integers would not do:
// oclude sees that row_start must ascend and that columns holds indices.
#include <cstdio>
#include <vector>

__global__ void spmv(const int *row_start, const int *columns, const float *values, const float *x,
                     float *y, int rows)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;

    float sum = 0.0f;
    for (int i = row_start[row]; i < row_start[row + 1]; i++)
        sum += values[i] * x[columns[i]];
    y[row] = sum;
}

int main()
{
    // Ones on the diagonal and beside it.
    const int rows = 1 << 16;
    std::vector<int> row_start{0}, columns;
    for (int row = 0; row < rows; row++) {
        for (int column = row - 1; column <= row + 1; column++)
            if (column >= 0 && column < rows)
                columns.push_back(column);
        row_start.push_back(columns.size());
    }
    std::vector<float> values(columns.size(), 1.0f), x(rows, 1.0f), y(rows);
    int *d_row_start, *d_columns;
    cudaMalloc(&d_row_start, row_start.size() * sizeof(int));
    cudaMalloc(&d_columns, columns.size() * sizeof(int));
    cudaMemcpy(d_row_start, row_start.data(), row_start.size() * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(d_columns, columns.data(), columns.size() * sizeof(int), cudaMemcpyHostToDevice);
    float *d_values, *d_x, *d_y;
    cudaMalloc(&d_values, values.size() * sizeof(float));
    cudaMalloc(&d_x, rows * sizeof(float));
    cudaMalloc(&d_y, rows * sizeof(float));
    cudaMemcpy(d_values, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_x, x.data(), rows * sizeof(float), cudaMemcpyHostToDevice);

    spmv<<<(rows + 255) / 256, 256>>>(d_row_start, d_columns, d_values, d_x, d_y, rows);

    cudaMemcpy(y.data(), d_y, rows * sizeof(float), cudaMemcpyDeviceToHost);
    printf("the first rows add up to %g and %g\n", y[0], y[1]);
    cudaFree(d_row_start);
    cudaFree(d_columns);
    cudaFree(d_values);
    cudaFree(d_x);
    cudaFree(d_y);
}
