//! A pipeline's layouts as statements in C99 or C++20.

use spvlens_grammar::enumerants::ExecutionModel;

use super::{Pipeline, PipelineBinding, WITH_HEAPS, comment, stage_flag};

pub(super) fn statements(pipeline: &Pipeline) -> String {
    let mut parts =
        vec!["/* With a VkDevice called `device`. Check the result of each call. */\n".to_owned()];
    if pipeline.heaps.is_empty() {
        parts.extend(layouts(pipeline));
    } else {
        parts.push(format!(
            "/* {WITH_HEAPS} */\nVkPipelineLayout pipelineLayout = VK_NULL_HANDLE;\n"
        ));
    }
    parts.extend(vertex_input(pipeline));
    parts.extend(specializations(pipeline));
    parts.join("\n")
}

fn layouts(pipeline: &Pipeline) -> Vec<String> {
    let mut parts = set_layouts(pipeline);
    parts.push(pipeline_layout(pipeline));
    let sizes = pipeline
        .pool_sizes()
        .into_iter()
        .map(|(it, count)| format!("{{VK_DESCRIPTOR_TYPE_{}, {count}}},", it.name()));
    parts.extend(
        array("VkDescriptorPoolSize", "poolSizes", sizes)
            .map(|it| format!("/* For one set of each layout. */\n{it}")),
    );
    parts
}

impl PipelineBinding {
    /// Its `VkDescriptorSetLayoutBinding`, if one type of descriptor serves it.
    pub fn in_c(&self) -> Option<String> {
        let (name, count) = (
            self.descriptors.descriptor_type?.name(),
            self.descriptors.count,
        );
        Some(format!(
            "{{{}, VK_DESCRIPTOR_TYPE_{name}, {count}, {}, NULL}}",
            self.place.1,
            flags(&self.stages)
        ))
    }
}

impl Pipeline {
    /// Each `VkPushConstantRange`.
    pub fn push_constant_ranges_in_c(&self) -> impl Iterator<Item = String> {
        self.push_constants
            .iter()
            .map(|(offset, size, stages)| format!("{{{}, {offset}, {size}}}", flags(stages)))
    }
}

fn set_layouts(pipeline: &Pipeline) -> Vec<String> {
    let count = pipeline.set_count();
    let layout = |set| {
        let bindings = Vec::from_iter(
            pipeline
                .bindings_of(set)
                .filter_map(|it| Some(format!("{}, /* {} */", it.in_c()?, it.comment()))),
        );
        let fields = list(
            "bindingCount",
            "pBindings",
            bindings.len(),
            &format!("set{set}"),
        );
        array(
            "VkDescriptorSetLayoutBinding",
            &format!("set{set}"),
            bindings.into_iter(),
        )
        .unwrap_or_default()
            + &info(
                "VkDescriptorSetLayoutCreateInfo",
                "DESCRIPTOR_SET_LAYOUT",
                &format!("set{set}Info"),
                &fields,
            )
            + &format!(
                "vkCreateDescriptorSetLayout(device, &set{set}Info, NULL, &setLayouts[{set}]);\n"
            )
    };
    let declaration = (count > 0).then(|| format!("VkDescriptorSetLayout setLayouts[{count}];\n"));
    declaration
        .into_iter()
        .chain((0..count).map(layout))
        .collect()
}

fn pipeline_layout(pipeline: &Pipeline) -> String {
    let ranges = &pipeline.push_constants;
    let fields = [
        list(
            "setLayoutCount",
            "pSetLayouts",
            pipeline.set_count() as usize,
            "setLayouts",
        ),
        list(
            "pushConstantRangeCount",
            "pPushConstantRanges",
            ranges.len(),
            "pushConstants",
        ),
    ];
    let ranges = pipeline.push_constant_ranges_in_c().map(|it| it + ",");
    array("VkPushConstantRange", "pushConstants", ranges).unwrap_or_default()
        + &info(
            "VkPipelineLayoutCreateInfo",
            "PIPELINE_LAYOUT",
            "layoutInfo",
            &fields.concat(),
        )
        + "VkPipelineLayout pipelineLayout;\nvkCreatePipelineLayout(device, &layoutInfo, NULL, &pipelineLayout);\n"
}

fn vertex_input(pipeline: &Pipeline) -> Option<String> {
    let inputs = &pipeline.vertex_inputs;
    let attributes = inputs.iter().map(|it| {
        format!(
            "{{{}, 0, VK_FORMAT_{}, {}}}, /* {} */",
            it.location,
            it.format(),
            it.offset,
            comment(&it.name)
        )
    });
    let fields = [
        list(
            "vertexBindingDescriptionCount",
            "pVertexBindingDescriptions",
            1,
            "&vertexBinding",
        ),
        list(
            "vertexAttributeDescriptionCount",
            "pVertexAttributeDescriptions",
            inputs.len(),
            "vertexAttributes",
        ),
    ];
    Some(format!(
        "/* The attributes, packed in one buffer. */\n{}const VkVertexInputBindingDescription vertexBinding = {{0, {}, VK_VERTEX_INPUT_RATE_VERTEX}};\n{}",
        array(
            "VkVertexInputAttributeDescription",
            "vertexAttributes",
            attributes
        )?,
        pipeline.vertex_stride(),
        info(
            "VkPipelineVertexInputStateCreateInfo",
            "PIPELINE_VERTEX_INPUT_STATE",
            "vertexInput",
            &fields.concat()
        ),
    ))
}

fn specializations(pipeline: &Pipeline) -> impl Iterator<Item = String> {
    pipeline.specializations.chunk_by(|a, b| a.place.module == b.place.module).filter_map(|entries| {
        let (module, count) = (entries[0].place.module, entries.len());
        let data = entries.iter().map(|it| format!("{}/* {} */", String::from_iter(it.words().iter().map(|it| format!("{it:#x}, "))), it.comment()));
        let map = entries.iter().map(|it| format!("{{{}, {}, {}}},", it.constant_id, it.offset, it.size));
        Some(format!(
            "/* For {}. */\n{}{}const VkSpecializationInfo specialization{module} = {{{count}, entries{module}, sizeof constants{module}, constants{module}}};\n",
            pipeline.describe_module(module),
            array("uint32_t", &format!("constants{module}"), data)?,
            array("VkSpecializationMapEntry", &format!("entries{module}"), map)?,
        ))
    })
}

/// C has no empty array.
fn array(ty: &str, name: &str, rows: impl Iterator<Item = String>) -> Option<String> {
    let rows = String::from_iter(rows.map(|it| format!("    {it}\n")));
    (!rows.is_empty()).then(|| format!("const {ty} {name}[] = {{\n{rows}}};\n"))
}

/// The two fields for an array, unless it is empty.
fn list(count_field: &str, field: &str, count: usize, array: &str) -> String {
    match count {
        0 => String::new(),
        _ => format!(",\n    .{count_field} = {count},\n    .{field} = {array}"),
    }
}

fn info(ty: &str, s_type: &str, name: &str, fields: &str) -> String {
    format!(
        "const {ty} {name} = {{\n    .sType = VK_STRUCTURE_TYPE_{s_type}_CREATE_INFO{fields}}};\n"
    )
}

fn flags(stages: &[ExecutionModel]) -> String {
    Vec::from_iter(stages.iter().filter_map(|&it| stage_flag(it))).join(" | ")
}
