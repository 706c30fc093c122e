file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
offramp_add_program_tests(programs ${sources})

file(GLOB sources CONFIGURE_DEPENDS soundness/*.c soundness/*.cpp)
offramp_add_program_tests(unoptimised ${sources} FLAGS -O0)
