file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(offramp-gomp SHARED ${sources})
offramp_public_library(offramp-gomp exports.map)
set_target_properties(offramp-gomp PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(offramp-gomp PRIVATE offramp-internals ${CMAKE_DL_LIBS})
target_compile_options(offramp-gomp PRIVATE -fno-semantic-interposition -fno-plt)
# The runtime keeps pointers to its functions.
target_link_options(offramp-gomp PRIVATE LINKER:-z,nodelete)
# Errors name the caller of a routine, which a forwarder hides unless its call becomes a jump.
set_source_files_properties(routines.cpp fortran_routines.cpp PROPERTIES
  COMPILE_OPTIONS -O2)
