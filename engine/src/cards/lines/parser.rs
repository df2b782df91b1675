//! Parses one board line, with buffers and known entities that are kept between lines.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use simd_json::{Buffers, Node, Tape};

use super::decode::{Decoder, Labels};
use super::fault::{Checked, Fault};
use super::lift::LiftedLists;
use crate::cards::board::{Board, Dictionary, Entity, Side, Zone};

/// The longest board line, in bytes. A real one has about 7,000.
pub const LONGEST_LINE: usize = 16 << 20;
/// The known entities are forgotten when their texts outgrow this, so that they stay in cache.
const MOST_KNOWN_TEXT: usize = 256 << 10;

#[derive(Default)]
pub struct LineParser {
    json: JsonParser,
    lists: LiftedLists,
    entities: KnownEntities,
}

impl LineParser {
    /// Overwrites `board`.
    pub fn parse(&mut self, line: &[u8], board: &mut Board, known_words: Option<&Dictionary>) -> Checked<Labels> {
        self.parse_lifted(line, board, known_words).map_or_else(|| self.parse_whole(line, board, known_words), Ok)
    }

    pub fn parse_whole(&mut self, line: &[u8], board: &mut Board, known_words: Option<&Dictionary>) -> Checked<Labels> {
        self.json.load(line);
        let decoded = self.json.parse(|json| Decoder { board, known_words, lifted: None }.line(json));
        decoded.unwrap_or_else(|| Err(Fault::syntax(line)))
    }

    /// `None` if the line is bad, or only unusual.
    pub fn parse_lifted(&mut self, line: &[u8], board: &mut Board, known_words: Option<&Dictionary>) -> Option<Labels> {
        let Self { json, lists, entities } = self;
        lists.lift(line, &mut json.text);
        let skeleton = json.text.as_ptr().addr();
        let mut used = 0;
        let mut add_list = |mark: &str, board: &mut Board, side: Side, zone: Zone| {
            for span in lists.at(mark.as_ptr().addr().wrapping_sub(skeleton))? {
                let entity = entities.get(&line[span.clone()], zone, |json| {
                    Decoder { board, known_words, lifted: None }.entity(side, zone, json).ok()
                })?;
                board.add(side, zone, entity);
            }
            used += 1;
            Some(())
        };
        let labels = json.parse(|json| Decoder { board, known_words, lifted: Some(&mut add_list) }.line(json))?;
        labels.ok().filter(|_| used == lists.len())
    }
}

#[derive(Default)]
struct JsonParser {
    /// A copy, since simd-json unescapes in place. The strings that it finds point into this.
    text: Vec<u8>,
    buffers: Buffers,
    tape: Option<Tape<'static>>,
}

impl JsonParser {
    fn load(&mut self, text: &[u8]) {
        self.text.clear();
        self.text.extend_from_slice(text);
    }

    /// `None` if the text is not JSON.
    fn parse<T>(&mut self, read: impl FnOnce(&[Node]) -> T) -> Option<T> {
        let mut tape = self.tape.take().unwrap_or_else(Tape::null).reset();
        let value = simd_json::fill_tape(&mut self.text, &mut self.buffers, &mut tape).ok().map(|()| read(&tape.0));
        self.tape = Some(tape.reset());
        value
    }
}

/// The entities of recent lines, by their text. With them, `score` reads real boards in 40% of the time.
#[derive(Default)]
struct KnownEntities {
    table: HashTable<KnownEntity>,
    texts: Vec<u8>,
    hasher: ahash::RandomState,
    json: JsonParser,
}

struct KnownEntity {
    hash: u64,
    text: Range<usize>,
    /// A zone gives its entities their defaults.
    zone: Zone,
    entity: Entity,
}

impl KnownEntities {
    #[inline]
    fn get(
        &mut self,
        text: &[u8],
        zone: Zone,
        decode: impl FnOnce(&[Node]) -> Option<(Side, Entity)>,
    ) -> Option<Entity> {
        if text == b"{}" {
            return Some(Entity::default_in(zone));
        }
        let zone = if matches!(zone, Zone::Deck | Zone::Graveyard | Zone::Played) { Zone::Hand } else { zone };
        let hash = BuildHasher::hash_one(&self.hasher, text);
        if let Some(known) =
            self.table.find(hash, |known| known.zone == zone && self.texts[known.text.clone()] == *text)
        {
            return Some(known.entity.clone());
        }
        self.json.load(text);
        let (_, entity) = self.json.parse(decode)??;
        if self.texts.len() > MOST_KNOWN_TEXT {
            self.texts.clear();
            self.table.clear();
        }
        let known =
            KnownEntity { hash, text: self.texts.len()..self.texts.len() + text.len(), zone, entity: entity.clone() };
        self.texts.extend_from_slice(text);
        self.table.insert_unique(hash, known, |known| known.hash);
        Some(entity)
    }
}

/// A line without its ending, nor the byte order mark that joining files leaves at its start.
pub fn trim(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end()
}

pub fn check_length(line: &[u8]) -> Checked {
    if line.len() <= LONGEST_LINE {
        return Ok(());
    }
    Err(Fault::new(
        format!("this line is longer than {} MiB", LONGEST_LINE >> 20),
        "put each board on a line of its own",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = r##"{"id":"a","my":{"minions":[{"attack":1}, {},{"attack":1}],"hand":[{"attack":1},{"race":["beast","mech"],"_":"x"}],"deck":3},"opp":{"secret":[{"attack":1}],"played":[ {"cardid":"A_1"} ]},"self":"my.hand.1","name":"#"}"##;
    const SCRAPS: [&str; 14] =
        ["[{}]", "\"#\"", "\"", "{", "}", "[", "]", ",", " ", "\\", "\"_\":[{}],", "\"deck\":\"#\",", "null", "\u{1}"];

    #[test]
    fn lifting_changes_neither_what_is_accepted_nor_what_it_means() {
        let (mut rng, mut parser, mut lifted_count) = (fastrand::Rng::with_seed(1), LineParser::default(), 0);
        let (mut lifted, mut whole) = (Board::new(), Board::new());
        for round in 0..10_000 {
            let mut line = LINE.to_owned();
            for _ in 0..round % 3 {
                let at = rng.usize(..line.len() - 3);
                line.replace_range(at..at + rng.usize(..3), SCRAPS[rng.usize(..SCRAPS.len())]);
            }
            if let Some(labels) = parser.parse_lifted(line.as_bytes(), &mut lifted, None) {
                assert_eq!(parser.parse_whole(line.as_bytes(), &mut whole, None).ok(), Some(labels), "{line}");
                assert_eq!(lifted, whole, "{line}");
                lifted_count += 1;
            }
        }
        assert!(lifted_count > 10_000 / 3);
    }

    #[test]
    fn a_mark_cannot_be_forged() {
        let line = br##"{"my":{"hand":"#"},"_note":[{"attack":1}]}"##;
        assert!(LineParser::default().parse(line, &mut Board::new(), None).is_err());
    }
}
