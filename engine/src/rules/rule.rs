//! The rules of one scope: how they are inherited, and what they do with a file.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use super::condition::{Condition, Decision};
use super::context::{Context, suggest};
use super::fold::{self, Folded};
use super::ini::Entry;
use super::origin::{Origin, quoted};
use super::paths::{Bounds, join};
use crate::Result;
use crate::diagnostic::{Code, nearest};

/// Each rule's base condition, then its plain one; the target comes last.
const KEYS: [&str; 7] = ["BaseSkipIf", "SkipIf", "BaseRemapIf", "RemapIf", "BaseFlattenIf", "FlattenIf", "RemapTarget"];
const REMAP_IF: usize = 3;
const REMAP_TARGET: usize = 6;

/// A known key of a rule section.
#[derive(Clone, Copy)]
pub struct Key(usize);

impl Key {
    /// Warns if the entry's key is unknown.
    pub fn of(entry: &Entry, context: &mut Context) -> Option<Self> {
        let Entry { key, origin, .. } = entry;
        let matches = |known: &&str| {
            let name = key.strip_prefix('^').filter(|_| known.starts_with("Base")).unwrap_or(key);
            known.eq_ignore_ascii_case(name)
        };
        let found = KEYS.iter().position(matches);
        if found.is_none() {
            context.warn(Code::UnknownKey, origin, key, || {
                let help = match nearest(origin.section().trim(), ["Variables", "Dependencies"]) {
                    _ if key.starts_with('#') => "a comment starts with `;` or `//`".to_owned(),
                    Some(title) => suggest(key, KEYS, &format!("did you mean the title `[{title}]`?")),
                    None => suggest(key, KEYS, "the rules are SkipIf, RemapIf, RemapTarget and FlattenIf"),
                };
                (format!("{} is not a rule, so it is ignored", quoted(key)), help)
            });
        }
        found.map(Self)
    }
}

/// What the rules do with a file.
#[derive(Debug, PartialEq, Eq)]
pub struct Routed<'p, 'r> {
    /// `None` if the file is skipped.
    pub target: Option<Cow<'p, str>>,
    /// `None` if no rule held.
    pub decided_by: Option<&'r Decision>,
}

/// A file's path, cut as the rules see it.
pub struct File<'p> {
    path: &'p str,
    /// The path without a patch ending: a patch goes where the file that it patches would.
    pub stem: &'p str,
}

impl<'p> File<'p> {
    pub fn new(path: &'p str) -> Self {
        let stem = path.strip_suffix(".patch").map(|stem| stem.strip_suffix(".protected").unwrap_or(stem));
        Self { path, stem: stem.unwrap_or(path) }
    }

    fn ending(&self) -> &'p str {
        &self.path[self.stem.len()..]
    }

    /// What `NameMatches` sees.
    fn tested_name(&self) -> Cow<'p, str> {
        match self.ending() {
            ".protected.patch" => format!("{}.patch", last_part(self.stem)).into(),
            _ => last_part(self.path).into(),
        }
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

#[derive(Debug)]
struct RemapTarget {
    path: String,
    /// The length of the scope that wrote it, which is the part of a file's path that it replaces.
    replaces: usize,
    /// It is the built-in one, even if `+` or `-` changed it since.
    is_default: bool,
    origin: Origin,
}

/// A scope's rules, ready to run. A scope shares those that it does not change with the scope around it.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    conditions: [Arc<Condition>; 6],
    target: Option<Arc<RemapTarget>>,
    /// The line of a plain `RemapIf` that is not empty.
    remap_if: Option<Origin>,
}

/// A scope's rules with the texts that they came from, which the scopes inside it go on folding.
#[derive(Clone, Default)]
pub struct Inheritance {
    texts: [Rc<Option<Folded>>; 7],
    pub rules: Rules,
}

