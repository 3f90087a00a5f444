#include "module.h"

/* The address of the kernel, as C++ spells it. An overload's name ends in its parameters. */
static char *expression_for_kernel(const char *name)
{
    if (!g_str_has_suffix(name, ")"))
        return g_strconcat("&", name, NULL);
    const char *open = name + strlen(name) - 1;
    for (int depth = 1; depth > 0 && open > name;) {
        open--;
        depth += (*open == ')') - (*open == '(');
    }
    return g_strdup_printf("static_cast<void (*)%s>(&%.*s)", open, (int)(open - name), name);
}

/* One for each argument, which is NULL unless that is a variable; then the kernel's. */
static GPtrArray *expressions_for(const Signature *signature)
{
    GPtrArray *expressions = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < signature->n_args; i++)
        g_ptr_array_add(expressions, signature_has_variable(signature, i)
                                         ? g_strconcat("&", signature->args[i].name, NULL)
                                         : NULL);
    g_ptr_array_add(expressions, expression_for_kernel(signature->name));
    return expressions;
}

static bool compile(const Cuda *cuda, CudaHandle program, const GPtrArray *expressions,
                    BuildReply *reply, GError **error)
{
    for (size_t i = 0; i < expressions->len; i++)
        if (expressions->pdata[i])
            cuda->nvrtcAddNameExpression(program, expressions->pdata[i]);
    g_autofree char *target = g_strdup_printf("-arch=sm_%d", cuda->capability);
    g_autofree char *headers = g_strdup_printf("-I%s/../include", cuda->toolkit);
    g_autofree char *library = g_strconcat(headers, "/cccl", NULL);
    const char *options[] = {
        target, headers, library, "-std=c++17", "-default-device", "-w", "--ptxas-options=-v"};
    int code = cuda->nvrtcCompileProgram(program, G_N_ELEMENTS(options), options);
    size_t size = 0;
    cuda->nvrtcGetProgramLogSize(program, &size);
    reply->log = g_malloc0(size + 1);
    cuda->nvrtcGetProgramLog(program, reply->log);
    g_strstrip(reply->log);
    return code == 0 || fail(error, STATUS_UNSUPPORTED, "NVRTC could not build the kernel");
}

static bool load(Module *module, CudaHandle program, const GPtrArray *expressions, GError **error)
{
    const Cuda *cuda = module->cuda;
    size_t size = 0;
    cuda->nvrtcGetCUBINSize(program, &size);
    g_autofree char *image = g_malloc0(size + 1);
    cuda->nvrtcGetCUBIN(program, image);
    if (!cuda_check(cuda, cuda->cuModuleLoadData(&module->handle, image), "load the kernel", error))
        return false;
    module->variables = g_new0(Variable, expressions->len);
    for (size_t i = 0; i < expressions->len; i++) {
        const char *expression = expressions->pdata[i];
        const char *symbol = "";
        if (!expression)
            continue;
        cuda->nvrtcGetLoweredName(program, expression, &symbol);
        Variable *variable = &module->variables[i];
        int code = i + 1 == expressions->len
                       ? cuda->cuModuleGetFunction(&module->function, module->handle, symbol)
                       : cuda->cuModuleGetGlobal_v2(&variable->address, &variable->bytes,
                                                    module->handle, symbol);
        g_autofree char *action = g_strconcat("find ", expression, NULL);
        if (!cuda_check(cuda, code, action, error))
            return false;
    }
    return true;
}

bool module_build(Module *module, const Cuda *cuda, const BuildRequest *request, BuildReply *reply,
                  GError **error)
{
    module->cuda = cuda;
    g_autofree char *source =
        g_strndup(g_bytes_get_data(request->source, NULL), g_bytes_get_size(request->source));
    CudaHandle program = NULL;
    if (cuda->nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL) != 0)
        return fail(error, STATUS_UNSUPPORTED, "NVRTC could not start");
    g_autoptr(GPtrArray) expressions = expressions_for(request->signature);
    bool built = compile(cuda, program, expressions, reply, error) &&
                 load(module, program, expressions, error);
    cuda->nvrtcDestroyProgram(&program);
    return built;
}

void module_clear(Module *module)
{
    if (module->handle)
        module->cuda->cuModuleUnload(module->handle);
    g_free(module->variables);
}
