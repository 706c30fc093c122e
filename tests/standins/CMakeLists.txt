# Each stand-in has its driver's name and a folder to itself, for LD_LIBRARY_PATH.
function(offramp_add_standin target library version)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${library} SOVERSION ${version}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/standins/${target} UNITY_BUILD ON)
  target_include_directories(${target} PUBLIC .)
  target_compile_options(${target} PRIVATE -O1)
  if(NOT target STREQUAL "standin")
    target_link_libraries(${target} PUBLIC standin)
    # Nothing refers to a driver's symbols, since gpucontext opens it by name.
    target_link_options(${target} INTERFACE LINKER:--no-as-needed)
  endif()
endfunction()

offramp_add_standin(standin standin 1 machine.cpp)
if(OFFRAMP_HAVE_CUDA)
  offramp_add_standin(standin_cuda cuda 1 cuda_context.cpp cuda_execution.cpp)
  target_include_directories(standin_cuda SYSTEM PUBLIC ${OFFRAMP_CUDA_INCLUDE_DIR})
  # gpucontext declares the first version of a kernel node's parameters itself.
  target_compile_options(standin_cuda PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
  find_path(OFFRAMP_NCCL_INCLUDE_DIR nccl.h HINTS ${OFFRAMP_CUDA_INCLUDE_DIR})
  if(OFFRAMP_NCCL_INCLUDE_DIR)
    offramp_add_standin(standin_nccl nccl 2 nccl.cpp)
    target_include_directories(standin_nccl SYSTEM PRIVATE ${OFFRAMP_NCCL_INCLUDE_DIR})
    target_link_libraries(standin_nccl PUBLIC standin_cuda)
    # gpucontext declares NCCL's functions with plain types of the same layout.
    target_compile_options(standin_nccl PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
  endif()
endif()
if(OFFRAMP_HAVE_OPENCL)
  offramp_add_standin(standin_opencl OpenCL 1 opencl_context.cpp opencl_execution.cpp)
  target_include_directories(standin_opencl SYSTEM PUBLIC ${OFFRAMP_OPENCL_INCLUDE_DIR})
endif()
