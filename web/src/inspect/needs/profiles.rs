//! The devices and profiles that the visitor supplies, and whether a module runs on each.

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::needs::{Fit, Host, Lack, ProfileFile, VULKAN_VERSIONS};
use spvlens_protocol::record;
use web_sys::File;

use super::chain::site;
use crate::components::{Prose, files_in, on_pick, text_of};
use crate::inspect::Session;

/// They last while modules come and go.
#[derive(Clone, Copy, Default)]
pub(crate) struct Profiles {
    vulkan: RwSignal<Option<String>>,
    files: RwSignal<Vec<ProfileFile>>,
    /// Why the last file could not be read.
    failure: RwSignal<Option<String>>,
}

impl Profiles {
    pub(crate) fn choose(self, version: &str) {
        self.vulkan.set(
            VULKAN_VERSIONS
                .contains(&version)
                .then(|| version.to_owned()),
        );
    }

    pub(crate) fn host(self) -> Host {
        record!(Host {
            vulkan: self.vulkan.get(),
            files: self.files.get(),
            with_roadmap: true
        })
    }

    pub(crate) fn add(self, files: Vec<File>) {
        spawn_local(async move {
            for file in files {
                let (name, text) = (file.name(), text_of(&file).await);
                self.failure
                    .set(text.as_ref().err().map(|why| format!("`{name}` {why}")));
                if let Ok(text) = text {
                    let mut all = self.files.write();
                    all.retain(|it| it.name != name);
                    all.push(record!(ProfileFile { name, text }));
                }
            }
        });
    }

    /// The version to plan for, and the files.
    pub(super) fn controls(self) -> AnyView {
        let option = move |version: &'static str| view! { <option value=version selected=self.vulkan.get_untracked().as_deref() == Some(version)>"Vulkan " {version}</option> };
        let choose = move |event| self.choose(&event_target_value(&event));
        let chip = move |name: String| {
            let (label, own) = (format!("Remove {name}"), name.clone());
            view! { <button class="button small chip" title=label.clone() aria-label=label on:click=move |_| self.files.write().retain(|it| it.name != own)><span>{name}</span> "×"</button> }
        };
        view! {
            <select aria-label="Version of Vulkan" on:change=choose><option value="">"Lowest Vulkan that will do"</option> {VULKAN_VERSIONS.map(option)}</select>
            <label class="button small picker" title="What vulkaninfo --json and the device database write; or drop it here">
                "Add a device or profile…"
                <input class="visually-hidden" type="file" accept=".json" multiple on:change=on_pick(move |files| self.add(files_in(files))) />
            </label>
            {move || self.files.read().iter().map(|it| chip(it.name.clone())).collect_view()}
            {move || self.failure.get().map(|text| view! { <p class="finding error" role="alert"><Prose text /></p> })}
        }
        .into_any()
    }
}

pub(super) fn verdicts(session: Session, fits: &[Fit]) -> AnyView {
    let lack = |lack: &Lack| view! { <li>"Lacks " <Prose text=lack.describe() /> {lack.site.as_ref().map(|it| site(session, it))}</li> };
    let verdict = |fit: &Fit| {
        let absent = |name: &String| view! { <li class="quiet">"It inherits from " <code>{name.clone()}</code> ", which was not supplied. Add that file too."</li> };
        view! {
            <li class="fit" data-runs=fit.runs.to_string()>
                <p title=fit.name.clone()>
                    <span class="verdict">{if fit.runs { "yes" } else { "no" }}</span> " "
                    <strong>{fit.label.clone()}</strong> <span class="quiet">" · Vulkan " {fit.vulkan.clone()}</span>
                </p>
                <ul>{fit.lacking.iter().map(lack).collect_view()} {fit.absent_parents.iter().map(absent).collect_view()}</ul>
            </li>
        }
    };
    view! {
        <section aria-label="Will it run there?" hidden=fits.is_empty()>
            <h2 class="label">"Will it run there?"</h2>
            <ul>{fits.iter().map(verdict).collect_view()}</ul>
            <p class="quiet">"This compares versions, features and extensions, not limits or formats. Drop the file that " <code>"vulkaninfo --json"</code> " writes to check a device."</p>
        </section>
    }
    .into_any()
}
