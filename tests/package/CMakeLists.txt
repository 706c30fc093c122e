# Offramp as other projects meet it. Each script works in a temporary folder outside the checkout.
if(OFFRAMP_SANITIZE OR NOT TARGET offramp)
  return()
endif()

offramp_add_test(package.symbols LOCAL
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-symbols ${PROJECT_BINARY_DIR})
offramp_add_test(package.fetch_content LOCAL TIMEOUT 1200
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/fetch_content.sh ${PROJECT_SOURCE_DIR})
set_tests_properties(package.fetch_content PROPERTIES COST 1000) # the longest test starts first

set(sample ${CMAKE_CURRENT_SOURCE_DIR}/abi_1/sample.s)
add_custom_command(OUTPUT sample.o DEPENDS ${sample}
  COMMAND ${CMAKE_C_COMPILER} -c ${sample} -o sample.o)
offramp_add_test_executable(abi_1_sample SOURCES sample.o LIBRARIES offramp)
set_target_properties(abi_1_sample PROPERTIES LINKER_LANGUAGE C)
offramp_add_test(package.abi_1 DEVICES all COMMAND abi_1_sample)

foreach(script installed archives)
  if(OFFRAMP_HAVE_COMPILER)
    offramp_add_test(package.${script} LOCAL
      COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${PROJECT_BINARY_DIR} ${OFFRAMP_CLANG})
  else()
    offramp_skip_test(package.${script} "the compiler was not built")
  endif()
endforeach()

# Objects of ABI version 1, alone and beside today's, whose regions offramp-link must finish.
foreach(mix caller.s+callee.s caller.s+callee.c caller.c+callee.s)
  string(MAKE_C_IDENTIFIER ${mix} name)
  if(NOT OFFRAMP_HAVE_COMPILER)
    offramp_skip_test(package.abi_1_${name} "the compiler was not built")
    continue()
  endif()
  string(REPLACE + ";" sources ${mix})
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/abi_1/)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/${name})
  offramp_add_test(package.abi_1_${name}.build LOCAL LABELS build
    COMMAND ${PROJECT_BINARY_DIR}/bin/offramp-cc -O2 ${sources} -o ${program})
  set_tests_properties(package.abi_1_${name}.build PROPERTIES FIXTURES_SETUP ${name})
  offramp_add_test(package.abi_1_${name} DEVICES all FIXTURES ${name} COMMAND ${program})
endforeach()
