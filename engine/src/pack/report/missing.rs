//! Says why a target is missing: which mod is absent, or which file was probably meant.

use ahash::AHashMap;

use super::edits::diagnose;
use super::names::Names;
use crate::diagnostic::{Cause, Code, Correction, Diagnostic, Part, Severity, nearest};
use crate::edit::{Field, Remark};
use crate::pack::Side;
use crate::pack::catalog::{File, split_name};
use crate::pack::category::{Category, asset_name, asset_path, split_asset};
use crate::pack::plan::{EditId, Plan};

/// The files on both sides of a missing one in the alphabet that are searched for a name with several slips.
const NEIGHBOURS_SEARCHED: usize = 16;

#[derive(Clone)]
struct Guess {
    /// Follows "X does not exist".
    detail: String,
    help: String,
    cause: Option<Cause>,
    correction: Option<Correction>,
}

/// Guesses for one script, whose patches often share a target.
pub(super) struct Guesses<'p, 'w> {
    plan: &'p Plan<'w>,
    names: &'p Names,
    known: AHashMap<&'p str, Guess>,
}

fn because(cause: impl Into<Cause>, help: impl Into<String>) -> Guess {
    let cause = cause.into();
    Guess { detail: format!(": {cause}"), help: help.into(), cause: Some(cause), correction: None }
}

/// The next step for someone who has asked for a file that is not there.
pub fn what_was_meant(plan: &Plan, path: &str) -> String {
    let names = Names::default();
    let guesses = Guesses::new(plan, &names);
    let guess = guesses.other_case(path).or_else(|| guesses.moved(path)).or_else(|| guesses.misspelt(path));
    let otherwise = "name it as a patch would, such as game:itemtypes/stick.json; some files exist on one --side only";
    guess.map_or_else(|| otherwise.to_owned(), |guess| guess.help)
}

fn meant(path: &str, reason: &str) -> Guess {
    Guess {
        detail: String::new(),
        help: format!("did you mean {}?{reason}", asset_name(path)),
        cause: None,
        correction: Some(Correction::guess(Part::File, asset_name(path))),
    }
}

fn surely(path: &str, reason: &str) -> Guess {
    Guess { correction: Some(Correction::sure(Part::File, asset_name(path))), ..meant(path, reason) }
}

impl<'p, 'w> Guesses<'p, 'w> {
    pub fn new(plan: &'p Plan<'w>, names: &'p Names) -> Self {
        Self { plan, names, known: AHashMap::new() }
    }

    pub fn describe(&mut self, id: EditId, path: &'p str) -> Diagnostic {
        let Guess { detail, help, cause, correction } = match self.known.get(path) {
            Some(guess) => guess.clone(),
            None => {
                let guess = self.guess(self.plan.script(id).asset.file, path);
                self.known.entry(path).or_insert(guess).clone()
            }
        };
        let name = asset_name(path);
        let remark = Remark::error(Code::MissingTarget, Field::File, format!("{name} does not exist{detail}"), help);
        let mut problem = diagnose(self.plan, id, None, remark).with_target(name);
        problem.facts.is_harmless =
            matches!(cause, Some(Cause::AbsentMod(_) | Cause::LeftOutMod(_) | Cause::OnlyOn(_)));
        problem.facts.correction = correction;
        problem.cause = cause;
        problem
    }

    fn guess(&self, script: &File, path: &str) -> Guess {
        let guess = self.placed_later(path).or_else(|| self.routed_away(path)).or_else(|| self.not_json(path));
        let guess =
            guess.or_else(|| split_asset(path).and_then(|(domain, rest)| self.about_asset(script, domain, rest)));
        guess
            .or_else(|| self.other_case(path))
            .or_else(|| self.misspelt(path))
            .unwrap_or_else(|| Guess {
                detail: String::new(),
                help: "the patch is probably for another version of the game or of that mod; update one of them, correct `file`, or remove the patch".to_owned(),
                cause: None,
                correction: None,
            })
    }

    fn exists(&self, path: &str) -> bool {
        self.plan.assets.get(path).is_some()
    }

    fn placed_later(&self, path: &str) -> Option<Guess> {
        let owner = self.plan.owner(self.plan.assets.get(path)?);
        Some(Guess {
            detail: format!(" yet: it is a compatibility file of `{owner}`, and those arrive after the prepatches"),
            help: "move this patch from `prepatches` to `patches`".to_owned(),
            cause: None,
            correction: None,
        })
    }

    fn routed_away(&self, path: &str) -> Option<Guess> {
        let rerouted = self.plan.workspace.rerouted.iter().find(|rerouted| rerouted.from == path)?;
        let help = format!("see the rule at {}, or drop this patch file with another rule", rerouted.location);
        Some(because(
            format!("the rule {} {} it", rerouted.rule, if rerouted.to.is_some() { "moves" } else { "skips" }),
            help,
        ))
    }

