//! The kernel and the parser on their own: `cargo bench --bench parts`.

#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use torlife::{Engine, Format, Limits, Pattern, Reader, Simulation, Soup, Topology, Writer};

const SIDE: u64 = 1024;

fn soup() -> Pattern {
    let cells = Soup::new("0.5".parse().unwrap(), 1).cells(SIDE, SIDE, &Limits::default());
    Pattern::new(cells.unwrap()).with_topology(Topology::torus(SIDE, SIDE).unwrap()).unwrap()
}

/// A young soup keeps every tile awake. Throughput is in cells.
fn kernel(criterion: &mut Criterion) {
    const GENERATIONS: u64 = 100;
    let mut group = criterion.benchmark_group("kernel");
    group.throughput(Throughput::Elements(SIDE * SIDE * GENERATIONS));
    for (name, rule) in [("life", "B3/S23"), ("totalistic", "B36/S23"), ("isotropic", "B3/S2-i34q")]
    {
        let pattern = soup().with_rule(rule.parse().unwrap());
        let start =
            || Simulation::builder().engine(Engine::Tiles).threads(1).start(&pattern).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(
                start,
                |simulation| simulation.advance(GENERATIONS).unwrap(),
                BatchSize::LargeInput,
            );
        });
    }
}

/// Throughput is in bytes of text.
fn parser(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("parser");
    let pattern = soup();
    for format in [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell] {
        let mut text = Vec::new();
        Writer::new(format).write(&pattern, &mut text).unwrap();
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(format.to_string(), |bencher| {
            bencher.iter(|| Reader::new().read(black_box(&text[..])).unwrap());
        });
    }
}

criterion_group!(benches, kernel, parser);
criterion_main!(benches);
