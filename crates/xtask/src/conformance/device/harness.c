/* Runs each trial in a process of its own, and prints what the validation layer says.
   The file that includes this one defines `trials`, whose statements are those that spvlens printed. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

enum { MAX_STAGES = 32, INPUT_ATTACHMENTS = 8, SECONDS_FOR_A_TRIAL = 120 };

typedef enum { COMPUTE, GRAPHICS, RAYS, SHADER_OBJECTS } Kind;

typedef struct {
    VkShaderStageFlagBits stage;
    const char *path, *name;
    const VkSpecializationInfo *specialization;
} Stage;

static VkInstance instance;
static VkPhysicalDevice gpu;
static VkDevice device;

static VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
                                             const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    printf("%s\t", data->pMessageIdName);
    for (const char *it = data->pMessage; *it; it++) putchar(*it == '\n' ? '\v' : *it);
    printf("\n");
    fflush(stdout);
    /* The driver must not be given what the layer objects to. */
    return VK_TRUE;
}

static void check(VkResult result) {
    if (result == VK_SUCCESS) return;
    if (result != VK_ERROR_VALIDATION_FAILED_EXT) printf("VkResult\t%d\n", result);
    exit(0);
}

static void create_instance(uint32_t minor) {
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {"VK_EXT_debug_utils", "VK_KHR_get_physical_device_properties2", "VK_KHR_device_group_creation"};
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = report};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_MAKE_API_VERSION(0, 1, minor, 0)};
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application,
        .enabledLayerCount = 1, .ppEnabledLayerNames = &layer, .enabledExtensionCount = 3, .ppEnabledExtensionNames = extensions};
    uint32_t count = 1;
    VkDebugUtilsMessengerEXT handle;
    if (vkCreateInstance(&info, NULL, &instance) || vkEnumeratePhysicalDevices(instance, &count, &gpu) || count == 0) exit(1);
    check(((PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &messenger, NULL, &handle));
}

/* Adds a queue to what spvlens asks for, and shader objects if the stages make no pipeline. */
static void create_device(VkDeviceCreateInfo info, Kind kind) {
    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    VkPhysicalDeviceShaderObjectFeaturesEXT objects = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, (void *)info.pNext, VK_TRUE};
    const char **extensions = calloc(info.enabledExtensionCount + 1, sizeof *extensions);
    for (uint32_t it = 0; it < info.enabledExtensionCount; it++) extensions[it] = info.ppEnabledExtensionNames[it];
    if (kind == SHADER_OBJECTS) {
        extensions[info.enabledExtensionCount++] = "VK_EXT_shader_object";
        info.pNext = &objects;
    }
    info.ppEnabledExtensionNames = extensions;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    check(vkCreateDevice(gpu, &info, NULL, &device));
}

static uint32_t *read_words(const char *path, size_t *bytes) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) exit(1);
    *bytes = ftell(file);
    uint32_t *words = malloc(*bytes);
    rewind(file);
    if (fread(words, 1, *bytes, file) != *bytes) exit(1);
    return words;
}

/* The topology that the input mode of a geometry shader takes. */
static VkPrimitiveTopology topology_for(const char *path) {
    enum { OP_EXECUTION_MODE = 16, INPUT_POINTS = 19 };
    const VkPrimitiveTopology topologies[] = {
        VK_PRIMITIVE_TOPOLOGY_POINT_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY,
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY};
    size_t bytes;
    const uint32_t *words = read_words(path, &bytes);
    for (size_t at = 5; at < bytes / 4; at += words[at] >> 16) {
        if ((words[at] & 0xffff) == OP_EXECUTION_MODE && words[at + 2] - INPUT_POINTS < 5) return topologies[words[at + 2] - INPUT_POINTS];
    }
    return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

/* One subpass, which has every input attachment and writes no color. */
static VkRenderPass create_render_pass(void) {
    VkAttachmentDescription attachment = {
        .format = VK_FORMAT_R8G8B8A8_UNORM, .samples = VK_SAMPLE_COUNT_1_BIT,
        .initialLayout = VK_IMAGE_LAYOUT_GENERAL, .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkAttachmentReference inputs[INPUT_ATTACHMENTS];
    for (int it = 0; it < INPUT_ATTACHMENTS; it++) inputs[it] = (VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {.inputAttachmentCount = INPUT_ATTACHMENTS, .pInputAttachments = inputs};
    VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, .attachmentCount = 1, .pAttachments = &attachment, .subpassCount = 1, .pSubpasses = &subpass};
    VkRenderPass pass;
    check(vkCreateRenderPass(device, &info, NULL, &pass));
    return pass;
}

static void create_graphics(const Stage *stages, const VkPipelineShaderStageCreateInfo *infos, uint32_t count, VkPipelineLayout layout,
                            const VkPipelineVertexInputStateCreateInfo *vertex_input) {
    VkPipelineVertexInputStateCreateInfo no_input = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    if (count > 1 && stages[1].stage == VK_SHADER_STAGE_GEOMETRY_BIT) assembly.topology = topology_for(stages[1].path);
    if (count > 1 && stages[1].stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) assembly.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    VkPipelineTessellationStateCreateInfo tessellation = {.sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3};
    VkViewport viewport = {0, 0, 1, 1, 0, 1};
    VkRect2D scissor = {{0, 0}, {1, 1}};
    VkPipelineViewportStateCreateInfo viewports = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1, &viewport, 1, &scissor};
    VkPipelineRasterizationStateCreateInfo rasterization = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = count, .pStages = infos,
        .pVertexInputState = vertex_input ? vertex_input : &no_input, .pInputAssemblyState = &assembly, .pTessellationState = &tessellation,
        .pViewportState = &viewports, .pRasterizationState = &rasterization, .pMultisampleState = &samples,
        .layout = layout, .renderPass = create_render_pass()};
    VkPipeline pipeline;
    check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
}

