//! The local files that a source pulls in: headers, and modules beside it.
//!
//! A confined compiler or program sees copies of these and of nothing else of the user's, so this
//! is where a solution is kept from including the answers.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::syntax::{Syntax, pattern};
use super::unit::Unit;
use crate::base::{Context, Error, Result, files};

const MAX_SOURCE: u64 = 16 << 20;
pub const MAX_FILES: usize = 2000;
pub const MAX_BYTES: usize = 64 << 20;

const HEADERS: [&str; 13] = [
    "h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc", "c", "cc", "cpp", "cxx",
];

const PYTHON_MODULES: &str = "__future__ abc argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 cProfile calendar \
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

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    let file = File::open(path)?;
    if file.metadata()?.len() <= MAX_SOURCE {
        file.take(MAX_SOURCE + 1).read_to_end(&mut content)?;
        if content.len() as u64 <= MAX_SOURCE {
            return Ok(content);
        }
    }
    Err(io::Error::other(
        "larger than the limit of 16 MiB for a source file",
    ))
}

/// The name in a line `#include "name"`.
pub fn included_header(line: &str) -> Option<&str> {
    named_file(line).and_then(|(is_local_include, name)| is_local_include.then_some(name))
}

/// The file that an `#include` names, or a `#define` for one, after whether it is an `#include` in quotes.
fn named_file(line: &str) -> Option<(bool, &str)> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let included = directive.strip_prefix("include");
    let defined = || {
        Some(
            directive
                .strip_prefix("define")?
                .trim_start()
                .split_once([' ', '\t'])?
                .1,
        )
    };
    let operand = included.or_else(defined)?.trim_start();
    let (name, _) = operand.strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
    Some((included.is_some() && operand.starts_with('"'), name))
}

/// The headers or modules that the source at `path` pulls in, at any depth.
pub fn local_files(path: &Path, syntax: Syntax) -> Result<Vec<PathBuf>> {
    let text = read(path).or_input(|| path.display())?;
    let code = syntax.without_comments(&crate::base::text::decode(&text));
    let path = std::path::absolute(path).or_input(|| path.display())?;
    Ok(local(&normal(&path), &code, syntax, true, &[])?
        .into_keys()
        .collect())
}

/// The Python modules in the `include` folders that a unit needs, which are read where they are.
pub fn library_modules(
    unit: &Unit,
    syntax: Syntax,
    include: &[PathBuf],
) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let Some(first) = include.first().filter(|_| syntax == Syntax::Python) else {
        return Ok(BTreeMap::new());
    };
    let texts: Vec<_> = unit
        .files
        .values()
        .map(|text| String::from_utf8_lossy(text))
        .collect();
    local(
        &first.join("__main__.py"),
        &texts.join("\n"),
        syntax,
        false,
        include,
    )
}

/// The files that `entry` pulls in, by absolute path, found beside it or in the `include` folders.
/// `code` is the text of `entry` without comments. Unless `is_trusted`, only
/// source files that are named by a relative path are found.
pub fn local(
    entry: &Path,
    code: &str,
    syntax: Syntax,
    is_trusted: bool,
    include: &[PathBuf],
) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let roots: Vec<_> = [files::parent(entry)]
        .into_iter()
        .chain(include.iter().map(PathBuf::as_path))
        .collect();
    let (mut found, mut bytes) = (BTreeMap::new(), 0);
    let mut wanted = candidates(entry, &roots, code, syntax);
    while let Some((folder, name)) = wanted.pop() {
        let path = normal(&folder.join(&name));
        let is_new = path != entry && !found.contains_key(&path);
        if !is_new || !path.is_file() || (!is_trusted && Path::new(&name).is_absolute()) {
            continue;
        }
        let Ok(content) = read(&path) else {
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
        wanted.extend(candidates(&path, &roots, &code, syntax));
        found.insert(path, content);
    }
    Ok(found)
}

/// Judges by a link's target, so that a link named like a header cannot expose an answer.
pub fn is_source(path: &Path, content: &[u8], syntax: Syntax) -> bool {
    let Ok(real) = dunce::canonicalize(path) else {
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
pub fn candidates(
    file: &Path,
    roots: &[&Path],
    code: &str,
    syntax: Syntax,
) -> Vec<(PathBuf, String)> {
    let beside = files::parent(file);
    let everywhere = || [beside].iter().chain(roots).map(PathBuf::from).collect();
    let named = |by: &str| -> Vec<String> {
        pattern(by)
            .captures_iter(code)
            .map(|found| found[1].to_owned())
            .collect()
    };
    let (folders, names) = match syntax {
        Syntax::C | Syntax::Cpp => (
            everywhere(),
            code.lines()
                .filter_map(|line| Some(named_file(line)?.1.to_owned()))
                .collect(),
        ),
        Syntax::Python => (everywhere(), python_files(code)),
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

/// What the `import` statements of `code` name: the number of leading dots, and the dotted name.
fn python_imports(code: &str) -> Vec<(usize, String)> {
    let statement =
        pattern(r"(?m)(?:^|[;:])\s*(?:from\s+(\.*)(\S*)\s+)?import\b\s*(\([^)]*\)|[^\n;]*)");
    let mut names = Vec::new();
    for found in statement.captures_iter(code) {
        let part = |at| found.get(at).map_or("", |part| part.as_str());
        for item in part(3).trim_matches(['(', ')']).split(',') {
            let item = item.split_whitespace().next().unwrap_or("");
            let name = format!("{}.{item}", part(2));
            names.push((part(1).len(), name.trim_matches(['.', '*']).to_owned()));
        }
    }
    names
}

fn is_standard((dots, name): &(usize, String)) -> bool {
    *dots == 0 && name.split('.').next().is_some_and(is_python_module)
}

/// The dotted names that `code` imports from the standard library. The last part may be no module.
pub fn standard_modules(code: &str) -> Vec<String> {
    let standard = python_imports(code).into_iter().filter(is_standard);
    standard.map(|(_, name)| name).collect()
}

/// Every local file that the `import` statements of `code` could mean.
fn python_files(code: &str) -> Vec<String> {
    let mut files = Vec::new();
    for (dots, name) in python_imports(code)
        .into_iter()
        .filter(|it| !is_standard(it))
    {
        let mut path = "../".repeat(dots.saturating_sub(1));
        for step in name.split('.').filter(|step| !step.is_empty()) {
            path += step;
            files.extend([format!("{path}.py"), format!("{path}/__init__.py")]);
            path += "/";
        }
    }
    files
}

/// Resolves `..` by name, as it will resolve among the copies.
pub fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(normal.pop()),
            part => normal.push(part),
        }
    }
    normal
}

/// The way from the folder `from` to `path`. Both start from the same place, and neither has `..`.
pub fn relative(path: &Path, from: &Path) -> PathBuf {
    let common = path.iter().zip(from).take_while(|(a, b)| a == b).count();
    let up = from.iter().skip(common).map(|_| "..".as_ref());
    up.chain(path.iter().skip(common)).collect()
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
