//! The kinds of JSON that packmill reads.

/// Which departures from strict JSON are accepted. All take comments and trailing commas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Vintage Story's assets, as Newtonsoft.Json reads them.
    Game,
    /// Modifiers and their targets: `#` comments and freer unquoted keys, but only strict numbers and words.
    Gson,
    /// Card configs: keys and texts need double quotes.
    Cards,
}
