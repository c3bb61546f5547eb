//! `dist/`, from the `index.html` that Trunk reads and the programs that have been built.
//!
//! All that a page loads is in a folder named after everything that is published, so two builds never
//! mix, and a change to any file makes a new one.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::tools;

/// Nothing inline, and nothing from another origin.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'; \
    style-src 'self'; img-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'";

/// What stands for the build in the service worker's source.
const BUILD: &str = r#"{ folder: "", files: [] }"#;

/// What stands for the folder in `index.html` while its name is worked out.
const FOLDER: &str = "{folder}/";

/// What stays beside `index.html`.
const AT_THE_TOP: [&str; 3] = ["NOTICE.md", "icon.svg", "manifest.json"];

pub(super) fn write(root: &Path, assets: &Path, dist: &Path) -> Result<()> {
    let mut styles = String::new();
    if dist.exists() {
        fs::remove_dir_all(dist)?;
    }
    fs::create_dir(dist)?;
    let mut html = String::new();
    for piece in fs::read_to_string(root.join("index.html"))?.split_inclusive('>') {
        let value = |key: &str| {
            Some(
                piece
                    .split_once(&format!(" {key}=\""))?
                    .1
                    .split_once('"')?
                    .0,
            )
        };
        if !piece.contains("data-trunk") {
            html += piece;
            continue;
        }
        let source = root.join(value("href").context("a link of Trunk's has no href")?);
        let name = source.file_name().unwrap_or_default();
        match value("rel") {
            Some("css") => styles += &fs::read_to_string(&source)?,
            Some("rust") => {}
            _ => copy(
                &source,
                &if AT_THE_TOP.iter().any(|it| *it == name) {
                    dist
                } else {
                    assets
                }
                .join(name),
            )?,
        }
    }
    let lines = styles
        .lines()
        .map(str::trim)
        .filter(|line| !(line.is_empty() || line.starts_with("/*") && line.ends_with("*/")));
    fs::write(assets.join("page.css"), Vec::from_iter(lines).join("\n"))?;
    for script in ["parts.js", "start.js"] {
        copy(&root.join("web").join(script), &assets.join(script))?;
    }

    let head = [
        format!(r#"<link rel="stylesheet" href="{FOLDER}page.css" />"#),
        format!(r#"<link rel="modulepreload" href="{FOLDER}page.js" />"#),
        format!(r#"<link rel="modulepreload" href="{FOLDER}page-parts.js" />"#),
        format!(r#"<link rel="modulepreload" href="{FOLDER}parts.js" />"#),
        format!(r#"<link rel="preload" href="{FOLDER}page_bg.wasm" as="fetch" crossorigin />"#),
        format!(r#"<script type="module" src="{FOLDER}start.js"></script>"#),
    ];
    let html = html
        .replacen("<html", &format!(r#"<html data-assets="{FOLDER}""#), 1)
        .replacen(
            "<title>",
            &format!(
                "<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\" />\n    <title>"
            ),
            1,
        )
        .replacen(
            "</head>",
            &format!("  {}\n  </head>", head.join("\n    ")),
            1,
        );
    let worker = fs::read_to_string(root.join("web/offline.js"))?;

    let mut hasher = DefaultHasher::new();
    (&html, &worker).hash(&mut hasher);
    for base in [dist, assets] {
        for file in files(base)? {
            (file.strip_prefix(base)?, fs::read(&file)?).hash(&mut hasher);
        }
    }
    let folder = format!("{:016x}/", hasher.finish());
    copy(assets, &dist.join(&folder))?;
    let path = |file: &PathBuf| Some(file.strip_prefix(dist).ok()?.to_str()?.replace('\\', "/"));
    let build = serde_json::json!({ "folder": folder, "files": Vec::from_iter(files(dist)?.iter().filter_map(path)) });
    ensure!(
        worker.contains(BUILD),
        "web/offline.js has no place for the build"
    );
    fs::write(
        dist.join("offline.js"),
        worker.replace(BUILD, &build.to_string()),
    )?;
    fs::write(dist.join("index.html"), html.replace(FOLDER, &folder))?;
    tools::say(format!("wrote {}", dist.display()));
    Ok(())
}

/// A file itself, or those under a folder, in order.
fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    Ok(entries
        .into_iter()
        .filter(|it| it.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    for file in files(from)? {
        let target = if file == from {
            to.to_owned()
        } else {
            to.join(file.strip_prefix(from)?)
        };
        fs::create_dir_all(target.parent().unwrap_or(to))?;
        fs::copy(&file, target)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The name of the build's folder.
    fn build(root: &Path) -> String {
        let (assets, dist) = (tempfile::tempdir().unwrap(), root.join("dist"));
        write(root, assets.path(), &dist).unwrap();
        let mut entries = fs::read_dir(&dist).unwrap().map(|it| it.unwrap().path());
        let folder = entries.find(|it| it.is_dir()).unwrap();
        let name = folder.file_name().unwrap().to_str().unwrap().to_owned();
        let html = fs::read_to_string(dist.join("index.html")).unwrap();
        assert!(html.contains(&format!("{name}/start.js")));
        name
    }

    #[test]
    fn a_change_to_any_published_file_makes_a_new_build() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        for name in [
            "index.html",
            "NOTICE.md",
            "web",
            "crates/mangle/src/generated",
        ] {
            copy(&tools::root().join(name), &root.join(name)).unwrap();
        }
        let mut builds = vec![build(root)];
        assert_eq!(build(root), builds[0]);
        let web =
            ["icon.svg", "manifest.json", "offline.js", "worker.js"].map(|it| format!("web/{it}"));
        for name in web
            .iter()
            .map(String::as_str)
            .chain(["NOTICE.md", "index.html"])
        {
            let text = fs::read_to_string(root.join(name)).unwrap();
            fs::write(root.join(name), text + " ").unwrap();
            let changed = build(root);
            assert!(!builds.contains(&changed), "{name}");
            builds.push(changed);
        }
    }
}
