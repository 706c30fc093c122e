# The build tree has the bin/, lib/ and include/ of an installed tree, and everything in either
# finds the rest relative to itself, so both can be moved.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")

if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION include COMPONENT runtime)

function(offramp_add_subdirectories)
  foreach(part ${ARGN})
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
      add_subdirectory(${part})
    endif()
  endforeach()
endfunction()

# Compiles the sources of each folder as one unit, so that its headers are parsed once.
function(offramp_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes a shared library public: versioned, limited to the symbols of its version script,
# installed, and known to other projects as Offramp::<target>.
function(offramp_public_library target version_script)
  cmake_path(ABSOLUTE_PATH version_script)
  add_library(Offramp::${target} ALIAS ${target})
  set_target_properties(${target} PROPERTIES VERSION 1.${PROJECT_VERSION_MINOR}.0 SOVERSION 1)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${version_script})
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${version_script}")
  if(NOT OFFRAMP_SANITIZE) # Clang leaves a sanitizer's symbols to the executable
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
  install(TARGETS ${target} EXPORT Offramp LIBRARY DESTINATION lib COMPONENT runtime)
endfunction()

# Sets `result` to the programs, shared libraries and plugins declared in `folder` or below it.
function(offramp_collect_binaries result folder)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  get_property(children DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  set(found "")
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type MATCHES "EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY")
      list(APPEND found ${target})
    endif()
  endforeach()
  foreach(child ${children})
    offramp_collect_binaries(below ${child})
    list(APPEND found ${below})
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()
