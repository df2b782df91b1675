//! `config/remaps.json`, which says what old codes became.

use ahash::AHashMap;

use crate::json::Value;
use crate::registry::{Class, full_code, split_code};

#[derive(Debug, Default)]
pub struct Remaps<'a> {
    /// For each list in order, the version in its key: `v1.19.0name` for `game:v1.19.0name`.
    pub versions: Vec<&'a str>,
    /// For each old code as it is written, the lists that rename it, each with the new code.
    renames: AHashMap<(Class, &'a str), Vec<(usize, &'a str)>>,
}

impl<'a> Remaps<'a> {
    pub fn read(root: &Value<'a>) -> Self {
        let mut remaps = Self::default();
        for (list, member) in root.as_object().into_iter().flat_map(|lists| lists.iter()).enumerate() {
            remaps.versions.push(split_code(member.key).1);
            for command in member.value.as_array().unwrap_or_default().iter().filter_map(Value::as_str) {
                let mut words = command.split(' ');
                let class = match words.next() {
                    Some("/bir") => Class::Block,
                    Some("/iir") => Class::Item,
                    _ => continue,
                };
                if let (Some(new), Some(old)) = (words.nth(1), words.next()) {
                    remaps.renames.entry((class, old)).or_default().push((list, new));
                }
            }
        }
        remaps
    }

    /// What the game makes of a schematic's full code, if one of the lists that it applies renames it. It goes by the
    /// path alone.
    pub fn in_schematic(&self, class: Class, code: &str, applies: impl Fn(usize) -> bool) -> Option<String> {
        self.follow(code, |code, first| {
            let renames = self.renames.get(&(class, split_code(code).1))?;
            renames.iter().copied().find(|&(list, _)| list >= first && applies(list))
        })
    }

    /// What a full code has become in saved worlds.
    pub fn renamed(&self, class: Class, code: &str) -> Option<String> {
        self.follow(code, |code, first| {
            let spellings = [Some(code), code.strip_prefix("game:")].into_iter().flatten();
            let renames = spellings.filter_map(|old| self.renames.get(&(class, old))).flatten();
            renames.copied().filter(|&(list, _)| list >= first).min_by_key(|&(list, _)| list)
        })
    }

    /// `next` gives the first rename of a code from a list on.
    fn follow(&self, code: &str, next: impl Fn(&str, usize) -> Option<(usize, &'a str)>) -> Option<String> {
        let mut renamed: Option<String> = None;
        let mut first = 0;
        while let Some((list, new)) = next(renamed.as_deref().unwrap_or(code), first) {
            renamed = Some(full_code(new, "game"));
            first = list + 1;
        }
        renamed
    }
}
