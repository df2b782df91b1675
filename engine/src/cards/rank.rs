//! Tries each choice that a board offers, and orders the choices by their bonus.

use serde::Serialize;

use super::board::{Board, Entity, Flag, Side, Stat, Zone};
use super::config::{Configs, Hook};
use super::evaluator::Evaluator;
use super::explain::{card_of, reference};
use super::program::Program;
use super::scoring::IN_PLAY;
use crate::diagnostic::{Code, Diagnostic, Result};

/// The ids of all adaptations start so.
const ADAPTATION: &str = "UNG_999T";

/// The choices of one hook on one board.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The hook's name.
    pub hook: &'static str,
    /// The acting card, if the choices are its targets or options.
    pub card: Option<String>,
    /// The highest bonus first. Equals keep the order of the board.
    pub choices: Vec<Choice>,
}

/// A target, an option, or a card to act with.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The entity, as a board line would refer to it: `opp.minions.2`. `None` stands for no target.
    pub entity: Option<String>,
    /// Its card id, if it has one.
    pub card: Option<String>,
    /// The hook's bonus with this choice.
    pub bonus: f64,
    /// The index of the rule that matched.
    pub rule: Option<u32>,
    /// That rule's condition, as written.
    pub condition: Option<String>,
}

/// Ranks the choices of boards. Threads may share one.
#[derive(Clone, Debug)]
pub struct Ranker {
    programs: Vec<(Hook, Program)>,
    /// No hook was named, so each board gets those that suit it.
    picks_hooks: bool,
}

/// What an entity is tried as, and the entity with its place unless the choice is none.
type Candidate<'b> = (Zone, Option<(Side, &'b Entity, String)>);

impl Ranker {
    /// Ranks for one hook. With none, it ranks the targets of what each board's `self` does, and then my hand.
    ///
    /// # Errors
    /// If the hook offers no choice.
    pub fn new(configs: &Configs, hook: Option<Hook>) -> Result<Self> {
        let has_choices =
            |hook: &Hook| hook.supplies(Zone::Target) || hook.supplies(Zone::Discover) || Self::orders_cards(*hook);
        let hooks = match hook {
            Some(hook) if !has_choices(&hook) => {
                let message = format!("{hook} has no targets or cards to rank");
                return Err(Diagnostic::error(Code::UnknownHook, message).with_help("score it without ranking").into());
            }
            Some(hook) => vec![hook],
            None => Hook::ALL.iter().copied().filter(has_choices).collect(),
        };
        let mut programs = Vec::from_iter(hooks.into_iter().map(|hook| (hook, Program::hook(configs, hook))));
        programs.sort_by_key(|(hook, _)| !hook.supplies(Zone::Target));
        Ok(Self { programs, picks_hooks: hook.is_none() })
    }

    /// Whether a hook's choices are my cards, rather than what the board's `self` is aimed at.
    pub fn orders_cards(hook: Hook) -> bool {
        !acting_zones(hook).is_empty()
    }

    /// One ranking for each hook that has a choice on this board. A hero's attack is ranked for its weapon too.
    pub fn rank(&self, board: &Board) -> Vec<Ranking> {
        let programs = self.programs.iter().filter(|(hook, _)| !self.picks_hooks || suits(*hook, board));
        let mut rankings = Vec::new();
        for (hook, program) in programs {
            rankings.extend(ranking(*hook, program, board));
            if *hook == Hook::BeforePhysicalAttack {
                rankings.extend(with_weapon_acting(board).and_then(|board| ranking(*hook, program, &board)));
            }
        }
        rankings
    }
}

/// The game's log names the hero as the attacker, but authors put such rules in the weapon's file.
fn with_weapon_acting(board: &Board) -> Option<Board> {
    let (side, _) = board.acting().filter(|(side, acting)| board.zone(*side, Zone::Hero).contains(acting))?;
    let mut armed = board.clone();
    armed.add(side, Zone::Acting, board.zone(side, Zone::HeroWeapon).first()?.clone());
    Some(armed)
}

fn ranking(hook: Hook, program: &Program, board: &Board) -> Option<Ranking> {
    let ranks_cards = Ranker::orders_cards(hook);
    let candidates = match board.acting() {
        _ if ranks_cards => own_cards(hook, board),
        None => return None,
        Some(_) if hook.supplies(Zone::Discover) => options(board),
        Some((side, acting)) if hook == Hook::BeforePhysicalAttack => attack_targets(board, side, acting),
        Some((side, _)) => play_targets(hook, board, side),
    };
    let mut evaluator = Evaluator::new(program);
    let mut tried = board.clone();
    let mut choices = Vec::new();
    for (role, candidate) in candidates {
        for zone in [Zone::Target, Zone::Discover].into_iter().filter(|&zone| ranks_cards || zone == role) {
            Side::ALL.iter().for_each(|&side| tried.clear(side, zone));
        }
        if let Some((side, entity, _)) = &candidate {
            tried.add(*side, role, Entity::clone(entity));
        }
        let answer = evaluator.board(&tried);
        let last_tried = || program.explain(&tried).lists.pop()?.rules.pop();
        choices.push(Choice {
            card: candidate.as_ref().and_then(|(_, entity, _)| card_of(entity)),
            entity: candidate.map(|(_, _, name)| name),
            bonus: answer.values[0],
            rule: answer.rule,
            condition: answer.rule.and_then(|_| last_tried()).map(|rule| rule.condition.text),
        });
    }
    choices.sort_by(|a, b| b.bonus.total_cmp(&a.bonus));
    let card = board.acting().filter(|_| !ranks_cards).and_then(|(_, acting)| card_of(acting));
    (!choices.is_empty()).then(|| Ranking { hook: hook.name(), card, choices })
}

