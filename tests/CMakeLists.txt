offramp_add_subdirectories(harness standins devices runtime compiler driver programs errors
  fortran projects gomp random_programs package)
