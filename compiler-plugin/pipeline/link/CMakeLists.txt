add_executable(offramp_link main.cpp)
set_target_properties(offramp_link PROPERTIES OUTPUT_NAME offramp-link)
target_link_libraries(offramp_link PRIVATE offramp_passes)
target_compile_definitions(offramp_link PRIVATE OFFRAMP_LLVM_BIN_DIR="${OFFRAMP_LLVM_BIN_DIR}")
