//! Each part of the engine alone, on generated input: `cargo bench -p packmill-benches`.

use std::hint::black_box;
use std::ops::ControlFlow;

use bumpalo::Bump;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use packmill::cards::{Batch, Evaluator, Program};
use packmill::internals::jpath::JPath;
use packmill::internals::json::{self, Dialect, Style};
use packmill::internals::rules;
use packmill::pack::{Manifest, Pack, Query};
use packmill_benches::boards::{Boards, TWENTY};
use packmill_benches::packs::{Recipe, Shape};
use tempfile::TempDir;

fn generate(shape: Shape, scale: f64) -> (TempDir, Pack) {
    let folder = tempfile::tempdir().unwrap();
    Recipe::new(shape, scale).generate(folder.path()).unwrap();
    let pack = Manifest::load(folder.path()).unwrap().pack;
    (folder, pack)
}

/// The text of each readable file of a generated pack.
fn texts() -> Vec<String> {
    let ((folder, _), mut texts) = (generate(Shape::Modpack, 0.03), Vec::new());
    Query::new("$").unwrap().search(&[folder.path()], |found| {
        if !found.matches.is_empty() {
            texts.push(json::decode(&std::fs::read(found.file).unwrap()).into_owned());
        }
        ControlFlow::Continue(())
    });
    texts
}

fn json_and_jpath(criterion: &mut Criterion) {
    let (texts, mut arena, kept) = (texts(), Bump::new(), Bump::new());
    let trees: Vec<_> = texts.iter().map(|text| json::parse(&kept, text, Dialect::Game).unwrap().root).collect();
    let mut group = criterion.benchmark_group("json");
    group.throughput(Throughput::Bytes(texts.iter().map(|text| text.len() as u64).sum()));
    group.bench_function("parse", |bencher| {
        bencher.iter(|| {
            for text in &texts {
                arena.reset();
                black_box(json::parse(&arena, text, Dialect::Game).is_ok());
            }
        });
    });
    let mut buffer = Vec::new();
    group.bench_function("write", |bencher| {
        bencher.iter(|| {
            buffer.clear();
            trees.iter().for_each(|tree| json::write(tree, Style::Compact, &mut buffer));
        });
    });
    for query in ["$.code", "$..code", "$..[?(@.type == 'item')].code"] {
        let program = JPath::compile(query).unwrap();
        let count = || trees.iter().map(|tree| program.select(tree).unwrap().len()).sum::<usize>();
        group.bench_function(format!("jpath {query}"), |bencher| bencher.iter(count));
    }
}

fn planner_and_modifiers(criterion: &mut Criterion) {
    let (_folder, pack) = generate(Shape::Advanced, 0.2);
    criterion.bench_function("planner", |bencher| bencher.iter(|| pack.plan().unwrap()));
    // A query that matches nothing runs every modifier without writing a file.
    let ((_folder, pack), query) = (generate(Shape::Modifiers, 0.1), Query::new("$.absent").unwrap());
    criterion.bench_function("modifiers", |bencher| {
        bencher.iter(|| query.search_pack(&pack, |_| ControlFlow::Continue(())).unwrap())
    });
}

fn routing(criterion: &mut Criterion) {
    let section = |number| {
        format!("[assets/mod{number}/textures]\nSkipIf=NameMatches:^old\nRemapIf=Always\nRemapTarget=moved{number}\n")
    };
    let ini: String = (0..100).map(section).collect();
    let paths: Vec<_> =
        (0..10_000).map(|number| format!("assets/mod{}/textures/block/{number}.png", number % 200)).collect();
    criterion.bench_function("rules/load", |bencher| bencher.iter(|| rules::router(&ini).unwrap()));
    let router = rules::router(&ini).unwrap();
    let count_moved = || paths.iter().filter(|path| router.route(path).unwrap().decided_by.is_some()).count();
    criterion.bench_function("rules/route", |bencher| bencher.iter(count_moved));
}

fn kernels(criterion: &mut Criterion) {
    let (program, boards) = (Program::expressions(TWENTY).unwrap(), Boards::new(1).take(4096).collect::<Vec<_>>());
    let (mut evaluator, mut batch) = (Evaluator::new(&program), Batch::new(program.reads()));
    batch.extend(&boards);
    let mut group = criterion.benchmark_group("kernels");
    group.throughput(Throughput::Elements(boards.len() as u64));
    group.bench_function("columns", |bencher| bencher.iter(|| black_box(evaluator.batch(&batch)).is_ok()));
    group.bench_function("structs", |bencher| {
        bencher.iter(|| boards.chunks(256).for_each(|some| _ = black_box(evaluator.boards(some))))
    });
    group.bench_function("one board", |bencher| {
        bencher.iter(|| boards.iter().for_each(|board| _ = black_box(evaluator.board(board))))
    });
}

criterion_group!(parts, json_and_jpath, planner_and_modifiers, routing, kernels);
criterion_main!(parts);