impl Inheritance {
    /// Folds in the entries of `scope`.
    pub fn extend(&mut self, scope: &str, entries: &[Rc<(Key, Entry)>], context: &mut Context) -> Result<()> {
        let mut last_writers = [None; 7];
        for (Key(key), entry) in entries.iter().map(Rc::as_ref) {
            if last_writers[*key].replace(&entry.origin).is_none() {
                context.spend(Option::as_ref(&self.texts[*key]).map_or(0, Folded::size), &entry.origin)?;
            }
            fold::apply(Rc::make_mut(&mut self.texts[*key]), entry, ',', context)?;
        }
        for (key, writer) in last_writers.into_iter().enumerate() {
            let (Some(writer), text) = (writer, Option::as_ref(&self.texts[key])) else { continue };
            if key == REMAP_TARGET {
                self.rules.target = text.map(|text| {
                    let path = text.text().replace('\\', "/");
                    let is_default = text.origin_at(0).is_built_in();
                    Arc::new(RemapTarget { path, replaces: scope.len(), is_default, origin: writer.clone() })
                });
                continue;
            }
            let condition = text.map(|text| Condition::compile(text, KEYS[key], context)).transpose()?;
            self.rules.conditions[key] = Arc::new(condition.unwrap_or_default());
            if key == REMAP_IF {
                self.rules.remap_if = text.filter(|text| !text.text().is_empty()).map(|text| text.origin().clone());
            }
        }
        Ok(())
    }
}

impl Rules {
    /// Routes a file that `scope` governs.
    pub fn route<'p>(&self, scope: &str, file: &File<'p>, bounds: &Bounds) -> Result<Routed<'p, '_>> {
        let [base_skip, skip, base_remap, remap, base_flatten, flatten] = &self.conditions;
        let name = file.tested_name();
        if let decided_by @ Some(_) = either(base_skip, skip, &name)? {
            return Ok(Routed { target: None, decided_by });
        }
        if let Some(origin) = self.remap_without_target() {
            let help = "add `RemapTarget=folder` to this section";
            return Err(origin.error(Code::MissingRemapTarget, "`RemapIf` has no `RemapTarget`", help));
        }
        let (remapped, flattened) = (either(base_remap, remap, &name)?, either(base_flatten, flatten, &name)?);
        let after = |length: usize| file.stem[length..].trim_start_matches('/');
        let (folder, rest) = match (remapped, flattened, &self.target) {
            (Some(_), Some(_), None) => ("", last_part(file.stem)),
            (Some(_), Some(_), Some(target)) => (&*target.path, last_part(file.stem)),
            (Some(_), None, Some(target)) => (&*target.path, after(target.replaces)),
            (None, Some(_), _) => (scope, last_part(after(scope.len()))),
            _ => return Ok(Routed { target: Some(bounds.unmoved(file.path)), decided_by: remapped }),
        };
        let path = join(folder, rest);
        let origin = || self.target.as_ref().map_or_else(|| Origin::named(file.path), |target| target.origin.clone());
        let placed = bounds.place(&path);
        if rest.is_empty() && placed == bounds.place("") {
            let message = format!("`RemapTarget` gives {} no name", quoted(file.path));
            let help = "in a file's own section, `RemapTarget` is the file's new path, with its name";
            return Err(origin().error(Code::MissingRemapTarget, message, help));
        }
        let Some(target) = placed.filter(|target| !target.is_empty()) else {
            let message = format!("{} would go to {}, outside {}", quoted(file.path), quoted(&path), bounds.name());
            return Err(origin().error(Code::TargetOutsideRoot, message, bounds.help()));
        };
        Ok(Routed { target: Some((target + file.ending()).into()), decided_by: remapped.or(flattened) })
    }

    /// False if every file but a config file keeps its path.
    pub fn can_act(&self) -> bool {
        self.remap_without_target().is_some() || self.conditions.iter().any(|condition| condition.can_hold())
    }

    fn remap_without_target(&self) -> Option<&Origin> {
        self.remap_if.as_ref().filter(|_| self.target.as_ref().is_none_or(|target| target.is_default))
    }
}

fn either<'r>(base: &'r Condition, plain: &'r Condition, name: &str) -> Result<Option<&'r Decision>> {
    base.holds(name)?.map_or_else(|| plain.holds(name), |decision| Ok(Some(decision)))
}