/// The zones whose entities a hook orders.
fn acting_zones(hook: Hook) -> &'static [Zone] {
    match hook {
        Hook::InHand | Hook::InHandPlayPriority => &[Zone::Hand],
        Hook::OnBoard | Hook::OnBoardPlayPriority => &IN_PLAY,
        _ => &[],
    }
}

/// Judges by where the acting card is. It is a copy, so with one twin in hand and one in play, both actions suit.
fn suits(hook: Hook, board: &Board) -> bool {
    let is_in = |zone| board.acting().is_some_and(|(side, acting)| board.zone(side, zone).contains(acting));
    let has_battlecry = board.acting().is_some_and(|(_, acting)| acting.has(Flag::Battlecry));
    match hook {
        Hook::InHandPlayPriority => true,
        Hook::OnDiscoverCard => has(board, Zone::Discover) && !offers_adaptations(board),
        Hook::OnAdaptCard => offers_adaptations(board),
        _ if has(board, Zone::Discover) => false,
        Hook::BeforePlayCard => is_in(Zone::Hand),
        Hook::BeforeBattlecryTarget => is_in(Zone::Hand) && has_battlecry && has(board, Zone::Target),
        Hook::BeforeUseHeroPower => is_in(Zone::HeroPower),
        Hook::BeforePhysicalAttack => [Zone::Minions, Zone::Hero, Zone::HeroWeapon].into_iter().any(is_in),
        _ => false,
    }
}

fn offers_adaptations(board: &Board) -> bool {
    let mut options = Side::ALL.iter().flat_map(|&side| board.zone(side, Zone::Discover));
    options.any(|option| option.card().as_str().to_ascii_uppercase().starts_with(ADAPTATION))
}

fn has(board: &Board, zone: Zone) -> bool {
    Side::ALL.iter().any(|&side| !board.zone(side, zone).is_empty())
}

fn entities(board: &Board, side: Side, zone: Zone) -> impl Iterator<Item = (Side, &Entity, String)> {
    board.zone(side, zone).iter().enumerate().map(move |(index, entity)| (side, entity, reference(side, zone, index)))
}

fn own_cards(hook: Hook, board: &Board) -> Vec<Candidate<'_>> {
    let cards = acting_zones(hook).iter().flat_map(|&zone| entities(board, Side::My, zone));
    cards.map(|card| (Zone::Acting, Some(card))).collect()
}

fn options(board: &Board) -> Vec<Candidate<'_>> {
    let options = Side::ALL.iter().flat_map(|&side| entities(board, side, Zone::Discover));
    options.map(|option| (Zone::Discover, Some(option))).collect()
}

/// The hero and minions of `side` that an enemy can aim at.
fn exposed(board: &Board, side: Side) -> impl Iterator<Item = (Side, &Entity, String)> {
    characters(board, side).filter(|(_, entity, _)| !entity.has(Flag::Stealthed) && !entity.has(Flag::Immune))
}

fn characters(board: &Board, side: Side) -> impl Iterator<Item = (Side, &Entity, String)> {
    entities(board, side, Zone::Hero).chain(entities(board, side, Zone::Minions))
}

fn attack_targets<'b>(board: &'b Board, side: Side, attacker: &Entity) -> Vec<Candidate<'b>> {
    let must_hit_taunt = exposed(board, side.other()).any(|(_, entity, _)| entity.has(Flag::Taunt));
    let is_rushing =
        attacker.has(Flag::Rush) && !attacker.has(Flag::Charge) && attacker.stat(Stat::PlayedTurn) == board.turn();
    let is_legal =
        |target: &Entity| (!must_hit_taunt || target.has(Flag::Taunt)) && !(is_rushing && target.has(Flag::Hero));
    let targets = exposed(board, side.other()).filter(|(_, target, _)| is_legal(target));
    targets.map(|target| (Zone::Target, Some(target))).collect()
}

/// Only the card's text says whether it takes a target, so no target is a choice too unless the board names one.
fn play_targets(hook: Hook, board: &Board, side: Side) -> Vec<Candidate<'_>> {
    let none = (hook != Hook::BeforeBattlecryTarget && !has(board, Zone::Target)).then_some(None);
    let targets = exposed(board, side.other()).chain(characters(board, side)).map(Some);
    none.into_iter().chain(targets).map(|target| (Zone::Target, target)).collect()
}
