//! Gives settings the values that the user has saved in `ModConfig`.
//!
//! Mods keep passwords and tokens in those files too, so no message quotes a line of one.

use std::io::ErrorKind;

use ahash::{AHashMap, AHashSet};
use bumpalo::Bump;

use super::definition::{Definition, field, members};
use super::settings::{Kind, Setting, Settings};
use super::yaml::{self, Line};
use crate::diagnostic::{Code, Diagnostic, Location, Severity, SourceText, display_path, nearest};
use crate::edit::library::{Library, Path, ResultKind, float_value, number_of};
use crate::edit::modifier::text_of;
use crate::json::{self, Dialect, Value};

const VERSION: &str = "version";
/// A definition of this version takes a saved file of any.
const ANY_VERSION: i32 = -1;
/// Bounds the search for what stray keys were meant to be.
const STRAYS_SHOWN: usize = 20;

struct SavedFile<'p, 'w> {
    arena: &'w Bump,
    owner: &'w str,
    /// As diagnostics show it.
    name: &'w str,
    problems: &'p mut Vec<Diagnostic>,
}

pub(super) fn load<'w>(definition: &Definition<'_, 'w>, settings: &mut Settings<'w>, problems: &mut Vec<Diagnostic>) {
    if settings.is_cut_short {
        return;
    }
    let workspace = definition.plan.workspace;
    let arena = definition.plan.workspace.arena();
    let json_name = definition.root.get("file").and_then(Value::as_str);
    let name = json_name.map_or_else(|| format!("{}.yaml", definition.domain()), |name| name.replace('\\', "/"));
    if name.starts_with('/') || name.contains(':') || name.split('/').any(|part| part == "..") {
        let problem =
            Diagnostic::warning(Code::UnsafePath, "`file` leads out of ModConfig, so packmill uses the defaults");
        return problems
            .push(definition.blame(problem.with_help("name a file in ModConfig"), json_name.unwrap_or_default()));
    }
    let path = workspace.mod_config.as_ref().map(|folder| folder.join(name));
    let name = arena.alloc_str(&path.as_deref().map(display_path).unwrap_or_default());
    let text = path.and_then(|path| match workspace.disk.read(arena, path.clone()) {
        Ok(content) => Some(content.text(arena)),
        Err(error) => {
            let problem = Diagnostic::io("read", &path, &error).in_mod(definition.owner());
            problems.extend((error.kind() != ErrorKind::NotFound).then_some(problem));
            None
        }
    });
    let mut file = SavedFile { arena, owner: definition.owner(), name, problems };
    match (json_name, text) {
        (Some(_), text) => file.load_json(settings, text.unwrap_or("{}")),
        (None, Some(text)) => {
            let version = field(&definition.root, VERSION).and_then(|version| number_of(version, ResultKind::Integer));
            file.load_yaml(settings, text, version.unwrap_or(0.0) as i32);
        }
        (None, None) => file.reread_defaults(settings),
    }
}

