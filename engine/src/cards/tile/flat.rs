//! Boards between columns and tiles: each plane of a zone is one run of bytes, board after board.

use std::ops::Range;

use super::sink::{BoardSink, EntitySink};
use super::view::Layout;
use crate::cards::board::{Entity, Flag, Flags, Header, Place, Stat, Word};
#[cfg(feature = "arrow")]
use crate::cards::board::{Side, Zone};
use crate::cards::compile::{LONGEST_NARROW_ZONE, Plane, Planes, Reads};
use crate::cards::language::{Quantity, WordField};

/// Default entities after a zone's own. They stand for hidden cards and absent heroes, and let every lane read as far
/// as the longest.
const PADDING: usize = LONGEST_NARROW_ZONE + 1;

/// Where a board's entities start in the planes, and how many there are. `None` if the board is wide.
type Span = Option<(u32, i8)>;

/// It keeps what some programs read. [`reset`](Self::reset) it, write to it as a [`BoardSink`], and transpose it.
pub struct FlatBoards {
    pub(super) headers: Vec<Header>,
    pub(super) zones: [FlatZone; Place::COUNT],
}

#[derive(Default)]
pub struct FlatZone {
    is_read: bool,
    is_referenced: bool,
    planes: Planes,
    count: usize,
    /// Each plane, then two spare ones that take the writes to planes that are not kept.
    bytes: Vec<u8>,
    /// Gathered here because one field spans several planes, and split among them before the entities are dealt out.
    traits: Vec<u32>,
    default_traits: u32,
    /// The entities that do not fit their bytes.
    wide: Vec<usize>,
    pub(super) spans: Vec<Span>,
}

impl FlatBoards {
    /// Few enough rows that their planes stay in cache until they are transposed.
    pub const MOST_ROWS: usize = 1024;

    pub fn new(reads: &Reads) -> Self {
        let Layout { places, planes, .. } = Layout::new(reads);
        let mut zones: [FlatZone; Place::COUNT] = Default::default();
        for place in Place::all() {
            // One column may hold both sides' entities of an action.
            let shared = if place.zone.is_action() { Place { side: place.side.other(), ..place } } else { place };
            zones[place.index()].planes = planes[place.index()].union(planes[shared.index()]).of_entity();
        }
        places.iter().for_each(|place| zones[place.index()].is_read = true);
        Self { headers: Vec::new(), zones }
    }

    /// Makes it `rows` times the board `{}`.
    pub fn reset(&mut self, rows: usize) {
        self.headers.clear();
        self.headers.resize(rows, Header::DEFAULT);
        for (place, zone) in Place::all().zip(&mut self.zones).filter(|(_, zone)| zone.is_kept()) {
            zone.start(place, 0, rows);
        }
    }
}

#[cfg(feature = "arrow")]
impl FlatBoards {
    /// Keeps these zones too, with what the actions' zones keep, so that their entities can be copied there. It resets
    /// the boards.
    pub fn keep_for_references(&mut self, is_referenced: [bool; Place::COUNT]) {
        let actions = Place::all().filter(|place| place.zone.is_action());
        let planes = actions.fold(Planes::default(), |all, place| all.union(self.zones[place.index()].planes));
        for (zone, is_referenced) in self.zones.iter_mut().zip(is_referenced) {
            zone.is_referenced = is_referenced;
            if is_referenced {
                zone.planes = zone.planes.union(planes);
            }
        }
        self.reset(self.headers.len());
    }

    /// Fills an action's zone with copies: each row has a range of the references. `None` if one of those is `None`,
    /// or points at nothing or into a wide zone.
    pub fn copy_referenced(
        &mut self,
        zone: Zone,
        spans: impl Iterator<Item = (usize, Range<usize>)> + Clone,
        references: &[Option<(Place, usize)>],
    ) -> Option<()> {
        let action = Place { side: Side::My, zone };
        let mut owners = vec![Side::My; references.len()];
        self.entities(action, references.len());
        for (row, nth) in spans.clone().flat_map(|(row, span)| span.map(move |nth| (row, nth))) {
            let (place, index) = references[nth]?;
            let [from, to] = self.zones.get_disjoint_mut([place.index(), action.index()]).ok()?;
            let (start, _) = from.spans[row].filter(|&(_, len)| index < len as usize)?;
            let stride = to.stride();
            for (rank, plane) in to.planes.iter().enumerate() {
                to.bytes[rank * stride + nth] = from.plane(plane)[start as usize + index];
            }
            owners[nth] = place.side;
        }
        self.deal_to_owners(zone, spans, &owners);
        Some(())
    }
}

impl FlatZone {
    fn is_kept(&self) -> bool {
        self.is_read || self.is_referenced
    }

    fn start(&mut self, Place { zone, .. }: Place, count: usize, rows: usize) {
        let default = Entity::default_in(zone);
        self.count = count;
        let stride = self.stride();
        self.bytes.resize(self.bytes.len().max((self.planes.len() + 2) * stride), 0);
        for (plane, bytes) in self.planes.iter().zip(self.bytes.chunks_exact_mut(stride)) {
            bytes.fill(plane.read_entity(&default).cast_unsigned());
        }
        self.traits.clear();
        self.wide.clear();
        self.spans.clear();
        self.spans.resize(rows, self.span(count..count + usize::from(zone.is_never_empty())));
        self.default_traits = default.flags().traits();
    }

    #[inline]
    fn stride(&self) -> usize {
        self.count + PADDING
    }

