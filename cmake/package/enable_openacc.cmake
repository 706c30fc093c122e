# offramp_enable_openacc(TARGET [flags of offramp-cc...])
# Compiles and links the target through Offramp's drivers. The project's compilers must be the
# Clang and Flang that the plugins were built for, since their flags and objects are mixed in.
function(offramp_enable_openacc target)
  get_property(prefix GLOBAL PROPERTY OFFRAMP_PREFIX)
  get_property(version GLOBAL PROPERTY OFFRAMP_LLVM_VERSION)
  if(TARGET offramp_cc)
    add_dependencies(${target} offramp_product)
  elseif(NOT EXISTS ${prefix}/bin/offramp-cc)
    message(FATAL_ERROR "The Offramp in ${prefix} is the runtime alone, with no compiler")
  endif()

  set(languages C CXX)
  set(drivers offramp-cc offramp-c++)
  foreach(language driver IN ZIP_LISTS languages drivers)
    if(NOT CMAKE_${language}_COMPILER_LOADED)
      continue()
    endif()
    set(found "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    if(NOT found MATCHES "^Clang ${version}\\.")
      message(FATAL_ERROR "Offramp needs Clang ${version}, and the ${language} compiler is "
        "${found}. Configure afresh with CC=clang-${version} CXX=clang++-${version}.")
    endif()
    set_target_properties(${target} PROPERTIES
      ${language}_COMPILER_LAUNCHER "${prefix}/bin/${driver};--offramp-launch"
      ${language}_LINKER_LAUNCHER "${prefix}/bin/${driver};--offramp-launch")
  endforeach()
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C,CXX>:${ARGN}>)
  target_link_options(${target} PRIVATE $<$<LINK_LANGUAGE:C,CXX>:${ARGN}>)
  if(CMAKE_Fortran_COMPILER_LOADED)
    _offramp_enable_fortran(${target} ${prefix} ${version} ${ARGN})
  endif()
  # The property suits a project that uses either signature of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Offramp::offramp)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
    $<LINK_ONLY:Offramp::offramp>)
endfunction()

function(_offramp_enable_fortran target prefix version)
  set(found "${CMAKE_Fortran_COMPILER_ID} ${CMAKE_Fortran_COMPILER_VERSION}")
  if(NOT found MATCHES "^LLVMFlang ${version}\\." OR
      NOT (TARGET offramp_flang OR EXISTS ${prefix}/bin/offramp-flang))
    get_target_property(sources ${target} SOURCES)
    if(sources MATCHES "\\.[fF](or|[0-9][0-9])?(;|$)")
      message(WARNING "Offramp does not compile the Fortran files of ${target}. That needs "
        "offramp-flang and FC=flang-${version}, and the Fortran compiler is ${found}.")
    endif()
    return()
  endif()
  set_target_properties(${target} PROPERTIES
    Fortran_COMPILER_LAUNCHER "${prefix}/bin/offramp-flang;--offramp-launch")
  # Ninja preprocesses with no launcher, and Flang would then drop the directives.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:Fortran>:SHELL:-Xflang -fopenacc;-D_OPENACC=202506;${ARGN}>")
  # CMake 3 has no launcher for Fortran's links.
  target_link_options(${target} PRIVATE
    "$<$<LINK_LANGUAGE:Fortran>:-fuse-ld=${prefix}/bin/offramp-ld;-Wl,--offramp-linker=ld>")
endfunction()
