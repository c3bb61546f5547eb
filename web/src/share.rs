//! Links that hold all of a tool's input, files too: making one, and opening one.

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::intrinsics::Include;
use spvlens_protocol::record;
use spvlens_protocol::share::{Bundle, BundledFile, MAX_BUNDLE_BYTES, MAX_PACKED_BYTES, Unpack};
use web_sys::File;

use crate::app::Tools;
use crate::components::{
    CopyButton, Failure, Prose, Status, bytes_of, counted, download, file_of, grouped,
};
use crate::engine::{Stale, use_answer};
use crate::route::{Settings, Tool, parse};

/// Beyond this many characters, chat programs and issue trackers begin to cut a link.
const LONG_LINK: usize = 8000;

/// The content of the Share dialog.
pub(crate) fn sharing(tools: Tools) -> AnyView {
    let tool = tools
        .current()
        .filter(|&it| it != Tool::Share)
        .unwrap_or(Tool::Home);
    let (text, mut settings) = untrack(|| {
        (
            tools.router.text(tool).get(),
            tools.router.settings(tool).get(),
        )
    });
    let files = untrack(|| match tool.tab() {
        Tool::Inspect => tools.session.shared_files(tool, &mut settings),
        _ if tool == Tool::Export => Vec::from_iter(tools.grammar.file().map(|it| ("grammar", it))),
        _ if tool == Tool::Intrinsics => tools
            .sources
            .includes
            .read()
            .iter()
            .filter_map(|it| Some(("include", file_of(&it.name, it.text.as_bytes())?)))
            .collect(),
        _ => Vec::new(),
    });
    let base = location()
        .href()
        .unwrap_or_default()
        .split('#')
        .next()
        .unwrap_or_default()
        .to_owned();
    let plain = format!("{base}{}", tool.address(&settings, Some(&text)));
    // A short text is left readable in its link.
    if files.is_empty() && plain.len() <= 400 {
        return link(plain, 0);
    }

    let (bundle, count) = (RwSignal::new(None), files.len());
    let is_too_large = files.iter().map(|it| it.1.size()).sum::<f64>() > MAX_BUNDLE_BYTES.into();
    let mut inputs = Vec::from_iter(files.iter().map(|it| it.1.clone()));
    inputs.extend(
        file_of(
            &format!("{}.txt", tool.title().to_lowercase()),
            text.as_bytes(),
        )
        .filter(|_| !text.is_empty()),
    );
    let inputs = StoredValue::new_local(inputs);
    if is_too_large {
        return too_large(inputs);
    }
    let unread = RwSignal::new(None);
    spawn_local(async move {
        let mut all = record!(Bundle {
            route: tool.address(&settings, None),
            text
        });
        for (role, file) in files {
            let Some(bytes) = bytes_of(&file).await else {
                unread.try_set(Some(format!(
                    "`{}` could not be read; it may have changed since it was opened",
                    file.name()
                )));
                return;
            };
            all.files.push(record!(BundledFile {
                role: role.to_owned(),
                name: file.name(),
                bytes
            }));
        }
        bundle.try_set(Some(all));
    });
    let answer = use_answer(expect_context(), Stale::Drop, move || bundle.get());
    let outcome = move || match (
        unread.get(),
        answer.latest.get().map(|it| it.answer.text.clone()),
    ) {
        (Some(text), _) => {
            view! { <p class="finding error" role="alert"><Prose text /></p> }.into_any()
        }
        (_, Some(Some(packed))) => link(format!("{base}{}", Tool::Share.link(&packed)), count),
        (_, Some(None)) => too_large(inputs),
        _ => view! { <p class="quiet">"Packing…"</p> }.into_any(),
    };
    view! { <Status progress=answer.progress /> {outcome} }.into_any()
}

fn link(address: String, files: usize) -> AnyView {
    let holds = if files == 0 {
        "what you see".to_owned()
    } else {
        format!("what you see and {}", counted(files as u32, "file"))
    };
    let caution = if address.len() > LONG_LINK {
        " Chat programs may cut a link this long."
    } else {
        ""
    };
    let about = format!(
        "The link itself holds {holds}, in {} characters. Nothing is uploaded.{caution}",
        grouped(address.len() as u32)
    );
    let select =
        |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    view! {
        <div class="sharing">
            <input type="text" class="search" readonly aria-label="Link" value=address.clone() on:focus=select />
            <CopyButton text=address label="Copy link".to_owned() />
            <p class="quiet">{about}</p>
        </div>
    }
    .into_any()
}

fn too_large(inputs: StoredValue<Vec<File>, LocalStorage>) -> AnyView {
    let button = move |(index, file): (usize, &File)| {
        let save = move |_| inputs.with_value(|all| download(&all[index], &all[index].name()));
        view! { <button class="button" on:click=save>"Download " <code>{file.name()}</code></button> }
    };
    view! {
        <p role="status">{format!("This is too large for a link, which holds {} KiB once compressed. Send it as a file.", MAX_PACKED_BYTES >> 10)}</p>
        <div class="actions">{inputs.read_value().iter().take(20).enumerate().map(button).collect_view()}</div>
    }
    .into_any()
}

/// What is shown while a link is unpacked, and if it cannot be.
pub(crate) fn opening(tools: Tools) -> AnyView {
    let packed = tools.router.text(Tool::Share);
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        Some(record!(Unpack { text: packed.get() }))
    });
    let is_unknown = RwSignal::new(false);
    Effect::new(move || {
        if let Some(latest) = answer.latest.get() {
            is_unknown.set(
                parse(&latest.answer.route)
                    .filter(|it| it.0 != Tool::Share)
                    .map(|(tool, settings, _)| {
                        untrack(|| restore(tools, tool, settings, &latest.answer))
                    })
                    .is_none(),
            );
        }
    });
    let failure = move || {
        answer.progress.failure().or(is_unknown
            .get()
            .then(|| "it names a tool that this site does not have".to_owned()))
    };
    let content = move || {
        match failure() {
        Some(reason) => view! {
            <h1>"This link cannot be opened"</h1>
            <div role="alert"><Failure reason retry=Callback::new(move |()| answer.progress.retry()) /></div>
            <p><a href=Tool::Home.path()>"Go to the start"</a></p>
        }
        .into_any(),
        None => view! { <p class="quiet" role="status">"Opening the link…"</p> <div class="progress busy"></div> }.into_any(),
    }
    };
    view! { <div class="page intro">{content}</div> }.into_any()
}

fn restore(tools: Tools, tool: Tool, mut settings: Settings, bundle: &Bundle) {
    let of = |role: &'static str| bundle.files.iter().filter(move |it| it.role == role);
    let files = |role| Vec::from_iter(of(role).filter_map(|it| file_of(&it.name, &it.bytes)));
    match tool {
        Tool::Export => tools.grammar.set(files("grammar").pop()),
        Tool::Intrinsics => tools.sources.includes.set(
            of("include")
                .map(|it| {
                    record!(Include {
                        name: it.name.clone(),
                        text: String::from_utf8_lossy(&it.bytes).into_owned()
                    })
                })
                .collect(),
        ),
        _ => tools.session.take_shared(
            tool,
            &mut settings,
            ["module", "stage", "profile"].map(files),
        ),
    }
    tools.router.replace(tool, settings, bundle.text.clone());
}
