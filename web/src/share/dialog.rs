//! The Share dialog, which packs what is shown into a link.

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::share::{Bundle, BundledFile, FileRole, MAX_BUNDLE_BYTES, MAX_PACKED_BYTES};
use web_sys::File;

use crate::app::Tools;
use crate::components::{
    CopyButton, Prose, Status, bytes_of, counted, download, file_of, finding, grouped, on_demand,
};
use crate::engine::{Stale, use_answer};
use crate::route::{Settings, Tool};
use crate::workspace::SharedFile;

/// Beyond this many characters, chat programs and issue trackers begin to cut a link.
const LONG_LINK: usize = 8000;

/// A link without files stays readable up to this length.
const MAX_PLAIN_LINK: usize = 400;

/// What a link is made from.
struct Shared {
    tool: Tool,
    settings: Settings,
    text: String,
    files: Vec<SharedFile>,
}

/// The content of the Share dialog.
pub(crate) fn dialog(tools: Tools) -> AnyView {
    let shared = StoredValue::new_local(untrack(|| gather(tools)));
    let all = shared.read_value();
    // The indexes of the files that the visitor has taken out.
    let left_out = RwSignal::new(Vec::new());
    let rows = all.files.iter().enumerate();
    let rows = rows.map(|(index, it)| {
        (
            index,
            it.name.clone(),
            it.role.clone(),
            it.file.as_ref().map(|it| it.size()),
        )
    });
    let (rows, more) = on_demand(rows.collect(), 50, move |(index, name, role, size)| {
        file_row(*index, name, role, *size, left_out)
    });
    let outcome = move || {
        let (all, left_out) = (shared.read_value(), left_out.read());
        let files = all
            .files
            .iter()
            .enumerate()
            .filter(|it| !left_out.contains(&it.0));
        outcome(&all, files.map(|it| it.1.clone()).collect())
    };
    view! {
        {outcome}
        <section class="shared-files" aria-label="Files in the link" hidden=all.files.is_empty()>
            <h3 class="label">"Files in the link"</h3>
            <ul>{rows}</ul>
            {more}
        </section>
    }
    .into_any()
}

fn gather(tools: Tools) -> Shared {
    let tool = tools
        .current()
        .filter(|&it| it != Tool::Share)
        .unwrap_or(Tool::Home);
    let (mut text, mut settings) = (
        tools.router.text(tool).get(),
        tools.router.settings(tool).get(),
    );
    let shared = |role, file: File| SharedFile {
        role,
        name: file.name(),
        file: Some(file),
    };
    let files = match tool {
        _ if tool.tab() == Tool::Inspect => {
            tools
                .workspace()
                .shared_files(tool, &mut settings, &mut text)
        }
        Tool::Compare => tools.workspace().compared_files(&mut settings),
        Tool::Export => {
            Vec::from_iter(tools.grammar.file().map(|it| shared(FileRole::Grammar, it)))
        }
        Tool::Intrinsics => {
            let includes = tools.sources.named_by(&text).into_iter();
            let files = includes.filter_map(|it| file_of(&it.name, it.text.as_bytes()));
            files.map(|it| shared(FileRole::Include, it)).collect()
        }
        _ => Vec::new(),
    };
    Shared {
        tool,
        settings,
        text,
        files,
    }
}

/// A file that the view can do without can be left out.
fn file_row(
    index: usize,
    name: &str,
    role: &FileRole,
    size: Option<f64>,
    left_out: RwSignal<Vec<usize>>,
) -> AnyView {
    let (purpose, is_needed) = match role {
        FileRole::Stage => ("the other stage", false),
        FileRole::Profile => ("device or profile", false),
        FileRole::Include => ("included file", false),
        FileRole::Old
        | FileRole::New
        | FileRole::Module
        | FileRole::Grammar
        | FileRole::Other(_) => (role.name(), true),
    };
    let size = size.map_or("not open".to_owned(), |it| counted(it as u32, "byte"));
    let toggle = move |event| match event_target_checked(&event) {
        true => left_out.write().retain(|&it| it != index),
        false => left_out.write().push(index),
    };
    view! {
        <li>
            <label>
                <input type="checkbox" checked disabled=is_needed on:change=toggle />
                <code>{name.to_owned()}</code> " " <span class="quiet">{format!("{purpose}, {size}")}</span>
            </label>
        </li>
    }
    .into_any()
}

/// The link that holds `files`, or why there is none.
fn outcome(shared: &Shared, files: Vec<SharedFile>) -> AnyView {
    let Shared {
        tool,
        settings,
        text,
        ..
    } = shared;
    let address = location().href().unwrap_or_default();
    let base = address.split('#').next().unwrap_or_default().to_owned();
    let plain = format!("{base}{}", tool.address(settings, Some(text)));
    if files.is_empty() && plain.len() <= MAX_PLAIN_LINK {
        return link(plain, 0);
    }
    let error = |text: String| finding("error", view! { <Prose text /> }.into_any());
    if let Some(absent) = files.iter().find(|it| it.file.is_none()) {
        return error(format!(
            "`{}` is not open, so a link cannot hold it. Choose the file again first.",
            absent.name
        ));
    }

    let mut downloads = Vec::from_iter(files.iter().filter_map(|it| it.file.clone()));
    let is_too_large = downloads.iter().map(|it| it.size()).sum::<f64>() > MAX_BUNDLE_BYTES.into();
    let text_name = format!("{}.txt", tool.title().to_lowercase());
    downloads.extend(
        file_of(&text_name, text.as_bytes()).filter(|_| tool.has_editor() || files.is_empty()),
    );
    let downloads = StoredValue::new_local(downloads);
    if is_too_large {
        return too_large(downloads);
    }
    let (bundle, unread, count) = (RwSignal::new(None), RwSignal::new(None), files.len());
    let mut all = Bundle {
        route: tool.address(settings, None),
        text: text.clone(),
        ..Default::default()
    };
    spawn_local(async move {
        for SharedFile { role, name, file } in files {
            let Some(bytes) = async { bytes_of(file.as_ref()?).await }.await else {
                unread.try_set(Some(format!(
                    "`{name}` could not be read; it may have changed since it was opened"
                )));
                return;
            };
            all.files.push(BundledFile { role, name, bytes });
        }
        bundle.try_set(Some(all));
    });
    let answer = use_answer(expect_context(), Stale::Drop, move || bundle.get());
    let packed = move || match (
        unread.get(),
        answer.latest.get().map(|it| it.answer.text.clone()),
    ) {
        (Some(text), _) => error(text),
        (_, Some(Some(packed))) => link(format!("{base}{}", Tool::Share.link(&packed)), count),
        (_, Some(None)) => too_large(downloads),
        _ => view! { <p class="quiet">"Packing…"</p> }.into_any(),
    };
    view! { <Status progress=answer.progress /> {packed} }.into_any()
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
