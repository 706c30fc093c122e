# Whole programs for offramp-flang. Those for offramp-fc are in gomp/.
file(GLOB sources CONFIGURE_DEPENDS *.f *.f90)
offramp_add_program_tests(fortran ${sources})
offramp_add_program_tests(fortran_unoptimised array_shapes.f90 array_syntax.f90 derived_types.f90
  routines.f90 FLAGS -O0 -g)
