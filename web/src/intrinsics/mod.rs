//! Intrinsics: the qualifiers of `GL_EXT_spirv_intrinsics` explained, checked and written.

mod declarations;
mod requirements;
mod settings;
mod sources;
mod write;

use leptos::prelude::*;
use spvlens_protocol::intrinsics::Check;

use self::declarations::Declarations;
pub(crate) use self::sources::Sources;
pub(crate) use self::write::{EXAMPLES as WRITER_EXAMPLES, Write};
use crate::components::{Example, TextTool, use_tool_answer};
use crate::route::Tool;

#[rustfmt::skip]
pub(crate) const EXAMPLES: &[Example] = &[
    Example { label: "Instructions", text: include_str!("instructions.comp") },
    Example { label: "Modes and decorations", text: include_str!("decorations.frag") },
    Example { label: "Types and storage", text: include_str!("types.rchit") },
    Example { label: "Mistakes", text: include_str!("mistakes.comp") },
    Example { label: "glslang's traps", text: include_str!("traps.comp") },
];

#[component]
pub(crate) fn Intrinsics(sources: Sources) -> impl IntoView {
    let (answer, input) =
        use_tool_answer::<Check>(Tool::Intrinsics, move |mut request, settings| {
            request.includes = sources.includes.get();
            settings::adjusted(request, settings)
        });
    let checked = Memo::new(move |_| answer.latest.get().map(|latest| latest.answer.clone()));
    let requirements =
        Memo::new(move |_| checked.read().as_ref().map(|it| it.requirements.clone()));
    view! {
        <TextTool
            input
            purpose="What the numbers in GL_EXT_spirv_intrinsics qualifiers mean, what is wrong, and the fix."
            label="A shader, or a single qualifier"
            examples=EXAMPLES
            side_by_side=true
            toolbar=settings::toolbar(sources)
        >
            <Declarations checked />
            {move || requirements::panel("The module needs", &requirements.get()?)}
        </TextTool>
    }
}
