//! The planner against an applier that has no plan: it keeps every file as text, and reads, edits and writes it
//! again for each edit in turn.

use std::collections::BTreeMap;

use bumpalo::Bump;

use super::random_pack::{MODS, RandomPack};
use super::{on_threads, read_tree};
use crate::edit::modifier::{Modifier, Pattern};
use crate::edit::patch::{self, CLIENT, Reading};
use crate::edit::{Editor, Outcome};
use crate::json::{self, Dialect, Value};
use crate::pack::{BuildOptions, Loader, Phase};

struct Document {
    text: String,
    /// `None` for the pack's own patch files.
    home: Option<String>,
    is_default: bool,
    is_due: bool,
    real_path: String,
}

#[derive(Default)]
struct Model {
    /// Output paths in table order, each with the index of its document.
    table: Vec<(String, usize)>,
    documents: Vec<Document>,
    applied: usize,
    failed: usize,
}

fn parse<'a>(arena: &'a Bump, text: &str) -> Value<'a> {
    json::parse(arena, arena.alloc_str(text), Dialect::Game).unwrap().root
}

impl Model {
    fn run(pack: &RandomPack) -> Self {
        let (mut model, patch_wars) = (Self::default(), pack.loader == Loader::PatchWars);
        model.overlay(pack, "game/", patch_wars);
        MODS.iter().for_each(|id| model.overlay(pack, &format!("mods/{id}/"), patch_wars));
        model.overlay(pack, "custom/", patch_wars);
        for phase in Phase::ALL {
            if phase == Phase::Normal {
                MODS.iter().for_each(|id| model.place(id, patch_wars));
            }
            let in_phase = |path: &str, depth| path.split('/').nth(depth) == Some(phase.folder());
            let scripts: Vec<_> = model.table.iter().filter(|(path, _)| in_phase(path, 2)).map(|&(_, at)| at).collect();
            let texts: Vec<_> = scripts.iter().map(|&at| model.documents[at].text.clone()).collect();
            for (at, read_first) in scripts.into_iter().zip(texts) {
                let text = if patch_wars { model.documents[at].text.clone() } else { read_first };
                model.run_script(&text, at, patch_wars);
            }
            for (_, at) in model.table.clone().into_iter().filter(|(path, _)| in_phase(path, 0)) {
                model.run_script(&model.documents[at].text.clone(), at, true);
            }
            model.run_modifiers(&pack.files["modifiers.json"], phase);
        }
        model
    }

    fn set(&mut self, path: String, document: usize) {
        self.documents[document].real_path = path.clone();
        match self.table.iter_mut().find(|(known, _)| *known == path) {
            Some(row) => row.1 = document,
            None => self.table.push((path, document)),
        }
    }

    fn overlay(&mut self, pack: &RandomPack, source: &str, patch_wars: bool) {
        let mut files: Vec<_> =
            pack.files.iter().filter_map(|(path, text)| Some((path.strip_prefix(source)?, text))).collect();
        files.retain(|(path, _)| {
            *path != "modinfo.json"
                && (patch_wars || !matches!(path.split('/').nth(2), Some("prepatches" | "postpatches")))
        });
        files.sort_by_key(|(path, _)| path.split('/').map(|name| (name.ends_with(".json"), name)).collect::<Vec<_>>());
        for (path, text) in files {
            let path = path.replace("assets/survival", "assets/game");
            let home = path.strip_prefix("assets/").map(|rest| rest.split('/').next().unwrap().to_owned());
            self.documents.push(Document {
                text: text.clone(),
                home,
                is_default: source == "game/",
                is_due: false,
                real_path: String::new(),
            });
            self.set(path, self.documents.len() - 1);
        }
    }

    fn place(&mut self, id: &str, patch_wars: bool) {
        for (path, document) in self.table.clone() {
            let Some((_, rest)) = path.split_once(&format!("/compatibility/{id}/")) else { continue };
            if patch_wars || !(rest.starts_with("pre") || rest.starts_with("post")) {
                self.documents[document].is_due = true;
                self.set(format!("assets/{id}/{rest}"), document);
            }
        }
    }

