# offramp_add_random_program(FILE [arguments of generate.py]) tests a fixed set of seeds.
function(offramp_add_random_program file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${file})
  execute_process(COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${source}
    ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
  offramp_add_program_tests(random ${source})
endfunction()

file(GLOB_RECURSE generator *.py *.h *.f90)
set_property(DIRECTORY PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator})

offramp_add_random_program(levels.c --families levels --count 10)
offramp_add_random_program(barriers.c --families barriers --count 8 -O3)
offramp_add_random_program(dependences.c --families dependences --count 8 -O0)
offramp_add_random_program(updates.c --families updates,tables,pointers --count 5)
offramp_add_random_program(scalars.cpp --families scalars,queues,steps,headers --count 4)
offramp_add_random_program(schedules.c --families grids,lines,triangles,counters --count 3)
offramp_add_random_program(arrays.f90 --families fortran --count 5)

if(OFFRAMP_TEST_DRIVERS)
  offramp_add_test(random.tester LOCAL COMMAND ${Python3_EXECUTABLE}
    ${CMAKE_CURRENT_SOURCE_DIR}/test_tester.py ENVIRONMENT CC=${OFFRAMP_TEST_DRIVERS}/bin/offramp-cc)
endif()
