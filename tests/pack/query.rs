//! `packmill query`

use serde_json::json;

use super::{PACK, set_size, stick_pack, zip};
use crate::support::Sandbox;

#[test]
fn searches_files_folders_and_zips_in_order() {
    let sandbox = Sandbox::new();
    sandbox
        .write("one.txt", "{n:1}")
        .write("tree/b.json", "{n:2}")
        .write("tree/sub/a.json", "{x:{n:3.0}}")
        .write("tree/c.png", "{n:0}");
    sandbox.write("z.zip", zip(&[("in/z.json", "[{n:'four'}]")]));
    let run = sandbox.run(&["query", "$..n", "one.txt", "tree", "z.zip"]).exits(0);
    assert_eq!(
        run.stdout,
        "one.txt:/n = 1\ntree/b.json:/n = 2\ntree/sub/a.json:/x/n = 3.0\nz.zip/in/z.json:/0/n = \"four\"\n"
    );
    let rows = sandbox
        .run(&["query", "$..n", "tree", "z.zip", "--include", "*/*", "--exclude", "in/*", "--format", "json"])
        .rows();
    assert_eq!(rows, [json!({"file": "tree/sub/a.json", "pointer": "/x/n", "value": 3.0})]);
    sandbox.run(&["query", "$.absent", "tree"]).exits(1);
}

#[test]
fn carries_on_past_a_bad_file_and_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.write("tree/a.json", "{n:1\nm:2}").write("tree/b.json", "{n:2}").write("bad.zip", "no zip");
    let run = sandbox.run(&["query", "$.n", "absent.json", "bad.zip", "tree", "--format", "json"]).exits(2);
    assert_eq!(run.reports("absent.json").reports("bad.zip").reports("tree/a.json:").rows().len(), 1);
    sandbox.run(&["query", "$.[", "tree"]).exits(2).reports("bad-query");
    sandbox.run(&["query", "$", "tree", "--include", "a{"]).exits(2).reports("bad-glob");
}

#[test]
fn searches_the_built_pack() {
    let sandbox = stick_pack(&set_size(5));
    let run = sandbox.run(&[&["query", "$.size"], &PACK[..]].concat()).exits(0);
    assert_eq!(run.stdout, "assets/game/itemtypes/stick.json:/size = 5\n");
}