    fn edit<'a>(&mut self, arena: &'a Bump, document: usize, edit: impl FnOnce(&mut Editor<'a, ()>) -> Outcome) {
        let document = &mut self.documents[document];
        let mut editor = Editor::new(arena, parse(arena, &document.text), ());
        let outcome = edit(&mut editor);
        (document.text, document.is_due) = (editor.root.to_string(), document.is_due || outcome.applied > 0);
        (self.applied, self.failed) = (self.applied + outcome.applied, self.failed + outcome.failed);
    }

    fn run_script(&mut self, text: &str, script: usize, patch_wars: bool) {
        let (arena, home) = (Bump::new(), self.documents[script].home.clone());
        let Ok(file) = patch::decode(
            &arena,
            text,
            Reading { has_queries: patch_wars, rereads_target: patch_wars, ..Reading::default() },
        ) else {
            return self.failed += 1;
        };
        for patch in file
            .patches
            .iter()
            .filter(|patch| patch.enabled && patch.sides != Some(CLIENT) && patch.depends_on.is_empty())
        {
            let written = patch.file.unwrap();
            let path = match (written.split_once(':'), &home) {
                (Some((domain, rest)), _) => format!("assets/{domain}/{rest}").to_lowercase(),
                (None, Some(home)) => format!("assets/{home}/{written}").to_lowercase(),
                (None, None) => written.to_owned(),
            };
            let is_target = |known: &str| match path.strip_suffix('*') {
                Some(prefix) => known.starts_with(prefix),
                None => known.trim_end_matches(".json") == path.trim_end_matches(".json"),
            };
            let targets: Vec<_> = self.table.iter().filter(|(known, _)| is_target(known)).map(|&(_, at)| at).collect();
            self.failed += usize::from(targets.is_empty() && !path.ends_with('*'));
            targets.into_iter().for_each(|at| self.edit(&arena, at, |editor| patch::apply(editor, patch, None)));
        }
    }

    fn run_modifiers(&mut self, text: &str, phase: Phase) {
        let arena = Bump::new();
        for entry in parse(&arena, text).as_array().unwrap() {
            let [domain, pattern, its_phase] =
                ["domain", "pattern", "phase"].map(|key| entry.get(key).unwrap().as_str().unwrap());
            let pattern = Pattern::compile(pattern).unwrap();
            for (path, at) in self.table.clone() {
                let (is_default, is_content) = (self.documents[at].is_default, !path.contains("/compatibility/"));
                let is_in_domain = domain == "all" || (domain == "default") == is_default;
                if its_phase == phase.name() && is_in_domain && is_content && pattern.matches(&path) {
                    self.edit(&arena, at, |editor| {
                        Modifier { template: entry.get("modifier").cloned(), ..Modifier::default() }.apply(editor)
                    });
                }
            }
        }
    }

    fn output(&self) -> BTreeMap<String, String> {
        let rows = self.table.iter().map(|(path, at)| (path, &self.documents[*at]));
        let due =
            rows.filter(|(path, document)| document.is_due && document.home.is_some() && document.real_path == **path);
        due.map(|(path, document)| (path.clone(), format!("{}\n", parse(&Bump::new(), &document.text)))).collect()
    }
}

#[test]
fn the_plan_equals_sequential_application_at_any_thread_count() {
    let mut edited_patch_files = 0;
    for seed in 0..150 {
        let (folder, random) = (tempfile::tempdir().unwrap(), RandomPack::new(seed));
        let (pack, model) = (random.save(&folder.path().join("pack")), Model::run(&random));
        let options = BuildOptions { verbose: true, ..BuildOptions::default() };
        let [one, many] = [1, 4].map(|threads| {
            let out = folder.path().join(format!("out{threads}"));
            let report = on_threads(threads, || pack.build(&out, &options))
                .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_eq!(read_tree(&out), model.output(), "seed {seed}");
            report
        });
        assert_eq!((one.summary.applied, one.summary.failed), (model.applied, model.failed), "seed {seed}");
        assert_eq!(one, many, "seed {seed}");
        edited_patch_files += pack.plan().unwrap().scripts.iter().filter(|script| !script.edited_by.is_empty()).count();
    }
    assert!(edited_patch_files > 20, "the packs hardly patch their patch files");
}
