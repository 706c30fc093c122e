# What every user of LLVM's headers in this folder needs.
add_library(offramp_llvm INTERFACE)
target_compile_options(offramp_llvm INTERFACE
  -fno-exceptions -fvisibility=hidden -fvisibility-inlines-hidden)
target_include_directories(offramp_llvm INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(offramp_llvm INTERFACE offramp-llvm-headers
  $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${OFFRAMP_LLVM_LIBRARY}>)

# The checks are those of the compiler's own invariants. Most of a compilation's time is LLVM's.
if(OFFRAMP_ASSERTS)
  target_compile_options(offramp_llvm INTERFACE -UNDEBUG -O1)
endif()

# The passes and the targets know nothing of Clang. A main.cpp belongs to a program of its own.
file(GLOB_RECURSE pass_sources CONFIGURE_DEPENDS
  contract/*.cpp passes/*.cpp targets/*.cpp pipeline/*.cpp)
list(FILTER pass_sources EXCLUDE REGEX "/main\\.cpp$|/targets/support/[^/]*$")
add_library(offramp_passes STATIC ${pass_sources})
target_link_libraries(offramp_passes PUBLIC offramp_llvm)
offramp_compile_by_folder(offramp_passes)
target_precompile_headers(offramp_passes PRIVATE
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/ScalarEvolution.h>
  <llvm/Analysis/ScalarEvolutionExpressions.h>
  <llvm/Analysis/ValueTracking.h>
  <llvm/IR/DebugInfoMetadata.h>
  <llvm/IR/DiagnosticInfo.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/InstIterator.h>
  <llvm/IR/Instructions.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PassManager.h>
  <llvm/IR/PatternMatch.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h>
  <llvm/Transforms/Utils/BasicBlockUtils.h>
  <llvm/Transforms/Utils/Cloning.h>
  <llvm/Transforms/Utils/Local.h>
  <llvm/Transforms/Utils/ModuleUtils.h>)

# The passes alone, for a program that has no Clang in it, such as opt.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(offramp_passes_plugin MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_options(offramp_passes_plugin PRIVATE LINKER:--undefined=llvmGetPassPluginInfo)
set_target_properties(offramp_passes_plugin PROPERTIES OUTPUT_NAME offramp-passes PREFIX "")
target_link_libraries(offramp_passes_plugin PRIVATE offramp_passes)

# One shared object serves both -fplugin and -fpass-plugin.
file(GLOB_RECURSE frontend_sources CONFIGURE_DEPENDS frontend/clang/*.cpp)
add_library(offramp_plugin MODULE ${frontend_sources})
set_target_properties(offramp_plugin PROPERTIES OUTPUT_NAME offramp-plugin PREFIX "")
target_link_libraries(offramp_plugin PRIVATE offramp_passes)
offramp_compile_by_folder(offramp_plugin)
target_link_options(offramp_plugin PRIVATE LINKER:--undefined=llvmGetPassPluginInfo LINKER:-z,lazy)
target_precompile_headers(offramp_plugin PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/Attr.h>
  <clang/AST/DeclOpenACC.h>
  <clang/AST/DynamicRecursiveASTVisitor.h>
  <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h>
  <clang/AST/StmtOpenACC.h>
  <clang/Frontend/CompilerInstance.h>
  <clang/Lex/Preprocessor.h>
  <clang/Sema/Sema.h>
  <llvm/Support/JSON.h>)

add_subdirectory(targets)
add_subdirectory(pipeline/link)
if(OFFRAMP_HAVE_FLANG)
  add_subdirectory(frontend/flang)
endif()
