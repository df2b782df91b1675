//! A mod that is one `.cs` file. It names itself in assembly attributes.

use std::sync::LazyLock;

use regex::Regex;

use super::{Mod, Requirement, id_from_name};
use crate::diagnostic::SourceText;
use crate::edit::patch::{BOTH_SIDES, fields};
use crate::json::Value;

/// `TEXT` in a pattern stands for what lies between the quotes of a string.
fn regex(pattern: &str) -> Regex {
    Regex::new(&pattern.replace("TEXT", r#"(?:[^"\\]|\\.)*"#)).expect("a valid pattern")
}

/// Comments and strings are matched too, so that nothing in them is taken for an attribute.
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"//.*|/\*(?s:.)*?\*/|"TEXT"|(ModInfo|ModDependency)(?:Attribute)?\s*\(((?:"TEXT"|[^")])*)\)"#)
});
/// One argument: its name if it has one, and then its text if it is a plain string.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"\s*(?:([A-Za-z]+)\s*[=:]\s*)?(?:@?"(TEXT)"\s*(?:,|$)|(?:"TEXT"|\{[^}]*\}|\[[^\]]*\]|[^,"])+,?)"#)
});

struct Arguments<'t>(Vec<(Option<&'t str>, Option<&'t str>)>);

impl<'t> Arguments<'t> {
    fn parse(text: &'t str) -> Self {
        let part = |found: &regex::Captures<'t>, group| found.get(group).map(|part| part.as_str());
        Self(ARGUMENT.captures_iter(text).map(|found| (part(&found, 1), part(&found, 2))).collect())
    }

    /// `Some(None)` if the argument is given, but only running the code would tell its value.
    fn get(&self, name: &str, position: Option<usize>) -> Option<Option<&'t str>> {
        let named = self.0.iter().find(|(given, _)| given.is_some_and(|given| given.eq_ignore_ascii_case(name)));
        named.or_else(|| self.0.get(position?).filter(|(given, _)| given.is_none())).map(|(_, text)| *text)
    }
}

/// `None` if the id cannot be told. `file` is the name for diagnostics.
pub(super) fn read(code: &str, file: &str, file_name: &str) -> Option<Mod> {
    let source = SourceText::new(code);
    let mut found = None;
    let mut dependencies = Vec::new();
    for attribute in ATTRIBUTE.captures_iter(code) {
        let (Some(name), Some(arguments)) = (attribute.get(1), attribute.get(2)) else { continue };
        let arguments = Arguments::parse(arguments.as_str());
        let location = Some(source.locate(file, name.range()));
        if name.as_str() == "ModInfo" {
            found = found.or_else(|| Some(Mod { location, ..from_mod_info(&arguments, file_name)? }));
        } else if let Some(id) = arguments.get("modid", Some(0)).flatten() {
            let version = arguments.get("version", Some(1)).flatten().unwrap_or_default().to_owned();
            dependencies.push(Requirement { id: id.to_owned(), version, location });
        }
    }
    Some(Mod { dependencies, ..found? })
}

fn from_mod_info(arguments: &Arguments, file_name: &str) -> Option<Mod> {
    let id = match arguments.get("modid", Some(1)) {
        Some(id) => id?.to_owned(),
        None => id_from_name(arguments.get("name", Some(0))??)?,
    };
    let side = arguments.get("side", None).flatten();
    Some(Mod {
        version: arguments.get("version", None).flatten().unwrap_or_default().to_owned(),
        sides: side.and_then(|side| fields::sides(&Value::String(side))).unwrap_or(BOTH_SIDES),
        has_source_code: true,
        ..Mod::new(&id, file_name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_attributes_however_they_are_spelled() {
        let code = r#"// [assembly: ModInfo("Öld", "old")]
            [assembly: API.ModInfo("Core (Lib), \"2\"", Authors = new[] { "a", "b" }, Version = "1.2.0")]
            [assembly: ModDependency("game"), ModDependency(modID: "xlib", version: "0.8")]"#;
        let found = read(code, "a.cs", "a.cs").unwrap();
        assert_eq!((&*found.id, &*found.version), ("corelib2", "1.2.0"));
        let wanted: Vec<_> = found.dependencies.iter().map(|wanted| (&*wanted.id, &*wanted.version)).collect();
        assert_eq!(wanted, [("game", ""), ("xlib", "0.8")]);
        assert_eq!(read(r#"[assembly: ModInfo("A", "b")]"#, "a.cs", "a.cs").unwrap().id, "b");
        assert!(read(r#"[assembly: ModInfo("A", Main.Id)]"#, "a.cs", "a.cs").is_none());
    }
}
