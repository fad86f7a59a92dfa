//! Loading a problem, with a file for each kind of source.

mod archive;
mod cms;
mod diagnostic;
mod file;
mod folder;
mod kattis;
mod library_checker;
mod listed;
mod polygon;
pub mod statement;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::{FILE_NAME, Problem};
use crate::base::{Error, Result, files};
use folder::{Folder, read_text};

type Loader = fn(&mut Folder) -> Result<Problem>;

/// The file that marks each kind of package. A package converted from Polygon may keep `problem.xml`.
const PACKAGES: [(&str, Loader); 5] = [
    ("problem.yaml", kattis::load),
    ("domjudge-problem.ini", kattis::load),
    ("problem.xml", polygon::load),
    ("task.yaml", cms::load),
    ("info.toml", library_checker::load),
];

impl Problem {
    /// The problem of a problem file, of the folder that holds one, or of a package's folder or zip.
    pub fn load(path: &Path) -> Result<Self> {
        let is_marker = PACKAGES.iter().any(|(marker, _)| path.ends_with(marker));
        if path.is_file() && is_marker {
            return load_package(files::parent(path), files::parent(path));
        }
        if archive::is_archive(path) {
            return load_package(&archive::unpack(path)?, path);
        }
        if !path.is_dir() {
            return Self::parse(&read_text(path)?, path);
        }
        match path.join(FILE_NAME) {
            file if file.exists() => Self::load(&file),
            _ => load_package(path, path),
        }
    }

    /// Whether `path` is a judge's package, as a folder or a zip.
    pub fn is_package(path: &Path) -> bool {
        archive::is_archive(path) || loader(path).is_some() && !path.join(FILE_NAME).exists()
    }
}

fn loader(root: &Path) -> Option<Loader> {
    let marked = PACKAGES.iter().find(|it| root.join(it.0).is_file());
    marked.map(|(_, loader)| *loader)
}

/// `named` is the path that the user gave, which for a zip is not `root`.
fn load_package(root: &Path, named: &Path) -> Result<Problem> {
    let Some(load) = loader(root) else {
        let markers = PACKAGES.map(|(marker, _)| marker).join(", ");
        return Err(Error::Input(format!(
            "{}: there is no {FILE_NAME} here, nor a package's {markers}",
            named.display()
        )));
    };
    let mut folder = Folder::new(root, named);
    let problem = load(&mut folder)?;
    folder.finish(problem)
}
