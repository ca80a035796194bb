//! Gates with three inputs, which AVX-512 computes in one instruction whatever their truth table.

use fearless_simd::prelude::*;

/// The truth table of the gate that is on if an odd number of its inputs are.
pub(super) const ODD: i32 = 0b1001_0110;
/// The truth table of the gate that is on if at least two of its inputs are.
pub(super) const MAJORITY: i32 = 0b1110_1000;

/// Whether the instruction set `S` has these gates. It is the only one with vectors of 512 bits.
pub(super) const fn has_ternary_gates<S: Simd>() -> bool {
    S::u64s::LEN == 8
}

/// Applies a gate to each bit of three vectors. Bit `4a + 2b + c` of `TABLE` is its answer for the
/// inputs `a`, `b` and `c`. It is right on any instruction set, but fast only on AVX-512.
#[inline(always)]
pub(super) fn gate<const TABLE: i32, S: Simd, V: SimdInt<S>>(a: V, b: V, c: V) -> V {
    #[cfg(target_arch = "x86_64")]
    if const { has_ternary_gates::<S>() && V::ByteVector::LEN >= 32 }
        && let Some(avx512) = a.token().level().as_avx512()
    {
        return x86::gate::<TABLE, S, V>(avx512, [a.to_bytes(), b.to_bytes(), c.to_bytes()]);
    }
    let mut answer = a & !a;
    for case in (0..8).filter(|case| TABLE >> case & 1 == 1) {
        let input = |input: V, bit: i32| if case & bit == 0 { !input } else { input };
        answer |= input(a, 4) & input(b, 2) & input(c, 1);
    }
    answer
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        __m256i, __m512i, _mm256_ternarylogic_epi64, _mm512_ternarylogic_epi64,
    };

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx512, kernel, u8x32, u8x64};

    kernel!(
        #[inline(always)]
        fn on_512_bits<const TABLE: i32>(
            avx512: Avx512,
            a: __m512i,
            b: __m512i,
            c: __m512i,
        ) -> __m512i {
            _mm512_ternarylogic_epi64::<TABLE>(a, b, c)
        }
    );

    kernel!(
        #[inline(always)]
        fn on_256_bits<const TABLE: i32>(
            avx512: Avx512,
            a: __m256i,
            b: __m256i,
            c: __m256i,
        ) -> __m256i {
            _mm256_ternarylogic_epi64::<TABLE>(a, b, c)
        }
    );

    /// The instruction for [`super::gate`], on vectors of 256 or 512 bits. Passing them through
    /// slices only changes their type, and leaves no trace in the machine code.
    #[inline(always)]
    pub fn gate<const TABLE: i32, S: Simd, V: SimdInt<S>>(
        avx512: Avx512,
        [a, b, c]: [V::ByteVector; 3],
    ) -> V {
        let (simd, a, b, c) = (a.token(), a.as_slice(), b.as_slice(), c.as_slice());
        V::from_bytes(if const { V::ByteVector::LEN == 64 } {
            let (a, b, c) = (
                u8x64::from_slice(avx512, a),
                u8x64::from_slice(avx512, b),
                u8x64::from_slice(avx512, c),
            );
            let answer: u8x64<_> =
                on_512_bits::<TABLE>(avx512, a.into(), b.into(), c.into()).simd_into(avx512);
            V::ByteVector::from_slice(simd, answer.as_slice())
        } else {
            let (a, b, c) = (
                u8x32::from_slice(avx512, a),
                u8x32::from_slice(avx512, b),
                u8x32::from_slice(avx512, c),
            );
            let answer: u8x32<_> =
                on_256_bits::<TABLE>(avx512, a.into(), b.into(), c.into()).simd_into(avx512);
            V::ByteVector::from_slice(simd, answer.as_slice())
        })
    }
}
