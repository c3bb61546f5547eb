//! The dominator tree of any graph, by the algorithm of Lengauer and Tarjan with path compression.
//!
//! That takes O(m log n) steps on every graph. The simpler iterative algorithms are quadratic on deep ones.

use crate::adjacency::Adjacency;

const NONE: u32 = u32::MAX;

pub(super) struct Dominators {
    /// The immediate dominator of each node.
    parents: Vec<u32>,
    /// For each node, its number in a preorder of the tree and the size of its subtree; no size if it is not reachable.
    subtrees: Vec<(u32, u32)>,
    /// The reachable nodes, each after its dominators.
    pub(super) order: Vec<u32>,
}

/// The forest of the nodes that have been processed. All numbers are those of the depth-first search.
struct Forest {
    ancestors: Vec<u32>,
    /// The node of least semidominator on the path to the ancestor.
    labels: Vec<u32>,
    semidominators: Vec<u32>,
    path: Vec<u32>,
}

impl Dominators {
    pub(super) fn new(successors: &Adjacency, predecessors: &Adjacency, root: u32) -> Self {
        let count = successors.count();
        let (order, numbers, tree_parents) = search(successors, root);
        let reached = order.len() as u32;
        let mut forest = Forest {
            ancestors: vec![NONE; order.len()],
            labels: (0..reached).collect(),
            semidominators: (0..reached).collect(),
            path: Vec::new(),
        };
        // The nodes that wait on each semidominator, as linked lists.
        let (mut first_waiting, mut next_waiting) =
            (vec![NONE; order.len()], vec![NONE; order.len()]);
        let mut dominators = vec![0; order.len()];
        for node in (1..order.len()).rev() {
            for &from in predecessors
                .of(order[node])
                .iter()
                .filter(|&&it| numbers[it as usize] != NONE)
            {
                let least = forest.least_on_path(numbers[from as usize]);
                forest.semidominators[node] =
                    forest.semidominators[node].min(forest.semidominators[least as usize]);
            }
            next_waiting[node] = std::mem::replace(
                &mut first_waiting[forest.semidominators[node] as usize],
                node as u32,
            );
            let parent = tree_parents[node];
            forest.ancestors[node] = parent;
            let mut waiting = std::mem::replace(&mut first_waiting[parent as usize], NONE);
            while waiting != NONE {
                let least = forest.least_on_path(waiting);
                let is_lower =
                    forest.semidominators[least as usize] < forest.semidominators[waiting as usize];
                dominators[waiting as usize] = if is_lower { least } else { parent };
                waiting = next_waiting[waiting as usize];
            }
        }
        let mut parents = vec![NONE; count];
        for node in 1..order.len() {
            if dominators[node] != forest.semidominators[node] {
                dominators[node] = dominators[dominators[node] as usize];
            }
            parents[order[node] as usize] = order[dominators[node] as usize];
        }
        Self {
            subtrees: number_subtrees(&parents, &order),
            parents,
            order,
        }
    }

    pub(super) fn parent(&self, node: u32) -> Option<u32> {
        Some(self.parents[node as usize]).filter(|&it| it != NONE)
    }

    pub(super) fn is_reachable(&self, node: u32) -> bool {
        self.subtrees[node as usize].1 > 0
    }

    pub(super) fn dominates(&self, above: u32, below: u32) -> bool {
        let (first, size) = self.subtrees[above as usize];
        self.is_reachable(below) && (first..first + size).contains(&self.subtrees[below as usize].0)
    }
}

/// The nodes in depth-first preorder, each node's number in that, and the number of each number's parent.
fn search(successors: &Adjacency, root: u32) -> (Vec<u32>, Vec<u32>, Vec<u32>) {
    let count = successors.count();
    let (mut order, mut parents) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let (mut numbers, mut pending) = (vec![NONE; count], Vec::with_capacity(count));
    pending.extend((count > 0).then_some((root, NONE)));
    while let Some((node, parent)) = pending.pop() {
        if numbers[node as usize] == NONE {
            let number = order.len() as u32;
            numbers[node as usize] = number;
            order.push(node);
            parents.push(parent);
            pending.extend(successors.of(node).iter().rev().map(|&next| (next, number)));
        }
    }
    (order, numbers, parents)
}

fn number_subtrees(parents: &[u32], order: &[u32]) -> Vec<(u32, u32)> {
    let mut subtrees = vec![(0, 0); parents.len()];
    for &node in order.iter().rev() {
        subtrees[node as usize].1 += 1;
        let size = subtrees[node as usize].1;
        if let Some(parent) = subtrees.get_mut(parents[node as usize] as usize) {
            parent.1 += size;
        }
    }
    // How many numbers each node has given to its children.
    let mut given = vec![0; parents.len()];
    for &node in order.iter().skip(1) {
        let parent = parents[node as usize] as usize;
        subtrees[node as usize].0 = subtrees[parent].0 + 1 + given[parent];
        given[parent] += subtrees[node as usize].1;
    }
    subtrees
}

impl Forest {
    /// The node of least semidominator from `node` up to the root of its tree, without that root.
    fn least_on_path(&mut self, node: u32) -> u32 {
        let mut top = node;
        while self
            .ancestors
            .get(self.ancestors[top as usize] as usize)
            .is_some_and(|&it| it != NONE)
        {
            self.path.push(top);
            top = self.ancestors[top as usize];
        }
        while let Some(below) = self.path.pop() {
            let (below, above) = (below as usize, self.ancestors[below as usize] as usize);
            if self.semidominators[self.labels[above] as usize]
                < self.semidominators[self.labels[below] as usize]
            {
                self.labels[below] = self.labels[above];
            }
            self.ancestors[below] = self.ancestors[above];
        }
        self.labels[node as usize]
    }
}
