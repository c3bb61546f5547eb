//! A graph as SVG: the size of each box before the layout, and the drawing after it.

use std::fmt::Write;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::svg;
use spvlens_protocol::inspect::{Arrow, ArrowKind, Drawing, Node, NodeLine};
use spvlens_protocol::layout::{Arrange, Arranged, Link, Route};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{KeyboardEvent, SvgElement};

use crate::components::{class_of, in_batches};
use crate::engine::{Message, Question};
use crate::inspect::problems::Problems;

const LINE_HEIGHT: i32 = 17;
const PADDING: [i32; 2] = [9, 5];

/// The room for the button that folds a construct.
const FOLD_BUTTON: i32 = 22;

/// What ties the boxes to the rest of the inspector.
#[derive(Clone, Copy)]
pub(super) struct Links {
    pub(super) selected: RwSignal<Option<u32>>,
    /// Gets the row that was picked, and whether the graph should start from it.
    pub(super) choose: Callback<(u32, bool)>,
    /// Gets the row of the header whose construct is to be folded or unfolded.
    pub(super) fold: Callback<u32>,
    /// The header whose button gets the focus back, since the whole graph is drawn again.
    pub(super) last_toggled: Option<u32>,
    pub(super) problems: Problems,
}

/// A graph that has yet to be laid out.
#[derive(Clone, PartialEq)]
pub(super) struct LayoutRequest(pub(super) Arc<Drawing>);

impl Question for LayoutRequest {
    type Answer = Arranged;

    fn message(self) -> Result<Message, JsValue> {
        let link = |arrow: &Arrow| {
            let ends = [arrow.from, arrow.to];
            let [from, to] = if arrow.kind == ArrowKind::Back {
                [ends[1], ends[0]]
            } else {
                ends
            };
            let label = if arrow.label.is_empty() {
                [0, 0]
            } else {
                [width_of(&arrow.label) as u32, 12]
            };
            Link {
                from,
                to,
                label,
                weight: if arrow.kind == ArrowKind::Plain { 3 } else { 1 },
            }
        };
        // Links that are not drawn put what follows a loop below its body, rather than beside it.
        let of_kind = |kind| self.0.arrows.iter().filter(move |it| it.kind == kind);
        let after_loop = of_kind(ArrowKind::Back).filter_map(|back| {
            let merge = of_kind(ArrowKind::Merge).find(|it| it.from == back.to)?;
            (back.from != back.to).then(|| Link {
                from: back.from,
                to: merge.to,
                ..Link::default()
            })
        });
        let request = Arrange {
            boxes: self
                .0
                .nodes
                .iter()
                .map(|node| size_of(node).map(|it| it as u32))
                .collect(),
            links: self.0.arrows.iter().map(link).chain(after_loop).collect(),
        };
        Ok((serde_wasm_bindgen::to_value(&request)?, None))
    }
}

/// Common monospaced fonts are at most 7.3 pixels wide at 12, and East Asian characters twice that.
fn width_of(text: &str) -> i32 {
    let cells: i32 = text
        .chars()
        .map(|it| if it < '\u{2e80}' { 1 } else { 2 })
        .sum();
    cells * 73 / 10 + 1
}

fn size_of(node: &Node) -> [i32; 2] {
    let tags = node.tags.iter().map(|tag| width_of(tag) + 14).sum::<i32>();
    let tags = tags + FOLD_BUTTON * i32::from(node.can_fold);
    let width = |(index, line): (usize, &NodeLine)| {
        width_of(&String::from_iter(line.tokens.iter().map(|it| &*it.text)))
            + if index == 0 { tags } else { 0 }
    };
    let widest = node.lines.iter().enumerate().map(width).max().unwrap_or(0);
    [
        widest + 2 * PADDING[0],
        node.lines.len() as i32 * LINE_HEIGHT + 2 * PADDING[1],
    ]
}

impl LayoutRequest {
    /// The corner and the size of the box that has `row`.
    pub(super) fn place_of(&self, arranged: &Arranged, row: u32) -> Option<[[i32; 2]; 2]> {
        let mut boxes = self.0.nodes.iter().zip(&arranged.boxes);
        let (node, &corner) = boxes.find(|(node, _)| node.has_row(row))?;
        Some([corner, size_of(node)])
    }

    pub(super) fn view(&self, arranged: &Arranged, links: Links) -> AnyView {
        let nodes = self.0.nodes.iter().cloned().zip(arranged.boxes.clone());
        let nodes = in_batches(nodes.collect(), move |(it, corner)| {
            node(it, *corner, links)
        });
        let arrows = self.0.arrows.iter().zip(&arranged.routes);
        let arrows = arrows.map(|(it, route)| arrow(it, route));
        let [width, height] = arranged.size;
        view! {
            <svg width=width height=height viewBox=format!("0 0 {width} {height}") role="group" aria-label=self.0.caption.clone()>
                <rect class="ground" width=width height=height />
                {arrows.collect_view()}
                {nodes}
            </svg>
        }
        .into_any()
    }
}

