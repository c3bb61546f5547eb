//! Makes the names of a file's modules unique.

use std::collections::BTreeMap;

use super::FoundModule;

/// Gives ` (2)`, ` (3)` and so on to modules whose name an earlier one has, and each its stable name.
pub(super) fn settle(modules: &mut [FoundModule]) {
    let (mut names, mut stable_names) = (Taken::default(), Taken::default());
    let mut unnamed = BTreeMap::<String, usize>::new();
    for module in modules {
        let stable_name = if module.is_named_by_place {
            let folder = &module.name[..module.name.rfind('/').map_or(0, |it| it + 1)];
            let count = unnamed.entry(folder.to_owned()).or_default();
            *count += 1;
            format!("{folder}#{count}")
        } else {
            module.name.clone()
        };
        module.stable_name = stable_names.unique(stable_name);
        module.name = names.unique(std::mem::take(&mut module.name));
    }
}

/// Each name that was given, with the last number that was tried after it.
#[derive(Default)]
struct Taken(BTreeMap<String, usize>);

impl Taken {
    fn unique(&mut self, wanted: String) -> String {
        let (mut name, mut count) = (wanted.clone(), self.0.get(&wanted).copied().unwrap_or(1));
        while self.0.contains_key(&name) {
            count += 1;
            name = format!("{wanted} ({count})");
        }
        self.0.insert(name.clone(), 1);
        self.0.insert(wanted, count);
        name
    }
}
