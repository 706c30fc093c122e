# Installation and CPack. The `runtime` component needs no LLVM, so it suits compute nodes.
include(CMakePackageConfigHelpers)

set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(package_dir lib/cmake/Offramp)

# The public libraries install themselves, in offramp_public_library.
foreach(target ${OFFRAMP_BINARIES})
  get_target_property(type ${target} TYPE)
  get_target_property(folder ${target} SOURCE_DIR)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  if(type STREQUAL "SHARED_LIBRARY")
    continue()
  elseif(folder MATCHES "^compiler-plugin")
    install(TARGETS ${target} RUNTIME DESTINATION bin COMPONENT compiler
      LIBRARY DESTINATION lib COMPONENT compiler)
  else()
    install(TARGETS ${target} RUNTIME DESTINATION bin COMPONENT runtime
      LIBRARY DESTINATION lib COMPONENT runtime)
  endif()
endforeach()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
set(staged ${PROJECT_BINARY_DIR}/package)
configure_file(${templates}/OfframpConfig.cmake.in ${staged}/OfframpConfig.cmake @ONLY)
write_basic_package_version_file(${staged}/OfframpConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(EXPORT Offramp NAMESPACE Offramp:: FILE OfframpTargets.cmake DESTINATION ${package_dir})
install(FILES ${staged}/OfframpConfig.cmake ${staged}/OfframpConfigVersion.cmake
  ${templates}/enable_openacc.cmake DESTINATION ${package_dir})

foreach(library offramp gpucontext)
  set(description_offramp "The Offramp OpenACC runtime")
  set(description_gpucontext "Contexts, buffers, queues and kernels on CUDA, OpenCL and the host")
  set(description ${description_${library}})
  configure_file(${templates}/library.pc.in ${staged}/${library}.pc @ONLY)
  install(FILES ${staged}/${library}.pc DESTINATION lib/pkgconfig)
endforeach()

# The manual keeps its place in the tree, beside the files that it links to.
install(DIRECTORY docs examples DESTINATION share/doc/offramp USE_SOURCE_PERMISSIONS
  PATTERN man EXCLUDE)
foreach(file README.md CONTRIBUTING.md include/offramp/abi.h tests/runtime/tools/event_printer.c)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${file} DESTINATION share/doc/offramp/${folder})
endforeach()
file(GLOB pages CONFIGURE_DEPENDS docs/man/*.[1-9])
foreach(page ${pages})
  string(REGEX MATCH ".$" section ${page})
  set(component runtime)
  if(page MATCHES "/offramp-(cc|c\\+\\+|fc|flang|link)\\.1$")
    set(component compiler)
  endif()
  install(FILES ${page} DESTINATION share/man/man${section} COMPONENT ${component})
endforeach()

# The libraries hold code of these, whose licences ask that their notices go with it.
get_directory_property(backtrace_header DIRECTORY runtime DEFINITION backtrace_header)
find_file(OFFRAMP_XXHASH_HEADER xxhash.h)
file(WRITE ${staged}/notices.txt "")
foreach(header ${backtrace_header} ${OFFRAMP_XXHASH_HEADER})
  if(EXISTS ${header})
    file(READ ${header} text LIMIT 4000)
    string(FIND "${text}" "*/" end)
    string(SUBSTRING "${text}" 0 ${end} notice)
    file(APPEND ${staged}/notices.txt "${notice}*/\n\n")
  endif()
endforeach()
install(FILES ${staged}/notices.txt DESTINATION share/doc/offramp)

if(OFFRAMP_HAVE_COMPILER)
  configure_file(${templates}/toolchain.cmake ${PROJECT_BINARY_DIR}/${package_dir}/toolchain.cmake
    COPYONLY)
  install(FILES ${templates}/toolchain.cmake DESTINATION ${package_dir} COMPONENT compiler)
  foreach(language C CXX Fortran)
    set(wrapper ${PROJECT_BINARY_DIR}/${package_dir}/wrapper-${language}.cmake)
    configure_file(${templates}/wrapper.cmake.in ${wrapper} @ONLY)
    install(FILES ${wrapper} DESTINATION ${package_dir} COMPONENT compiler)
  endforeach()
endif()

# For projects that add Offramp as a subdirectory.
set_property(GLOBAL PROPERTY OFFRAMP_PREFIX ${PROJECT_BINARY_DIR})
set_property(GLOBAL PROPERTY OFFRAMP_LLVM_VERSION ${OFFRAMP_LLVM_VERSION})
include(${templates}/enable_openacc.cmake)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TXZ DEB)
  set(CPACK_PACKAGE_NAME offramp)
  set(CPACK_PACKAGE_CONTACT "The Offramp project")
  set(CPACK_PACKAGE_VENDOR "The Offramp project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
  set(CPACK_PROJECT_CONFIG_FILE ${templates}/cpack_generator.cmake)
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/lib)
  set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The libraries and headers, which need no LLVM.")
  set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS "ocl-icd-libopencl1")
  set(CPACK_DEBIAN_COMPILER_DESCRIPTION "The Clang and Flang plugins, and the compiler drivers.")
  set(CPACK_DEBIAN_COMPILER_PACKAGE_DEPENDS
    "offramp-runtime (= ${PROJECT_VERSION}), clang-${OFFRAMP_LLVM_VERSION}")
  set(CPACK_DEBIAN_COMPILER_PACKAGE_SUGGESTS
    "flang-${OFFRAMP_LLVM_VERSION}, gfortran, gcc-12-offload-nvptx")
  include(CPack)
endif()
