# Sets `program` to the example, built with further flags, or skips it and leaves `program` empty.
function(build_example source available lack)
  cmake_path(GET source STEM stem)
  set(program "" PARENT_SCOPE)
  if(NOT OFFRAMP_TEST_DRIVERS)
    offramp_skip_test(examples.${stem} "the compiler was not built")
  elseif(source MATCHES "f90$" AND NOT OFFRAMP_HAVE_FLANG)
    offramp_skip_test(examples.${stem} "offramp-flang was not built")
  elseif(NOT available)
    offramp_skip_test(examples.${stem} "${lack}")
  else()
    set(program ${PROJECT_BINARY_DIR}/tests/examples/${stem})
    list(JOIN ARGN "' '" flags)
    offramp_add_test(examples.${stem}.build LOCAL LABELS examples build
      ENVIRONMENT "OFFRAMP_TEST_FLAGS=$ENV{OFFRAMP_TEST_FLAGS} '${flags}'"
      COMMAND ${Python3_EXECUTABLE} ${OFFRAMP_HARNESS}/build_program.py ${OFFRAMP_TEST_DRIVERS}
      ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${program})
    set_tests_properties(examples.${stem}.build PROPERTIES FIXTURES_SETUP examples.${stem})
    set(program ${program} PARENT_SCOPE)
  endif()
endfunction()

if(OFFRAMP_HAVE_CUDA)
  find_library(OFFRAMP_CUBLAS cublas HINTS ${OFFRAMP_CUDA_INCLUDE_DIR}/../lib64)
endif()
cmake_path(GET OFFRAMP_CUBLAS PARENT_PATH cublas_folder)
foreach(source cublas_between_regions.c cublas_from_fortran.f90)
  build_example(${source} "${OFFRAMP_CUBLAS}" "cuBLAS was not found"
    -I${OFFRAMP_CUDA_INCLUDE_DIR} ${OFFRAMP_CUBLAS} -Wl,-rpath,${cublas_folder})
  if(program)
    cmake_path(GET source STEM stem)
    offramp_add_test(examples.${stem} DEVICES nvidia LABELS examples FIXTURES examples.${stem}
      COMMAND ${program})
  endif()
endforeach()

find_package(OpenCL QUIET)
build_example(own_opencl_context.c "${OpenCL_FOUND}" "install ocl-icd-opencl-dev" ${OpenCL_LIBRARY})
if(program)
  offramp_add_test(examples.own_opencl_context DEVICES opencl LABELS examples
    FIXTURES examples.own_opencl_context COMMAND ${program})
endif()

# Runs `program` on each of the given numbers of ranks.
function(add_mpi_tests stem)
  set(settings ACC_DEVICE_NUM=auto OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_btl=self,vader OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
    LSAN_OPTIONS=detect_leaks=0)
  set(mpirun ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})
  foreach(ranks ${ARGN})
    offramp_add_test(examples.${stem}.${ranks}_ranks LOCAL DEVICES emulated opencl nvidia
      LABELS examples FIXTURES examples.${stem} ENVIRONMENT ${settings}
      COMMAND ${mpirun} ${ranks} ${program})
  endforeach()
  # To any MPI, an emulated device's addresses are as good as a GPU's are to a GPU-aware one.
  list(GET ARGN -1 ranks)
  offramp_add_test(examples.${stem}.device_addresses LOCAL DEVICES emulated LABELS examples
    FIXTURES examples.${stem} ENVIRONMENT ${settings}
    COMMAND ${mpirun} ${ranks} ${program} gpu-aware)
endfunction()

find_package(MPI COMPONENTS C QUIET)
list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_flags)
build_example(jacobi_mpi.c "${MPI_C_FOUND}" "install libopenmpi-dev" ${mpi_flags} ${MPI_C_LIBRARIES})
if(program)
  add_mpi_tests(jacobi_mpi 1 2 4)
endif()

find_program(OFFRAMP_MPIF90 mpif90)
if(OFFRAMP_MPIF90)
  execute_process(COMMAND ${OFFRAMP_MPIF90} -show OUTPUT_VARIABLE wrapped)
  separate_arguments(wrapped UNIX_COMMAND "${wrapped}")
  list(FILTER wrapped INCLUDE REGEX "^-[ILl]")
endif()
build_example(halo_mpi.f90 "${OFFRAMP_MPIF90}" "install libopenmpi-dev" ${wrapped})
if(program)
  add_mpi_tests(halo_mpi 2)
endif()
