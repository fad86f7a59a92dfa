//! The local files that a source pulls in: headers, and modules beside it.
//!
//! A confined compiler or program sees copies of these and of nothing else of the user's, so this
//! is where a solution is kept from including the answers.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::syntax::{Syntax, pattern};
use super::unit;
use crate::base::{Error, Result, files};

const MAX_FILES: usize = 2000;
const MAX_BYTES: usize = 64 << 20;

const HEADERS: [&str; 13] = [
    "h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc", "c", "cc", "cpp", "cxx",
];

const PYTHON_MODULES: &str = "abc argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 cProfile calendar \
    cmath cmd code codecs codeop collections colorsys compileall concurrent configparser contextlib \
    contextvars copy copyreg csv ctypes curses dataclasses datetime dbm decimal difflib dis doctest \
    email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib \
    functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http \
    imaplib importlib inspect io ipaddress itertools json keyword linecache locale logging lzma mailbox \
    marshal math mimetypes mmap modulefinder multiprocessing netrc ntpath numbers opcode operator \
    optparse os pathlib pdb pickle pickletools pkgutil platform plistlib poplib posix posixpath pprint \
    profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue quopri random re readline reprlib \
    resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtplib \
    socket socketserver sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string \
    stringprep struct subprocess symtable sys sysconfig syslog tabnanny tarfile tempfile termios \
    textwrap threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle \
    types typing unicodedata unittest urllib uuid venv warnings wave weakref webbrowser wsgiref xml \
    xmlrpc zipapp zipfile zipimport zlib zoneinfo";

/// A judge has one file, so there such a name always means the standard library's module.
pub fn is_python_module(name: &str) -> bool {
    PYTHON_MODULES.split(' ').any(|module| module == name)
}

/// By absolute path. `code` is the text of `entry` without comments. Unless `is_trusted`, only
/// source files that are named by a relative path are found.
pub fn local(
    entry: &Path,
    code: &str,
    syntax: Syntax,
    is_trusted: bool,
) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let root = files::parent(entry);
    let (mut found, mut bytes) = (BTreeMap::new(), 0);
    let mut wanted = candidates(entry, root, code, syntax);
    while let Some((folder, name)) = wanted.pop() {
        let path = normal(&folder.join(&name));
        let is_new = path != entry && !found.contains_key(&path);
        if !is_new || !path.is_file() || (!is_trusted && Path::new(&name).is_absolute()) {
            continue;
        }
        let Ok(content) = unit::read(&path) else {
            continue;
        };
        if !is_trusted && !is_source(&path, &content, syntax) {
            continue;
        }
        bytes += content.len();
        if found.len() == MAX_FILES || bytes > MAX_BYTES {
            let entry = entry.display();
            return Err(Error::Input(format!(
                "{entry}: includes more than {MAX_FILES} files or 64 MiB"
            )));
        }
        let code = syntax.without_comments(&String::from_utf8_lossy(&content));
        wanted.extend(candidates(&path, root, &code, syntax));
        found.insert(path, content);
    }
    Ok(found)
}

/// Goes by the real name, so that a link cannot dress up an answer as a header.
fn is_source(path: &Path, content: &[u8], syntax: Syntax) -> bool {
    let Ok(real) = fs::canonicalize(path) else {
        return false;
    };
    let Some(extension) = real.extension() else {
        // As in the AtCoder Library's `atcoder/all`.
        return syntax.is_c() && content.starts_with(b"#include");
    };
    let known: &[&str] = match syntax {
        Syntax::C | Syntax::Cpp => &HEADERS,
        Syntax::Python => &["py"],
        Syntax::JavaScript => &["js", "cjs", "mjs"],
        Syntax::Rust => &["rs"],
        _ => &[],
    };
    known
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Each is a folder and a name in it, which need not exist.
fn candidates<'a>(
    file: &'a Path,
    root: &'a Path,
    code: &str,
    syntax: Syntax,
) -> Vec<(PathBuf, String)> {
    let beside = files::parent(file);
    let named = |by: &str| -> Vec<String> {
        pattern(by)
            .captures_iter(code)
            .map(|found| found[1].to_owned())
            .collect()
    };
    let (folders, names) = match syntax {
        Syntax::C | Syntax::Cpp => (
            vec![beside.into(), root.into()],
            named(r#"(?m)^\s*#\s*(?:include|define\s+\w+)\s*["<]([^">\n]+)[">]"#),
        ),
        Syntax::Python => (vec![beside.into(), root.into()], python_files(code)),
        Syntax::JavaScript => {
            let modules = named(r#"\b(?:require|from|import)\s*\(?\s*["'`](\.[^"'`\n]*)"#);
            let files = |name: &String| ["", ".js", "/index.js"].map(|end| format!("{name}{end}"));
            (
                vec![beside.into()],
                modules.iter().flat_map(files).collect(),
            )
        }
        Syntax::Rust => {
            let files = |name: &String| [format!("{name}.rs"), format!("{name}/mod.rs")];
            let mut names = named(r#"(?:\binclude!\s*\(|#\[path\s*=)\s*"([^"\n]+)""#);
            names.extend(named(r"\bmod\s+(\w+)\s*;").iter().flat_map(files));
            (vec![beside.into(), file.with_extension("")], names)
        }
        _ => (Vec::new(), Vec::new()),
    };
    let within = |folder: PathBuf| names.iter().map(move |name| (folder.clone(), name.clone()));
    folders.into_iter().flat_map(within).collect()
}

/// Every file that the `import` statements of `code` could mean.
fn python_files(code: &str) -> Vec<String> {
    let statement =
        pattern(r"(?m)(?:^|[;:])\s*(?:from\s+(\.*)(\S*)\s+)?import\b\s*(\([^)]*\)|[^\n;]*)");
    let mut files = Vec::new();
    for found in statement.captures_iter(code) {
        let part = |at| found.get(at).map_or("", |part| part.as_str());
        for item in part(3).trim_matches(['(', ')']).split(',') {
            let item = item.split_whitespace().next().unwrap_or("");
            let module = if part(2).is_empty() { item } else { part(2) };
            if part(1).is_empty() && module.split('.').next().is_some_and(is_python_module) {
                continue;
            }
            let mut path = "../".repeat(part(1).len().saturating_sub(1));
            for step in part(2)
                .split('.')
                .chain(item.split('.'))
                .filter(|step| !step.is_empty())
            {
                path += step;
                files.extend([format!("{path}.py"), format!("{path}/__init__.py")]);
                path += "/";
            }
        }
    }
    files
}

/// Resolves `..` by name, as it will resolve among the copies.
fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(normal.pop()),
            part => normal.push(part),
        }
    }
    normal
}

#[cfg(test)]
mod tests {
    use super::python_files;

    #[test]
    fn python_imports_name_modules_and_packages() {
        let files = python_files("import a as x, b.c\nfrom ..d import (e,\n f)\n");
        for file in ["a.py", "b/__init__.py", "b/c.py", "../d.py", "../d/f.py"] {
            assert!(
                files.iter().any(|found| found == file),
                "{file} in {files:?}"
            );
        }
    }
}