impl<'w> SavedFile<'_, 'w> {
    fn report(&mut self, severity: Severity, line: Option<usize>, message: String, help: impl Into<String>) {
        let location = Location { line, column: line.map(|_| 1), ..Location::file(self.name) };
        let problem = Diagnostic::new(severity, Code::IgnoredSetting, message).with_help(help);
        self.problems.push(problem.in_mod(self.owner).at(location));
    }

    fn report_unreadable(&mut self, line: Option<usize>, problem: &str) {
        let message = format!("every setting in this file is ignored, and the defaults hold: {problem}");
        self.report(Severity::Error, line, message, "correct the file, or delete it to start from the defaults");
    }

    /// Takes a saved value, and warns if formulas cannot use it or it is garbled.
    fn take(&mut self, setting: &mut Setting<'w>, value: Value<'w>, line: impl FnOnce() -> Option<usize>) {
        (setting.current.value, setting.current.saved_in) = (value, Some(self.name));
        if setting.number() == Some(None) {
            let name = setting.name.unwrap_or_default();
            let value = &setting.current.value;
            let message = format!("`{name}` is {}, which formulas take for 0", value.kind());
            self.report(Severity::Warning, line(), message, format!("write {}", setting.kind.wanted()));
        } else if setting.current.value.as_str().is_some_and(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            let message =
                format!("a letter of `{}` is not UTF-8, so the game loses it", setting.name.unwrap_or_default());
            self.report(Severity::Warning, line(), message, "save the file as UTF-8");
        }
    }

    fn load_json(&mut self, settings: &mut Settings<'w>, text: &'w str) {
        let source = SourceText::new(text);
        let root = match json::parse(self.arena, text, Dialect::Game) {
            Ok(document) if document.root.as_object().is_some() => document.root,
            Ok(_) => return self.report_unreadable(Some(1), "it holds no object"),
            Err(error) => return self.report_unreadable(source.locate("", error.span).line, "it is not valid JSON"),
        };
        for setting in &mut settings.all {
            let Some(name) = setting.name else { continue };
            // A `mapping` is not applied here, even to the default.
            setting.current.value = setting.default.clone();
            if let Some(node) = Path::parse(name, Library::Config).select(&root).nodes.first() {
                let line = || source.locate("", json::locate(text, Dialect::Game, &node.steps)?).line;
                self.take(setting, node.value.clone(), line);
            }
        }
    }

    fn load_yaml(&mut self, settings: &mut Settings<'w>, text: &str, version: i32) {
        let lines = match yaml::parse(self.arena, text) {
            Ok(lines) => lines,
            Err(error) => {
                let (line, problem) = yaml::cause(text, &error);
                return self.report_unreadable(Some(line), problem);
            }
        };
        let by_key: AHashMap<_, _> = lines.iter().map(|line| (line.key, line)).collect();
        let saved_version = by_key.get(VERSION).and_then(|line| line.value.as_str()?.trim().parse::<i32>().ok());
        if version != ANY_VERSION && saved_version != Some(version) {
            let found = saved_version.map_or_else(|| "no `version`".to_owned(), |found| format!("version {found}"));
            let message =
                format!("every setting in this file is ignored: it has {found}, and the mod wants version {version}");
            let help = "copy the file before the game starts and overwrites it, and then enter your values again";
            self.report(Severity::Warning, Some(by_key.get(VERSION).map_or(1, |line| line.number)), message, help);
            return self.reread_defaults(settings);
        }
        self.report_strays(settings, &lines);
        for setting in &mut settings.all {
            if let Some(line) = setting.name.and_then(|name| by_key.get(name))
                && !self.load_line(setting, line)
            {
                return;
            }
        }
    }

    /// Returns whether the library goes on to the next setting.
    fn load_line(&mut self, setting: &mut Setting<'w>, Line { key, value, number }: &Line<'w>) -> bool {
        let converted = match &setting.mapping {
            Some(mapping) => mapping.get(value.as_str().unwrap_or_default()).cloned(),
            None => value.as_str().map_or(Some(value.clone()), |text| setting.kind.convert(self.arena, text)),
        };
        match (converted, &setting.mapping) {
            (Some(value), _) => self.take(setting, value, || Some(*number)),
            (None, Some(mapping)) => {
                let choices: Vec<_> = members(mapping).map(|member| member.key).collect();
                let message = format!("the value of `{key}` is ignored, because it is none of that setting's choices");
                self.report(Severity::Warning, Some(*number), message, format!("write one of {}", choices.join(", ")));
            }
            (None, None) => {
                let wanted = setting.kind.wanted();
                let message = format!("`{key}` is not {wanted}, so it and every later setting keep their defaults");
                self.report(Severity::Error, Some(*number), message, format!("write {wanted}"));
                return false;
            }
        }
        true
    }

    fn report_strays(&mut self, settings: &Settings<'w>, lines: &[Line]) {
        let names = || settings.all.iter().filter_map(|setting| setting.name);
        let known: AHashSet<_> = names().chain([VERSION]).collect();
        for line in lines.iter().filter(|line| !known.contains(line.key)).take(STRAYS_SHOWN) {
            let meant = settings.get(line.key).and_then(|setting| setting.name).or_else(|| nearest(line.key, names()));
            let help = meant.map_or_else(|| "remove the line".to_owned(), |meant| format!("did you mean `{meant}`?"));
            let message = format!("`{}` is ignored, because the mod has no setting of that name", line.key);
            self.report(Severity::Warning, Some(line.number), message, help);
        }
    }

    /// With no file to use, the library writes its defaults as YAML and reads them back.
    fn reread_defaults(&self, settings: &mut Settings<'w>) {
        for setting in settings.all.iter_mut().filter(|setting| setting.mapping.is_none()) {
            if let Some(value) = text_of(&setting.default).and_then(|text| setting.kind.convert(self.arena, text)) {
                setting.current.value = value;
            }
        }
    }
}

impl Kind {
    fn convert<'a>(self, arena: &'a Bump, text: &'a str) -> Option<Value<'a>> {
        match self {
            Self::Boolean => text.trim().to_lowercase().parse().ok().map(Value::Bool),
            Self::Integer => Some(Value::Integer(arena.alloc_str(&text.trim().parse::<i32>().ok()?.to_string()))),
            Self::Float | Self::Number => Some(float_value(arena, text.trim().parse().ok()?)),
            Self::String | Self::Other | Self::Color => Some(Value::String(text)),
        }
    }

    fn wanted(self) -> &'static str {
        match self {
            Self::Boolean => "true or false",
            Self::Integer => "a whole number",
            Self::Float | Self::Number => "a number such as 1.5",
            Self::String | Self::Other | Self::Color => "a text",
        }
    }
}
