//! The Reference's answers together with what each entry does. The page downloads this code and its
//! texts after the first answer, so nothing else in the engine may call it.

use spvlens_grammar::{self as grammar, Closeness, Entry, Found, Item, Kind};
use spvlens_protocol::Style;
use spvlens_protocol::reference::{Browse, Card, Explanation, Matches, Page, Preview, Search};

use super::descriptions::{self, Description};
use super::mentions::linked;
use super::phrase::{either, lines, quoted};
use super::{Outcome, describe, details};
use crate::token;

/// The most instructions and enumerants that a sentence names. More are counted.
const MAX_NAMED: usize = 3;

/// Finds everything that a term could mean, with the facts about each.
pub fn search(request: &Search) -> Matches {
    let outcome = Outcome::of(&request.term, find(&request.term), request.limit);
    let mut answer = outcome.as_data();
    for (data, found) in answer.matches.iter_mut().zip(&outcome.matches) {
        let Item::Entry(entry) = found.item else {
            continue;
        };
        if let Some(description) = Description::of(entry) {
            data.description = Some(description.sentences.to_owned());
            data.glsl = description.spellings().map(str::to_owned).collect();
            data.example = description.example.map(str::to_owned);
        }
        data.needed_for = needed_for(entry);
        data.found_by_glsl = spelling(found, &outcome.found);
    }
    answer
}

/// Finds everything that a term could mean, and describes it.
pub fn browse(request: &Browse) -> Page {
    if !request.explain {
        return super::browse_tables(request);
    }
    let outcome = Outcome::of(&request.term, find(&request.term), request.limit);
    let mut page = outcome.as_page(request);
    for (row, found) in page.rows.iter_mut().zip(&outcome.matches) {
        row.explanation = row.details.as_ref().and_then(|_| explanation(found.item));
        row.found_by_glsl = spelling(found, &outcome.found);
    }
    page
}

pub(crate) fn preview(request: &Preview) -> Card {
    let found = grammar::search(&request.term);
    let best = found
        .matches
        .first()
        .filter(|best| best.item.term() == request.term);
    let row = best.map(|best| {
        let mut row = describe::row(best);
        row.explanation = explanation(best.item);
        row
    });
    Card {
        row,
        facts: best
            .map(|best| details::summary(best.item))
            .unwrap_or_default(),
    }
}

fn find(term: &str) -> Found {
    grammar::search_with(term, &descriptions::spelt_with)
}

/// The GLSL through which a match was found, if it was.
fn spelling(one: &grammar::Match, all: &Found) -> Option<String> {
    let (Item::Entry(entry), Closeness::Translated) = (one.item, one.closeness) else {
        return None;
    };
    let spelling = Description::of(entry)?.spelling_with(all.query.text());
    spelling.map(str::to_owned)
}

fn explanation(item: Item) -> Option<Explanation> {
    let Item::Entry(entry) = item else {
        return None;
    };
    let description = Description::of(entry).unwrap_or_default();
    let spellings = description
        .spellings()
        .map(|it| vec![token::styled(it, Style::Id)]);
    let reasons = needed_for(entry).into_iter().map(|it| linked(&it, entry));
    let explanation = Explanation {
        sentences: linked(description.sentences, entry),
        glsl: lines("GLSL", spellings.collect()),
        example: description.example.map(str::to_owned),
        needed_for: lines("Needed for", reasons.collect()),
    };
    (explanation != Explanation::default()).then_some(explanation)
}

/// What `needs` counts as a use of a capability: its own rules, then what the grammar lists.
fn needed_for(capability: Entry) -> Vec<String> {
    if capability.kind() != Kind::Capability {
        return Vec::new();
    }
    let mut reasons = spvlens_needs::reasons_for(capability);
    let enabled = describe::enabled_by(capability.into());
    let is_shared = enabled.iter().any(|it| it.capabilities().len() > 1);
    let named = |entry: &Entry| match entry.kind() {
        Kind::Op => quoted(entry.name()),
        kind => format!("{} ({})", quoted(entry.name()), kind.name()),
    };
    let uses = match enabled.len() {
        0 => return reasons,
        1..=MAX_NAMED => either(enabled.iter().map(named)),
        count => format!("any of the {count} instructions or enumerants that it enables"),
    };
    let remark = match (is_shared, enabled.len()) {
        (false, _) => "",
        (true, 1) => " Another capability also enables that.",
        (true, _) => " Other capabilities also enable some or all of them.",
    };
    reasons.push(format!("A use of {uses}.{remark}"));
    reasons
}
