//! `dist/`, from the `index.html` that Trunk reads and the programs that have been built.
//!
//! All that a page loads is in a folder named after everything that is published, so two builds never
//! mix, and a change to any file makes a new one.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::html::{self, Asset};
use crate::styles;

/// What stands for the build in the service worker's source.
const BUILD: &str = r#"{ folder: "", files: [] }"#;

/// What stands for the folder in `index.html` while its name is worked out.
const FOLDER: &str = "{folder}/";

/// What stays beside `index.html`.
const AT_THE_TOP: [&str; 3] = ["NOTICE.md", "icon.svg", "manifest.json"];

pub(crate) fn write(root: &Path, assets: &Path, dist: &Path) -> Result<()> {
    let source = fs::read_to_string(root.join("index.html"))?;
    let (html, linked) = html::rewrite(&source, FOLDER).context("in index.html")?;
    if dist.exists() {
        fs::remove_dir_all(dist)?;
    }
    fs::create_dir(dist)?;
    let mut css = String::new();
    for asset in linked {
        match asset {
            Asset::StyleSheet(path) => {
                let sheet = fs::read_to_string(root.join(&path));
                let sheet = sheet.with_context(|| format!("cannot read {path}"))?;
                css += &styles::minify(&path, &sheet)?;
            }
            Asset::Copied(path) => {
                let name = path.rsplit('/').next().unwrap_or_default();
                let is_at_the_top = AT_THE_TOP.contains(&name);
                let folder = if is_at_the_top { dist } else { assets };
                copy(&root.join(&path), &folder.join(name))?;
            }
        }
    }
    fs::write(assets.join("page.css"), css)?;
    for script in ["chunks.js", "start.js"] {
        copy(&root.join("web").join(script), &assets.join(script))?;
    }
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
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
        for name in [
            "index.html",
            "NOTICE.md",
            "web",
            "crates/mangle/src/generated",
        ] {
            copy(&checkout.join(name), &root.join(name)).unwrap();
        }
        let mut builds = vec![build(root)];
        assert_eq!(build(root), builds[0]);
        let web =
            ["icon.svg", "manifest.json", "offline.js", "worker.js"].map(|it| format!("web/{it}"));
        for name in
            web.iter()
                .map(String::as_str)
                .chain(["NOTICE.md", "index.html", "web/styles/base.css"])
        {
            let text = fs::read_to_string(root.join(name)).unwrap();
            fs::write(root.join(name), text + "a{color:red}").unwrap();
            let changed = build(root);
            assert!(!builds.contains(&changed), "{name}");
            builds.push(changed);
        }
    }
}