    #[inline]
    pub(super) fn plane(&self, plane: Plane) -> &[u8] {
        &self.bytes[self.planes.rank(plane) * self.stride()..][..self.stride()]
    }

    /// Where a plane is in `bytes`, or the nth spare one if it is not kept.
    fn range_of(&self, plane: Plane, spare: usize) -> Range<usize> {
        let nth = if self.planes.contains(plane) { self.planes.rank(plane) } else { self.planes.len() + spare };
        nth * self.stride()..nth * self.stride() + self.count
    }

    /// Makes the traits and the wide entities ready for dealing out.
    fn settle(&mut self) {
        for (byte, plane) in Plane::of_traits().into_iter().enumerate() {
            if self.planes.contains(plane) {
                let range = self.range_of(plane, 0);
                for (stored, traits) in self.bytes[range].iter_mut().zip(&self.traits) {
                    *stored = (traits >> (8 * byte)) as u8;
                }
            }
        }
        self.wide.sort_unstable();
    }

    #[inline]
    fn span(&self, entities: Range<usize>) -> Span {
        if !self.wide.is_empty() {
            let next_wide = self.wide.get(self.wide.partition_point(|&index| index < entities.start));
            next_wide.is_none_or(|&index| index >= entities.end).then_some(())?;
        }
        Some((entities.start.try_into().ok()?, entities.len().try_into().ok()?))
    }
}

impl EntitySink for FlatZone {
    #[inline]
    fn flag(&mut self, flag: Flag) -> impl FnMut(usize, bool) {
        let (plane, bit) = Plane::of_flag(flag);
        let range = self.range_of(plane, 0);
        let bytes = &mut self.bytes[range];
        move |index, on| bytes[index] = bytes[index] & !bit | (bit * u8::from(on))
    }

    #[inline]
    fn stat(&mut self, stat: Stat) -> impl FnMut(usize, i32) {
        let range = self.range_of(Plane::of_quantity(Quantity::Stat(stat)), 0);
        let bytes = &mut self.bytes[range];
        let wide = &mut self.wide;
        move |index, value| match i8::try_from(value) {
            Ok(byte) => bytes[index] = byte.cast_unsigned(),
            Err(_) => note_wide(wide, index),
        }
    }

    #[inline]
    fn card(&mut self) -> impl FnMut(usize, Word) {
        let [low, high] = Plane::of_word(WordField::CardId);
        let ranges = [self.range_of(low, 0), self.range_of(high, 1)];
        let [lows, highs] = self.bytes.get_disjoint_mut(ranges).expect("each plane has its own bytes");
        let wide = &mut self.wide;
        move |index, card| match u16::try_from(card.0) {
            Ok(card) => [lows[index], highs[index]] = card.to_le_bytes(),
            Err(_) => note_wide(wide, index),
        }
    }

    #[inline]
    fn traits(&mut self, among: Flags) -> impl FnMut(usize, Flags) {
        self.traits.resize(self.count, self.default_traits);
        let traits = &mut self.traits[..];
        let among = among.traits();
        move |index, flags| traits[index] = traits[index] & !among | flags.traits() & among
    }
}

#[cold]
fn note_wide(wide: &mut Vec<usize>, index: usize) {
    wide.push(index);
}

impl BoardSink for FlatBoards {
    #[inline]
    fn header(&mut self, row: usize) -> &mut Header {
        &mut self.headers[row]
    }

    fn entities(&mut self, place: Place, count: usize) -> &mut impl EntitySink {
        let zone = &mut self.zones[place.index()];
        zone.start(place, count, self.headers.len());
        zone
    }

    fn deal(&mut self, place: Place, spans: impl Iterator<Item = (usize, Range<usize>)>) {
        let zone = &mut self.zones[place.index()];
        let keeps_default = place.zone.is_never_empty();
        zone.settle();
        for (row, span) in spans {
            if !(keeps_default && span.is_empty()) {
                zone.spans[row] = zone.span(span);
            }
        }
    }

    #[cfg(feature = "arrow")]
    fn keeps(&self, place: Place) -> bool {
        place.zone.is_action() || self.zones[place.index()].is_kept()
    }

    #[cfg(feature = "arrow")]
    fn deal_to_owners(&mut self, zone: Zone, spans: impl Iterator<Item = (usize, Range<usize>)>, owners: &[Side]) {
        let places = [Side::My, Side::Opp].map(|side| Place { side, zone });
        let [mine, theirs] = self.zones.get_disjoint_mut(places.map(Place::index)).expect("each side has its own zone");
        mine.settle();
        theirs.start(places[1], mine.count, self.headers.len());
        let used = mine.planes.len() * mine.stride();
        theirs.bytes[..used].copy_from_slice(&mine.bytes[..used]);
        for (row, span) in spans {
            let own = owners[span.clone()].iter().take_while(|&&owner| owner == Side::My).count();
            let middle = span.start + own;
            // A span cannot leave out entities, so a list that mixes its owners takes the way of wide boards.
            let is_sorted = owners[middle..span.end].iter().all(|&owner| owner == Side::Opp);
            mine.spans[row] = mine.span(span.start..middle).filter(|_| is_sorted);
            theirs.spans[row] = mine.span(middle..span.end).filter(|_| is_sorted);
        }
    }

    #[cfg(feature = "arrow")]
    #[inline]
    fn fill_defaults(&mut self, row: usize, place: Place, count: usize) {
        let zone = &mut self.zones[place.index()];
        zone.spans[row] = zone.span(0..count);
    }
}
