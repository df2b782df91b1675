//! The tree of scopes, which finds the one that governs a file.

use std::rc::Rc;

use ahash::AHashMap;

use super::context::Context;
use super::ini::{Entry, Section, split};
use super::origin::{BUILT_IN, Origin};
use super::paths::Bounds;
use super::rule::{File, Inheritance, Key, Routed, Rules};
use super::variables::Variables;
use crate::{Location, Result};

const GLOBAL: usize = 0;

/// A scope, or a folder on the way to one.
#[derive(Debug, Default)]
struct Node {
    /// Always an earlier node.
    parent: usize,
    children: AHashMap<Box<str>, usize>,
    /// The nearest scope at or above this node.
    governor: usize,
    /// Whether a rule can act on a file at or below this node.
    can_act: bool,
}

#[derive(Debug)]
pub struct Scope {
    pub path: String,
    /// The first title that names it.
    pub origin: Origin,
    pub location: Location,
    rules: Rules,
}

#[derive(Debug)]
pub struct Scopes {
    nodes: Vec<Node>,
    /// The global scope comes first.
    scopes: Vec<Scope>,
}

impl Scopes {
    /// `sections` are the rule sections of all layers, in reading order.
    pub fn new(sections: &[Section], variables: &Variables, context: &mut Context) -> Result<Self> {
        let mut builder = Builder { nodes: vec![Node::default()], drafts: AHashMap::new() };
        builder.scope("Global", &Origin::named(BUILT_IN), context)?;
        sections.iter().try_for_each(|section| builder.add(section, variables, context))?;
        builder.finish(context)
    }

    pub fn route<'p>(&self, path: &'p str, bounds: &Bounds) -> Result<Routed<'p, '_>> {
        let file = File::new(path);
        let scope = &self.scopes[self.descend(file.stem).0.governor];
        scope.rules.route(&scope.path, &file, bounds)
    }

    /// False if every file at or below `folder` keeps its path, config files apart.
    pub fn can_act_in(&self, folder: &str) -> bool {
        match self.descend(folder) {
            (node, true) => node.can_act,
            (node, false) => self.scopes[node.governor].rules.can_act(),
        }
    }

    /// Every scope but the global one.
    pub fn named(&self) -> &[Scope] {
        &self.scopes[1..]
    }

    /// The deepest node on the way to `path`, and whether it is the whole way.
    fn descend(&self, path: &str) -> (&Node, bool) {
        let mut node = &self.nodes[GLOBAL];
        for part in path.split_terminator('/') {
            match node.children.get(part) {
                Some(&child) => node = &self.nodes[child],
                None => return (node, false),
            }
        }
        (node, true)
    }
}

struct Draft {
    path: String,
    origin: Origin,
    entries: Vec<Rc<(Key, Entry)>>,
}

struct Builder {
    nodes: Vec<Node>,
    /// The nodes that are scopes.
    drafts: AHashMap<usize, Draft>,
}

impl Builder {
    fn add(&mut self, section: &Section, variables: &Variables, context: &mut Context) -> Result<()> {
        let title = variables.expand(&section.title, &section.origin, context)?;
        let nodes = split(&title, '|').map(|path| self.scope(path, &section.origin, context));
        let mut nodes = nodes.collect::<Result<Vec<_>>>()?;
        nodes.sort_unstable();
        nodes.dedup();
        for entry in &section.entries {
            let Some(key) = Key::of(entry, context) else { continue };
            let value = variables.expand(&entry.value, &entry.origin, context)?;
            let shared = Rc::new((key, Entry { value, ..entry.clone() }));
            for &node in &nodes {
                context.spend(0, &entry.origin)?;
                self.drafts.entry(node).and_modify(|draft| draft.entries.push(Rc::clone(&shared)));
            }
        }
        Ok(())
    }

    /// The node of one piece of a title.
    fn scope(&mut self, piece: &str, origin: &Origin, context: &mut Context) -> Result<usize> {
        let path = if piece.eq_ignore_ascii_case("Global") { String::new() } else { piece.replace('\\', "/") };
        let parts: Vec<_> = split(&path, '/').collect();
        let mut node = GLOBAL;
        for &part in &parts {
            context.spend(size_of::<Scope>(), origin)?;
            let parent = node;
            let fresh = self.nodes.len();
            node = *self.nodes[parent].children.entry(part.into()).or_insert(fresh);
            if node == fresh {
                self.nodes.push(Node { parent, ..Node::default() });
            }
        }
        let draft = || Draft { path: parts.join("/"), origin: origin.clone(), entries: Vec::new() };
        self.drafts.entry(node).or_insert_with(draft);
        Ok(node)
    }

    fn finish(self, context: &mut Context) -> Result<Scopes> {
        let Self { mut nodes, mut drafts } = self;
        let mut scopes = Vec::new();
        let mut inheritances: Vec<Inheritance> = Vec::new();
        for at in 0..nodes.len() {
            let outer = nodes[nodes[at].parent].governor;
            nodes[at].governor = outer;
            if let Some(Draft { path, origin, entries }) = drafts.remove(&at) {
                let mut inheritance = inheritances.get(outer).cloned().unwrap_or_default();
                inheritance.extend(&path, &entries, context)?;
                nodes[at].governor = scopes.len();
                scopes.push(Scope { location: origin.locate(&path), path, origin, rules: inheritance.rules.clone() });
                inheritances.push(inheritance);
            }
        }
        for at in (0..nodes.len()).rev() {
            let Node { parent, governor, can_act, .. } = nodes[at];
            let can_act = can_act || scopes[governor].rules.can_act();
            nodes[at].can_act = can_act;
            nodes[parent].can_act |= can_act;
        }
        Ok(Scopes { nodes, scopes })
    }
}
