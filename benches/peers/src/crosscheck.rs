//! Feeds generated documents and queries, sound and damaged, to both packmill and Newtonsoft.Json.

use anyhow::{Result, ensure};
use bumpalo::Bump;
use fastrand::Rng;
use packmill::internals::jpath::JPath;
use packmill::internals::json::{self, Dialect};
use serde_json::json;

use crate::newtonsoft::Newtonsoft;
use crate::{jpath_generate, json_generate};

pub fn run(count: u64, mut newtonsoft: Newtonsoft) -> Result<()> {
    let mut differences = 0;
    for seed in 0..count {
        let mut rng = Rng::with_seed(seed);
        let found = [document(&mut rng, &mut newtonsoft)?, query(&mut rng, &mut newtonsoft)?];
        for difference in found.into_iter().flatten() {
            println!("{difference}");
            differences += 1;
        }
    }
    eprintln!("{count} documents and {count} queries: {differences} differences");
    ensure!(differences == 0, "the engines disagree");
    Ok(())
}

fn document(rng: &mut Rng, newtonsoft: &mut Newtonsoft) -> Result<Option<serde_json::Value>> {
    let mut text = json_generate::document(rng);
    if rng.bool() {
        text = json_generate::damaged(rng, &text, None);
    }
    // Newtonsoft.Json misreads the last character of some texts, so that is made one which does not matter.
    text += "\n\n";
    let theirs: Option<String> = newtonsoft.ask(json!({ "op": "rewrite", "text": text }))?;
    let arena = Bump::new();
    let read = |text| json::parse(&arena, text, Dialect::Game).ok().map(|document| document.root);
    let ours = read(&text).map(|root| root.to_string());
    let agree = ours.as_deref().map(read) == theirs.as_deref().map(read);
    Ok((!agree).then(|| json!({ "text": text, "packmill": ours, "newtonsoft": theirs })))
}

fn query(rng: &mut Rng, newtonsoft: &mut Newtonsoft) -> Result<Option<serde_json::Value>> {
    let (text, mut query) = (jpath_generate::document(rng, 0), jpath_generate::query(rng));
    let is_damaged = rng.u8(..3) == 0;
    if is_damaged {
        query = format!("${}", json_generate::damaged(rng, &query[1..], Some(jpath_generate::PUNCTUATION)));
    }
    let theirs: Option<Vec<String>> = newtonsoft.ask(json!({ "op": "select", "text": text, "query": query }))?;
    let ours = JPath::compile(&query).ok().map(|path| crate::jpath::pointers(&Bump::new(), &path, &text));
    // Newtonsoft.Json gives accidental meanings to some malformed queries, which packmill refuses to compile.
    let agree = ours.as_ref().map_or(is_damaged, |ours| *ours == theirs);
    Ok((!agree).then(|| json!({ "text": text, "query": query, "packmill": ours, "newtonsoft": theirs })))
}
