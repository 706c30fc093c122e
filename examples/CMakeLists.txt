# Every example runs as a test. One that needs more than a driver has a folder of its own.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
offramp_add_program_tests(examples ${sources})
offramp_add_program_tests(examples_fortran heat.f90)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM lists REPLACE "/CMakeLists.txt$" "")
foreach(folder ${lists})
  add_subdirectory(${folder})
endforeach()
