//! The base operations as C. The view's text in the address is the part to write.

use leptos::prelude::*;
use spvlens_protocol::fold::{ExportOperations, Part};

use crate::components::{Intro, Status, source_file};
use crate::engine::{Stale, use_answer};
use crate::route::Tool;
use crate::router::Router;

#[component]
pub(crate) fn ExportC() -> impl IntoView {
    let router = expect_context::<Router>();
    let part =
        Memo::new(move |_| Part::named(&router.text(Tool::ExportC).read()).unwrap_or_default());
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        Some(ExportOperations { part: part.get() })
    });
    let button = move |&choice: &Part| {
        let choose = move |_| router.edit(Tool::ExportC, choice.name().to_owned());
        view! {
            <label>
                <input type="radio" name="part" prop:checked=move || part.get() == choice on:change=choose />
                {label(choice)}
            </label>
        }
    };
    let file = move || {
        let exported = &answer.latest.get()?.answer;
        Some(source_file(
            &exported.file_name,
            &format!("From {}.", exported.source),
            &exported.text,
        ))
    };
    view! {
        <div class="page export">
            <Intro tool=Tool::ExportC purpose="The table of operations as a C header that needs only the standard library." />
            <div class="export-bar">
                <div class="segments" role="radiogroup" aria-label="Part">
                    {Part::ALL.iter().map(button).collect_view()}
                </div>
            </div>
            <div class="export-panes">
                <section class="answer" aria-label="Answer" aria-busy=move || answer.progress.is_busy().to_string()>
                    <Status progress=answer.progress />
                    {file}
                </section>
            </div>
        </div>
    }
}

fn label(part: Part) -> &'static str {
    match part {
        Part::Enum => "Enum",
        Part::Names => "Names",
        Part::Fold => "Folding",
        _ => "All",
    }
}
