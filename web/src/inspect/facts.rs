//! A module's version, origin and size, in a few words each.

use leptos::prelude::*;
use spvlens_protocol::inspect::{Form, Summary};

use crate::components::{counted, grouped};
use crate::workspace::{Document, Search};

/// The form is among them unless it is the usual one, and so is the module's name within the file of `document`.
pub(super) fn facts(summary: &Summary, document: Option<Document>) -> Vec<String> {
    let inner_name = match document.map(|it| it.search.get_untracked()) {
        Some(Search::Inner(name)) => Some(format!("found inside it as {name}")),
        _ => None,
    };
    let facts = [
        Some(format!("SPIR-V {}", summary.version)),
        inner_name,
        (summary.form != Form::default()).then(|| format!("read from {}", summary.form)),
        Some(summary.generator.clone()),
        Some(counted(summary.rows, "instruction")),
        Some(format!("id bound {}", grouped(summary.bound))),
        Some(counted(summary.bytes, "byte")),
    ];
    facts.into_iter().flatten().collect()
}

pub(super) fn header_facts(facts: Vec<String>) -> AnyView {
    let items = facts.into_iter().map(|fact| view! { <li>{fact}</li> });
    view! { <ul class="facts" aria-label="Header">{items.collect_view()}</ul> }.into_any()
}
