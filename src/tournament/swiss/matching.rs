//! The cheapest way to seat a set of players, by exact weighted matching.

use std::convert::Infallible;

use rustworkx_core::max_weight_matching::max_weight_matching;
use rustworkx_core::petgraph::graph::{NodeIndex, UnGraph};

use super::Contender;

/// Each cost outweighs any possible sum of the ones below it.
const REMATCH: i128 = 1 << 90;
const SECOND_BYE: i128 = 1 << 80;
const BYE_POINT: i128 = 1 << 56;
const CEILING: i128 = 1 << 92;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Who {
    Player(usize),
    /// Any member of this large group.
    StandIn(usize),
}

#[derive(Debug, Clone, Copy)]
pub struct Node {
    pub who: Who,
    points: u32,
    had_bye: bool,
}

impl Node {
    pub fn player(field: &[Contender], player: usize) -> Self {
        Self { who: Who::Player(player), points: field[player].points, had_bye: field[player].had_bye }
    }

    pub fn stand_in(field: &[Contender], group: &[usize], pool: usize) -> Self {
        Self {
            who: Who::StandIn(pool),
            points: field[group[0]].points,
            had_bye: group.iter().all(|&member| field[member].had_bye),
        }
    }
}

/// How many of the nodes after this one it could be seated with: all up to the end of the next large group.
fn reach(node: &Node, later: &[Node]) -> usize {
    let next = later.iter().find(|other| matches!(other.who, Who::StandIn(_)) && other.who != node.who);
    next.and_then(|next| later.iter().rposition(|other| other.who == next.who)).map_or(later.len(), |last| last + 1)
}

/// Tables of two, and one of one if the nodes are odd. The nodes are in the order of their points.
pub fn cheapest(field: &[Contender], nodes: &[Node]) -> Vec<Vec<Node>> {
    let cost = |one: &Node, other: Option<&Node>| match other {
        None => i128::from(one.had_bye) * SECOND_BYE + i128::from(one.points) * BYE_POINT,
        Some(other) => {
            let met = matches!((one.who, other.who), (Who::Player(one), Who::Player(other)) if field[one].met.contains(&other));
            i128::from(met) * REMATCH + i128::from(one.points.abs_diff(other.points)).pow(2)
        }
    };
    let mut graph = UnGraph::<(), i128>::default();
    let vertices: Vec<NodeIndex> = (0..nodes.len().next_multiple_of(2)).map(|_| graph.add_node(())).collect();
    for (one, node) in nodes.iter().enumerate() {
        let bye = nodes.len()..vertices.len();
        for other in (one + 1..).take(reach(node, &nodes[one + 1..])).chain(bye) {
            graph.add_edge(vertices[one], vertices[other], CEILING - cost(node, nodes.get(other)));
        }
    }
    let Ok(matching) = max_weight_matching(&graph, true, |edge| Ok::<_, Infallible>(*edge.weight()), false);
    let mut pairs: Vec<(usize, usize)> =
        matching.into_iter().map(|(one, other)| (one.min(other), one.max(other))).collect();
    pairs.sort_unstable();
    pairs
        .into_iter()
        .map(|(one, other)| [one, other].iter().filter_map(|&index| nodes.get(index).copied()).collect())
        .collect()
}
