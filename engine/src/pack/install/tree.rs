//! The game's binary attribute tree, in which a save keeps its world's settings.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::pack::Setting;

/// As in the game.
const MAX_DEPTH: usize = 30;

/// `None` if the bytes are damaged.
pub(super) fn settings(bytes: &[u8]) -> Option<BTreeMap<String, Setting>> {
    let tree = if bytes.is_empty() { Map::new() } else { Reader(bytes).tree(0)? };
    let setting = |value| match value {
        Value::String(text) => Setting::Text(text),
        other => Setting::Json(other.to_string()),
    };
    Some(tree.into_iter().map(|(key, value)| (key, setting(value))).collect())
}

/// A float as the game prints it: in the fewest digits, and without a fraction if it is whole.
fn number(float: impl ToString) -> Value {
    let text = float.to_string();
    serde_json::from_str(&text).unwrap_or(Value::String(text))
}

struct Reader<'b>(&'b [u8]);

impl<'b> Reader<'b> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn text(&mut self) -> Option<String> {
        let mut length = 0_u64;
        for shift in (0..35).step_by(7) {
            let [byte] = self.take()?;
            length |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(String::from_utf8_lossy(self.0.split_off(..usize::try_from(length).ok()?)?).into_owned());
            }
        }
        None
    }

    fn tree(&mut self, depth: usize) -> Option<Map<String, Value>> {
        if depth > MAX_DEPTH {
            return None;
        }
        let mut tree = Map::new();
        loop {
            let [kind] = self.take()?;
            if kind == 0 {
                return Some(tree);
            }
            tree.insert(self.text()?, self.value(kind, depth)?);
        }
    }

    fn value(&mut self, kind: u8, depth: usize) -> Option<Value> {
        Some(match kind {
            1 => i32::from_le_bytes(self.take()?).into(),
            2 => i64::from_le_bytes(self.take()?).into(),
            3 => number(f64::from_le_bytes(self.take()?)),
            4 => number(f32::from_le_bytes(self.take()?)),
            5 => self.text()?.into(),
            6 => self.tree(depth + 1)?.into(),
            7 => self.skip_item_stack(depth).map(|()| Value::Null)?,
            8 => {
                let length = u16::from_le_bytes(self.take()?);
                self.0.split_off(..usize::from(length))?.into()
            }
            9 => (self.take()? != [0]).into(),
            10..=16 => {
                // Lists of texts, i32, f32, f64, trees, i64 and booleans.
                let element = [5, 1, 4, 3, 6, 2, 9][usize::from(kind - 10)];
                let count = u32::from_le_bytes(self.take()?);
                (0..count).map(|_| self.value(element, depth)).collect::<Option<Vec<_>>>()?.into()
            }
            _ => return None,
        })
    }

    /// A flag for null; or that, a class, an id, a size and attributes.
    fn skip_item_stack(&mut self, depth: usize) -> Option<()> {
        if self.take()? == [0] {
            self.take::<12>()?;
            self.tree(depth + 1)?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(kind: u8, key: &str, value: &[u8]) -> Vec<u8> {
        [&[kind, key.len() as u8], key.as_bytes(), value].concat()
    }

    #[test]
    fn reads_every_type_and_refuses_every_cut() {
        let bytes = [
            entry(1, "int", &(-2_i32).to_le_bytes()),
            entry(3, "whole", &2_f64.to_le_bytes()),
            entry(4, "float", &0.1_f32.to_le_bytes()),
            entry(6, "tree", &[entry(9, "on", &[1]), vec![0]].concat()),
            entry(7, "stack", &[0; 14]),
            entry(8, "bytes", &[2, 0, 7, 8]),
            entry(10, "texts", &[1, 0, 0, 0, 1, b'a']),
            entry(5, "text", &[&[0x80, 1][..], &[b'x'; 128]].concat()),
            vec![0],
        ]
        .concat();
        let mut read = settings(&bytes).unwrap();
        assert_eq!(read.remove("text"), Some(Setting::Text("x".repeat(128))));
        let wanted = ["[7,8]", "0.1", "-2", "null", "[\"a\"]", "{\"on\":true}", "2"];
        assert_eq!(read.into_values().collect::<Vec<_>>(), wanted.map(|json| Setting::Json(json.to_owned())));
        assert!((1..bytes.len()).all(|end| settings(&bytes[..end]).is_none()));
        assert!(settings(&entry(6, "", &[]).repeat(100_000)).is_none());
    }
}
