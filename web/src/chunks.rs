//! The chunks of the page, each of which the release build downloads when it is first shown.
//!
//! What only one chunk's function can reach goes into that chunk's files. So a chunk is entered through
//! [`show`] alone, and one call from elsewhere would pull it into the first download.

use std::cell::Cell;

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::Tools;
use crate::components::Failure;
use crate::route::Tool;
use crate::{
    compare, components, drafts, fold, home, inspect, intake, intrinsics, mangle, overlay,
    reference, share, workspace,
};

/// Makes the view for the current address.
type Entry = fn(Tools) -> AnyView;

pub(crate) const NOT_LOADED: &str =
    "this part of the page could not be loaded; check the connection, or reload";

/// An async function that downloads what `$value` can reach, and gives that.
macro_rules! loader {
    ($visibility:vis $name:ident: $type:ty = $value:expr) => {
        #[cfg(feature = "split")]
        #[wasm_split_helpers::wasm_split($name, fallible)]
        $visibility fn $name() -> Result<$type, wasm_split_helpers::SplitLoaderError> {
            Ok($value)
        }

        #[cfg(not(feature = "split"))]
        $visibility async fn $name() -> Result<$type, ()> {
            Ok($value)
        }
    };
}

loader!(pub(crate) input_checks: intake::InputChecks = intake::INPUT_CHECKS);
loader!(pub(crate) destinations: intake::Destinations = intake::DESTINATIONS);
loader!(pub(crate) searching: workspace::Searching = workspace::SEARCHING);

macro_rules! chunks {
    ($($name:ident: $chunk:ident = $entry:expr,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) enum Chunk {
            $($chunk,)*
        }

        thread_local! {
            static LOADED: [Cell<Option<Entry>>; [$(Chunk::$chunk),*].len()] = Default::default();
        }

        $(loader!($name: Entry = $entry);)*

        /// Gives whether it could be downloaded.
        pub(crate) async fn load(chunk: Chunk) -> bool {
            let entry = match chunk {
                $(Chunk::$chunk => $name().await.ok(),)*
            };
            LOADED.with(|all| all[chunk as usize].set(entry));
            entry.is_some()
        }
    };
}

chunks! {
    card: Card = |_| components::Card().into_any(),
    home: Home = home::view,
    overlay: Overlay = overlay::dialog,
    intake: Intake = intake::view,
    drafts: Drafts = drafts::view,
    share: Share = share::opening,
    inspect: Inspect = inspect::start,
    reader: Reader = inspect::reader,
    selection: Selection = inspect::selection,
    container: Container = inspect::container,
    assembly: Assembly = inspect::assembly,
    code: Code = inspect::code,
    problems: Problems = inspect::problems,
    needs: Needs = inspect::needs,
    interface: Interface = inspect::interface,
    pictures: Pictures = inspect::pictures,
    compare: Compare = compare::view,
    comparison: Comparison = compare::comparison,
    reference: Reference = |_| reference::Reference().into_any(),
    mangle: Mangle = |_| mangle::Mangle().into_any(),
    fold: Fold = |_| fold::Fold().into_any(),
    intrinsics: Intrinsics = |tools| view! { <intrinsics::Intrinsics sources=tools.sources /> }.into_any(),
    tables: Tables = |tools| match tools.current() {
        Some(Tool::Builtins) => mangle::Builtins().into_any(),
        Some(Tool::Types) => mangle::Types().into_any(),
        _ => fold::Operations().into_any(),
    },
    writers: Writers = |tools| match tools.current() {
        Some(Tool::Export) => view! { <reference::Export grammar=tools.grammar /> }.into_any(),
        Some(Tool::ExportC) => fold::ExportC().into_any(),
        _ => intrinsics::Write().into_any(),
    },
}

/// The view of `chunk`, once that is there.
pub(crate) fn show(chunk: Chunk) -> AnyView {
    let (tools, entry) = (expect_context::<Tools>(), move || {
        LOADED.with(|all| all[chunk as usize].get())
    });
    if let Some(entry) = entry() {
        return untrack(|| entry(tools));
    }
    let outcome = RwSignal::new(None);
    let start = move |()| {
        outcome.set(None);
        spawn_local(async move { _ = outcome.try_set(Some(load(chunk).await)) });
    };
    start(());
    let view = move || match (outcome.get(), entry()) {
        (_, Some(entry)) => untrack(|| entry(tools)),
        (None, _) => {
            view! { <div class="awaited"><div class="progress busy"></div></div> }.into_any()
        }
        _ => {
            let reason = NOT_LOADED.to_owned();
            view! { <div class="awaited" role="alert"><Failure reason retry=Callback::new(start) /></div> }.into_any()
        }
    };
    view.into_any()
}