    fn not_json(&self, path: &str) -> Option<Guess> {
        let help = "only .json files can be patched; narrow the wildcard or correct the name";
        self.exists(path.strip_suffix(".json")?)
            .then(|| because("the file of that name is no JSON file".to_owned(), help))
    }

    fn about_asset(&self, script: &File, domain: &str, rest: &str) -> Option<Guess> {
        let workspace = self.plan.workspace;
        let folder = rest.split('/').next()?;
        let home = split_asset(&script.path).map(|(home, _)| home);
        if let Some(category) = Category::named(folder, workspace.loader)
            && category.sides & workspace.pack.side.bit() == 0
        {
            let other = if workspace.pack.side == Side::Server { Side::Client } else { Side::Server };
            return Some(because(Cause::OnlyOn(other.to_string()), format!("add side: \"{other}\" to the patch")));
        }
        let in_game = asset_path("game", rest);
        if self.exists(&in_game) && home == Some(domain) {
            return Some(surely(&in_game, " A name with no domain is looked up in the patch file's own"));
        }
        if self.exists(&in_game) && matches!(domain, "survival" | "creative") {
            return Some(surely(&in_game, " All of the game's own files are in the domain `game`"));
        }
        let is_loaded = workspace.mods.iter().any(|found| found.id.eq_ignore_ascii_case(domain));
        let is_left_out =
            |problem: &Diagnostic| problem.severity == Severity::Error && problem.mod_id.as_deref() == Some(domain);
        if !is_loaded && workspace.problems.iter().any(is_left_out) {
            return Some(because(Cause::LeftOutMod(domain.to_owned()), format!("mend the error in `{domain}` first")));
        }
        if !is_loaded && home != Some(domain) && workspace.catalog.folder(&asset_path(domain, folder)).is_none() {
            let domains = workspace.catalog.subfolders("assets").iter().map(|folder| folder.name());
            let slip = nearest(domain, domains.filter(|other| *other != domain)).map(|other| asset_path(other, rest));
            let help = format!(
                "harmless if `{domain}` is optional; dependsOn: [{{ modid: \"{domain}\" }}] on the patch says so"
            );
            return Some(match slip.filter(|path| self.exists(path)) {
                Some(path) => meant(&path, ""),
                None => because(Cause::AbsentMod(domain.to_owned()), help),
            });
        }
        let elsewhere =
            ["game"].into_iter().chain(home).map(|domain| asset_path(domain, rest)).find(|path| self.exists(path));
        elsewhere.map(|path| meant(&path, "")).or_else(|| {
            let help = "start the path with a category such as blocktypes, itemtypes or recipes";
            Category::named(folder, workspace.loader)
                .is_none()
                .then(|| because(format!("`{folder}` is no asset category"), help))
        })
    }

    fn other_case(&self, path: &str) -> Option<Guess> {
        let (catalog, (folder, name)) = (&self.plan.workspace.catalog, split_name(path));
        let is_alike = |a: &str, b: &str| a.eq_ignore_ascii_case(b);
        let folder =
            folder.split('/').filter(|name| !name.is_empty()).try_fold(catalog.folder("")?, |parent, name| {
                catalog
                    .subfolder(parent, name)
                    .or_else(|| catalog.listing(parent).folders.iter().find(|folder| is_alike(folder.name(), name)))
            })?;
        let near = self.names.near(&folder.path, &catalog.listing(folder).files, name);
        let found = &near.into_iter().find(|file| is_alike(file.name(), name))?.path;
        if split_asset(path).is_none() {
            return Some(meant(found, ""));
        }
        let reason = " The game lower-cases `file`, so that file must be renamed to small letters";
        Some(Guess { cause: Some(Cause::ChangedFile(asset_name(path))), correction: None, ..meant(found, reason) })
    }

    fn moved(&self, path: &str) -> Option<Guess> {
        let (domain, rest) = split_asset(path)?;
        let category = asset_path(domain, rest.split('/').next()?) + "/";
        let name = split_name(path).1;
        let shared_start = |other: &str| other.bytes().zip(path.bytes()).take_while(|(a, b)| a == b).count();
        let namesakes =
            self.plan.assets.with_prefix(&category).into_iter().filter(|asset| split_name(asset.path).1 == name);
        namesakes.max_by_key(|asset| shared_start(asset.path)).map(|asset| meant(asset.path, ""))
    }

    fn misspelt(&self, path: &str) -> Option<Guess> {
        let (folder, name) = split_name(path);
        let files = self.plan.workspace.catalog.files_in(folder);
        let first = files.partition_point(|file| *file.path < *path).saturating_sub(NEIGHBOURS_SEARCHED / 2);
        let near = self.names.near(folder, files, name).into_iter();
        let siblings = near
            .chain(files[first..].iter().take(NEIGHBOURS_SEARCHED))
            .filter_map(|file| file.name().strip_suffix(".json"));
        let stem = nearest(name.strip_suffix(".json")?, siblings)?;
        Some(meant(&format!("{}.json", crate::pack::source::join(folder, stem)), ""))
    }
}
