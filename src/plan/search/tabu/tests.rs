//! The graph that a walk keeps up to date, against the rules themselves and a graph built afresh.

use super::{Bounds, Graph, Rng, Shop, Walker};
use crate::plan::check;
use crate::plan::compile::Compiled;
use crate::plan::slot::Slot;
use crate::plan::time::Span;
use crate::scenario::Scenario;
use crate::testing::{Generator, seeds};

/// With options, lags, setups, teardowns, and tasks that hold several machines.
fn random_shop(random: &mut Generator) -> String {
    let mut text = String::from_iter((0..4).map(|it| format!("resource m{it} capacity 1\n")));
    for task in 0..14 {
        text += &format!("task t{task} duration {}\n", random.number(0..=6));
        for option in 0..random.number(1..=3) {
            text += &format!("option t{task} o{option}\n");
            let first = random.below(4);
            for machine in (first..=first + random.below(3)).map(|it| it % 4) {
                let [setup, teardown] = [0; 2].map(|_| random.number(-3..=2).max(0));
                let margins = format!("setup {setup} teardown {teardown}");
                text += &format!("option_require t{task} o{option} m{machine} 1 {margins}\n");
            }
        }
        for before in 0..task {
            if random.chance(0.1) {
                text += &format!("precedence t{before} t{task} lag {}\n", random.below(2));
            }
        }
    }
    text
}

#[test]
fn every_step_leaves_a_valid_plan_and_true_paths() {
    let mut changes = 0;
    for seed in seeds(30) {
        let text = random_shop(&mut Generator::new(seed));
        let (scenario, compiled) = (Scenario::parse(&text).unwrap(), Compiled::from_text(&text));
        let shop = Shop::of(&compiled.problem, &Bounds::of(&compiled.problem)).unwrap();
        assert!(shop.is_exact);
        let ways = shop.ways_of.iter().map(|ways| ways.start).collect();
        let graph = Graph::new(&shop, ways, compiled.problem.order());
        let mut walker = Walker::new(&shop, graph, Rng::new(seed));
        for _ in 0..60 {
            let before = walker.graph.makespan;
            walker.step(&shop);
            let graph = &walker.graph;
            let afresh = Graph::new(&shop, graph.ways.clone(), graph.order.clone());
            let paths =
                |graph: &Graph| Vec::from_iter(graph.nodes.iter().map(|it| (it.end, it.tail)));
            assert_eq!(
                (paths(graph), graph.makespan),
                (paths(&afresh), afresh.makespan),
                "{text}"
            );
            let placements = Vec::from_iter(graph.ways.iter().enumerate().map(|(task, &way)| {
                let (mode, node) = (shop.ways[way].mode, graph.nodes[task]);
                let run = Span::new(node.head(), node.end);
                Some(compiled.placement(&scenario, task, Slot { mode, run }))
            }));
            assert_eq!(check::faults(&scenario, &placements), [], "{text}");
            changes += usize::from(graph.makespan != before);
        }
    }
    assert!(changes > 500, "{changes}");
}
