//! Which rules apply to a board, and how they add up. The batch kernels follow the same order of additions.

use std::sync::Arc;

use super::board::{Board, Entity, Place, Side, Word, Zone};
use super::config::weight::{FEATURES, Feature, Measure, PerWeight, Weight, per_weight, sign_of};
use super::config::{Configs, Hook, RuleList};
use super::language::finite;
use super::plain::{Action, Scene};

/// The zones whose entities run `OnBoardBonus`.
pub const IN_PLAY: [Zone; 5] = [Zone::Hero, Zone::HeroPower, Zone::HeroWeapon, Zone::Minions, Zone::Locations];

/// The rule lists that a program uses. Their indexes name them everywhere else.
pub type Lists = Vec<Arc<RuleList>>;

/// The list of each card, for one hook.
#[derive(Default)]
pub struct CardIndex {
    /// By word number.
    lists: Vec<Option<u32>>,
}

impl CardIndex {
    pub fn new(configs: &Configs, hook: Hook, lists: &mut Lists) -> Self {
        let mut index = Self::default();
        for list in configs.lists().filter(|list| list.key == hook.name() && !list.rules.is_empty()) {
            let card = list.card.0 as usize;
            index.lists.resize(index.lists.len().max(card + 1), None);
            index.lists[card] = Some(lists.len() as u32);
            lists.push(Arc::clone(list));
        }
        index
    }

    #[inline]
    pub fn list_of(&self, card: Word) -> Option<usize> {
        self.lists.get(card.0 as usize).copied().flatten().map(|list| list as usize)
    }

    pub fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    /// The list of the board's acting card, and the board as that card sees it.
    #[inline]
    pub fn acting<'a>(&self, board: &'a Board) -> Option<(usize, Scene<'a>)> {
        let (viewpoint, entity) = board.acting()?;
        Some((self.list_of(entity.card())?, Scene { viewpoint, ..Scene::of(board) }))
    }
}

/// The lists that have a part in the board value.
pub struct Valuation {
    on_board: CardIndex,
    in_hand: CardIndex,
    pub weight_lists: PerWeight<Option<usize>>,
    /// The weights that are the same on every board.
    pub fixed_weights: PerWeight<Option<f64>>,
}

impl Valuation {
    pub fn new(configs: &Configs, lists: &mut Lists) -> Self {
        let weight_lists = per_weight(|side, weight| {
            let list = configs.lists().find(|list| Weight::from_key(&list.key) == Some((side, weight)));
            lists.push(Arc::clone(list.filter(|list| !list.rules.is_empty())?));
            Some(lists.len() - 1)
        });
        let fixed_weights = per_weight(|side, weight| match weight_lists[side as usize][weight as usize] {
            None => Some(weight.default_for(side)),
            Some(list) => {
                let first = &lists[list].rules[0];
                first.condition.tree.constant().filter(|&holds| holds != 0.0).and(first.value.tree.constant())
            }
        });
        let on_board = CardIndex::new(configs, Hook::OnBoard, lists);
        Self { on_board, in_hand: CardIndex::new(configs, Hook::InHand, lists), weight_lists, fixed_weights }
    }

    /// The places whose entities may run a hook, with that hook's cards.
    pub fn hosts(&self) -> impl Iterator<Item = (Place, &CardIndex)> {
        let zones = IN_PLAY.map(|zone| (zone, &self.on_board)).into_iter().chain([(Zone::Hand, &self.in_hand)]);
        let used = zones.filter(|(_, cards)| !cards.is_empty());
        used.flat_map(|(zone, cards)| Side::ALL.iter().map(move |&side| (Place { side, zone }, cards)))
    }

    /// Calls `visit` for each entity that has rules: its place, its index there, its list and its view of the board.
    pub fn for_each_hook(&self, board: &Board, mut visit: impl FnMut(Place, usize, usize, Scene)) {
        self.hosts().for_each(|(place, cards)| {
            for (index, entity) in board.at(place).iter().enumerate() {
                if let Some(list) = cards.list_of(entity.card()) {
                    visit(place, index, list, Scene { board, viewpoint: place.side, action: Action::Only(entity) });
                }
            }
        });
    }

    /// The board as the rules of weights see it.
    pub fn weight_scene(board: &Board) -> Scene<'_> {
        Scene { action: Action::Nothing, ..Scene::of(board) }
    }

    /// A feature's weight on this board, with its sign.
    #[inline]
    pub fn factor(&self, lists: &Lists, board: &Board, side: Side, feature: Feature) -> f64 {
        let s = side as usize;
        let w = feature.weight as usize;
        let weight = self.fixed_weights[s][w].unwrap_or_else(|| {
            let matched = self.weight_lists[s][w].and_then(|list| Self::weight_scene(board).first_match(&lists[list]));
            matched.map_or(feature.weight.default_for(side), |(_, value)| value)
        });
        feature.sign(side) * weight
    }

    pub fn value(&self, lists: &Lists, board: &Board) -> f64 {
        let mut total = board.bonus();
        for &side in Side::ALL {
            for feature in FEATURES {
                let amount = measure(feature.measure, board, side, board.zone(side, feature.zone));
                if amount != 0.0 {
                    total = finite(total + finite(self.factor(lists, board, side, feature) * amount));
                }
            }
        }
        self.for_each_hook(board, |place, _, list, scene| {
            if let Some((_, bonus)) = scene.first_match(&lists[list]) {
                total = finite(total + sign_of(place.side) * bonus);
            }
        });
        total
    }
}

/// The total of a measure over some of a side's entities.
#[inline]
pub fn measure(measure: Measure, board: &Board, side: Side, entities: &[Entity]) -> f64 {
    match measure {
        Measure::One => entities.len() as f64,
        Measure::Flag(flag) => entities.iter().filter(|entity| entity.has(flag)).count() as f64,
        Measure::Stat(stat) => entities.iter().map(|entity| i64::from(entity.stat(stat))).sum::<i64>() as f64,
        Measure::Positive(stat) => entities.len() as f64 * f64::from(board.side_stat(side, stat).max(0)),
    }
}
