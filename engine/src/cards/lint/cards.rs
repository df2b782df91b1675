//! What the game's list of cards shows: unknown ids, hooks that never run, and missed reprints.

use std::collections::BTreeSet;
use std::ops::Range;

use super::defs::{Card, CardDefs, CardType};
use crate::cards::board::Zone;
use crate::cards::config::{ConfigFile, FileKind, Hook, Written};
use crate::cards::language::{Filter, WordField, words};
use crate::diagnostic::{Code, Diagnostic, SourceText};

/// Unknown ids of one file for which the nearest real one is looked for, which reads every id.
const IDS_SEARCHED: usize = 20;
const IDS_SHOWN: usize = 4;

/// `configured` holds the id of every file of the profile, in upper case.
pub fn mistakes(file: &ConfigFile, defs: &CardDefs, configured: &BTreeSet<String>) -> Vec<Diagnostic> {
    let source = SourceText::new(&file.text);
    let mut check = Check { file, source, defs, found: Vec::new(), unnamed: BTreeSet::new(), first_unnamed: None };
    if file.kind == FileKind::Card
        && let Some(span) = &file.id_span
        && let Some(card) = check.card(&file.id, span.clone())
    {
        check.hooks(card);
        check.reprints(card, span.clone(), configured);
    }
    for rule in file.lists.iter().flat_map(|list| &list.rules) {
        for written in rule.condition.iter().chain(&rule.value) {
            check.filters(written);
        }
        if let Some(subject) = &rule.subject {
            let ids = words(&subject.text, &(0..subject.text.len()));
            check.list(ids.map(|(id, span)| (id, subject.offsets.in_source(span))), None);
        }
    }
    check.finish()
}

struct Check<'a> {
    file: &'a ConfigFile,
    source: SourceText<'a>,
    defs: &'a CardDefs,
    found: Vec<Diagnostic>,
    /// Prints that a list of ids lacks, though it has another print of the card.
    unnamed: BTreeSet<&'a str>,
    first_unnamed: Option<Range<usize>>,
}

impl<'a> Check<'a> {
    fn report(&mut self, diagnostic: Diagnostic, help: impl Into<String>, span: Range<usize>) {
        self.found.push(diagnostic.with_help(help).at(self.source.locate(&self.file.path, span)));
    }

