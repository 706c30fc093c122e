# A library of its own, so that only the programs that ask for managed memory get its free().
add_library(offramp-managed SHARED allocation.cpp pool.cpp)
offramp_public_library(offramp-managed exports.map)
set_target_properties(offramp-managed PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD ON)
target_link_libraries(offramp-managed PRIVATE offramp-internals ${CMAKE_DL_LIBS})
target_compile_options(offramp-managed PRIVATE -fno-semantic-interposition -fno-plt)
target_link_options(offramp-managed PRIVATE LINKER:-z,nodelete)
