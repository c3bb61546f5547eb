//! What things are called in a report. What has no name goes by its id, as `%12`.

use spvlens_grammar::LiteralString;
use spvlens_module::Id;

use crate::limits::MAX_NAME_BYTES;
use crate::{Detail, Global, Reflection};

impl Reflection<'_> {
    /// The name of `id`.
    pub fn name(&self, id: Id) -> String {
        self.given_name(id).unwrap_or_else(|| id.to_string())
    }

    /// The name of a variable. A block without an instance name goes by its type.
    pub fn variable_name(&self, global: Global<'_>) -> String {
        let element = global.ty.element();
        let block = || {
            element
                .members()
                .and_then(|_| self.given_name(element.id()))
        };
        self.given_name(global.id)
            .or_else(block)
            .unwrap_or_else(|| global.id.to_string())
    }

    /// A name that an instruction holds as an operand.
    pub fn text(&self, string: LiteralString<'_>) -> String {
        shortened(string.bytes(), self.name_bytes())
    }

    /// The name of a member, or else `_m` and its index.
    pub fn member_name(&self, owner: Id, member: u32) -> String {
        self.report
            .spend_on(self.member_name_within(owner, member, self.name_bytes()))
    }

    /// For a message, which costs nothing of the budget.
    pub(crate) fn short_name(&self, id: Id) -> String {
        let name = self
            .model
            .given_name(id)
            .map(|it| shortened(it, MAX_NAME_BYTES));
        name.unwrap_or_else(|| id.to_string())
    }

    /// Likewise.
    pub(crate) fn short_member_name(&self, owner: Id, member: u32) -> String {
        self.member_name_within(owner, member, MAX_NAME_BYTES)
    }

    fn given_name(&self, id: Id) -> Option<String> {
        Some(
            self.report
                .spend_on(shortened(self.model.given_name(id)?, self.name_bytes())),
        )
    }

    fn member_name_within(&self, owner: Id, member: u32, most: usize) -> String {
        let name = self
            .model
            .name((owner, member))
            .map(|it| shortened(it.bytes(), most));
        name.filter(|it| !it.is_empty())
            .unwrap_or_else(|| format!("_m{member}"))
    }

    fn name_bytes(&self) -> usize {
        match self.report.detail {
            Detail::Brief => MAX_NAME_BYTES,
            Detail::Full => usize::MAX,
        }
    }
}

/// The text, or its first `most` bytes and an ellipsis.
fn shortened(mut bytes: impl Iterator<Item = u8>, most: usize) -> String {
    let kept = Vec::from_iter(bytes.by_ref().take(most));
    let is_cut = kept.len() == most && bytes.next().is_some();
    String::from_utf8_lossy(&kept).into_owned() + if is_cut { "…" } else { "" }
}