/* Each stage is a group of its own. */
static void create_rays(const VkPipelineShaderStageCreateInfo *infos, uint32_t count, VkPipelineLayout layout) {
    VkRayTracingShaderGroupCreateInfoKHR groups[MAX_STAGES];
    for (uint32_t it = 0; it < count; it++) {
        VkRayTracingShaderGroupCreateInfoKHR group = {
            VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, NULL, VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
            VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR, NULL};
        switch (infos[it].stage) {
        case VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR: group.closestHitShader = it; break;
        case VK_SHADER_STAGE_ANY_HIT_BIT_KHR: group.anyHitShader = it; break;
        case VK_SHADER_STAGE_INTERSECTION_BIT_KHR:
            group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
            group.intersectionShader = it;
            break;
        default:
            group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR;
            group.generalShader = it;
        }
        groups[it] = group;
    }
    VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR, .stageCount = count, .pStages = infos,
        .groupCount = count, .pGroups = groups, .maxPipelineRayRecursionDepth = 1, .layout = layout};
    VkPipeline pipeline;
    PFN_vkCreateRayTracingPipelinesKHR create = (PFN_vkCreateRayTracingPipelinesKHR)vkGetDeviceProcAddr(device, "vkCreateRayTracingPipelinesKHR");
    check(create ? create(device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) : VK_ERROR_EXTENSION_NOT_PRESENT);
}

static void create_shader_object(const Stage *stage, const VkPipelineLayoutCreateInfo *layout) {
    VkShaderCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT, .stage = stage->stage, .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT, .pName = stage->name,
        .setLayoutCount = layout->setLayoutCount, .pSetLayouts = layout->pSetLayouts,
        .pushConstantRangeCount = layout->pushConstantRangeCount, .pPushConstantRanges = layout->pPushConstantRanges,
        .pSpecializationInfo = stage->specialization};
    info.pCode = read_words(stage->path, &info.codeSize);
    VkShaderEXT shader;
    check(((PFN_vkCreateShadersEXT)vkGetDeviceProcAddr(device, "vkCreateShadersEXT"))(device, 1, &info, NULL, &shader));
}

static void create_stages(Kind kind, const Stage *stages, uint32_t count, const VkPipelineLayoutCreateInfo *layout_info, VkPipelineLayout layout,
                          const VkPipelineVertexInputStateCreateInfo *vertex_input) {
    VkPipelineShaderStageCreateInfo infos[MAX_STAGES];
    if (count > MAX_STAGES) exit(1);
    for (uint32_t it = 0; it < count; it++) {
        VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
        module.pCode = read_words(stages[it].path, &module.codeSize);
        infos[it] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stages[it].stage, .pName = stages[it].name,
            .pSpecializationInfo = stages[it].specialization};
        check(vkCreateShaderModule(device, &module, NULL, &infos[it].module));
    }
    VkComputePipelineCreateInfo compute = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = infos[0], .layout = layout};
    VkPipeline pipeline;
    /* The driver may crash in compiling, after the layer has had its say. */
    printf("creating\n");
    fflush(stdout);
    switch (kind) {
    case COMPUTE: check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &compute, NULL, &pipeline)); break;
    case GRAPHICS: create_graphics(stages, infos, count, layout, vertex_input); break;
    case RAYS: create_rays(infos, count, layout); break;
    case SHADER_OBJECTS: for (uint32_t it = 0; it < count; it++) create_shader_object(&stages[it], layout_info);
    }
}

/* A call whose layouts the layer refuses gives no handles to go on with. */
#define vkCreateDescriptorSetLayout(...) check(vkCreateDescriptorSetLayout(__VA_ARGS__))
#define vkCreatePipelineLayout(...) check(vkCreatePipelineLayout(__VA_ARGS__))

static int run(void (*const *trials)(void), size_t count) {
    for (size_t it = 0; it < count; it++) {
        printf("trial\n");
        fflush(stdout);
        if (fork() == 0) {
            alarm(SECONDS_FOR_A_TRIAL);
            trials[it]();
            fflush(stdout);
            _exit(0);
        }
        int status;
        wait(&status);
        if (status != 0) printf("crash\t%d\n", status);
    }
    return 0;
}
