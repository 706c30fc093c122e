# One shared object serves both -load and -fpass-plugin. It takes Flang's and MLIR's symbols from
# the process that loads it.
add_library(offramp_flang_headers INTERFACE)
target_compile_definitions(offramp_flang_headers INTERFACE FLANG_LITTLE_ENDIAN=1)
# Flang's classes have the layout of its own build, which has no assertions. Its headers take long
# to optimise, and little time is spent in this code.
target_compile_options(offramp_flang_headers INTERFACE -DNDEBUG -O0)
target_link_libraries(offramp_flang_headers INTERFACE offramp_llvm)

# These headers of Flang do not compile as C++20 with libstdc++ 12.
add_library(offramp_flang_action OBJECT action/action.cpp)
set_target_properties(offramp_flang_action PROPERTIES CXX_STANDARD 17)
target_link_libraries(offramp_flang_action PRIVATE offramp_llvm offramp_flang_headers)

file(GLOB flang_sources CONFIGURE_DEPENDS
  translation.cpp action/held_messages.cpp arrays/*.cpp hlfir/*.cpp lowering/*.cpp source/*.cpp)
add_library(offramp_flang_plugin MODULE ${flang_sources})
set_target_properties(offramp_flang_plugin PROPERTIES OUTPUT_NAME offramp-flang PREFIX ""
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(offramp_flang_plugin PRIVATE
  offramp_passes offramp_flang_action offramp_flang_headers)
target_link_options(offramp_flang_plugin PRIVATE
  LINKER:--undefined=llvmGetPassPluginInfo LINKER:-z,lazy)

set(modules ${PROJECT_BINARY_DIR}/lib/offramp-flang)
file(MAKE_DIRECTORY ${modules})
include(modules/openacc_lib.cmake)
file(CONFIGURE OUTPUT ${modules}/openacc_lib.h CONTENT "${openacc_lib}" @ONLY)
foreach(file offramp_directives.F90 openacc.f90)
  cmake_path(GET file STEM name)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/modules/${file})
  # Flang leaves a module file alone if it would not change.
  add_custom_command(OUTPUT ${modules}/${name}.mod DEPENDS ${source} ${modules}/openacc_lib.h
    COMMAND ${OFFRAMP_FLANG_PATH} -fsyntax-only -w -I${modules} -module-dir ${modules} ${source}
    COMMAND ${CMAKE_COMMAND} -E touch ${modules}/${name}.mod VERBATIM)
  target_sources(offramp_flang_plugin PRIVATE ${modules}/${name}.mod)
endforeach()
install(DIRECTORY ${modules} DESTINATION lib COMPONENT compiler)
