//! A small decision diagram as a Boolean circuit, whose gates are interpreted on a *block* of
//! 1,024 cells at once.
//!
//! The only kind of gate is a multiplexer, which copies one of two wires according to a third. For
//! each plane of the result, a node of the diagram becomes a chain of them that picks among the
//! node's branches. Equal gates are shared, and so are gates that differ only by a negation.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::Specification;
use crate::HashMap;
use crate::model::geometry::Step;
use crate::model::rule::Target;

/// The words in one plane of a block.
pub(in crate::engine) const BLOCK_WORDS: usize = 16;

/// One plane of 1,024 cells. The caller chooses which bit is which cell.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(in crate::engine) struct Block(pub [u64; BLOCK_WORDS]);

/// What a circuit reads: one plane of the cells that are a step away from those of the block.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) struct Input {
    pub plane: usize,
    pub step: Step,
}

/// The value of an input or of a gate, perhaps negated.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Signal {
    source: Source,
    is_negated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Zero,
    /// The input with this index.
    Input(usize),
    /// The gate with this index.
    Gate(usize),
}

impl Signal {
    fn constant(value: bool) -> Self {
        Self { source: Source::Zero, is_negated: value }
    }

    fn negated_if(self, is_negated: bool) -> Self {
        Self { is_negated: self.is_negated != is_negated, ..self }
    }
}

/// A multiplexer as it is run. Its three wires are indices into the blocks of working space.
struct Gate {
    select: u32,
    if_off: u32,
    if_on: u32,
    /// All ones if the wire `if_on` is to be negated.
    negation: u64,
}

/// A circuit. Its wires are the inputs, then one that is always zero, and then the gates.
pub(in crate::engine) struct Gates {
    inputs: Vec<Input>,
    gates: Vec<Gate>,
    /// For each plane of the result, its wire and a mask that negates it or not.
    outputs: Vec<(usize, u64)>,
}

impl Gates {
    /// Roughly how many gates can be run on four blocks in one [step](crate::engine::Stepper::work).
    pub(super) const PER_STEP: usize = 10;

    /// The circuit for `spec`, or `None` if it would need more than `most_gates`.
    pub(super) fn new(spec: &Specification<'_>, most_gates: usize) -> Option<Self> {
        let states = 0..=spec.highest;
        let in_plane = |plane: usize| {
            let members = states.clone().filter(|&state| spec.planes_of(state) >> plane & 1 == 1);
            members.fold(StateSet::default(), StateSet::with)
        };
        let mut builder = Builder {
            spec,
            most_gates,
            all_states: states.clone().fold(StateSet::default(), StateSet::with),
            in_plane: (0..spec.planes()).map(in_plane).collect(),
            inputs: Vec::new(),
            gates: Vec::new(),
            known_gates: HashMap::default(),
            known_nodes: HashMap::default(),
        };
        let outputs = (0..spec.planes()).map(|plane| builder.plane_after(spec.diagram.root, plane));
        let outputs: Vec<Signal> = outputs.collect::<Option<_>>()?;
        let (inputs, order) = (builder.inputs.len(), builder.order());
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &gate)| places[gate] = place);
        let wire = |signal: Signal| match signal.source {
            Source::Input(index) => index,
            Source::Zero => inputs,
            Source::Gate(index) => inputs + 1 + places[index],
        };
        let mask = |signal: Signal| u64::from(signal.is_negated).wrapping_neg();
        let gate = |signals: [Signal; 3]| {
            let [select, if_off, if_on] = signals.map(|signal| wire(signal) as u32);
            Gate { select, if_off, if_on, negation: mask(signals[2]) }
        };
        let gates = order.iter().map(|&index| gate(builder.gates[index])).collect();
        let outputs = outputs.into_iter().map(|signal| (wire(signal), mask(signal))).collect();
        Some(Self { inputs: builder.inputs, gates, outputs })
    }

    /// The number of wires.
    pub(super) fn wires(&self) -> usize {
        self.inputs.len() + 1 + self.gates.len()
    }

    /// Puts the planes of a block's next generation in `next`. `read` gives each input, and `wires`
    /// is working space that may be kept between calls.
    #[inline(always)]
    pub fn run<S: Simd>(
        &self,
        simd: S,
        wires: &mut Vec<Block>,
        read: impl Fn(Input) -> Block,
        next: &mut [Block],
    ) {
        if wires.len() < self.wires() {
            wires.resize(self.wires(), Block::default());
        }
        let wires = &mut wires[..self.wires()];
        for (wire, &input) in wires.iter_mut().zip(&self.inputs) {
            *wire = read(input);
        }
        wires[self.inputs.len()] = Block::default();
        for (gate, own) in self.gates.iter().zip(self.inputs.len() + 1..wires.len()) {
            let select = halves(simd, &wires[gate.select as usize]);
            let if_off = halves(simd, &wires[gate.if_off as usize]);
            let if_on = halves(simd, &wires[gate.if_on as usize]);
            for (half, words) in wires[own].0.chunks_exact_mut(8).enumerate() {
                let difference = if_off[half] ^ if_on[half] ^ gate.negation;
                (if_off[half] ^ (select[half] & difference)).store_slice(words);
            }
        }
        for (block, &(wire, negation)) in next.iter_mut().zip(&self.outputs) {
            for (words, half) in block.0.chunks_exact_mut(8).zip(halves(simd, &wires[wire])) {
                (half ^ negation).store_slice(words);
            }
        }
    }
}

