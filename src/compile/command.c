#include "compile/command.h"

#include "base/status.h"
#include "model/quirks.h"

#include <elf.h>
#include <stdlib.h>

#define NVIDIA_REGISTERS 65536 /* per work-group */

static const char *const common_extensions[] = {
    "cl_khr_fp64",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "__opencl_c_fp64",
    "__opencl_c_int64",
    "__opencl_c_images",
    "__opencl_c_3d_image_writes",
    "__opencl_c_read_write_images",
    NULL,
};

static const char *const emulated_features[] = {
    "__opencl_c_generic_address_space",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_work_group_collective_functions",
    NULL,
};

/* Without a device, a source has these too. */
static const char *const common_emulated_extensions[] = {"cl_khr_fp16", "cl_khr_subgroups",
                                                         "__opencl_c_subgroups", NULL};

static const char *const sub_group_extensions[] = {
    "cl_khr_subgroups",
    "__opencl_c_subgroups",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_rotate",
    "cl_intel_required_subgroup_size",
    NULL,
};

static const char *const intel_extensions[] = {"cl_intel_subgroups", "cl_intel_subgroups_short",
                                               NULL};

/* With those, all that OpenCL C 2.0 has on any device. Newer clangs take them away with the rest.
 */
static const char *const other_core_features[] = {
    "__opencl_c_images",
    "__opencl_c_read_write_images",
    "__opencl_c_pipes",
    "__opencl_c_device_enqueue",
    NULL,
};

/* Hiding extensions lets a capable device stand in for a lesser one. */
static bool is_hidden(const char *extension)
{
    const char *setting = g_getenv("OCLUDE_HIDE_EXTENSIONS");
    g_auto(GStrv) hidden = g_strsplit_set(setting ? setting : "", ", ", -1);
    return g_strv_contains((const char *const *)hidden, extension);
}

static void add_names(GPtrArray *names, const char *const *more)
{
    for (; *more; more++)
        if (**more && !g_ptr_array_find_with_equal_func(names, *more, g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(*more));
}

static GPtrArray *extensions_of(const DeviceInfo *device, Allowance allowance)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) listed = g_strsplit(device ? device->extensions : "", " ", -1);
    add_names(names, (const char *const *)listed);
    for (size_t i = 0; device && i < device->n_features; i++)
        add_names(names, (const char *[]){device->features[i], NULL});
    for (size_t i = names->len; i-- > 0;)
        if (is_hidden(names->pdata[i]))
            g_ptr_array_remove_index(names, i);
    if (!device || allowance >= ALLOW_EMULATED)
        add_names(names, emulated_features);
    if (!device || allowance == ALLOW_ALL)
        add_names(names, common_extensions);
    if (!device || allowance >= ALLOW_EXTENSIONS)
        add_names(names, common_emulated_extensions);
    if (allowance >= ALLOW_EXTENSIONS)
        add_names(names, sub_group_extensions);
    if (allowance >= ALLOW_INTEL)
        add_names(names, intel_extensions);
    return names;
}

bool device_has(const DeviceInfo *device, const char *extension)
{
    g_autoptr(GPtrArray) names = extensions_of(device, ALLOW_DEVICE);
    return g_ptr_array_find_with_equal_func(names, extension, g_str_equal, NULL);
}

bool device_has_sub_groups(const DeviceInfo *device)
{
    return device_has(device, "cl_khr_subgroups") || device_has(device, "__opencl_c_subgroups") ||
           device_has(device, "cl_intel_subgroups");
}

char *device_lacks(const DeviceInfo *device)
{
    GString *list = g_string_new(NULL);
    for (const char *const *name = common_extensions; *name; name++)
        if (!device_has(device, *name))
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", *name);
    return g_string_free(list, false);
}

/* "OpenCL 3.0 ..." gives 300. */
static int platform_version(const DeviceInfo *device)
{
    const char *version = device ? device->version : "OpenCL 3.0";
    if (!g_pattern_match_simple("OpenCL ?.?*", version))
        return 120;
    version += strlen("OpenCL ");
    return 100 * g_ascii_digit_value(version[0]) + 10 * g_ascii_digit_value(version[2]);
}

bool device_has_collectives(const DeviceInfo *device)
{
    return platform_version(device) / 100 == 2 ||
           device_has(device, "__opencl_c_work_group_collective_functions");
}

const char *device_newest_language(const DeviceInfo *device)
{
    return platform_version(device) >= 300 ? "CL3.0" : "CL2.0";
}

/* C++ for OpenCL 1.0 builds on OpenCL C 2.0, and that of 2021 on 3.0. */
bool language_has_optional_features(const char *language)
{
    return g_str_equal(language, "CL3.0") || g_str_equal(language, "CLC++2021");
}

