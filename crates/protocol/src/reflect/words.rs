//! The phrases that the page and the command both make of an interface.

use super::{Access, Binding, Block, CountKind, Heap, HeapEntry, LayoutRule, Member, Variable};

impl Binding {
    /// What there is to say beyond its place, its type and its size.
    pub fn remarks(&self) -> Vec<String> {
        let kind = if self.count_kind == CountKind::Fixed {
            "fixed"
        } else {
            "specialized"
        };
        let count = match (self.count_kind, self.count) {
            (CountKind::Single, _) => None,
            (CountKind::Runtime, _) => Some("as many as the host binds".to_owned()),
            (_, Some(count)) => Some(format!("{count} of them, {kind}")),
            (_, None) => Some(format!("a {kind} number of them")),
        };
        let aliases = Vec::from_iter(self.aliases.iter().map(|it| &*it.name));
        let all = [
            count,
            self.image.as_ref().and_then(|it| it.format.clone()),
            Some(self.access.name().to_owned()).filter(|_| {
                self.descriptor_type
                    .as_ref()
                    .is_some_and(|it| it.contains("STORAGE"))
            }),
            self.input_attachment_index
                .map(|it| format!("attachment {it}")),
            (!aliases.is_empty()).then(|| format!("aliased with {}", aliases.join(" and "))),
            (!self.is_used).then(|| "not used".to_owned()),
        ];
        all.into_iter().flatten().collect()
    }
}

impl Heap {
    /// Each of its contents, with its descriptor type.
    pub fn describe_contents(&self) -> Vec<String> {
        let describe = |it: &HeapEntry| match &it.descriptor_type {
            Some(descriptor_type) => format!("{} as {descriptor_type}", it.type_name),
            None => it.type_name.clone(),
        };
        self.contents.iter().map(describe).collect()
    }
}

impl Access {
    /// As JSON spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::ReadOnly => "read-only",
            Self::WriteOnly => "write-only",
            Self::ReadWrite => "read-write",
            Self::NoAccess => "no access",
        }
    }
}

impl Block {
    /// Its size, which for push constants is their range.
    pub fn extent(&self) -> String {
        match (self.size, &*self.storage_class) {
            (None, class) => format!("{class}, size unknown"),
            (Some(size), "PushConstant") => {
                format!("push-constant range: offset {}, size {size}", self.offset)
            }
            (Some(size), class) => format!("{class}, {size} bytes"),
        }
    }
}

impl Member {
    /// Its strides and its major order.
    pub fn remarks(&self) -> Vec<String> {
        let strides = Vec::from_iter(self.array_strides.iter().flatten().map(u32::to_string));
        let all = [
            (!strides.is_empty()).then(|| format!("array stride {}", strides.join(" and "))),
            self.matrix_stride.map(|it| format!("matrix stride {it}")),
            self.is_row_major
                .map(|it| if it { "row-major" } else { "column-major" }.to_owned()),
        ];
        all.into_iter().flatten().collect()
    }
}

impl LayoutRule {
    /// `exactly`, `yes`, `if relaxed` or `no`.
    pub fn verdict(&self) -> &'static str {
        match (self.is_exact, self.is_satisfied, self.is_satisfied_relaxed) {
            (true, ..) => "exactly",
            (_, true, _) => "yes",
            (.., true) => "if relaxed",
            _ => "no",
        }
    }
}

impl Variable {
    /// `2`, or `2 to 5`.
    pub fn locations(&self) -> Option<String> {
        let first = self.location?;
        // A member may say that it is elsewhere, so a struct's need not be in one run.
        Some(
            match self.location_count.filter(|_| self.members.is_empty()) {
                Some(count @ 2..) => {
                    format!("{first} to {}", u64::from(first) + u64::from(count) - 1)
                }
                _ => first.to_string(),
            },
        )
    }
}
