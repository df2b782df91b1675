//! Small packs drawn from few names, so that their files and edits collide often.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use fastrand::Rng;

use crate::pack::{Loader, Pack};

pub const MODS: [&str; 3] = ["a", "b", "c"];
const DOMAINS: [&str; 3] = ["game", "a", "b"];
const ITEMS: [&str; 4] = ["itemtypes/x.json", "itemtypes/xy.json", "itemtypes/sub/x.json", "config/z.json"];
const SCRIPTS: [&str; 6] = [
    "patches/p.json",
    "patches/q.json",
    "patches/sub/p.json",
    "prepatches/p.json",
    "postpatches/p.json",
    "postpatches/q.json",
];

pub struct RandomPack {
    random: Rng,
    pub loader: Loader,
    /// By path below the pack's folder.
    pub files: BTreeMap<String, String>,
}

impl RandomPack {
    pub fn new(seed: u64) -> Self {
        let loader = if seed.is_multiple_of(2) { Loader::Game } else { Loader::PatchWars };
        let mut pack = Self { random: Rng::with_seed(seed), loader, files: BTreeMap::new() };
        for id in MODS {
            pack.files.insert(format!("mods/{id}/modinfo.json"), format!("{{type:'content',name:'{id}'}}"));
        }
        for item in ITEMS {
            let text = pack.item();
            pack.files.insert(format!("game/assets/survival/{item}"), text);
        }
        let modifiers = pack.modifiers();
        pack.files.insert("modifiers.json".to_owned(), modifiers);
        (0..20).for_each(|_| pack.add_file());
        pack
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn item(&mut self) -> String {
        let number = self.random.u8(..);
        format!("{{ n: {number}, list: [{{k:1}}, {{k:2}}, {{k:{number}}}], map: {{ k: 0.5 }} }}")
    }

    fn patch(&mut self) -> String {
        let (domain, number) = (self.pick(&["game:", "game:", "game:", "a:", "b:", ""]), self.random.u8(..));
        let gate = self.pick(&["", "", "", "", "", "enabled: false,", "side: 'client',", "dependsOn: [{modid: 'z'}],"]);
        if self.random.u8(..4) == 0 {
            let file = self.pick(&SCRIPTS);
            let edit = self.pick(&[
                "op: 'add', path: '/0/enabled', value: false",
                "op: 'add', path: '/1/file', value: 'game:config/z'",
                "op: 'remove', path: '/0'",
                "op: 'copy', fromPath: '/0', path: '/-'",
                "op: 'replace', path: '/2/op', value: 'nonsense'",
            ]);
            return format!("{{ {gate} file: '{domain}{file}', {edit} }}");
        }
        let file = self
            .pick(&[&ITEMS[..], &["itemtypes/x*", "itemtypes/*", "ItemTypes/X", "compatibility/b/config/z"]].concat());
        let edit = self.pick(&[
            "op: 'replace', path: '/n', value: #",
            "op: 'add', path: '/list/1', value: {k:#}",
            "op: 'addeach', path: '/list/-', value: [{k:#}, {}]",
            "op: 'remove', path: '/list/2'",
            "op: 'addmerge', path: '/map', value: {m#: [1]}",
            "op: 'move', fromPath: '/list/2', path: '/list/0'",
            "op: 'copy', fromPath: '/n', path: '/copy#'",
            "op: 'remove', path: '$.list[?(@.k < #)]', patchMultiple: true",
            "op: 'remove', path: '$..*[1,0,1]', patchMultiple: true",
            "op: 'add', path: '$..[?(@.k)]', pathAppend: '/seen', patchMultiple: true, value: #",
        ]);
        format!("{{ {gate} file: '{domain}{file}', {} }}", edit.replace('#', &number.to_string()))
    }

    fn modifiers(&mut self) -> String {
        let entry = |_| {
            let (domain, phase) = (self.pick(&["all", "default", "custom"]), self.pick(&["pre", "normal", "post"]));
            let pattern = self.pick(&[
                "assets/game/itemtypes/*",
                "assets/*/x.json",
                "*/itemtypes/*",
                "*nass*",
                "assets/(a|b)/(config|itemtypes)/*",
            ]);
            let template = self.pick(&["{n: #}", "{list: [{k: #}]}", "{map: {k: #}, absent: 1}"]);
            let operator = format!("{{operation: '{}', value: 3}}", self.pick(&["=", "+", "*"]));
            format!(
                "{{domain: '{domain}', phase: '{phase}', pattern: '{pattern}', modifier: {}}}",
                template.replace('#', &operator)
            )
        };
        format!("[{}]", (0..3).map(entry).collect::<Vec<_>>().join(",\n"))
    }

    fn add_file(&mut self) {
        let is_script = self.random.u8(..3) > 0;
        let rest = self.pick(if is_script { &SCRIPTS } else { &ITEMS });
        let (id, domain) = (self.pick(&MODS), self.pick(&DOMAINS));
        let path = match self.random.u8(..8) {
            0 if is_script => format!("custom/{rest}"),
            1 => format!("mods/{id}/assets/{domain}/compatibility/{}/{rest}", self.pick(&["a", "b", "z"])),
            _ => format!("mods/{id}/assets/{domain}/{rest}"),
        };
        let text = match is_script {
            true => {
                format!("[\n{}\n]", (0..self.random.u8(1..6)).map(|_| self.patch()).collect::<Vec<_>>().join(",\n"))
            }
            false => self.item(),
        };
        self.files.insert(path, text);
    }

    /// Edits, adds, removes or renames a file.
    pub fn mutate(&mut self) {
        let paths: Vec<_> = self.files.keys().filter(|path| !path.starts_with("modifiers")).cloned().collect();
        let path = &paths[self.random.usize(..paths.len())];
        match self.random.u8(..6) {
            0 => self.add_file(),
            1 if path.starts_with("mods") => drop(self.files.remove(path)),
            2 => {
                let text = self.files.remove(path).unwrap();
                self.files.insert(path.replace(".json", "y.json"), text);
            }
            3 => {
                let modifiers = self.modifiers();
                self.files.insert("modifiers.json".to_owned(), modifiers);
            }
            // The size stays, so only the time can give the edit away.
            4 => *self.files.get_mut(path).unwrap() = self.files[path].replace('1', "7"),
            _ => self.files.get_mut(path).unwrap().insert(0, '\n'),
        }
    }

    /// Makes `root` hold the pack, touching only the files that differ.
    pub fn save(&self, root: &Path) -> Pack {
        fs::create_dir_all(root.join("custom")).unwrap();
        let saved = super::read_tree(root);
        for path in saved.keys().filter(|path| !self.files.contains_key(*path)) {
            fs::remove_file(root.join(path)).unwrap();
        }
        for (path, text) in self.files.iter().filter(|(path, text)| saved.get(*path) != Some(text)) {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), text).unwrap();
        }
        Pack {
            game: Some(root.join("game")),
            mods: vec![root.join("mods")],
            custom: Some(root.join("custom")),
            modifiers: vec![root.join("modifiers.json")],
            loader: Some(self.loader),
            ..Pack::default()
        }
    }
}
