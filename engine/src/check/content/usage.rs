//! What the player sees when each kind of reference fails.

use crate::registry::references::{RecipeKind, Usage};

/// How much a failure costs the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// Something that could be made, found or done is gone.
    Real,
    /// One choice of many is gone, or something looks wrong.
    Slight,
    /// The thing itself does not exist, so nobody misses it here.
    None,
}

pub struct Consequence {
    /// The subject of "… names".
    pub subject: String,
    /// Follows "so".
    pub effect: &'static str,
    pub loss: Loss,
}

/// `is_partial` means that the reference works for other variants.
pub fn consequence(usage: Usage, is_partial: bool) -> Consequence {
    use Loss::{None, Real, Slight};
    let dropped = if is_partial { "those variants cannot be crafted" } else { "the game drops the recipe" };
    let (subject, effect, loss) = match usage {
        Usage::Ingredient(RecipeKind::Cooking) => ("ingredient", "the game takes it off the list", None),
        Usage::Output(RecipeKind::Cooking) => ("result", "the pot cannot make it", Real),
        Usage::Ingredient(RecipeKind::Alloy) => ("ingredient", "the alloy cannot be made", Real),
        Usage::Output(RecipeKind::Alloy) => ("output", "the alloy cannot be made", Real),
        Usage::Ingredient(_) => ("ingredient", dropped, Real),
        Usage::Output(_) if is_partial => ("output", "the game drops the recipe for those variants", None),
        Usage::Output(_) => ("output", dropped, Real),
        Usage::ReturnedStack => ("the returned stack", "crafting gives nothing back", Slight),
        Usage::CookedStack => ("the cooked stack", "the ingredient stays raw in the meal", Slight),
        Usage::Drop => ("the drop", "it never drops", Real),
        Usage::Smelting => ("the smelted stack", "heating makes nothing", Real),
        Usage::Grinding => ("the ground stack", "the quern makes nothing", Real),
        Usage::Crushing => ("the crushed stack", "the pulverizer makes nothing", Real),
        Usage::Eating => ("the eaten stack", "nothing is left after eating", Slight),
        Usage::Transition => ("the transition", "it never spoils, dries or cures into that", Real),
        Usage::Creative => ("the creative stack", "the creative inventory lacks it", Slight),
        Usage::Harvest => ("the harvest", "harvesting does not give it", Real),
        Usage::Trade => ("the trade list", "the trader never deals in it", Slight),
        Usage::TradeFile => ("the trader", "the trader has no goods", Real),
        Usage::RandomLoot => ("the loot table", "that draw gives nothing", Slight),
        Usage::Panning => ("the panning table", "panning never finds it", Slight),
        Usage::BakesInto => ("the baking result", "the oven never finishes it", Real),
        Usage::BakedFrom => ("`initialCode`", "its handbook page can crash the client", Real),
        Usage::Liquid => ("the liquid", "filling or spilling it fails", Real),
        Usage::Pressing => ("the pressing result", "the fruit press does not make it", Real),
        Usage::Distilling => ("the distilled stack", "the still makes nothing", Real),
        Usage::Firing => ("the firing result", "firing makes nothing", Real),
        Usage::Fodder => ("the trough's food", "the trough does not take it", Slight),
        Usage::BlockPatch => ("the block patch", "it never grows in the world", Real),
        Usage::BlockPatchPattern if is_partial => ("the block patch", "it has nothing to place on those rocks", Slight),
        Usage::BlockPatchPattern => ("the block patch", "it never grows in the world", Slight),
        Usage::DepositHost => ("the deposit's host rock", "the deposit never forms", Real),
        Usage::Deposit if is_partial => ("the deposit", "it is not placed in those rocks", Real),
        Usage::Deposit => ("the deposit", "it is never placed", Real),
        Usage::Tree => ("the tree", "it grows without that part", Real),
        Usage::Stratum => ("the rock layer", "it is generated as air", Real),
        Usage::Landform => ("the story structure", "world generation throws an error at the start", Real),
        Usage::StructureFile => ("the structure", "that schematic is never built", Real),
        Usage::StructureBlock => ("the structure", "world generation throws an error at the start", Real),
        Usage::Schematic => ("the schematic", "it is built with air or unknown items there", Slight),
        Usage::LooseSchematic => ("the schematic", "it has gaps if a mod's code builds it; no structure does", Slight),
    };
    let subject = match usage {
        Usage::Ingredient(kind) | Usage::Output(kind) => format!("the {} recipe's {subject}", kind.name()),
        _ => subject.to_owned(),
    };
    Consequence { subject, effect, loss }
}

/// Whether the game resolves it for every block, item or recipe as it starts, and logs each failure.
pub fn is_resolved_at_start(usage: Usage) -> bool {
    use Usage::*;
    matches!(usage, Ingredient(_) | Output(_) | ReturnedStack | CookedStack | Drop | Creative)
        || matches!(usage, Smelting | Grinding | Crushing | Eating | Transition)
}
