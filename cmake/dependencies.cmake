# Finds the optional toolkits and sets OFFRAMP_HAVE_{CUDA,OPENCL,COMPILER,FLANG}.

set(OFFRAMP_LLVM_VERSION 22)

# Turns a choice of AUTO, ON or OFF into OFFRAMP_HAVE_<part>. The rest are the variables it needs.
function(offramp_decide part advice)
  string(TOUPPER "${OFFRAMP_${part}}" choice)
  set(found ON)
  foreach(needed ${ARGN})
    if(NOT ${needed})
      set(found OFF)
    endif()
  endforeach()
  if(NOT choice)
    set(found OFF)
    set(advice "OFFRAMP_${part} is off")
  elseif(NOT found AND NOT choice STREQUAL "AUTO")
    message(FATAL_ERROR "OFFRAMP_${part} is on, but ${advice}")
  endif()
  set(OFFRAMP_HAVE_${part} ${found} PARENT_SCOPE)
  set(OFFRAMP_WHY_NO_${part} "${advice}" PARENT_SCOPE)
endfunction()

find_package(Threads REQUIRED)
# Before 2.34, glibc keeps threads and dlopen in libraries of their own.
add_link_options(-pthread LINKER:--push-state,--no-as-needed,-ldl,--pop-state)

# libdevice decides which toolkit is used, and the other parts come from that one.
find_program(ptxas_on_path ptxas NO_CACHE)
set(cuda_roots ${CUDAToolkit_ROOT} $ENV{CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH})
if(ptxas_on_path)
  file(REAL_PATH ${ptxas_on_path} ptxas_on_path)
  string(REGEX REPLACE "/bin/ptxas$" "" root_on_path ${ptxas_on_path})
  list(APPEND cuda_roots ${root_on_path})
endif()
find_file(OFFRAMP_LIBDEVICE libdevice.10.bc PATH_SUFFIXES nvvm/libdevice libdevice NO_DEFAULT_PATH
  PATHS ${cuda_roots} /usr/local/cuda /opt/cuda /usr/lib/nvidia-cuda-toolkit)
