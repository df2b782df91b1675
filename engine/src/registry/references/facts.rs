//! What is wrong with the references of some files, as data.

use bumpalo::Bump;

use crate::json::Step;
use crate::registry::{Class, Place};

/// The kinds of recipe that the game loads. Those that share a loader are in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RecipeKind {
    Cooking,
    Alloy,
    Grid,
    Smithing,
    Clayforming,
    Knapping,
    Barrel,
}

/// What the game wants a reference for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Usage {
    Ingredient(RecipeKind),
    Output(RecipeKind),
    ReturnedStack,
    CookedStack,
    Drop,
    Smelting,
    Grinding,
    Crushing,
    Eating,
    Transition,
    Creative,
    Harvest,
    Trade,
    TradeFile,
    RandomLoot,
    Panning,
    BakesInto,
    BakedFrom,
    Liquid,
    Pressing,
    Distilling,
    Firing,
    Fodder,
    BlockPatch,
    /// A block patch's code with `*` or `{rocktype}`, which the game passes over in silence.
    BlockPatchPattern,
    DepositHost,
    Deposit,
    Tree,
    Stratum,
    Landform,
    StructureFile,
    StructureBlock,
    Schematic,
    /// No structure names the schematic, so only a mod's code can load it.
    LooseSchematic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wanted {
    Code(Class),
    BlockOrItem,
    Landform,
    Asset,
}

/// How a reference says whether it means a block or an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClassField<'a> {
    /// It has no choice.
    Fixed,
    /// A stack with no `type`, which makes it a block.
    Absent,
    Written(Place<'a>),
}

/// The registered code whose states went into a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    pub type_index: u32,
    pub variant: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unknown {
    pub code: String,
    /// `None` if the reference has no placeholder.
    pub source: Option<Source>,
}

/// One place whose text names things that do not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss<'a> {
    pub place: Place<'a>,
    pub written: String,
    pub usage: Usage,
    pub wanted: Wanted,
    pub class_field: ClassField<'a>,
    pub unknown: Vec<Unknown>,
    /// For other variants the same text names something that exists.
    pub is_partial: bool,
}

/// A reference to a file, which the caller must look for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link<'a> {
    pub place: Place<'a>,
    pub written: String,
    pub usage: Usage,
    /// An asset's name, or the start of one and `*`.
    pub asset: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RecipeProblem {
    WrongKind {
        field: &'static str,
        expected: &'static str,
    },
    NotAnObject,
    ListOfAlloys,
    MissingField(&'static str),
    PatternLength {
        width: i64,
        height: i64,
        length: usize,
    },
    UnknownLetter(char),
    RaggedPattern,
    OversizedPattern {
        most_layers: usize,
    },
    /// A wildcard that the recipe expands over matches no code, or none that its lists allow.
    NoCopies {
        class: Class,
        pattern: String,
        is_filtered: bool,
    },
    /// A wildcard that the game tries only at crafting matches no code.
    NeverMatches {
        class: Class,
        pattern: String,
    },
    /// No ingredient gives a value to this placeholder of the output.
    Unfilled(String),
    TooManyCopies,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecipeFault<'a> {
    pub place: Place<'a>,
    pub kind: RecipeKind,
    pub problem: RecipeProblem,
    /// The game's loader throws, and loses every later recipe.
    pub aborts: bool,
    /// For a wildcard that matches no code, what a cure needs to know of it.
    pub wildcard: Option<Miss<'a>>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Facts<'a> {
    pub misses: Vec<Miss<'a>>,
    pub faults: Vec<RecipeFault<'a>>,
    pub links: Vec<Link<'a>>,
}

impl Facts<'_> {
    pub fn append(&mut self, mut other: Self) {
        self.misses.append(&mut other.misses);
        self.faults.append(&mut other.faults);
        self.links.append(&mut other.links);
    }

    /// Leaves one miss for each place, in a fixed order. Types that inherit a place, or choose it by several ways, each
    /// report it.
    pub fn merge_places(&mut self) {
        self.misses.sort_by(|a, b| (&a.place, a.usage, a.wanted).cmp(&(&b.place, b.usage, b.wanted)));
        self.misses.dedup_by(|later, kept| {
            let is_same = (&later.place, later.usage, later.wanted) == (&kept.place, kept.usage, kept.wanted);
            if is_same {
                kept.unknown.append(&mut later.unknown);
                kept.is_partial |= later.is_partial;
            }
            is_same
        });
        for miss in &mut self.misses {
            miss.unknown.sort();
            miss.unknown.dedup_by(|later, kept| later.code == kept.code);
        }
    }
}

impl<'a> Link<'a> {
    /// What to report if there is no such file.
    pub fn into_miss(self) -> Miss<'a> {
        Miss {
            place: self.place,
            written: self.written,
            usage: self.usage,
            wanted: Wanted::Asset,
            class_field: ClassField::Fixed,
            unknown: vec![Unknown { code: self.asset, source: None }],
            is_partial: false,
        }
    }
}

/// Copies a place out of a job's memory, so that the job's tree can be dropped.
pub(super) fn keep<'k>(place: &Place, arena: &'k Bump) -> Place<'k> {
    let keep_step = |step: &Step| match *step {
        Step::Key(key) => Step::Key(&*arena.alloc_str(key)),
        Step::Index(index) => Step::Index(index),
    };
    Place { asset: arena.alloc_str(place.asset), steps: place.steps.iter().map(keep_step).collect() }
}
