//! The moments at which a card's rules are consulted.

use std::str::FromStr;

use crate::cards::board::Zone;

use crate::cards::board::names::named;
use crate::diagnostic::{Code, Diagnostic, Error, nearest};

named! {
    /// A list of rules in a card's config. The caller picks the moment; every hook is evaluated the same way.
    #[non_exhaustive]
    Hook {
        /// Part of the board value, for each card in hand.
        InHand = "InHandBonus",
        /// Part of the board value, for each entity in play.
        OnBoard = "OnBoardBonus",
        BeforePlayCard = "BeforePlayCardBonus",
        BeforeBattlecryTarget = "BeforeBattlecryTargetBonus",
        BeforeUseHeroPower = "BeforeUseHeroPowerBonus",
        BeforePhysicalAttack = "BeforePhysicalAttackBonus",
        BeforeOverkilled = "BeforeOverkilledBonus",
        BeforeEndTurn = "BeforeEndTurnBonus",
        OnDiscoverCard = "OnDiscoverCardBonus",
        OnChooseOneCard = "OnChooseOneCardBonus",
        OnAdaptCard = "OnAdaptCardBonus",
        BeforeUpgradeCard = "BeforeUpgradeCardBonus",
        InHandPlayPriority = "InHandPlayPriority",
        OnBoardPlayPriority = "OnBoardPlayPriority",
    }
}

impl FromStr for Hook {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::from_name(name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|hook| hook.name()).collect();
            let meant =
                nearest(name, names.iter().copied()).or_else(|| nearest(&format!("{name}Bonus"), names.clone()));
            let help = meant.map_or_else(
                || format!("the hooks are {}", names.join(", ")),
                |meant| format!("did you mean `{meant}`?"),
            );
            Diagnostic::error(Code::UnknownHook, format!("`{name}` is not a hook")).with_help(help).into()
        })
    }
}

impl Hook {
    /// Whether its boards have a `self`, a `target` or a `discover`, whichever `zone` is.
    pub(crate) fn supplies(self, zone: Zone) -> bool {
        match zone {
            Zone::Target => matches!(
                self,
                Self::BeforePlayCard
                    | Self::BeforeBattlecryTarget
                    | Self::BeforeUseHeroPower
                    | Self::BeforePhysicalAttack
            ),
            Zone::Discover => matches!(self, Self::OnDiscoverCard | Self::OnAdaptCard),
            _ => true,
        }
    }
}