static void add_printf(GStrvBuilder *builder, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add_printf(GStrvBuilder *builder, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *word = g_strdup_vprintf(format, args);
    va_end(args);
    g_strv_builder_add(builder, word);
}

/* Left alone, spir64 claims every extension, and clang's header adds more when it sees __SPIR__. */
static void add_device_options(GStrvBuilder *builder, const Job *job, const DeviceInfo *device,
                               Allowance allowance)
{
    g_autoptr(GPtrArray) names = extensions_of(device, allowance);
    if (job->sub_group_size)
        add_names(names, sub_group_extensions);
    if (g_str_equal(job->language, "CL2.0") || g_str_equal(job->language, "CLC++")) {
        add_names(names, emulated_features);
        add_names(names, other_core_features);
    }
    g_autoptr(GString) enabled = g_string_new("-cl-ext=-all");
    for (size_t i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_string_append_printf(enabled, ",+%s", name);
        if (!g_str_has_prefix(name, "__opencl_c_") || language_has_optional_features(job->language))
            add_printf(builder, "-D%s=1", name);
    }
    g_strv_builder_add_many(builder, "-Xclang", enabled->str, "-U__SPIR__", "-U__SPIR64__",
                            "-U__SPIR", "-U__SPIR64", NULL);
    add_printf(builder, "-D__OPENCL_VERSION__=%d", platform_version(device));
    if (!device || device->images)
        g_strv_builder_add(builder, "-D__IMAGE_SUPPORT__=1");
}

static GStrv given_folders(const Job *job)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < job->files->len; i++) {
        g_autofree char *folder = g_path_get_dirname(job->files->pdata[i]);
        g_strv_builder_add(builder, folder);
    }
    for (size_t i = 0; i < job->include_folders->len; i++)
        g_strv_builder_add(builder, job->include_folders->pdata[i]);
    return g_strv_builder_end(builder);
}

/* clang looks in these after the folders of -I. */
static const char *const folder_variables[] = {"CPATH", "C_INCLUDE_PATH"};

GStrv command_include_folders(const Job *job)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) given = given_folders(job);
    g_strv_builder_addv(builder, (const char **)given);
    for (size_t i = 0; i < G_N_ELEMENTS(folder_variables); i++) {
        const char *value = g_getenv(folder_variables[i]);
        g_auto(GStrv) folders = g_strsplit(value ? value : "", ":", -1);
        for (char **folder = folders; *folder; folder++)
            g_strv_builder_add(builder, **folder ? *folder : ".");
    }
    return g_strv_builder_end(builder);
}

char *command_environment(void)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(folder_variables); i++) {
        const char *value = g_getenv(folder_variables[i]);
        g_autofree char *escaped = g_strescape(value ? value : "", NULL);
        g_string_append_printf(text, " %s=\"%s\"", folder_variables[i], escaped);
    }
    return g_string_free(text, false);
}

bool command_is_opaque(const Job *job, const char *program)
{
    if (g_getenv("CCC_OVERRIDE_OPTIONS"))
        return true;
    if (!job->clang)
        return false;
    g_autofree char *path = realpath(program, NULL);
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, false, NULL) : NULL;
    return !file || g_mapped_file_get_length(file) < SELFMAG ||
           memcmp(g_mapped_file_get_contents(file), ELFMAG, SELFMAG) != 0 ||
           !g_regex_match_simple("/clang(-[0-9.]+)?$", path, G_REGEX_RAW, 0);
}

static void add_opencl_options(GStrvBuilder *builder, const Job *job, const DeviceInfo *device,
                               Allowance allowance)
{
    g_strv_builder_add_many(builder, "-x", "cl", "-target", "spir64", NULL);
    /* Without it, a plain `inline` function of C has no body. */
    if (!g_str_has_prefix(job->language, "CLC++"))
        g_strv_builder_add(builder, "-fgnu89-inline");
    /* Each is an error only since some clang from 15 on, and drivers let them pass. */
    g_strv_builder_add_many(builder, "-Wno-error=int-conversion", "-Wno-error=implicit-int",
                            "-Wno-error=parentheses", "-Wno-error=incompatible-pointer-types",
                            NULL);
    add_printf(builder, "-cl-std=%s", job->language);
    add_printf(builder, "-O%d", job->level);
    /* The checks compile at -O0, and must see the program that is counted. */
    g_strv_builder_add_many(builder, "-D__OPTIMIZE__=1", "-U__NO_INLINE__", NULL);
    add_device_options(builder, job, device, allowance);
    if (job->with_variables)
        g_strv_builder_add_many(builder, "-Xclang", "-debug-info-kind=limited", NULL);
    /* clang 14 declares vload_half only with cl_khr_fp16, except in its slow full header. */
    if ((job->clang && allowance >= ALLOW_EMULATED) || allowance == ALLOW_INTEL)
        g_strv_builder_add_many(builder, "-include", "opencl-c.h", NULL);
    for (size_t i = 0; i < job->cl_options->len; i++)
        if (!quirks_option_is_foreign(NULL, job->cl_options->pdata[i]))
            g_strv_builder_add(builder, job->cl_options->pdata[i]);
}

