//! A pipeline's layouts as statements for ash 0.38.

use spvlens_grammar::enumerants::ExecutionModel;
use spvlens_model::DescriptorType;

use super::stages::{STAGE_FLAGS, rank};
use super::{Pipeline, WITH_HEAPS, comment};

/// `VK_DESCRIPTOR_TYPE_TENSOR_ARM`, which is newer than ash.
const TENSOR: &str = "from_raw(1_000_460_000)";

pub(super) fn statements(pipeline: &Pipeline) -> String {
    let mut parts = vec!["// With `ash::vk` in scope and an `ash::Device` called `device`, in a function that returns a `VkResult`.\n".to_owned()];
    if pipeline.heaps.is_empty() {
        parts.extend(layouts(pipeline));
    } else {
        parts.push(format!(
            "// {WITH_HEAPS}\nlet pipeline_layout = vk::PipelineLayout::null();\n"
        ));
    }
    parts.extend((!pipeline.vertex_inputs.is_empty()).then(|| vertex_input(pipeline)));
    parts.extend(specializations(pipeline));
    parts.join("\n")
}

fn layouts(pipeline: &Pipeline) -> Vec<String> {
    let mut parts = Vec::from_iter((0..pipeline.set_count()).map(|set| set_layout(pipeline, set)));
    parts.push(pipeline_layout(pipeline));
    let sizes = pipeline.pool_sizes().into_iter().map(|(it, count)| {
        format!(
            "vk::DescriptorPoolSize {{ ty: {}, descriptor_count: {count} }},",
            descriptor_type(it)
        )
    });
    parts.extend((!pipeline.bindings.is_empty()).then(|| {
        format!(
            "// For one set of each layout.\n{}",
            array("pool_sizes", sizes)
        )
    }));
    parts
}

fn set_layout(pipeline: &Pipeline, set: u32) -> String {
    let bindings = pipeline.bindings_of(set).filter_map(|it| {
        Some(format!(
            "// {}\n    vk::DescriptorSetLayoutBinding::default()\n        .binding({})\n        .descriptor_type({})\n        .descriptor_count({})\n        .stage_flags({}),",
            it.comment(),
            it.place.1,
            descriptor_type(it.descriptors.descriptor_type?),
            it.descriptors.count,
            flags(&it.stages),
        ))
    });
    format!(
        "{}let set{set}_info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&set{set});\n\
         let set{set}_layout = unsafe {{ device.create_descriptor_set_layout(&set{set}_info, None)? }};\n",
        array(&format!("set{set}"), bindings)
    )
}

fn pipeline_layout(pipeline: &Pipeline) -> String {
    let sets =
        Vec::from_iter((0..pipeline.set_count()).map(|set| format!("set{set}_layout"))).join(", ");
    let ranges = pipeline
        .push_constants
        .iter()
        .map(|(offset, size, stages)| {
            format!(
                "vk::PushConstantRange {{ stage_flags: {}, offset: {offset}, size: {size} }},",
                flags(stages)
            )
        });
    format!(
        "let set_layouts = [{sets}];\n{}let layout_info = vk::PipelineLayoutCreateInfo::default()\n    .set_layouts(&set_layouts)\n    \
         .push_constant_ranges(&push_constants);\nlet pipeline_layout = unsafe {{ device.create_pipeline_layout(&layout_info, None)? }};\n",
        array("push_constants", ranges)
    )
}

fn vertex_input(pipeline: &Pipeline) -> String {
    let attributes = pipeline.vertex_inputs.iter().map(|it| {
        format!(
            "vk::VertexInputAttributeDescription {{ location: {}, binding: 0, format: vk::Format::{}, offset: {} }}, // {}",
            it.location, it.format(), it.offset, comment(&it.name)
        )
    });
    format!(
        "// The attributes, packed in one buffer.\n{}let vertex_bindings = [vk::VertexInputBindingDescription::default().stride({})];\n\
         let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()\n    .vertex_binding_descriptions(&vertex_bindings)\n    \
         .vertex_attribute_descriptions(&vertex_attributes);\n",
        array("vertex_attributes", attributes),
        pipeline.vertex_stride(),
    )
}

fn specializations(pipeline: &Pipeline) -> impl Iterator<Item = String> {
    pipeline.specializations.chunk_by(|a, b| a.place.module == b.place.module).map(|entries| {
        let module = entries[0].place.module;
        let data = entries.iter().map(|it| format!("{}// {}", String::from_iter(it.words().iter().map(|it| format!("{it:#x}_u32, "))), it.comment()));
        let map = entries.iter().map(|it| format!("vk::SpecializationMapEntry {{ constant_id: {}, offset: {}, size: {} }},", it.constant_id, it.offset, it.size));
        format!(
            "// For {}.\n{}let data{module} = constants{module}.map(u32::to_le_bytes).concat();\n{}\
             let specialization{module} = vk::SpecializationInfo::default().map_entries(&entries{module}).data(&data{module});\n",
            pipeline.describe_module(module),
            array(&format!("constants{module}"), data),
            array(&format!("entries{module}"), map),
        )
    })
}

fn array(name: &str, rows: impl Iterator<Item = String>) -> String {
    let rows = String::from_iter(rows.map(|it| format!("\n    {it}")));
    format!(
        "let {name} = [{rows}{}];\n",
        if rows.is_empty() { "" } else { "\n" }
    )
}

fn descriptor_type(it: DescriptorType) -> String {
    format!(
        "vk::DescriptorType::{}",
        if it == DescriptorType::Tensor {
            TENSOR
        } else {
            it.name()
        }
    )
}

fn flags(stages: &[ExecutionModel]) -> String {
    let flag = |&stage| {
        Some(format!(
            "vk::ShaderStageFlags::{}",
            STAGE_FLAGS[rank(stage)?].1.replace("_BIT", "")
        ))
    };
    Vec::from_iter(stages.iter().filter_map(flag)).join(" | ")
}
