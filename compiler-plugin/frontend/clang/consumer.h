// Lowers each declaration's directives just before CodeGen sees it.
#pragma once

#include "contract/rules.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

namespace offramp::frontend {

std::unique_ptr<clang::ASTConsumer> makeConsumer(clang::CompilerInstance &compiler,
                                                 Settings settings);

} // namespace offramp::frontend
