// LLVM's pass manager has no C interface, so this registers count.c with it.
#include <glib.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

extern "C" {
#include "count.h"
#include "ir/version.h"
}

#include PASS_PLUGIN_HEADER

namespace
{

struct CountPass : llvm::PassInfoMixin<CountPass> {
    bool only_print;

    llvm::PreservedAnalyses run(llvm::Module &module,
                                llvm::ModuleAnalysisManager & /*unused*/) const
    {
        if (const char *refusal = count_module(llvm::wrap(&module), only_print))
            llvm::report_fatal_error(refusal, false);
        return llvm::PreservedAnalyses::none();
    }

    static bool isRequired()
    {
        return true;
    }
};

bool add_pass(llvm::StringRef name, llvm::ModulePassManager &passes,
              llvm::ArrayRef<llvm::PassBuilder::PipelineElement> /*unused*/)
{
    const bool only_print = name == "print<oclude-count>";
    if (!only_print && name != "oclude-count")
        return false;
    passes.addPass(CountPass{{}, only_print});
    return true;
}

} // namespace

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, PACKAGE, VERSION,
            [](llvm::PassBuilder &builder) { builder.registerPipelineParsingCallback(add_pass); }};
}
