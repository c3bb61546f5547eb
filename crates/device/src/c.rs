//! A plan as statements for the place where a device is created, in C99 or C++20.

use std::collections::{BTreeMap, BTreeSet};

use crate::demand::{Switch, is_bit};
use crate::plan::{Step, StepKind};
use crate::registry::ExtensionRow;
use crate::vulkan::Planner;

/// `others` are the steps that no switch stands for.
pub(crate) fn statements(
    switches: &BTreeSet<Switch>,
    others: &[Step],
    planner: &Planner<'_>,
    is_enough: bool,
) -> String {
    let mut lines = vec![format!(
        "/* Create the instance with VK_API_VERSION_1_{} or later. */",
        planner.minor
    )];
    lines.extend((!is_enough).then(|| {
        "/* This is not enough: some requirements cannot be met in this version. */".to_owned()
    }));
    let (mut structs, mut extensions) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for &switch in switches {
        match switch {
            Switch::Member(member, bit) => {
                let home = planner.home(member).0;
                match member.is_property() {
                    true => lines.push(format!(
                        "/* Check that {}::{} {}. */",
                        home.structure,
                        home.member,
                        bit.map_or("is true".to_owned(), |bit| format!(
                            "{} {bit}",
                            if is_bit(bit) { "has" } else { "is" }
                        ))
                    )),
                    false => structs
                        .entry((home.s_type, home.structure))
                        .or_default()
                        .push(home.member),
                }
            }
            Switch::Extension(name)
                if ExtensionRow::named(name).is_some_and(|it| it.is_for_instance) =>
            {
                lines.push(format!("/* Enable the instance extension {name}. */"))
            }
            Switch::Extension(name) => extensions.push(format!("    \"{name}\",")),
            Switch::Version(_) => {}
        }
    }
    lines.extend(others.iter().map(comment));

    let (mut settings, mut chain) = (Vec::new(), None);
    for ((s_type, structure), members) in structs {
        let name = variable(structure);
        let start = if s_type.is_empty() {
            ".robustBufferAccess = VK_FALSE".to_owned()
        } else {
            format!(".sType = {s_type}")
        };
        lines.extend([
            String::new(),
            format!("{structure} {name} = {{\n    {start}}};"),
        ]);
        lines.extend(
            members
                .iter()
                .map(|member| format!("{name}.{member} = VK_TRUE;")),
        );
        match s_type.is_empty() {
            true => settings.push(format!("pEnabledFeatures = &{name}")),
            false => lines.extend(
                chain
                    .replace(name.clone())
                    .map(|next| format!("{name}.pNext = &{next};")),
            ),
        }
    }
    settings.extend(chain.map(|first| format!("pNext = &{first}")));
    if !extensions.is_empty() {
        settings.extend([
            format!("enabledExtensionCount = {}", extensions.len()),
            "ppEnabledExtensionNames = extensions".to_owned(),
        ]);
        lines.extend(
            [
                String::new(),
                "const char *const extensions[] = {".to_owned(),
            ]
            .into_iter()
            .chain(extensions)
            .chain(["};".to_owned()]),
        );
    }
    lines.extend([
        String::new(),
        "VkDeviceCreateInfo deviceInfo = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};"
            .to_owned(),
    ]);
    lines.extend(
        settings
            .iter()
            .map(|setting| format!("deviceInfo.{setting};")),
    );
    lines.join("\n") + "\n"
}

fn comment(step: &Step) -> String {
    let name = step.name.replace('`', "");
    match step.kind {
        StepKind::Limit => format!(
            "/* Check that {}::{name}. */",
            step.structure.unwrap_or_default()
        ),
        StepKind::Condition => format!("/* Enable {name}, with that extension. */"),
        // Its name is the module's own text, which may not get into code.
        _ => "/* This may not be enough: the module uses something that spvlens does not know. */"
            .to_owned(),
    }
}

/// `vulkan12` for `VkPhysicalDeviceVulkan12Features`.
fn variable(structure: &str) -> String {
    let name = structure
        .trim_start_matches("VkPhysicalDevice")
        .replace("Features", "");
    match name.split_at_checked(1).unwrap_or(("", "features")) {
        (digit @ ("1" | "4" | "8"), rest) => format!("use{digit}{rest}"),
        (first, rest) => first.to_lowercase() + rest,
    }
}
