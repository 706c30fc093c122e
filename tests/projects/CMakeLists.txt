# Programs of several files. In each folder, `build.sh OUT` builds into OUT once, with $ACC_CC,
# $ACC_CXX and $ACC_FC, and `run.sh OUT` then runs on each device type.
file(GLOB scripts CONFIGURE_DEPENDS */build.sh)
foreach(script ${scripts})
  cmake_path(GET script PARENT_PATH folder)
  cmake_path(GET folder FILENAME project)
  set(name projects.${project})
  if(NOT OFFRAMP_HAVE_COMPILER)
    offramp_skip_test(${name} "the compiler was not built")
    continue()
  elseif(project MATCHES "^fortran" AND NOT OFFRAMP_HAVE_FLANG)
    offramp_skip_test(${name} "offramp-flang was not built")
    continue()
  endif()
  set(out ${CMAKE_CURRENT_BINARY_DIR}/${project})
  file(MAKE_DIRECTORY ${out})
  offramp_add_test(${name}.build LOCAL LABELS projects build COMMAND sh ${script} ${out}
    ENVIRONMENT ACC_CC=$<TARGET_FILE:offramp_cc> ACC_CXX=$<TARGET_FILE:offramp_cxx>
    ACC_FC=${PROJECT_BINARY_DIR}/bin/offramp-flang)
  set_tests_properties(${name}.build PROPERTIES FIXTURES_SETUP ${name})
  offramp_add_test(${name} DEVICES all FIXTURES ${name} LABELS projects
    COMMAND sh ${folder}/run.sh ${out})
endforeach()
