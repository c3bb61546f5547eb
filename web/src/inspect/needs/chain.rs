//! One requirement, from the instructions that need it to what the host enables.

use leptos::prelude::*;
use spvlens_protocol::needs::{Cause, HostNeeds, Requirement, Site, Verdict};
use spvlens_protocol::{Style, Token};

use crate::components::{Code, grouped, on_demand, sentences};
use crate::inspect::listing::row_link;
use crate::workspace::Document;
use crate::workspace::View;

/// The reasons that are shown at first for one requirement.
const FIRST_CAUSES: usize = 4;

/// It starts closed if it is needed and costs the host nothing. `tag` stands for its verdict.
pub(super) fn requirement(document: Document, it: &Requirement, tag: Option<String>) -> AnyView {
    let (is_free, lines) = (matches!(it.host, HostNeeds::Nothing(_)), it.host.lines());
    let is_open =
        it.verdict != Verdict::Needed || !(is_free || (tag.is_some() && it.causes.is_empty()));
    let name = Token {
        text: it.name.clone(),
        style: Style::Enumerant,
        term: it.term.clone(),
        ..Default::default()
    };
    let declaration = it.row.map(|row| view! { <button class="place" on:click=move |_| document.step_to(row)>"declaration"</button> });
    let host = (!lines.is_empty()).then(|| {
        let title = if lines.len() > 1 {
            "Takes one of"
        } else {
            "Takes"
        };
        view! { <dt>{title}</dt> <dd class="tokens lines">{sentences(&lines)}</dd> }
    });
    let (causes, more_causes) = on_demand(it.causes.clone(), FIRST_CAUSES, move |it| {
        cause(document, it)
    });
    view! {
        <details class="requirement" open=is_open data-name=it.name.clone() data-verdict=it.verdict.name()>
            <summary><code>{it.name.clone()}</code> <span class="verdict">{tag.unwrap_or(it.verdict.name().to_owned())}</span></summary>
            <div class="tokens lines remark" hidden=it.remark.is_empty()>{sentences(std::slice::from_ref(&it.remark))}</div>
            <dl>
                {causes}
                {(it.causes.len() > FIRST_CAUSES).then(|| view! { <dt></dt> <dd>{more_causes}</dd> })}
                {host}
                <dt hidden=it.term.is_none() && it.row.is_none()>"See"</dt>
                <dd class="see" hidden=it.term.is_none() && it.row.is_none()><Code tokens=vec![name] /> {declaration}</dd>
            </dl>
        </details>
    }
    .into_any()
}

fn cause(document: Document, cause: &Cause) -> AnyView {
    let sites = |sites: &[Site]| sites.iter().map(|it| site(document, it)).collect_view();
    let more = Some(cause.count - cause.sites.len() as u32).filter(|&count| count > 0);
    let users = (!cause.users.is_empty())
        .then(|| view! { <dt>"Used by"</dt> <dd>{sites(&cause.users)} {cause.has_more_users.then(|| view! { <small class="quiet">"and more"</small> })}</dd> });
    view! {
        <dt>"Because"</dt>
        <dd>
            {sites(&cause.sites)}
            <div class="tokens lines reason">
                {sentences(std::slice::from_ref(&cause.reason))}
                <small>{more.map(|count| format!("and so do {} more · ", grouped(count)))} {cause.source.clone()}</small>
            </div>
        </dd>
        {users}
    }
    .into_any()
}

/// An instruction and its source line, each of which leads there.
pub(super) fn site(document: Document, site: &Site) -> AnyView {
    let row = site.row.index;
    let source = site.source.clone().map(|origin| {
        let show = move |_| {
            document.show_view(View::Source);
            document.view.select(row);
        };
        let text: String = origin.tokens.iter().map(|token| &*token.text).collect();
        view! { <button class="place" title=text on:click=show>{origin.label}</button> }
    });
    view! { <div class="site">{row_link(document, &site.row)} {source}</div> }.into_any()
}
