//! The release site's `index.html`, from the one that Trunk reads.

use anyhow::{Result, ensure};
use lol_html::html_content::ContentType::Html;
use lol_html::{RewriteStrSettings, element, rewrite_str, text};

/// Nothing inline, and nothing from another origin.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'; \
    style-src 'self'; img-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'";

/// What a `<link data-trunk>` brings into the site, by its path in the checkout.
#[derive(Debug, PartialEq)]
pub(crate) enum Asset {
    StyleSheet(String),
    /// A file or a folder.
    Copied(String),
}

/// The page that loads the build in `folder`, and what Trunk's links in `source` named, in order.
pub(crate) fn rewrite(source: &str, folder: &str) -> Result<(String, Vec<Asset>)> {
    let policy = format!(r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}" />"#);
    let loaders = [
        format!(r#"<link rel="stylesheet" href="{folder}page.css" />"#),
        format!(r#"<link rel="modulepreload" href="{folder}page.js" />"#),
        format!(r#"<link rel="modulepreload" href="{folder}page-chunks.js" />"#),
        format!(r#"<link rel="modulepreload" href="{folder}chunks.js" />"#),
        format!(r#"<link rel="preload" href="{folder}page_bg.wasm" as="fetch" crossorigin />"#),
        format!(r#"<script type="module" src="{folder}start.js"></script>"#),
    ];
    let (mut assets, mut has_policy) = (Vec::new(), false);
    let settings = RewriteStrSettings::new()
        .append_element_content_handler(element!("html", |html| {
            Ok(html.set_attribute("data-assets", folder)?)
        }))
        // A policy covers only what follows it, and the character set must come first.
        .append_element_content_handler(element!("head > meta[charset]", |charset| {
            charset.after(&policy, Html);
            has_policy = true;
            Ok(())
        }))
        .append_element_content_handler(element!("head", |head| {
            head.append(&loaders.concat(), Html);
            Ok(())
        }))
        .append_element_content_handler(element!("[data-trunk]", |link| {
            let href = link.get_attribute("href");
            let href = href.ok_or("a link of Trunk's has no href")?;
            match link.get_attribute("rel").unwrap_or_default().as_str() {
                "css" => assets.push(Asset::StyleSheet(href)),
                "copy-file" | "copy-dir" => assets.push(Asset::Copied(href)),
                "rust" => {}
                other => Err(format!("the release build does not know rel=\"{other}\""))?,
            }
            link.remove();
            Ok(())
        }))
        // The line breaks that stood between the links.
        .append_element_content_handler(text!("head", |text| {
            if text.as_str().starts_with('\n') && text.as_str().trim().is_empty() {
                text.remove();
            }
            Ok(())
        }));
    let html = rewrite_str(source, settings)?;
    ensure!(has_policy, "there is no <meta charset> in <head>");
    Ok((html, assets))
}

#[cfg(test)]
mod tests {
    use super::{Asset, rewrite};

    fn page(head: &str) -> String {
        format!("<html><head><meta charset=utf-8>{head}</head><body>a > b</body></html>")
    }

    #[test]
    fn trunks_links_are_read_however_they_are_written() {
        let head = "<link rel=icon href=icon.svg>
            <link\nhref='a>b.css' rel=css data-trunk>
            <!-- <link data-trunk rel=\"css\" href=\"old.css\" /> -->
            <link data-trunk rel=\"copy-dir\" href=\"examples\" />
            <link data-trunk rel=\"rust\" href=\"Cargo.toml\" />";
        let (html, assets) = rewrite(&page(head), "build/").unwrap();
        let expected = [
            Asset::StyleSheet("a>b.css".into()),
            Asset::Copied("examples".into()),
        ];
        assert_eq!(assets, expected);
        assert!(!html.contains("Cargo.toml"), "{html}");
        let places = [
            "data-assets=\"build/\"",
            "Content-Security-Policy",
            "icon.svg",
            "build/start.js",
            "</head><body>a > b",
        ]
        .map(|piece| html.find(piece).expect(piece));
        assert!(places.is_sorted(), "{html}");
    }

    #[test]
    fn what_would_be_lost_is_refused() {
        for (source, expected) in [
            (page("<link data-trunk rel=scss href=a>"), "rel=\"scss\""),
            (page("<link data-trunk rel=css>"), "no href"),
            ("<html><head></head></html>".to_owned(), "<meta charset>"),
        ] {
            let error = format!("{:#}", rewrite(&source, "build/").unwrap_err());
            assert!(error.contains(expected), "{error}");
        }
    }
}
