//! Lists what each ByType table chooses for one variant.

use super::Node;
use crate::json::Step;
use crate::registry::place::Place;
use crate::registry::resolve::stem;

pub struct TableChoice<'t> {
    /// The stem's place in the resolved document.
    pub steps: Vec<Step<'t>>,
    pub table: &'t str,
    /// `None` if no key matches.
    pub key: Option<&'t str>,
    /// Of the chosen value, or else of the table.
    pub place: Place<'t>,
}

impl<'t> Node<'t> {
    /// The tables at and below this value, which must be for one variant.
    pub fn choices(self) -> Vec<TableChoice<'t>> {
        let mut choices = Vec::new();
        self.gather_choices(&mut Vec::new(), &mut choices);
        choices
    }

    fn gather_choices(self, steps: &mut Vec<Step<'t>>, choices: &mut Vec<TableChoice<'t>>) {
        for (name, table) in self.source.members() {
            let Some(stem) = stem(name) else { continue };
            let chosen = self.view.split(table, self.variants).chosen.first().map(|(source, _)| source.value);
            let entry = table.members().find(|(_, entry)| chosen.is_some_and(|value| std::ptr::eq(value, entry.value)));
            choices.push(TableChoice {
                steps: [steps, &[Step::Key(stem)][..]].concat(),
                table: name,
                key: entry.map(|(key, _)| key),
                place: self.view.of.place(chosen.unwrap_or(table.value)),
            });
        }
        let members = self.members().into_iter().map(|(key, node)| (Step::Key(key), node));
        for (step, node) in members.chain((0..).map(Step::Index).zip(self.elements())) {
            steps.push(step);
            node.gather_choices(steps, choices);
            steps.pop();
        }
    }
}
