//! The game's list of cards.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::diagnostic::{Code, Diagnostic, Location, Result, display_path};
use crate::json::decode_stream;

/// The `enumID`s of the tags that hold a card's type and name.
const TYPE_TAG: &str = "202";
const NAME_TAG: &str = "185";
/// The Core and Classic sets give an old card a new id with one of these in front.
const REPRINT_PREFIXES: [&str; 2] = ["CORE_", "VAN_"];

/// The id, type and name of every card, from the game's `CardDefs.xml`.
#[derive(Clone, Debug)]
pub struct CardDefs {
    /// By id in upper case.
    cards: BTreeMap<String, Card>,
}

#[derive(Clone, Debug)]
pub(super) struct Card {
    pub id: String,
    /// In English, without the characters that XML escapes.
    name: String,
    /// `None` for the types of other game modes.
    pub kind: Option<CardType>,
}

/// The numbers are the game's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::FromRepr)]
pub(super) enum CardType {
    #[strum(to_string = "a hero")]
    Hero = 3,
    #[strum(to_string = "a minion")]
    Minion = 4,
    #[strum(to_string = "a spell")]
    Spell = 5,
    #[strum(to_string = "an enchantment")]
    Enchantment = 6,
    #[strum(to_string = "a weapon")]
    Weapon = 7,
    #[strum(to_string = "a hero power")]
    HeroPower = 10,
    #[strum(to_string = "a location")]
    Location = 39,
}

impl CardDefs {
    /// Reads the file as a stream.
    ///
    /// # Errors
    /// If it cannot be read, is not whole XML, or holds no cards.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?;
        let text = decode_stream(file);
        let cards = read(BufReader::with_capacity(1 << 16, text)).map_err(|reason| {
            Diagnostic::error(Code::BadCardDefs, format!("cannot read the cards from this file: {reason}"))
                .at(Location::file(display_path(path)))
                .with_help("give a whole CardDefs.xml, such as the one in HearthSim's hsdata")
        })?;
        Ok(Self { cards: cards.into_iter().map(|card| (card.id.to_ascii_uppercase(), card)).collect() })
    }

    pub(super) fn get(&self, id: &str) -> Option<&Card> {
        self.cards.get(&id.to_ascii_uppercase())
    }

    /// The id that an unknown one was probably meant to be.
    pub(super) fn nearest(&self, id: &str) -> Option<&str> {
        // Ids lie so close together that only one slip in the set's letters is worth suggesting.
        let id = id.to_ascii_uppercase();
        let (set, number) = id.rsplit_once('_')?;
        let is_near = |key: &str| {
            key.rsplit_once('_').is_some_and(|other| other.1 == number && strsim::osa_distance(other.0, set) == 1)
        };
        self.cards.iter().find(|(key, _)| is_near(key)).map(|(_, card)| card.id.as_str())
    }

    /// The other ids under which the game has the same card.
    pub(super) fn other_prints<'a>(&'a self, card: &'a Card) -> impl Iterator<Item = &'a Card> {
        let id = card.id.to_ascii_uppercase();
        let original = REPRINT_PREFIXES.iter().find_map(|prefix| id.strip_prefix(prefix)).unwrap_or(&id).to_owned();
        let prints = [""].into_iter().chain(REPRINT_PREFIXES).map(move |prefix| format!("{prefix}{original}"));
        // The id alone misleads: CORE_EDR_001 is not EDR_001. Some reprints have a label before the name.
        let is_same = |other: &Card| {
            other.kind == card.kind && (other.name.ends_with(&card.name) || card.name.ends_with(&other.name))
        };
        prints.filter_map(|id| self.cards.get(&id)).filter(move |other| other.id != card.id && is_same(other))
    }
}

fn read(text: impl BufRead) -> Result<Vec<Card>, Box<dyn std::error::Error>> {
    let mut reader = Reader::from_reader(text);
    let mut buffer = Vec::new();
    let mut cards = Vec::<Card>::new();
    let mut depth = 0_usize;
    let mut is_name_tag = false;
    let mut is_english_name = false;
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer)?;
        depth += usize::from(matches!(event, Event::Start(_)));
        match event {
            Event::Start(element) | Event::Empty(element) => {
                is_english_name = is_name_tag && element.name().as_ref() == "enUS";
                match (element.name().as_ref(), cards.last_mut()) {
                    ("Entity", _) => {
                        let id = attribute(&element, "CardID")?;
                        cards.extend(id.map(|id| Card { id, name: String::new(), kind: None }));
                    }
                    ("Tag", Some(card)) => {
                        let tag = attribute(&element, "enumID")?;
                        is_name_tag = tag.as_deref() == Some(NAME_TAG);
                        if tag.as_deref() == Some(TYPE_TAG) {
                            let number = attribute(&element, "value")?.and_then(|value| value.parse().ok());
                            card.kind = number.and_then(CardType::from_repr);
                        }
                    }
                    _ => {}
                }
            }
            Event::Text(text) if is_english_name && let Some(card) = cards.last_mut() => card.name += text.trim(),
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if cards.is_empty() => return Err("it has no `Entity` with a `CardID`".into()),
            Event::Eof if depth > 0 => return Err("it is cut short".into()),
            Event::Eof => return Ok(cards),
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> quick_xml::Result<Option<String>> {
    Ok(element.try_get_attribute(name)?.map(|attribute| attribute.value.into_owned()))
}