string(REGEX REPLACE "(/nvvm)?/libdevice/libdevice.10.bc$" "" cuda_root "${OFFRAMP_LIBDEVICE}")
string(REPLACE /usr/lib/nvidia-cuda-toolkit /usr cuda_root "${cuda_root}")
find_path(OFFRAMP_CUDA_INCLUDE_DIR cuda.h PATHS ${cuda_root} NO_DEFAULT_PATH
  PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
find_file(OFFRAMP_NVRTC_HEADER nvrtc.h PATHS ${OFFRAMP_CUDA_INCLUDE_DIR} NO_DEFAULT_PATH)
find_program(OFFRAMP_PTXAS ptxas PATHS ${cuda_root}/bin NO_DEFAULT_PATH)
find_program(OFFRAMP_NVCC nvcc PATHS ${cuda_root}/bin NO_DEFAULT_PATH)
offramp_decide(CUDA "no CUDA toolkit with cuda.h, nvrtc.h and libdevice was found; set \
CUDAToolkit_ROOT" OFFRAMP_CUDA_INCLUDE_DIR OFFRAMP_NVRTC_HEADER OFFRAMP_LIBDEVICE)
if(NOT OFFRAMP_HAVE_CUDA)
  foreach(name CUDA_INCLUDE_DIR LIBDEVICE PTXAS NVCC)
    set(OFFRAMP_${name} "")
  endforeach()
endif()

find_path(OFFRAMP_OPENCL_INCLUDE_DIR CL/cl.h)
set(OFFRAMP_OPENCL AUTO CACHE STRING "Build the OpenCL back end: AUTO, ON or OFF")
offramp_decide(OPENCL "CL/cl.h was not found; install opencl-headers" OFFRAMP_OPENCL_INCLUDE_DIR)

# llvm-config is used because LLVM's CMake package insists on libraries that a plugin never links.
find_program(OFFRAMP_LLVM_CONFIG NAMES llvm-config-${OFFRAMP_LLVM_VERSION} llvm-config
  HINTS ${LLVM_ROOT} $ENV{LLVM_ROOT} PATH_SUFFIXES bin NAMES_PER_DIR)
set(llvm_advice "Clang ${OFFRAMP_LLVM_VERSION} and its headers were not found")
if(OFFRAMP_LLVM_CONFIG)
  foreach(query version bindir includedir libdir has-rtti)
    execute_process(COMMAND ${OFFRAMP_LLVM_CONFIG} --${query} OUTPUT_VARIABLE llvm_${query}
      OUTPUT_STRIP_TRAILING_WHITESPACE)
  endforeach()
  if(llvm_version MATCHES "^${OFFRAMP_LLVM_VERSION}\\.")
    set(OFFRAMP_LLVM_BIN_DIR ${llvm_bindir})
    set(OFFRAMP_LLVM_INCLUDE_DIR ${llvm_includedir})
    set(OFFRAMP_LLVM_LIB_DIR ${llvm_libdir})
    find_program(OFFRAMP_CLANG clang PATHS ${llvm_bindir} NO_DEFAULT_PATH)
    find_path(OFFRAMP_CLANG_INCLUDE_DIR clang/Sema/Sema.h PATHS ${llvm_includedir} NO_DEFAULT_PATH)
    find_library(OFFRAMP_LLVM_LIBRARY LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH)
  else()
    set(llvm_advice
      "${OFFRAMP_LLVM_CONFIG} is LLVM ${llvm_version} and Offramp needs ${OFFRAMP_LLVM_VERSION}")
    unset(OFFRAMP_LLVM_CONFIG CACHE)
  endif()
endif()
offramp_decide(COMPILER "${llvm_advice}; install clang-${OFFRAMP_LLVM_VERSION}, \
libclang-${OFFRAMP_LLVM_VERSION}-dev and llvm-${OFFRAMP_LLVM_VERSION}-dev, or set LLVM_ROOT"
  OFFRAMP_LLVM_BIN_DIR OFFRAMP_CLANG OFFRAMP_CLANG_INCLUDE_DIR OFFRAMP_LLVM_LIBRARY)

if(OFFRAMP_HAVE_COMPILER)
  find_program(OFFRAMP_FLANG_PATH flang PATHS ${llvm_bindir} NO_DEFAULT_PATH)
  find_file(OFFRAMP_FLANG_HEADER flang/Frontend/FrontendActions.h PATHS ${llvm_includedir}
    NO_DEFAULT_PATH)
  find_file(OFFRAMP_MLIR_HEADER mlir/IR/Operation.h PATHS ${llvm_includedir} NO_DEFAULT_PATH)
endif()
offramp_decide(FLANG "Flang ${OFFRAMP_LLVM_VERSION} and its headers were not found; install \
flang-${OFFRAMP_LLVM_VERSION} and libmlir-${OFFRAMP_LLVM_VERSION}-dev"
  OFFRAMP_HAVE_COMPILER OFFRAMP_FLANG_PATH OFFRAMP_FLANG_HEADER OFFRAMP_MLIR_HEADER)

if(OFFRAMP_HAVE_COMPILER)
  # The plugin takes LLVM's and Clang's symbols from the process that loads it.
  add_library(offramp-llvm-headers INTERFACE)
  target_include_directories(offramp-llvm-headers SYSTEM INTERFACE ${OFFRAMP_LLVM_INCLUDE_DIR})
  if(NOT llvm_has-rtti)
    target_compile_options(offramp-llvm-headers INTERFACE -fno-rtti)
  endif()
endif()

function(offramp_report_configuration)
  set(back_ends host multicore emulated)
  if(OFFRAMP_HAVE_OPENCL)
    list(APPEND back_ends opencl)
    message(STATUS "Offramp OpenCL headers: ${OFFRAMP_OPENCL_INCLUDE_DIR}")
  else()
    message(STATUS "Offramp leaves out the opencl back end: ${OFFRAMP_WHY_NO_OPENCL}")
  endif()
  if(OFFRAMP_HAVE_CUDA)
    list(APPEND back_ends nvidia)
    message(STATUS "Offramp CUDA toolkit: ${OFFRAMP_CUDA_INCLUDE_DIR}, ${OFFRAMP_LIBDEVICE}, "
      "${OFFRAMP_PTXAS}")
  else()
    message(STATUS "Offramp leaves out the nvidia back end and PTX: ${OFFRAMP_WHY_NO_CUDA}")
  endif()
  list(JOIN back_ends ", " back_ends)
  message(STATUS "Offramp back ends: ${back_ends}")
  if(OFFRAMP_HAVE_COMPILER)
    message(STATUS "Offramp compiler: a plugin for ${OFFRAMP_CLANG} (${llvm_version})")
  else()
    message(STATUS "Offramp leaves out the compiler: ${OFFRAMP_WHY_NO_COMPILER}")
  endif()
  if(OFFRAMP_HAVE_FLANG)
    message(STATUS "Offramp Fortran compiler: a plugin for ${OFFRAMP_FLANG_PATH}")
  else()
    message(STATUS "Offramp leaves out offramp-flang: ${OFFRAMP_WHY_NO_FLANG}")
  endif()
endfunction()