fn node(node: &Node, [x, y]: [i32; 2], links: Links) -> AnyView {
    let Links {
        selected,
        choose,
        problems,
        ..
    } = links;
    let ([width, height], rows) = (size_of(node), node.rows);
    let own = StoredValue::new(node.clone());
    let is_inside = move |row| own.read_value().has_row(row);
    let mark = Memo::new(move |_| problems.mark(&is_inside));
    let relation = Memo::new(move |_| {
        problems
            .relation(&is_inside)
            .filter(|_| mark.read().is_none())
    });
    let remark = move || {
        mark.get()
            .map(|it| format!("{}: {}", it.severity, it.message))
            .or(relation.get())
    };
    let badge = move || {
        let badge = || view! { <g class="badge" aria-hidden="true"><circle cx=x + width cy=y r="8" /><text x=x + width y=y + 4>"!"</text></g> };
        mark.read().is_some().then(badge)
    };
    let baseline = move |index: i32| y + PADDING[1] + index * LINE_HEIGHT + 13;
    let line = |(index, line): (i32, &NodeLine)| {
        let (row, tokens) = (
            line.row,
            line.tokens
                .iter()
                .map(|it| view! { <tspan class=class_of(it.style)>{it.text.clone()}</tspan> }),
        );
        let pick = move |event: web_sys::MouseEvent| {
            event.stop_propagation();
            choose.run((row, event.detail() > 1));
        };
        view! { <text x=x + PADDING[0] y=baseline(index) class:chosen=move || selected.get() == Some(row) class:faulty=move || mark.read().is_some() && problems.mark(&|it| it == row).is_some() on:click=pick>{tokens.collect_view()}</text> }
    };
    let on_key = move |event: KeyboardEvent| {
        if let key @ ("Enter" | " ") = &*event.key() {
            event.prevent_default();
            choose.run((
                rows.start,
                key == "Enter" && selected.get_untracked() == Some(rows.start),
            ));
        }
    };
    let current = move || selected.get().filter(|&row| is_inside(row)).map(|_| "true");
    view! {
        <g class="node" class:in-loop=node.is_in_loop class:folded={node.folded_blocks > 0} role="button" tabindex="0" aria-current=current on:keydown=on_key
            class:related=move || relation.read().is_some() data-fault=move || mark.read().as_ref().map(|it| it.severity) aria-description=remark
            on:click=move |event| choose.run((rows.start, event.detail() > 1))>
            <rect x=x y=y width=width height=height rx="6" />
            {(0..).zip(&node.lines).map(line).collect_view()}
            <text class="tags" x=x + width - PADDING[0] - FOLD_BUTTON * i32::from(node.can_fold) y=baseline(0)>{node.tags.join(" · ")}</text>
            {badge}
        </g>
        {node.can_fold.then(|| fold_button(node, [x + width - FOLD_BUTTON - 2, y + 4], links))}
    }
    .into_any()
}

/// It stands beside its box in the document, since a button cannot have another in it.
fn fold_button(node: &Node, [x, y]: [i32; 2], links: Links) -> AnyView {
    let (row, is_folded, fold) = (node.rows.start, node.folded_blocks > 0, links.fold);
    let button = NodeRef::<svg::G>::new();
    if links.last_toggled == Some(row) {
        button.on_load(|it| _ = it.unchecked_into::<SvgElement>().focus());
    }
    let name = String::from_iter(
        node.lines
            .iter()
            .take(1)
            .flat_map(|it| &it.tokens)
            .map(|it| &*it.text),
    );
    let on_key = move |event: KeyboardEvent| {
        if let "Enter" | " " = &*event.key() {
            event.prevent_default();
            fold.run(row);
        }
    };
    view! {
        <g node_ref=button class="fold" role="button" tabindex="0" aria-label=format!("The construct of {name}") aria-expanded=(!is_folded).to_string() on:click=move |_| fold.run(row) on:keydown=on_key>
            <rect x=x y=y width="19" height="19" rx="4" />
            <text x=x + 10 y=y + 14>{if is_folded { "+" } else { "−" }}</text>
        </g>
    }
    .into_any()
}

fn arrow(arrow: &Arrow, route: &Route) -> AnyView {
    let mut points = route.points.clone();
    let kind = match arrow.kind {
        ArrowKind::Back => "arrow back",
        ArrowKind::Merge => "arrow merge",
        ArrowKind::Continue => "arrow continue",
        ArrowKind::Store => "arrow store",
        _ => "arrow",
    };
    if arrow.kind == ArrowKind::Back {
        points.reverse();
    }
    let label = (!arrow.label.is_empty()).then(
        || {
        let ([x, y], width) = (route.label, width_of(&arrow.label) * 5 / 6);
        view! { <rect class="ground" x=x - width / 2 y=y - 7 width=width height="14" /><text x=x y=y + 4>{arrow.label.clone()}</text> }
    },
    );
    view! { <g class=kind><path class="shaft" d=shaft(&points) /><path class="tip" d=tip(&points) />{label}</g> }.into_any()
}

/// A line through the middle of each leg, that bends toward the points between them.
fn shaft(points: &[[i32; 2]]) -> String {
    let mut path = String::new();
    for (index, &[x, y]) in points.iter().enumerate() {
        _ = match (
            index.checked_sub(1).map(|before| points[before]),
            points.get(index + 1),
        ) {
            (None, _) => write!(path, "M{x} {y}"),
            (Some([x0, y0]), Some([x1, y1])) => write!(
                path,
                "L{} {}Q{x} {y} {} {}",
                (x0 + x) / 2,
                (y0 + y) / 2,
                (x + x1) / 2,
                (y + y1) / 2
            ),
            (_, None) => write!(path, "L{x} {y}"),
        };
    }
    path
}

fn tip(points: &[[i32; 2]]) -> String {
    let &[.., [x0, y0], [x, y]] = points else {
        return String::new();
    };
    let length = f64::from((x - x0).pow(2) + (y - y0).pow(2)).sqrt().max(1.0);
    let [along, across] = [8.0, 4.0]
        .map(|size| [x - x0, y - y0].map(|it| (f64::from(it) * size / length).round() as i32));
    format!(
        "M{x} {y}l{} {}l{} {}z",
        across[1] - along[0],
        -across[0] - along[1],
        -2 * across[1],
        2 * across[0]
    )
}
