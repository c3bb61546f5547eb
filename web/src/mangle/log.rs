//! A pasted log with its symbols demangled, and the list of those symbols.

use leptos::prelude::*;
use spvlens_protocol::mangle::{Log, LogSymbol};

use super::runs;
use crate::components::{CopyButton, Prose};
use crate::route::{Settings, Tool};

pub(super) fn log(log: Log, settings: &Settings) -> AnyView {
    let Log {
        text,
        shown,
        summary,
        symbols,
        ..
    } = log;
    let symbols = symbols
        .into_iter()
        .map(|it| symbol(it, settings))
        .collect_view();
    view! {
        <section class="panel sheet log" aria-label="Demangled text">
            <header>
                <h2 class="label">"Demangled text"</h2>
                <span class="quiet">{summary}</span>
                <CopyButton text />
            </header>
            <output tabindex="0" aria-live="off">{runs(&shown)}</output>
        </section>
        {(!symbols.is_empty()).then(|| view! {
            <section class="panel sheet" aria-label="Symbols">
                <header>
                    <h2 class="label">"Symbols"</h2>
                    <span class="quiet">"Click a symbol to see its parts."</span>
                </header>
                <ul>{symbols}</ul>
            </section>
        })}
    }
    .into_any()
}

fn symbol(symbol: LogSymbol, settings: &Settings) -> AnyView {
    let LogSymbol {
        symbol,
        signature,
        is_cpp,
        dialects,
        diagnostic,
        ..
    } = symbol;
    let finding = diagnostic.map(|finding| {
        let severity = finding.severity.name();
        view! {
            <p class=format!("finding {severity}")>
                <span class="severity">{severity}</span>
                " " <Prose text=finding.message />
            </p>
        }
    });
    view! {
        <li class="logged">
            <a href=Tool::Mangle.address(settings, Some(&symbol))><code>{symbol.clone()}</code></a>
            <div><code>{signature}</code><small>{if is_cpp { "C++".to_owned() } else { dialects.join(", ") }}</small></div>
            {finding}
        </li>
    }
    .into_any()
}
