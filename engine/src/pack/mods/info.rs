//! Reads `modinfo.json`.

use std::ops::Range;

use bumpalo::Bump;

use super::version::misreading;
use super::{Mod, ModKind, Requirement, id_from_name, is_valid_id};
use crate::diagnostic::{Code, Diagnostic, Location, SourceText};
use crate::edit::patch::{BOTH_SIDES, fields};
use crate::json::{self, Dialect, Peek, Reader, SyntaxError, Value};

const KIND_NAMES: [&str; 3] = ["theme", "content", "code"];

struct Field<'a> {
    name: &'a str,
    value: Value<'a>,
    span: Range<usize>,
}

struct ModInfo<'a> {
    file: &'a str,
    source: SourceText<'a>,
    fields: Vec<Field<'a>>,
}

type Checked<T> = Result<T, Box<Diagnostic>>;

/// `file` names the `modinfo.json` for diagnostics; `file_name` is the name of the mod's folder or zip.
pub(super) fn read(arena: &Bump, bytes: &[u8], file: &str, file_name: &str) -> Checked<Mod> {
    let source = SourceText::new(json::decode_in(arena, bytes));
    let fields = read_fields(arena, source.text()).map_err(|error| error.to_diagnostic(file, &source))?;
    let info = ModInfo { file, source, fields };
    info.fields.iter().try_for_each(|field| info.check_type(field))?;
    let kind = info.get("type").and_then(|field| fields::named_number(&field.value, &KIND_NAMES, 0));
    let kind = kind.ok_or_else(|| info.invalid(0..1, "it has no `type`", "add \"type\": \"content\""))?;
    let (id, span) = info.id()?;
    let mut found = Mod {
        version: info.text("version").map(|(text, _)| text.to_owned()).unwrap_or_default(),
        dependencies: info.dependencies()?,
        kind: match kind {
            0 => ModKind::Theme,
            2 => ModKind::Code,
            _ => ModKind::Content,
        },
        sides: info.get("side").and_then(|field| fields::sides(&field.value)).unwrap_or(BOTH_SIDES),
        is_optional: ["requiredonclient", "requiredonserver"]
            .iter()
            .any(|name| info.get(name).is_some_and(|field| fields::flag(&field.value) == Some(false))),
        location: Some(info.source.locate(file, span)),
        ..Mod::new(&id, file_name)
    };
    let own = info.text("version").and_then(|(text, span)| misread(text, || Some(info.source.locate(file, span))));
    let wanted = found.dependencies.iter().filter_map(|wanted| misread(&wanted.version, || wanted.location.clone()));
    found.warnings = own.into_iter().chain(wanted).collect();
    Ok(found)
}

fn misread(version: &str, place: impl FnOnce() -> Option<Location>) -> Option<Diagnostic> {
    let meaning = misreading(version)?;
    let warning =
        Diagnostic::warning(Code::MisreadVersion, format!("the game takes the version `{version}` for {meaning}"));
    Some(warning.at(place()?).with_help("write three numbers and nothing else, such as 1.2.0, or 1.2.0-rc.1"))
}

/// A root that is no object has no fields.
fn read_fields<'a>(arena: &'a Bump, text: &'a str) -> Result<Vec<Field<'a>>, SyntaxError> {
    let (mut reader, mut fields) = (Reader::new(arena, text, Dialect::Game), Vec::new());
    if reader.peek()? == Peek::Object {
        reader.enter_object()?;
        while let Some((name, _)) = reader.next_key()? {
            let (value, span) = reader.value()?;
            fields.push(Field { name, value, span });
        }
    } else {
        reader.value()?;
    }
    reader.finish().map(|_| fields)
}

impl<'a> ModInfo<'a> {
    fn get(&self, name: &str) -> Option<&Field<'a>> {
        self.fields.iter().rfind(|field| field.name.eq_ignore_ascii_case(name))
    }

    fn text(&self, name: &str) -> Option<(&'a str, Range<usize>)> {
        let field = self.get(name)?;
        Some((fields::text(&field.value, &self.source.text()[field.span.clone()])??, field.span.clone()))
    }

    fn check_type(&self, Field { name, value, span }: &Field) -> Checked<()> {
        let is_text = |value: &Value| fields::text(value, "").is_some();
        let is_integer = |value: &Value| fields::named_number(value, &[], 0).is_some();
        let (fits, wanted) = match name.to_ascii_lowercase().as_str() {
            "type" => (fields::named_number(value, &KIND_NAMES, 0).is_some(), "theme, content or code"),
            "side" => (fields::sides(value).is_some(), "server, client or universal"),
            "name" | "modid" | "version" | "networkversion" | "description" | "website" | "iconpath" => {
                (is_text(value), "a text")
            }
            "texturesize" => (is_integer(value), "a whole number"),
            "coremod" | "requiredonclient" | "requiredonserver" => (fields::flag(value).is_some(), "true or false"),
            "authors" | "contributors" | "backgroundpaths" => (
                fields::is_blank(value) || value.as_array().is_some_and(|names| names.iter().all(is_text)),
                "a list of texts, such as [\"me\"]",
            ),
            "dependencies" => (
                value.as_object().is_some_and(|all| all.iter().all(|one| is_text(&one.value))),
                "an object of ids and versions, such as { \"game\": \"1.19.0\" }",
            ),
            _ => return Ok(()),
        };
        if fits {
            return Ok(());
        }
        Err(self.invalid(span.clone(), &format!("`{name}` is {}", value.preview(40)), &format!("make it {wanted}")))
    }

    fn id(&self) -> Checked<(String, Range<usize>)> {
        let (name, span) = self.text("name").ok_or_else(|| self.invalid(0..1, "it has no `name`", "add a \"name\""))?;
        if let Some((id, span)) = self.text("modid") {
            return Ok((id.to_owned(), span));
        }
        let help = "add a \"modid\" that starts with a letter";
        let id =
            id_from_name(name).ok_or_else(|| self.invalid(span.clone(), "no id can be made from its name", help))?;
        Ok((id, span))
    }

    fn dependencies(&self) -> Checked<Vec<Requirement>> {
        let Some(field) = self.get("dependencies") else { return Ok(Vec::new()) };
        let requirement = |member: &json::Member<'a>| {
            let id = member.key;
            let span = self.source.span_of(member.key).unwrap_or(field.span.clone());
            if !is_valid_id(id) {
                return Err(self.invalid(span, &format!("`{id}` is no valid id"), "use only small letters and digits"));
            }
            let version = match (&member.value, member.value.as_number()) {
                // The game has read it as a number, so 1.30 is 1.3.
                (Value::Float(_), Some(number)) => number.to_f64().to_string(),
                (other, _) => crate::edit::modifier::text_of(other).unwrap_or_default().to_owned(),
            };
            Ok(Requirement { id: id.to_owned(), version, location: Some(self.source.locate(self.file, span)) })
        };
        field.value.as_object().into_iter().flat_map(|all| all.iter()).map(requirement).collect()
    }

    fn invalid(&self, span: Range<usize>, problem: &str, help: &str) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(Code::BadModinfo, problem).at(self.source.locate(self.file, span)).with_help(help))
    }
}
