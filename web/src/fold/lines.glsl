#define SQUARE(x) ((x) * (x))
const float SIGMA = 1.5; // in texels
const float PI = 3.14159265358979;
1.0 / sqrt(2.0 * PI * SQUARE(SIGMA))
