//! The draws of a large soup, made in several lanes at once.
//!
//! A soup's cells take one number each from a single stream of xoshiro256++, and each number depends on
//! the state before it. But the generator's step is linear, so its state any distance ahead can be
//! computed directly, which is called a *jump*. Each lane jumps to a stretch of its own, and together they
//! give the very cells that one generator would.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const LANES: usize = 8;

/// The words of 64 cells that each lane draws before the lanes jump over each other's stretches.
const STRETCH: usize = 128;

/// The number of cells that are drawn at a time.
pub(super) const CELLS_AT_ONCE: usize = LANES * STRETCH * 64;

/// A polynomial of a degree below 256 whose coefficients are bits, as its low half and its high half.
type Polynomial = [u128; 2];

/// The characteristic polynomial of xoshiro256's step, without its highest term, x^256.
const CHARACTERISTIC: Polynomial =
    [0x0280_002b_cefd_1a5e_9d11_6f2b_b0f0_f001, 0x0003_c03c_3f3e_cb19_04b4_edcf_2625_9f85];

/// The polynomials for [`jump`] that pass over one lane's stretch, and over those of all the others.
const OVER_ONE_STRETCH: Polynomial = power_of_x(64 * STRETCH);
const OVER_OTHER_STRETCHES: Polynomial = power_of_x(64 * STRETCH * (LANES - 1));

/// x to the power `exponent`, modulo the characteristic polynomial.
const fn power_of_x(mut exponent: usize) -> Polynomial {
    let [mut low, mut high] = [1u128, 0];
    while exponent > 0 {
        let overflow = (high as i128 >> 127) as u128;
        high = (high << 1 | low >> 127) ^ CHARACTERISTIC[1] & overflow;
        low = low << 1 ^ CHARACTERISTIC[0] & overflow;
        exponent -= 1;
    }
    [low, high]
}

/// The state of a generator in each lane.
type States<S> = [u64x8<S>; 4];

/// Returns each lane's next number, and steps its state. This is xoshiro256++.
#[inline(always)]
fn draw<S: Simd>([a, b, c, d]: &mut States<S>) -> u64x8<S> {
    let (sum, shifted) = (*a + *d, *b << 17);
    let number = (sum << 23 | sum >> 41) + *a;
    *c ^= *a;
    *d ^= *b;
    *b ^= *c;
    *a ^= *d;
    *c ^= shifted;
    *d = *d << 45 | *d >> 19;
    number
}

/// The `states` after `n` steps, where `polynomial` is [`power_of_x`] of `n`. That is the sum of the
/// states after as many steps as the degree of each of its terms.
#[inline(always)]
fn jump<S: Simd>(simd: S, mut states: States<S>, polynomial: Polynomial) -> States<S> {
    let mut sum = [u64x8::splat(simd, 0); 4];
    for degree in 0..256 {
        let has_term = ((polynomial[degree / 128] >> (degree % 128)) as u64 & 1).wrapping_neg();
        for (sum, state) in sum.iter_mut().zip(states) {
            *sum ^= state & has_term;
        }
        draw(&mut states);
    }
    sum
}

/// The cells of a soup in the order in which they are drawn, whatever its width.
pub(super) struct CellStream {
    simd: Level,
    /// The four words of the state of each lane's generator, at the start of its next stretch.
    states: [[u64; LANES]; 4],
    /// A cell is alive if its number is below this.
    threshold: u64,
    /// The cells that have been drawn, after one word of those before them.
    words: Vec<u64>,
    /// The index of the next cell's bit in `words`.
    next: usize,
}

impl CellStream {
    pub fn new(seed: u64, threshold: u64, simd: Level) -> Self {
        let mut seeder = SplitMix64::seed_from_u64(seed);
        let mut states = [(); 4].map(|()| [seeder.next_u64(); LANES]);
        dispatch!(simd, simd => for lane in 1..LANES {
            let jumped = jump(simd, load(simd, &states), OVER_ONE_STRETCH);
            for (state, jumped) in states.iter_mut().zip(jumped) {
                state[lane..].copy_from_slice(&jumped.to_array()[lane..]);
            }
        });
        let words = vec![0; 1 + LANES * STRETCH];
        Self { simd, states, threshold, next: 64 * words.len(), words }
    }

    /// The next `count` cells, of which there are from 1 to 64, with the first in bit 0.
    #[inline]
    pub fn take(&mut self, count: usize) -> u64 {
        if self.next + count > 64 * self.words.len() {
            self.refill();
        }
        let (first, last) = (self.words[self.next / 64], self.words[(self.next + count - 1) / 64]);
        let bits = (u128::from(last) << 64 | u128::from(first)) >> (self.next % 64);
        self.next += count;
        bits as u64 & u64::MAX >> (64 - count)
    }

    /// Draws [`CELLS_AT_ONCE`] more cells.
    fn refill(&mut self) {
        let Self { states, threshold, words, .. } = self;
        words[0] = words[LANES * STRETCH];
        dispatch!(self.simd, simd => {
            let (mut own, zero) = (load(simd, states), u64x8::splat(simd, 0));
            for word in 1..=STRETCH {
                let mut cells = zero;
                for _ in 0..64 {
                    let is_alive = draw(&mut own).simd_lt(*threshold);
                    cells = cells >> 1 | is_alive.select(u64x8::splat(simd, 1 << 63), zero);
                }
                for (lane, cells) in cells.to_array().into_iter().enumerate() {
                    words[lane * STRETCH + word] = cells;
                }
            }
            for (state, jumped) in states.iter_mut().zip(jump(simd, own, OVER_OTHER_STRETCHES)) {
                *state = jumped.to_array();
            }
        });
        self.next -= CELLS_AT_ONCE;
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, &[a, b, c, d]: &[[u64; LANES]; 4]) -> States<S> {
    [
        u64x8::load_array(simd, a),
        u64x8::load_array(simd, b),
        u64x8::load_array(simd, c),
        u64x8::load_array(simd, d),
    ]
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn the_lanes_draw_what_one_generator_does() {
        for (seed, simd) in [(1, Level::new()), (u64::MAX, Level::baseline())] {
            let threshold = u64::MAX / 3;
            let mut stream = CellStream::new(seed, threshold, simd);
            let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
            for count in (1..=64).cycle().take(CELLS_AT_ONCE / 8) {
                let cells =
                    (0..count).map(|bit| u64::from(generator.next_u64() < threshold) << bit);
                assert_eq!(stream.take(count), cells.sum::<u64>());
            }
        }
    }
}
