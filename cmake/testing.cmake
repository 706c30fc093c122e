# Functions that declare tests. docs/testing.md is the guide.

set(OFFRAMP_DEVICE_TYPES host multicore emulated opencl nvidia)
set(OFFRAMP_HARNESS ${PROJECT_SOURCE_DIR}/tests/harness)

set(OFFRAMP_TEST_DRIVERS "" CACHE PATH "Another build whose drivers compile the test programs")
if(OFFRAMP_HAVE_COMPILER AND NOT OFFRAMP_TEST_DRIVERS)
  set(OFFRAMP_TEST_DRIVERS ${PROJECT_BINARY_DIR})
endif()

# offramp_add_test(NAME COMMAND ... [DEVICES all|TYPE...] [LOCAL] [ENVIRONMENT A=B...]
#                  [FILES ...] [FIXTURES ...] [LABELS ...] [TIMEOUT seconds])
# Exit status 77 means skipped. DEVICES makes NAME.TYPE for each type, skipped where the machine
# has none. A test is packed by scripts/pack-tests unless it is LOCAL; FILES lists what it needs
# besides lib/ and the paths in its command and environment.
function(offramp_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LOCAL" "TIMEOUT;SOURCE"
    "COMMAND;DEVICES;ENVIRONMENT;FILES;FIXTURES;LABELS")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  if(arg_LOCAL)
    list(APPEND arg_LABELS local)
  endif()
  list(GET arg_COMMAND 0 program)
  if(TARGET ${program})
    list(POP_FRONT arg_COMMAND)
    list(PREPEND arg_COMMAND $<TARGET_FILE:${program}>)
  endif()
  if(arg_DEVICES STREQUAL "all")
    set(arg_DEVICES ${OFFRAMP_DEVICE_TYPES})
  endif()

  if(NOT arg_DEVICES)
    add_test(NAME ${name} COMMAND ${arg_COMMAND})
    set(tests ${name})
  endif()
  set(source "")
  if(arg_SOURCE)
    set(source --source ${arg_SOURCE})
  endif()
  foreach(device ${arg_DEVICES})
    add_test(NAME ${name}.${device} COMMAND ${Python3_EXECUTABLE} ${OFFRAMP_HARNESS}/on_device.py
      --probe ${PROJECT_BINARY_DIR}/tests/bin/device_probe ${source} ${device} ${arg_COMMAND})
    set_property(TEST ${name}.${device} PROPERTY LABELS ${device})
    list(APPEND tests ${name}.${device})
  endforeach()
  set_tests_properties(${tests} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT ${arg_TIMEOUT}
    ENVIRONMENT "${arg_ENVIRONMENT}" REQUIRED_FILES "${arg_FILES}"
    FIXTURES_REQUIRED "${arg_FIXTURES}")
  set_property(TEST ${tests} APPEND PROPERTY LABELS ${arg_LABELS})
endfunction()

# Declares a test that cannot run in this configuration.
function(offramp_skip_test name reason)
  offramp_add_test(${name} LOCAL COMMAND sh -c "echo \"$0\" && exit 77" "${reason}")
endfunction()

# offramp_add_test_executable(NAME SOURCES ... [LIBRARIES ...]) builds tests/bin/NAME.
function(offramp_add_test_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} Threads::Threads)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()

# offramp_add_gtest(NAME SOURCES ... [LIBRARIES ...] [options of offramp_add_test])
function(offramp_add_gtest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LOCAL" "TIMEOUT"
    "SOURCES;LIBRARIES;DEVICES;ENVIRONMENT;FILES;LABELS")
  offramp_add_test_executable(${name} SOURCES ${arg_SOURCES}
    LIBRARIES ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Optimising the expansions of GoogleTest's macros takes longer than it ever saves.
  target_compile_options(${name} PRIVATE -O0)
  # Its headers are most of a test's text, so the first test precompiles them for all.
  get_property(first GLOBAL PROPERTY OFFRAMP_FIRST_GTEST)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # GCC refuses a precompiled header if a target's definitions differ.
  elseif(first)
    target_precompile_headers(${name} REUSE_FROM ${first})
  else()
    target_precompile_headers(${name} PRIVATE <gmock/gmock.h> <filesystem> <fstream> <random> <thread>)
    set_property(GLOBAL PROPERTY OFFRAMP_FIRST_GTEST ${name})
  endif()
  if(arg_LOCAL)
    list(APPEND arg_LABELS local)
  endif()
  if(arg_TIMEOUT)
    set(timeout TIMEOUT ${arg_TIMEOUT})
  endif()
  offramp_add_test(${name} COMMAND ${name} --gtest_brief=1 DEVICES ${arg_DEVICES}
    ENVIRONMENT ${arg_ENVIRONMENT} FILES ${arg_FILES} LABELS unit ${arg_LABELS}
    ${timeout})
endfunction()

# offramp_add_program_tests(GROUP SOURCE... [FLAGS ...]) compiles each OpenACC source once, in the test
# GROUP.NAME.build, and runs it on every device type. Its header lines say what to expect.
function(offramp_add_program_tests group)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FLAGS")
  foreach(source ${arg_UNPARSED_ARGUMENTS})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    set(name ${group}.${stem})
    if(NOT OFFRAMP_TEST_DRIVERS)
      offramp_skip_test(${name} "the compiler was not built")
      continue()
    elseif(source MATCHES "\\.f(90)?$" AND NOT OFFRAMP_HAVE_FLANG)
      offramp_skip_test(${name} "offramp-flang was not built")
      continue()
    endif()
    set(program ${PROJECT_BINARY_DIR}/tests/${group}/${stem})
    offramp_add_test(${name}.build LOCAL LABELS ${group} build COMMAND ${Python3_EXECUTABLE}
      ${OFFRAMP_HARNESS}/build_program.py ${OFFRAMP_TEST_DRIVERS} ${source} ${program} ${arg_FLAGS})
    set_tests_properties(${name}.build PROPERTIES FIXTURES_SETUP ${name})
    offramp_add_test(${name} DEVICES all FIXTURES ${name} LABELS ${group} SOURCE ${source}
      COMMAND ${program})
  endforeach()
endfunction()
