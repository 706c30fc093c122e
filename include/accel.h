/* The name of openacc.h in older programs for NVIDIA's compilers. */
#include <openacc.h>
