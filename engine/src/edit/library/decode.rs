//! Reads a file of JsonPatchesLib.

use bumpalo::Bump;
use strum::VariantNames;

use super::entry::{Entry, Task, abort};
use super::formula::{Formula, FormulaError};
use super::path::{Library, Path};
use crate::diagnostic::Code;
use crate::edit::patch::reader::{Decoded, EntryReader};
use crate::edit::patch::{BOTH_SIDES, Dependency, Rejection, Stray, fields};
use crate::edit::{Field, FieldSpans, Op, Remark};
use crate::json::{Oddities, Value};

const FIELDS: &[&str] = &["op", "path", "value", "file", "side", "dependsOn", "fromPath", "enabled", "priority"];
const EXPRESSION: &str = "expression";

/// An entry, with what decides whether and when it runs.
#[derive(Debug)]
pub struct Listed<'a> {
    pub entry: Entry<'a>,
    pub enabled: bool,
    pub sides: i32,
    pub priority: f32,
    /// Why it fails on any target.
    pub fault: Option<Remark>,
}

#[derive(Debug, Default)]
pub struct List<'a> {
    pub entries: Vec<Listed<'a>>,
    pub strays: Vec<Stray<'a>>,
    pub oddities: Oddities,
}

#[derive(Default)]
struct Written<'a> {
    op: i32,
    file: Option<&'a str>,
    path: Option<&'a str>,
    from: Option<&'a str>,
    value: Option<Value<'a>>,
    depends_on: &'a [Option<Dependency<'a>>],
    spans: FieldSpans,
}

pub fn decode<'a>(arena: &'a Bump, text: &'a str) -> Decoded<List<'a>> {
    let mut decoder = EntryReader::new(arena, text);
    let ops = [Op::VARIANTS, &[EXPRESSION]].concat();
    let Some(entries) = decoder.entries(|decoder| entry(decoder, &ops))? else {
        let Remark { code, message, help, .. } =
            abort(Field::Entry, "this file is empty", "write [] in it, or delete it");
        return Err(Box::new(Rejection { code, message, help, span: 0..0, entry: None }));
    };
    Ok(List { entries, oddities: decoder.reader.finish()?, strays: decoder.strays })
}

fn entry<'a>(decoder: &mut EntryReader<'a>, ops: &[&'static str]) -> Decoded<Listed<'a>> {
    let mut written = Written::default();
    let start = decoder.reader.offset();
    let mut enabled = true;
    let mut sides = BOTH_SIDES;
    let mut priority = 0.0;
    let is_object = decoder.object("an entry", FIELDS, |decoder, name| {
        match name {
            "enabled" => enabled = decoder.flag(name)?,
            "side" => sides = decoder.named(name, &fields::SIDE_NAMES, fields::sides)?,
            "priority" => {
                priority = decoder.convert("`priority`", "a number", "write a number", |value, _| number(value))?
            }
            _ => written.read(decoder, name, ops)?,
        }
        Ok(())
    })?;
    written.spans.set(Field::Entry, start..decoder.reader.offset());
    let op_name = usize::try_from(written.op).ok().and_then(|at| ops.get(at).copied());
    let path = Path::parse(written.path.unwrap_or_default(), Library::JsonPatches);
    let mut entry = Entry::new(op_name.unwrap_or("unknown"), written.file.unwrap_or_default(), path, written.spans);
    entry.depends_on = written.depends_on;
    let task = match op_name {
        _ if !is_object => Err(abort(Field::Entry, "there is no entry here", "remove the `null` or the doubled comma")),
        Some(name) => written.task(name),
        None => {
            let message = format!("there is no operation {}", written.op);
            Err(Remark::error(Code::UnknownOp, Field::Op, message, format!("use one of {}", ops.join(", "))))
        }
    };
    let fault = task.map(|task| entry.task = task).err();
    // Adding zero makes one priority of 0 and -0.
    Ok(Listed { entry, enabled, sides, priority: priority + 0.0, fault })
}

fn number(value: &Value) -> Option<f32> {
    match value.as_str() {
        Some(text) => text.trim().parse().ok(),
        None => value.as_number().map(|number| number.to_f64() as f32),
    }
}

fn string<'a>(decoder: &mut EntryReader<'a>, name: &str) -> Decoded<Option<&'a str>> {
    decoder.convert(format_args!("`{name}`"), "a text", "give one text in quotes", |value, _| match value {
        Value::Null => Some(None),
        _ => value.as_str().map(Some),
    })
}

impl<'a> Written<'a> {
    fn read(&mut self, decoder: &mut EntryReader<'a>, name: &str, ops: &[&str]) -> Decoded<()> {
        let start = decoder.reader.offset();
        let field = match name {
            "op" => {
                self.op = decoder.named(name, ops, |value| fields::named_number(value, ops, 0))?;
                Field::Op
            }
            "file" => {
                self.file = string(decoder, name)?;
                Field::File
            }
            "path" => {
                self.path = string(decoder, name)?;
                Field::Path
            }
            "fromPath" => {
                self.from = string(decoder, name)?;
                Field::FromPath
            }
            "dependsOn" => {
                self.depends_on = decoder.dependencies()?;
                Field::DependsOn
            }
            _ => {
                decoder.refuse_comment(name)?;
                self.value = Some(decoder.reader.value()?.0);
                Field::Value
            }
        };
        self.spans.set(field, start..decoder.reader.offset());
        Ok(())
    }

    fn task(self, op_name: &str) -> Result<Task<'a>, Remark> {
        let op = Op::from_repr(self.op as usize);
        let (has_source, needs_value) =
            op.map_or((false, true), |op| (op.has_source(), !op.has_source() && op != Op::Remove));
        let absent = [
            ("file", self.file.is_none()),
            ("path", self.path.is_none()),
            ("fromPath", has_source && self.from.is_none()),
            ("value", needs_value && self.value.is_none()),
        ];
        if let Some((name, _)) = absent.into_iter().find(|&(_, is_absent)| is_absent) {
            let message = format!("`{op_name}` needs a `{name}`");
            return Err(Remark::error(Code::MissingField, Field::Entry, message, format!("add a `{name}`")));
        }
        let value = self.value.clone().unwrap_or_default();
        let wrong_kind = |wanted, help| {
            let message = format!("`{op_name}` needs {wanted} as its value, not {}", value.kind());
            Err(Remark::error(Code::WrongKind, Field::Value, message, help))
        };
        match (op, value.as_str()) {
            (Some(Op::AddEach), _) if value.as_array().is_none() => {
                wrong_kind("an array", "put [ ] around it, or use `add`")
            }
            (Some(Op::AddMerge), _) if !value.is_container() => {
                wrong_kind("an object or an array", "use `add` or `replace`")
            }
            (Some(op), _) => {
                let from = self.from.map(|text| Path::parse(text, Library::JsonPatches));
                Ok(Task::Operate { op, value: self.value, from })
            }
            (None, None) => wrong_kind("a formula in quotes", "write it as \"value * 2\""),
            (None, Some(text)) => match Formula::compile(text, |_| None) {
                Err(error @ FormulaError::Syntax(_)) => {
                    Err(Remark::error(Code::BadFormula, Field::Value, error.message(), error.help([])))
                }
                formula => Ok(Task::Expression(formula)),
            },
        }
    }
}
