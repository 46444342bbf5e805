//! What is known of the libraries and globals that code may use: which of them only compute.

use layerlint_graph::FileId;
use layerlint_syntax::Language;

use crate::effects::lists;
use crate::workbench::Workbench;

/// Modules of the standard libraries, and well-known packages, that only compute. A name covers what is below it.
const PURE_PYTHON: &str = "__future__ abc array ast base64 binascii bisect calendar cmath codecs collections contextlib copy \
    dataclasses datetime decimal difflib email enum fnmatch fractions functools hashlib heapq hmac html http.HTTPStatus inspect \
    ipaddress itertools json keyword logging.CRITICAL logging.DEBUG logging.ERROR logging.FATAL logging.INFO logging.NOTSET logging.WARN \
    logging.WARNING math numbers operator os.path.basename os.path.dirname os.path.isabs os.path.join os.path.normpath os.path.split os.path.splitext os.sep os.fspath pathlib.PurePath \
    pathlib.PurePosixPath posixpath pprint re shlex statistics string struct sys.maxsize sys.version_info textwrap types typing unicodedata urllib.parse \
    uuid warnings weakref zoneinfo annotated_types attr attrs dateutil markupsafe marshmallow mpmath msgspec numpy packaging pendulum pydantic pytz \
    typing_extensions voluptuous yarl django.core.exceptions django.utils";
/// The parts of those that read or write files.
const IMPURE_PYTHON: &str = "codecs.open numpy.load numpy.loadtxt numpy.save numpy.savetxt numpy.fromfile numpy.memmap";
const PURE_SCRIPT: &str = "assert buffer path querystring url util @emotion @mui @noble @scure @std/fmt @std/path abitype class-variance-authority \
    classnames clsx date-fns dayjs decimal.js immer lodash lodash-es luxon pathe picocolors prop-types ramda react tailwind-merge ts-pattern type-fest \
    valibot yup zod";

const IMPURE_PYTHON_GLOBALS: &str = "open input print exec eval exit quit breakpoint __import__";
const IMPURE_SCRIPT_GLOBALS: &str = "fetch XMLHttpRequest WebSocket EventSource Worker process Deno Bun require globalThis \
    window document navigator location history localStorage sessionStorage indexedDB caches setInterval";

pub fn is_pure_module(language: Language, name: &str) -> bool {
    let (modules, separator) = match language {
        Language::Python => (PURE_PYTHON, '.'),
        Language::TypeScript => (PURE_SCRIPT, '/'),
    };
    let name = name.trim_start_matches("node:");
    !lists(IMPURE_PYTHON, name)
        && modules
            .split_ascii_whitespace()
            .any(|module| name.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with(separator)))
}

pub fn is_impure_global(language: Language, name: &str) -> bool {
    match language {
        Language::Python => lists(IMPURE_PYTHON_GLOBALS, name),
        Language::TypeScript => lists(IMPURE_SCRIPT_GLOBALS, name),
    }
}

/// The package or standard module that an item comes from, unless what is read of it at `at` only computes.
pub fn impure_package(bench: &Workbench, file: FileId, item: usize, at: usize) -> Option<String> {
    let skeleton = bench.skeleton(file).ok()?;
    let item = &skeleton.items[item];
    // To raise, catch or extend an error does nothing, whichever package it is from.
    let is_error = item.name.as_ref().is_some_and(|name| {
        name.starts_with(char::is_uppercase) && (name.ends_with("Error") || name.ends_with("Exception"))
    });
    if item.is_type || is_error || bench.edge_of(file, item).is_some_and(|edge| edge.target.file().is_some()) {
        return None;
    }
    let specifier = skeleton.specifier(item);
    let name = match skeleton.language() {
        Language::Python => {
            let start = if item.is_dotted_module() { skeleton.local(item) } else { specifier };
            let parts = std::iter::once(start)
                .chain(item.name.as_deref())
                .chain(skeleton.members(at + skeleton.local(item).len()));
            parts.collect::<Vec<_>>().join(".")
        }
        Language::TypeScript => specifier.to_owned(),
    };
    let shown = if specifier == "sys" || specifier == "os" { name.clone() } else { specifier.to_owned() };
    (!is_pure_module(skeleton.language(), &name)).then_some(shown)
}

/// Code that only calls a user of one of these is not doubted for that.
pub fn is_quiet(module: &str) -> bool {
    module.starts_with("logging") || module.starts_with("sys.")
}
