# Makes Offramp's drivers the compilers of an unchanged project.
get_filename_component(offramp_bin ${CMAKE_CURRENT_LIST_DIR}/../../../bin ABSOLUTE)
set(CMAKE_C_COMPILER ${offramp_bin}/offramp-cc)
set(CMAKE_CXX_COMPILER ${offramp_bin}/offramp-c++)

# A project that asks for gfortran has libraries with gfortran's modules, so it gets offramp-fc.
set(offramp_fortran "${CMAKE_Fortran_COMPILER}")
if(NOT offramp_fortran)
  set(offramp_fortran "$ENV{FC}")
endif()
if(offramp_fortran MATCHES "(gfortran|offramp-fc)[^/]*$" OR NOT EXISTS ${offramp_bin}/offramp-flang)
  set(CMAKE_Fortran_COMPILER ${offramp_bin}/offramp-fc)
else()
  set(CMAKE_Fortran_COMPILER ${offramp_bin}/offramp-flang)
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_Fortran_COMPILER)

# In CMake 3, find_package(OpenACC) tries no flag for a compiler based on LLVM, and fails if it is
# given one for a language that is off. So CMake reads this file again as each language comes on.
foreach(offramp_language C CXX Fortran)
  set(CMAKE_USER_MAKE_RULES_OVERRIDE_${offramp_language} ${CMAKE_CURRENT_LIST_FILE})
  if(CMAKE_${offramp_language}_COMPILER_LOADED)
    set(OpenACC_${offramp_language}_FLAGS -acc CACHE STRING "Flags for OpenACC")
  endif()
endforeach()