    fn card(&mut self, id: &str, span: Range<usize>) -> Option<&'a Card> {
        let card = self.defs.get(id);
        if card.is_none() {
            let help = match (self.found.len() < IDS_SEARCHED).then(|| self.defs.nearest(id)).flatten() {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "check the id; if the card is new, use a newer CardDefs.xml".to_owned(),
            };
            self.report(Diagnostic::warning(Code::UnknownCard, format!("no card has the id `{id}`")), help, span);
        }
        card
    }

    fn hooks(&mut self, card: &Card) {
        let Some(kind) = card.kind else { return };
        for list in self.file.lists.iter().filter(|list| !list.rules.is_empty()) {
            if let Some(hook) = Hook::from_name(&list.key).filter(|&hook| !runs(kind, hook)) {
                let help = match (kind, hook) {
                    (CardType::Enchantment, _) => "move the rules to the file of the card that gives it".to_owned(),
                    (_, Hook::BeforeUseHeroPower) => "move the rules to the hero power's own file".to_owned(),
                    (CardType::HeroPower, Hook::BeforePhysicalAttack) => "move the rules to the hero's file".to_owned(),
                    (CardType::HeroPower, _) => format!("for using it write `{}`", Hook::BeforeUseHeroPower),
                    _ => format!("for playing it, with or without a target, write `{}`", Hook::BeforePlayCard),
                };
                let message = format!("{} is {kind}, which never runs {hook}", card.id);
                self.report(Diagnostic::warning(Code::HookNeverRuns, message), help, list.key_span.clone());
            }
        }
    }

    fn reprints(&mut self, card: &Card, span: Range<usize>, configured: &BTreeSet<String>) {
        let prints = self.defs.other_prints(card).map(|other| other.id.as_str());
        let missed = Vec::from_iter(prints.filter(|id| !configured.contains(&id.to_ascii_uppercase())));
        if !missed.is_empty() && self.file.lists.iter().any(|list| !list.rules.is_empty()) {
            let message = format!("the game also has this card as {}, which this config misses", missed.join(" and "));
            let files = Vec::from_iter(missed.iter().map(|id| format!("{id}.json"))).join(" and ");
            let help = format!("copy the file to {files}, and change the GameCardId there");
            self.report(Diagnostic::warning(Code::MissedReprint, message), help, span);
        }
    }

    fn filters(&mut self, written: &Written) {
        for call in written.expression.tree.leaves() {
            for (filter, span) in call.filters.iter().zip(&call.filter_spans) {
                if let Filter::AnyWord { field: WordField::CardId, wanted, .. } = filter {
                    let ids = words(&written.expression.text, span).skip(1);
                    let ids = ids.map(|(id, span)| (id, written.offsets.in_source(span)));
                    self.list(ids, wanted.then_some(call.collection.zone));
                }
            }
        }
    }

    /// `zone` is where the cards are looked for.
    fn list<'t>(&mut self, ids: impl Iterator<Item = (&'t str, Range<usize>)>, zone: Option<Zone>) {
        let cards = Vec::from_iter(ids.filter_map(|(id, span)| Some((self.card(id, span.clone())?, span))));
        let named = BTreeSet::from_iter(cards.iter().map(|(card, _)| card.id.as_str()));
        for (card, span) in cards {
            if let Some((zone, kind)) = zone.zip(card.kind).filter(|&(zone, kind)| !holds(zone, kind)) {
                let message = format!("{} is {kind}, so it is never in `{zone}`", card.id);
                let help = match kind {
                    CardType::Enchantment => "no collection holds enchantments: name the card itself",
                    _ => "check the id, or ask another collection, such as `hand` or `played`",
                };
                self.report(Diagnostic::warning(Code::NeverHolds, message), help, span);
                continue;
            }
            for other in self.defs.other_prints(card).filter(|other| !named.contains(other.id.as_str())) {
                self.unnamed.insert(&other.id);
                self.first_unnamed.get_or_insert(span.clone());
            }
        }
    }

    /// Old lists lack reprints by the dozen, so a file gets one note for them all.
    fn finish(mut self) -> Vec<Diagnostic> {
        if let Some(span) = self.first_unnamed.take() {
            let mut ids = Vec::from_iter(self.unnamed.iter().copied().take(IDS_SHOWN)).join(", ");
            if self.unnamed.len() > IDS_SHOWN {
                ids += &format!(" and {} more", self.unnamed.len() - IDS_SHOWN);
            }
            let note =
                Diagnostic::note(Code::MissedReprint, format!("this file names cards but not their reprints: {ids}"));
            self.report(note, "an id matches only itself: add the reprints that you can meet", span);
        }
        self.found
    }
}

fn runs(kind: CardType, hook: Hook) -> bool {
    use CardType::{Enchantment, Hero, HeroPower, Minion, Spell, Weapon};
    match hook {
        _ if kind == Enchantment => false,
        Hook::InHand | Hook::InHandPlayPriority | Hook::BeforePlayCard => kind != HeroPower,
        Hook::OnBoard | Hook::OnBoardPlayPriority => kind != Spell,
        Hook::BeforeBattlecryTarget | Hook::BeforePhysicalAttack => matches!(kind, Minion | Hero | Weapon),
        Hook::BeforeUseHeroPower => kind == HeroPower,
        Hook::BeforeOverkilled => kind == Minion,
        _ => true,
    }
}

fn holds(zone: Zone, kind: CardType) -> bool {
    match zone {
        Zone::Hero => kind == CardType::Hero,
        Zone::HeroPower => kind == CardType::HeroPower,
        Zone::HeroWeapon => kind == CardType::Weapon,
        Zone::Minions => kind == CardType::Minion,
        Zone::Locations => kind == CardType::Location,
        Zone::Secret => kind == CardType::Spell,
        // The game offers some choices as enchantments.
        Zone::Discover => true,
        _ => kind != CardType::Enchantment,
    }
}