#[inline(always)]
fn halves<S: Simd>(simd: S, block: &Block) -> [u64x8<S>; 2] {
    [u64x8::from_slice(simd, &block.0[..8]), u64x8::from_slice(simd, &block.0[8..])]
}

/// A set of states, with a bit for each.
#[derive(Clone, Copy, Default)]
struct StateSet([u128; 2]);

impl StateSet {
    fn with(mut self, state: u8) -> Self {
        self.0[usize::from(state / 128)] |= 1 << (state % 128);
        self
    }

    fn len(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones()
    }

    /// Those that are not in `other`, and those that are.
    fn split(self, other: Self) -> [Self; 2] {
        [u128::MAX, 0].map(|flip| Self([0, 1].map(|at| self.0[at] & (other.0[at] ^ flip))))
    }
}

/// A circuit while it is being made.
struct Builder<'a> {
    spec: &'a Specification<'a>,
    most_gates: usize,
    /// The states that a cell can have, and those of them that are in each plane.
    all_states: StateSet,
    in_plane: Vec<StateSet>,
    inputs: Vec<Input>,
    /// What each gate selects by, and what it gives if that is off and if it is on.
    gates: Vec<[Signal; 3]>,
    known_gates: HashMap<[Signal; 3], usize>,
    /// The results of [`Self::plane_after`].
    known_nodes: HashMap<(Target, usize), Signal>,
}

impl Builder<'_> {
    /// The indices of the gates, by their distance from the inputs. A gate then seldom reads the
    /// one just before it, so the processor can run several at once.
    fn order(&self) -> Vec<usize> {
        let mut depths: Vec<usize> = Vec::new();
        for gate in &self.gates {
            let depth = |signal: &Signal| {
                if let Source::Gate(index) = signal.source { depths[index] } else { 0 }
            };
            depths.push(1 + gate.iter().map(depth).fold(0, usize::max));
        }
        let mut order = Vec::from_iter(0..depths.len());
        order.sort_by_key(|&index| depths[index]);
        order
    }

    /// Whether the next state is in `plane`, for a cell whose questions have come to `target`.
    /// `None` if there are too many gates.
    fn plane_after(&mut self, target: Target, plane: usize) -> Option<Signal> {
        let spec = self.spec;
        let Some(level) = spec.diagram.level(target) else {
            return Some(Signal::constant(spec.planes_of(target.state()?) >> plane & 1 == 1));
        };
        if let Some(&known) = self.known_nodes.get(&(target, plane)) {
            return Some(known);
        }
        // The states of the cell that is asked about, in groups that lead to the same signal.
        let mut groups: Vec<(Signal, StateSet)> = Vec::new();
        for state in 0..=spec.highest {
            let signal = self.plane_after(spec.diagram.follow(target, level, state), plane)?;
            match groups.iter_mut().find(|group| group.0 == signal) {
                Some(group) => group.1 = group.1.with(state),
                None => groups.push((signal, StateSet::default().with(state))),
            }
        }
        let mut result = groups[0].0;
        for &(signal, states) in &groups[1..] {
            let select = self.is_among(level, states, self.all_states);
            result = self.choice(select, result, signal);
        }
        self.known_nodes.insert((target, plane), result);
        (self.gates.len() <= self.most_gates).then_some(result)
    }

    /// Whether the cell at `level` is in one of the `wanted` states, given that it is in one of the
    /// `possible` ones.
    fn is_among(&mut self, level: usize, wanted: StateSet, possible: StateSet) -> Signal {
        let is_mixed = |states: StateSet| states.split(wanted).iter().all(|part| part.len() > 0);
        if !is_mixed(possible) {
            return Signal::constant(possible.split(wanted)[0].len() == 0);
        }
        // The best plane to test is the one that leaves the fewest states in doubt.
        let doubt = |&plane: &usize| {
            let sides = possible.split(self.in_plane[plane]).into_iter();
            let doubtful = sides.filter(|&side| is_mixed(side)).map(StateSet::len);
            (doubtful.clone().sum::<u32>(), doubtful.max())
        };
        let plane = (0..self.in_plane.len()).min_by_key(doubt).unwrap_or(0);
        let sides = possible.split(self.in_plane[plane]);
        let [if_off, if_on] = sides.map(|side| self.is_among(level, wanted, side));
        let input = Input { plane, step: self.spec.diagram.order[level] };
        let index = self.inputs.iter().position(|&known| known == input).unwrap_or_else(|| {
            self.inputs.push(input);
            self.inputs.len() - 1
        });
        self.choice(Signal { source: Source::Input(index), is_negated: false }, if_off, if_on)
    }

    /// The signal that is `if_off` where `select` is off, and `if_on` elsewhere.
    fn choice(&mut self, select: Signal, if_off: Signal, if_on: Signal) -> Signal {
        if select.is_negated {
            return self.choice(select.negated_if(true), if_on, if_off);
        }
        let is_negated = if_off.is_negated;
        let gate = [select, if_off.negated_if(is_negated), if_on.negated_if(is_negated)];
        if if_off == if_on {
            return if_off;
        } else if gate[1..] == [false, true].map(Signal::constant) {
            return select.negated_if(is_negated);
        }
        let index = *self.known_gates.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            self.gates.len() - 1
        });
        Signal { source: Source::Gate(index), is_negated }
    }
}