/* HIP is CUDA's language to clang, and the one that it compiles for OpenCL's address spaces. Its
 * warnings are off but for a few, since nvcc lets pass what clang makes errors of. The job's level
 * takes effect only in the passes. */
static void add_cuda_options(GStrvBuilder *builder, const Job *job,
                             const DeviceInfo *device G_GNUC_UNUSED,
                             Allowance allowance G_GNUC_UNUSED)
{
    g_strv_builder_add_many(builder, "-x", "hip", "--offload=spirv64", "--cuda-device-only",
                            "-nogpuinc", "-nogpulib", "-std=gnu++17", "-fno-builtin",
                            "-ffp-contract=on", "-fhip-new-launch-api", "-cuid=oclude",
                            "-ferror-limit=0", "-Wno-everything", "-Wuninitialized", "-O2",
                            "-fno-spell-checking", NULL);
    for (size_t i = 0; i < job->cl_options->len; i++)
        if (g_str_has_prefix(job->cl_options->pdata[i], "-U"))
            g_strv_builder_add(builder, job->cl_options->pdata[i]);
}

GStrv command_for_clang(const Job *job, const DeviceInfo *device, Allowance allowance,
                        GError **error)
{
    const char *wanted = job->clang ? job->clang : CLANG_PROGRAM;
    g_autofree char *clang = g_find_program_in_path(wanted);
    if (!clang) {
        error_set(error, STATUS_INPUT_ERROR, NULL, 0,
                  "cannot find the program '%s'; install it, or name another with --clang", wanted);
        return NULL;
    }

    static void (*const add_options[N_LANGUAGES])(GStrvBuilder *, const Job *, const DeviceInfo *,
                                                  Allowance) = {
        [LANGUAGE_OPENCL] = add_opencl_options, [LANGUAGE_CUDA] = add_cuda_options};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, clang);
    add_options[job_language(job)](builder, job, device, allowance);
    for (size_t i = 0; i < job->definitions->len; i++)
        add_printf(builder, "-D%s", (char *)job->definitions->pdata[i]);
    g_auto(GStrv) folders = given_folders(job);
    /* Where there are system headers, one beside the source hides them only if it is named in
     * quotes. */
    size_t n_quoted = languages[job_language(job)].has_system_headers ? job->files->len : 0;
    for (size_t i = 0; folders[i]; i++)
        add_printf(builder, "%s%s", i < n_quoted ? "-iquote" : "-I", folders[i]);
    return g_strv_builder_end(builder);
}

/* The driver's text is preprocessed, so -U has done its work. */
static bool is_for_driver(const DeviceInfo *device, const char *option)
{
    return !g_str_has_prefix(option, "-U") && !quirks_option_is_foreign(device, option);
}

char *command_for_original(const Job *job, const DeviceInfo *device)
{
    GString *options = g_string_new(NULL);
    g_string_printf(options, "-cl-std=%s", job->language);
    for (size_t i = 0; i < job->cl_options->len; i++)
        if (is_for_driver(device, job->cl_options->pdata[i]))
            g_string_append_printf(options, " %s", (char *)job->cl_options->pdata[i]);
    return g_string_free(options, false);
}

/* Guards and counters take registers, and NVIDIA would rather refuse a large group than spill. */
unsigned command_register_limit(const DeviceInfo *device, uint64_t group_size)
{
    if (group_size <= NVIDIA_REGISTERS / 256 || !device_has_quirk(device, QUIRK_REFUSES_TO_SPILL))
        return 0;
    return group_size > NVIDIA_REGISTERS / 128 ? 64 : 128;
}

/* Only options that change what arithmetic gives still matter to the printed form. */
char *command_for_printed(const Job *job, const DeviceInfo *device, bool needs_newer_language,
                          unsigned registers)
{
    GString *options = g_string_new("-w -cl-std=");
    g_string_append(options, !needs_newer_language ? "CL1.2"
                             : job->language[2] < '2' && !languages[job_language(job)].is_translated
                                 ? "CL1.2"
                             : platform_version(device) < 200  ? "CL1.2"
                             : platform_version(device) >= 300 ? "CL3.0"
                                                               : "CL2.0");
    if (languages[job_language(job)].is_translated &&
        device_has_quirk(device, QUIRK_DIVIDES_ROUGHLY))
        g_string_append(options, " -cl-fp32-correctly-rounded-divide-sqrt");
    if (registers)
        g_string_append_printf(options, " -cl-nv-maxrregcount=%u", registers);
    for (size_t i = 0; i < job->cl_options->len; i++) {
        const char *option = job->cl_options->pdata[i];
        if (is_for_driver(device, option) &&
            (strstr(option, "math") || strstr(option, "denorms") || strstr(option, "rounded")))
            g_string_append_printf(options, " %s", option);
    }
    return g_string_free(options, false);
}
