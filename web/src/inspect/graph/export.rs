//! The graph as a file that stands alone.

use js_sys::Array;
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, Element, XmlSerializer};

/// What the stylesheet decides. Each is also an attribute of SVG, which any viewer understands.
const PROPERTIES: [&str; 8] = [
    "fill",
    "stroke",
    "stroke-width",
    "stroke-dasharray",
    "font-family",
    "font-size",
    "font-weight",
    "text-anchor",
];

const DISTANCE: &str = "data-distance";

/// Downloads the picture in `frame`, in the colours of the theme.
pub(super) fn download(frame: &Element, stem: &str) {
    // The file has the same lines at any zoom.
    let distance = frame.get_attribute(DISTANCE);
    _ = frame.remove_attribute(DISTANCE);
    let file = standalone(frame);
    distance.inspect(|it| _ = frame.set_attribute(DISTANCE, it));
    if let Ok(file) = file {
        crate::components::download(&file, &format!("{stem}.svg"));
    }
}

fn standalone(frame: &Element) -> Result<Blob, JsValue> {
    let shown = frame.query_selector("svg")?.ok_or(JsValue::NULL)?;
    let copy: Element = shown.clone_node_with_deep(true)?.unchecked_into();
    let (originals, copies) = (
        shown.query_selector_all("*")?,
        copy.query_selector_all("*")?,
    );
    for (original, copy) in (0..).map_while(|index| originals.get(index).zip(copies.get(index))) {
        let (style, copy) = (
            window()
                .get_computed_style(original.unchecked_ref())?
                .ok_or(JsValue::NULL)?,
            copy.unchecked_into::<Element>(),
        );
        let wanted = if copy.tag_name() == "tspan" {
            &PROPERTIES[..1]
        } else {
            &PROPERTIES[..]
        };
        for property in wanted {
            copy.set_attribute(property, &style.get_property_value(property)?)?;
        }
        for attribute in ["role", "tabindex"] {
            copy.remove_attribute(attribute)?;
        }
    }
    copy.set_attribute_ns(
        Some("http://www.w3.org/XML/1998/namespace"),
        "xml:space",
        "preserve",
    )?;
    let (text, options) = (
        XmlSerializer::new()?.serialize_to_string(&copy)?,
        BlobPropertyBag::new(),
    );
    options.set_type("image/svg+xml");
    Blob::new_with_str_sequence_and_options(&Array::of1(&text.into()), &options)
}
