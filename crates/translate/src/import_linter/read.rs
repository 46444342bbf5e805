//! Reads import-linter's INI and TOML files into one form that remembers places.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Fault, Source};

/// In the order in which import-linter looks for them.
pub const FILE_NAMES: [&str; 4] = ["setup.cfg", ".importlinter", "pyproject.toml", "importlinter.toml"];

#[derive(Clone)]
pub struct Item {
    pub text: String,
    pub place: Range<usize>,
}

pub struct Setting {
    pub key: Item,
    pub items: Vec<Item>,
}

/// Settings are taken out as they are used, so what is left was not understood.
#[derive(Default)]
pub struct Section {
    pub id: Option<String>,
    pub place: Range<usize>,
    pub settings: Vec<Setting>,
}

impl Section {
    pub fn take(&mut self, key: &str) -> Vec<Item> {
        self.settings.extract_if(.., |setting| setting.key.text == key).flat_map(|setting| setting.items).collect()
    }

    pub fn take_text(&mut self, key: &str) -> Option<String> {
        let lines: Vec<_> = self.take(key).into_iter().map(|item| item.text).collect();
        (!lines.is_empty()).then(|| lines.join(" "))
    }

    pub fn take_flag(&mut self, key: &str, source: &Source) -> Result<Option<bool>, Fault> {
        let parse = |item: Item| {
            item.text.to_lowercase().parse().map_err(|_| source.fault(&item.place, format!("`{key}` is true or false")))
        };
        self.take(key).pop().map(parse).transpose()
    }
}

pub struct Settings {
    pub session: Section,
    pub contracts: Vec<Section>,
}

/// Whether the file is meant as a config of import-linter, even if it is broken.
pub fn is_config(name: &str, text: &str) -> bool {
    let has_line = |start: &str| text.lines().any(|line| line.trim_start_matches(['[', ' ']).starts_with(start));
    match name {
        "setup.cfg" => text.lines().any(|line| line.starts_with("[importlinter]")),
        "pyproject.toml" => has_line("tool.importlinter"),
        _ => true,
    }
}

pub fn read(source: &Source) -> Result<Settings, Fault> {
    if source.path.ends_with(".toml") { read_toml(source) } else { read_ini(source) }
}

fn read_toml(source: &Source) -> Result<Settings, Fault> {
    let document = DeTable::parse(&source.text).map_err(|error| source.toml_fault(&error))?.into_inner();
    let nested = document.get("tool").and_then(|tool| tool.get_ref().get("importlinter")?.get_ref().as_table());
    let table = nested.unwrap_or(&document);
    let listed = table.get("contracts").and_then(|contracts| contracts.get_ref().as_array());
    let mut contracts = Vec::new();
    for contract in listed.into_iter().flatten() {
        let not_a_table = || source.fault(&contract.span(), "a contract must be a table");
        let mut section = section_of(source, contract.get_ref().as_table().ok_or_else(not_a_table)?, contract.span());
        section.id = section.take_text("id");
        contracts.push(section);
    }
    let mut session = section_of(source, table, source.find("tool.importlinter"));
    session.take("contracts");
    Ok(Settings { session, contracts })
}

fn section_of(source: &Source, table: &DeTable, place: Range<usize>) -> Section {
    let item = |value: &Spanned<DeValue>| Item {
        text: value.get_ref().as_str().unwrap_or(&source.text[value.span()]).trim().to_owned(),
        place: value.span(),
    };
    let settings = table.iter().map(|(key, value)| Setting {
        key: Item { text: key.get_ref().to_string(), place: key.span() },
        items: value.get_ref().as_array().map_or_else(|| vec![item(value)], |items| items.iter().map(item).collect()),
    });
    Section { id: None, place, settings: settings.collect() }
}

/// As Python's configparser does. The INI libraries give no places.
fn read_ini(source: &Source) -> Result<Settings, Fault> {
    let mut sections: Vec<(&str, Section)> = Vec::new();
    let mut key_indent = None;
    let item = |text: &str| {
        let start = text.trim().as_ptr().addr() - source.text.as_ptr().addr();
        Item { text: text.trim().replace("%%", "%"), place: start..start + text.trim().len() }
    };
    for line in source.text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with(['#', ';'])) {
        let (indent, whole) = (line.len() - line.trim_start().len(), item(line));
        let open = sections.last_mut().and_then(|(_, section)| section.settings.last_mut());
        if let Some(setting) = open.filter(|_| key_indent.is_some_and(|key_indent| indent > key_indent)) {
            setting.items.push(whole);
        } else if let Some((name, _)) = line.trim().strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            let id = name.rsplit(':').next().map(str::to_owned);
            sections.push((name, Section { id, place: whole.place, settings: Vec::new() }));
        } else if let (Some((key, value)), Some((_, section))) = (line.split_once(['=', ':']), sections.last_mut()) {
            let items = Vec::from_iter((!value.trim().is_empty()).then(|| item(value)));
            section.settings.push(Setting { key: Item { text: key.trim().to_lowercase(), ..item(key) }, items });
            key_indent = Some(indent);
        } else {
            return Err(source.fault(&whole.place, "expected a [section], a `key = value` or an indented value"));
        }
    }
    let session = sections.extract_if(.., |(name, _)| *name == "importlinter").next();
    let (_, session) = session.ok_or_else(|| source.fault(&(0..0), "there is no [importlinter] section"))?;
    sections.retain(|(name, _)| name.starts_with("importlinter:"));
    Ok(Settings { session, contracts: sections.into_iter().map(|(_, section)| section).collect() })
}
