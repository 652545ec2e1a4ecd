// Stands in for libvulkan.so.1, and prints a line on standard error for each pipeline that is made:
// how long it took to compile, and the driver's own statistics.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

static PFN_vkGetInstanceProcAddr from_loader;
static VkInstance instance;
#define REAL(name) ((PFN_##name)from_loader(instance, #name))

static VkPipelineCreateFlags capture(void) {
    return VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR | (getenv("LISTINGS") ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0);
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

// Writes what the driver made of a shader, in all the forms that it offers, into the folder LISTINGS.
static void list(VkDevice device, const VkPipelineExecutableInfoKHR *info) {
    VkPipelineExecutableInternalRepresentationKHR forms[8];
    uint32_t count = 8;
    for (int i = 0; i < 8; i++)
        forms[i] = (VkPipelineExecutableInternalRepresentationKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR,
            .dataSize = 1 << 24, .pData = calloc(1, 1 << 24)};
    REAL(vkGetPipelineExecutableInternalRepresentationsKHR)(device, info, &count, forms);
    char path[4096];
    snprintf(path, sizeof path, "%s/%p.txt", getenv("LISTINGS"), (void *)info->pipeline);
    FILE *file = fopen(path, "w");
    for (uint32_t i = 0; file && i < count; i++) fprintf(file, "==== %s\n%s\n", forms[i].name, (char *)forms[i].pData);
    if (file) fclose(file);
    for (int i = 0; i < 8; i++) free(forms[i].pData);
}

static void report(VkDevice device, VkPipeline pipeline, const VkPipelineShaderStageCreateInfo *stage, double took) {
    VkPipelineInfoKHR which = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    VkPipelineExecutablePropertiesKHR parts[8];
    uint32_t part_count = 8;
    for (int i = 0; i < 8; i++) parts[i] = (VkPipelineExecutablePropertiesKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
    REAL(vkGetPipelineExecutablePropertiesKHR)(device, &which, &part_count, parts);
    for (uint32_t part = 0; part < part_count; part++) {
        if (!(parts[part].stages & stage->stage)) continue;
        VkPipelineExecutableInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline, .executableIndex = part};
        VkPipelineExecutableStatisticKHR figures[64];
        uint32_t count = 64;
        for (int i = 0; i < 64; i++) figures[i] = (VkPipelineExecutableStatisticKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
        REAL(vkGetPipelineExecutableStatisticsKHR)(device, &info, &count, figures);
        if (getenv("LISTINGS")) list(device, &info);
        flockfile(stderr);
        fprintf(stderr, "pipeline\t%p\t%s\tms=%.0f\tSubgroup=%u", (void *)pipeline, stage->pName, took * 1e3, parts[part].subgroupSize);
        for (uint32_t i = 0; i < count; i++) {
            VkPipelineExecutableStatisticKHR *figure = &figures[i];
            double value = figure->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR ? figure->value.f64
                : figure->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR ? figure->value.b32 : (double)figure->value.i64;
            fprintf(stderr, "\t%s=%.10g", figure->name, value);
        }
        fputc('\n', stderr);
        funlockfile(stderr);
    }
}

static VkResult create_compute(VkDevice device, VkPipelineCache cache, uint32_t count, const VkComputePipelineCreateInfo *infos,
                               const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++) {
        VkComputePipelineCreateInfo info = infos[i];
        info.flags |= capture();
        double start = seconds();
        result = REAL(vkCreateComputePipelines)(device, cache, 1, &info, allocator, &pipelines[i]);
        if (result == VK_SUCCESS) report(device, pipelines[i], &info.stage, seconds() - start);
    }
    return result;
}

static VkResult create_graphics(VkDevice device, VkPipelineCache cache, uint32_t count, const VkGraphicsPipelineCreateInfo *infos,
                                const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++) {
        VkGraphicsPipelineCreateInfo info = infos[i];
        info.flags |= capture();
        double start = seconds();
        result = REAL(vkCreateGraphicsPipelines)(device, cache, 1, &info, allocator, &pipelines[i]);
        if (result == VK_SUCCESS) report(device, pipelines[i], &info.pStages[info.stageCount - 1], seconds() - start);
    }
    return result;
}

static VkResult set_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *name) {
    if (name->objectType == VK_OBJECT_TYPE_PIPELINE) fprintf(stderr, "label\t%p\t%s\n", (void *)name->objectHandle, name->pObjectName);
    return VK_SUCCESS;
}

static VkResult create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo *asked, const VkAllocationCallbacks *allocator, VkDevice *device) {
    const char *extensions[asked->enabledExtensionCount + 1];
    memcpy(extensions, asked->ppEnabledExtensionNames, asked->enabledExtensionCount * sizeof(char *));
    extensions[asked->enabledExtensionCount] = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, (void *)asked->pNext, VK_TRUE};
    VkDeviceCreateInfo info = *asked;
    info.pNext = &feature, info.enabledExtensionCount += 1, info.ppEnabledExtensionNames = extensions;
    return REAL(vkCreateDevice)(gpu, &info, allocator, device);
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name) {
    if (!strcmp(name, "vkCreateComputePipelines")) return (PFN_vkVoidFunction)create_compute;
    if (!strcmp(name, "vkCreateGraphicsPipelines")) return (PFN_vkVoidFunction)create_graphics;
    if (!strcmp(name, "vkSetDebugUtilsObjectNameEXT")) return (PFN_vkVoidFunction)set_name;
    return REAL(vkGetDeviceProcAddr)(device, name);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance of, const char *name) {
    if (!from_loader) {
        from_loader = (PFN_vkGetInstanceProcAddr)dlsym(dlopen(getenv("REAL_VULKAN"), RTLD_NOW), "vkGetInstanceProcAddr");
        // So that the program's own messages do not land inside a line.
        setvbuf(stderr, NULL, _IOLBF, 1 << 16);
    }
    if (of) instance = of;
    if (!strcmp(name, "vkCreateDevice")) return (PFN_vkVoidFunction)create_device;
    if (!strcmp(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)device_function;
    return from_loader(of, name);
}
