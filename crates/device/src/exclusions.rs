//! What a device may not be created with, and what it must then be created with too.

use std::collections::BTreeSet;

use crate::demand::Switch;

/// Pairs that exclude each other: VUID-VkDeviceCreateInfo-ppEnabledExtensionNames-03328, pNext-04748, and
/// shadingRateImage-04478 to 04480.
const EXCLUSIONS: [[&str; 2]; 5] = [
    [
        "VK_EXT_buffer_device_address",
        "VK_KHR_buffer_device_address",
    ],
    [
        "VK_EXT_buffer_device_address",
        "bufferDeviceAddress:Features",
    ],
    ["shadingRateImage", "pipelineFragmentShadingRate"],
    ["shadingRateImage", "primitiveFragmentShadingRate"],
    ["shadingRateImage", "attachmentFragmentShadingRate"],
];

/// Features that may only be enabled with another: VUID-VkPhysicalDeviceVariablePointersFeatures-
/// variablePointers-01431 and VUID-VkPhysicalDeviceMeshShaderFeaturesEXT-primitiveFragmentShadingRateMeshShader-07033.
const COMPANIONS: [(&str, &str); 2] = [
    ("variablePointers", "variablePointersStorageBuffer"),
    (
        "primitiveFragmentShadingRateMeshShader",
        "primitiveFragmentShadingRate",
    ),
];

impl Switch {
    /// The feature that must be enabled with it.
    pub(crate) fn companion(self) -> Option<Self> {
        let (_, name) = COMPANIONS.iter().find(|it| it.0 == self.name())?;
        Self::named(name)
    }

    /// Whether something excludes it. Most plans have no such switch.
    pub(crate) fn is_exclusive(self) -> bool {
        EXCLUSIONS.iter().any(|it| it[0] == self.name())
    }
}

/// One of `new` that cannot be enabled together with one of `chosen`, and that one.
pub(crate) fn conflict(chosen: &BTreeSet<Switch>, new: &BTreeSet<Switch>) -> Option<[Switch; 2]> {
    chosen.iter().chain(new).find(|it| it.is_exclusive())?;
    let pairs = EXCLUSIONS
        .iter()
        .filter_map(|[a, b]| Some([Switch::named(a)?, Switch::named(b)?]));
    let mut both_ways = pairs.flat_map(|[a, b]| [[a, b], [b, a]]);
    both_ways.find(|[a, b]| new.contains(a) && chosen.contains(b))
}
