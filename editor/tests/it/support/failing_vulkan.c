/* Stands in for the Vulkan loader at the path REAL, and makes the call named FAILING fail. */

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

typedef void *Lookup(void *owner, const char *name);

enum { VK_ERROR_INITIALIZATION_FAILED = -3 };

static int fail(void) {
    fputs(FAILING " was made to fail\n", stderr);
    return VK_ERROR_INITIALIZATION_FAILED;
}

static void *look_up(const char *lookup, void *owner, const char *name) {
    Lookup *real = dlsym(dlopen(REAL, RTLD_NOW), lookup);
    return strcmp(name, FAILING) == 0 ? (void *)fail : real(owner, name);
}

static void *look_up_for_device(void *device, const char *name) {
    return look_up("vkGetDeviceProcAddr", device, name);
}

void *vkGetInstanceProcAddr(void *instance, const char *name) {
    if (strcmp(name, "vkGetDeviceProcAddr") == 0) {
        return look_up_for_device;
    }
    return look_up("vkGetInstanceProcAddr", instance, name);
}
