//! Holds the views against the plain way, which resolves each whole document. For tests and fuzzing.

use bumpalo::Bump;

use super::code::{Class, split_code};
use super::fault::FaultKind;
use super::inherit::{Origin, Parent};
use super::merge::{field, members};
use super::pattern::BadPattern;
use super::reading::parse_leniently;
use super::table::{Files, Registry};
use super::types::{HEADER, Type};
use super::view::Node;
use crate::json::Value;

/// Variants beyond these only make a test slow.
const MOST_VARIANTS: u32 = 200;

/// Assets by name, in the order of the asset table.
pub struct InMemory<'a> {
    arenas: &'a thread_local::ThreadLocal<Bump>,
    files: Vec<Origin<'a>>,
}

impl<'a> InMemory<'a> {
    /// Texts that do not parse are left out.
    pub fn new(arenas: &'a thread_local::ThreadLocal<Bump>, texts: &[(&'a str, &'a str)]) -> Self {
        let arena = arenas.get_or_default();
        let parse = |&(asset, text)| {
            Some(Origin { asset, home: split_code(asset).0, root: arena.alloc(parse_leniently(arena, text).ok()?) })
        };
        Self { arenas, files: texts.iter().filter_map(parse).collect() }
    }

    fn below(&self, folder: &str) -> Vec<Origin<'a>> {
        self.files.iter().copied().filter(|file| file.asset.contains(&format!(":{folder}/"))).collect()
    }
}

impl<'a> Files<'a> for InMemory<'a> {
    fn arena(&self) -> &'a Bump {
        self.arenas.get_or_default()
    }

    fn types(&self, class: Class) -> Vec<Origin<'a>> {
        self.below(class.folder())
    }

    fn properties(&self) -> Vec<Origin<'a>> {
        self.below("worldproperties")
    }

    fn parent(&self, name: &str) -> Parent<'a> {
        self.files.iter().find(|file| file.asset == name).map_or(Parent::Missing, |file| Parent::Found(file.root))
    }
}

/// Panics unless both ways agree on every type in `texts`. Gives the number of variants that were compared.
pub fn assert_agreement(texts: &[(&str, &str)]) -> usize {
    let arenas = thread_local::ThreadLocal::new();
    let registry = Registry::load(&InMemory::new(&arenas, texts));
    let types = (0..).zip(&registry.types).filter(|(_, of)| of.variant_count() <= MOST_VARIANTS);
    types.map(|(index, of)| compare_type(index, of, &registry)).sum()
}

fn compare_type(index: u32, of: &Type, registry: &Registry) -> usize {
    let arena = Bump::new();
    let root = registry.view(of, &arena).root();
    let mut documents = Vec::new();
    for variant in 0..of.variant_count() {
        let code = of.code_of(variant);
        let resolved = of.resolve(variant, &registry.patterns, &arena);
        let entry = registry.get(of.class, code).expect("every code is registered");
        let counts = resolved.is_whole && (entry.type_index, entry.variant) == (index, variant);
        // A view gives up a slow pattern for all the variants that are still to try it.
        let has_given_up = of
            .faults
            .iter()
            .any(|fault| matches!(fault.kind, FaultKind::BadTableKey { problem: BadPattern::TooSlow, .. }));
        assert!(root.variants.contains(&variant) == counts || has_given_up, "{code} in {}", of.document);
        assert!(code == of.code || of.axes.can_spell(&code[of.code.len()..]), "{code}");
        documents.push(resolved.document);
    }
    let expected: Vec<_> = root.variants.iter().map(|&variant| (variant, &documents[variant as usize])).collect();
    compare(root, &expected, true);
    expected.len()
}

/// `expected` has the resolved value of each of the node's variants.
fn compare(node: Node, expected: &[(u32, &Value)], is_root: bool) {
    let document = node.view.of.document;
    let texts = node.texts();
    let is_body = |key: &str| !is_root || !HEADER.iter().any(|name| name.eq_ignore_ascii_case(key));
    let children: Vec<_> = node.members().into_iter().filter(|(key, _)| is_body(key)).collect();
    for &(variant, value) in expected {
        match value {
            Value::String(text) => {
                let own: Vec<_> = texts.iter().filter(|(_, variants)| variants.contains(&variant)).collect();
                assert!(matches!(own[..], [(filled, _)] if filled == text), "{text} in {document}");
            }
            Value::Array(elements) => {
                assert!(node.value().as_array().is_some() && node.elements().count() == elements.len(), "{document}")
            }
            Value::Object(members) => {
                let own = children.iter().filter(|(_, child)| child.variants.contains(&variant));
                let mut keys: Vec<_> = own.map(|(key, _)| *key).collect();
                let mut wanted: Vec<_> = members.iter().map(|member| member.key).filter(|key| is_body(key)).collect();
                keys.sort_unstable();
                wanted.sort_unstable();
                assert!(node.is_object() && keys == wanted, "{keys:?} for {value} in {document}");
            }
            _ => assert_eq!(node.value(), value, "{document}"),
        }
    }
    let descend = |child: Node, find: &dyn for<'v> Fn(&'v Value<'v>) -> Option<&'v Value<'v>>| {
        let own = expected.iter().filter(|(variant, _)| child.variants.contains(variant));
        let expected: Vec<_> = own.map(|&(variant, value)| (variant, find(value).expect("a child"))).collect();
        compare(child, &expected, false);
    };
    for (index, element) in node.elements().enumerate() {
        descend(element, &|value| value.as_array()?.get(index));
    }
    for &(key, child) in &children {
        descend(child, &|value| members(value).iter().find(|member| member.key == key).map(|member| &member.value));
        let fields = node.field(key);
        for &(variant, value) in expected {
            let own: Vec<_> = fields.iter().filter(|field| field.variants.contains(&variant)).collect();
            let kind = |value: &Value| value.kind();
            let found = own.first().map(|field| kind(field.value()));
            assert!(own.len() <= 1 && found == field(value, key).map(kind), "{key} of {value} in {document}");
        }
    }
}
