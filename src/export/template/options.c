/* The command line, and the device that it chooses. */
#include "bench.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEVICES 128
#define MAX_NAME 1024
#define MAX_RUNS 1000000

static const char usage[] =
    "Options:\n"
    "  -p, --platform INDEX  the platform\n"
    "  -d, --device DEVICE   an index, gpu, cpu or part of a name (default: as exported)\n"
    "  -r, --runs N          timed launches, after one to warm up (default 10)\n"
    "  -t, --tolerance X     relative, for floating-point outputs; 0 for equality\n"
    "      --strict          fail on a difference even in an output that may vary\n"
    "      --print           print every buffer and image as the kernel leaves it\n";

typedef struct {
    cl_device_id id;
    cl_device_type type;
    long platform;
    long index;
    char name[MAX_NAME];
    char platform_name[MAX_NAME];
} Device;

/* -1 unless the text is a number from 0 to `most`. */
static double parse_number(const char *text, double most)
{
    char *end = NULL;
    double number = strtod(text, &end);
    return end != text && !*end && number >= 0 && number <= most ? number : -1;
}

static long parse_whole(const char *text)
{
    return text[strspn(text, "0123456789")] ? -1 : (long)parse_number(text, MAX_RUNS);
}

Options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"platform", required_argument, NULL, 'p'}, {"device", required_argument, NULL, 'd'},
        {"runs", required_argument, NULL, 'r'},     {"tolerance", required_argument, NULL, 't'},
        {"strict", no_argument, NULL, 'S'},         {"print", no_argument, NULL, 'P'},
        {"help", no_argument, NULL, 'h'},           {NULL, 0, NULL, 0},
    };
    Options options = {.platform = -1, .runs = 10, .tolerance = -1};
    bool valid = true;
    for (int key = 0; valid && (key = getopt_long(argc, argv, "p:d:r:t:h", known, NULL)) != -1;) {
        switch (key) {
        case 'p':
            options.platform = parse_whole(optarg);
            valid = options.platform >= 0;
            break;
        case 'd':
            options.device = optarg;
            break;
        case 'r':
            options.runs = parse_whole(optarg);
            valid = options.runs > 0;
            break;
        case 't':
            options.tolerance = parse_number(optarg, 1e9);
            valid = options.tolerance >= 0;
            break;
        case 'S':
            options.strict = true;
            break;
        case 'P':
            options.print = true;
            break;
        case 'h':
            printf("%s", usage);
            exit(0);
        default:
            valid = false;
        }
    }
    if (!valid || optind < argc) {
        (void)fprintf(stderr, "%s: wrong usage\n%s", argv[0], usage);
        exit(2);
    }
    return options;
}

static size_t list_devices(Device *devices)
{
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint n_platforms = 0;
    cl_int code = clGetPlatformIDs(MAX_DEVICES, platforms, &n_platforms);
    if (code != CL_SUCCESS)
        die("there is no OpenCL platform (error %d); install an OpenCL driver", code);
    size_t count = 0;
    for (cl_uint p = 0; p < n_platforms && p < MAX_DEVICES; p++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint n_ids = 0;
        /* One platform without devices must not hide the others. */
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &n_ids) !=
            CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < n_ids && count < MAX_DEVICES; d++) {
            Device *device = &devices[count++];
            device->id = ids[d];
            device->platform = p;
            device->index = d;
            CHECK(
                clGetDeviceInfo(ids[d], CL_DEVICE_TYPE, sizeof device->type, &device->type, NULL));
            CHECK(clGetDeviceInfo(ids[d], CL_DEVICE_NAME, MAX_NAME, device->name, NULL));
            CHECK(clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, MAX_NAME, device->platform_name,
                                    NULL));
        }
    }
    return count;
}

static bool contains_in_any_case(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i]))
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

static bool is_as_exported(const Device *device)
{
    return strstr(device->name, launch.device_name) &&
           strstr(device->platform_name, launch.platform_name);
}

/* The highest wins, and 0 never does. */
static int suitability(const Device *device, const Options *options)
{
    const char *wanted = options->device;
    if (!wanted && options->platform < 0 && is_as_exported(device))
        return device->index == launch.device_index ? 4 : 3;
    if (!wanted && options->platform < 0)
        return device->type & CL_DEVICE_TYPE_GPU ? 2 : 1;
    if (options->platform >= 0 && device->platform != options->platform)
        return 0;
    if (!wanted)
        return 1;
    if (parse_whole(wanted) >= 0)
        return device->index == parse_whole(wanted) &&
               (options->platform >= 0 || device->platform == 0);
    if (strcmp(wanted, "gpu") == 0 || strcmp(wanted, "cpu") == 0)
        return (device->type & (*wanted == 'g' ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU)) != 0;
    return contains_in_any_case(device->name, wanted);
}

cl_device_id choose_device(const Options *options)
{
    static Device devices[MAX_DEVICES];
    size_t count = list_devices(devices);
    const Device *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (suitability(&devices[i], options) > (best ? suitability(best, options) : 0))
            best = &devices[i];
    if (!best) {
        for (size_t i = 0; i < count; i++)
            (void)fprintf(stderr, "-p %ld -d %ld  %s (%s)\n", devices[i].platform, devices[i].index,
                          devices[i].name, devices[i].platform_name);
        die("%s", count ? "none of these devices matches -p and -d" : "there is no OpenCL device");
    }
    printf("%s on %s (%s)\n", launch.kernel, best->name, best->platform_name);
    if (!is_as_exported(best))
        printf("  the expected outputs come from another device: %s (%s)\n", launch.device_name,
               launch.platform_name);
    /* A kernel's printf does not go through this buffer. */
    (void)fflush(stdout);
    return best->id;
}
