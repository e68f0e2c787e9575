//! Deflate (RFC 1951) for the filtered rows of a design, where most bytes are 0 or ±1.
//!
//! General compressors search for matches byte by byte, and on a dithered gradient they mispredict nearly every
//! branch, taking longer than drawing does. This one has a fixed code, and tries one match: eight pixels against the
//! eight before them, which covers flat colour and the period of the dither alike.

/// The bytes in eight RGB pixels, and so both the step and the distance of a match.
const GROUP: usize = 24;
const END_OF_BLOCK: usize = 256;
const LONGEST_MATCH: usize = 258;
const LONGEST_MATCH_SYMBOL: usize = 285;
const SYMBOLS: usize = 286;
/// Distance symbols 0 and 8 have a bit each, since some decoders refuse a lone code.
const DISTANCE_LENGTHS: [u8; 9] = [1, 0, 0, 0, 0, 0, 0, 0, 1];
/// Symbol 8, for distances from 17, and three extra bits that add 7.
const DISTANCE: Code = Code::new(0b1111, 4);
/// A stored block's length, zero, and its complement.
const NO_BYTES: [u8; 4] = [0, 0, 0xff, 0xff];

/// Ends a stream of [`Block`]s.
pub(super) const LAST_BLOCK: [u8; 5] = [1, 0, 0, 0xff, 0xff];

/// Up to 24 bits in the order that they are written, above a byte that counts them.
#[derive(Clone, Copy)]
struct Code(u32);

impl Code {
    const fn new(bits: u32, length: u32) -> Self {
        Self(bits << 8 | length)
    }

    const fn bits(self) -> u32 {
        self.0 >> 8
    }

    const fn length(self) -> u32 {
        self.0 & 0xff
    }

    const fn then(self, next: Self) -> Self {
        Self::new(self.bits() | next.bits() << self.length(), self.length() + next.length())
    }
}

/// A literal costs one bit more each time that its magnitude doubles. The lengths make a complete code.
const fn code_length(symbol: usize) -> u32 {
    match symbol {
        0 => 1,
        1 | 255 => 3,
        2..255 => 6 + ((symbol as i8).unsigned_abs() - 1).ilog2(),
        END_OF_BLOCK => 12,
        257..265 => 11,
        LONGEST_MATCH_SYMBOL => 7,
        _ => 10,
    }
}

/// The canonical Huffman code for those lengths (3.2.2).
static CODES: [Code; SYMBOLS] = {
    let (mut codes, mut next, mut length) = ([Code(0); SYMBOLS], 0_u32, 1);
    while length <= 12 {
        let mut symbol = 0;
        while symbol < SYMBOLS {
            if code_length(symbol) == length {
                codes[symbol] = Code::new(next.reverse_bits() >> (32 - length), length);
                next += 1;
            }
            symbol += 1;
        }
        (next, length) = (next << 1, length + 1);
    }
    codes
};

/// The codes of two literals at once, by their bytes read as little-endian.
static PAIRS: [Code; 1 << 16] = {
    let (mut pairs, mut index) = ([Code(0); 1 << 16], 0);
    while index < 1 << 16 {
        pairs[index] = CODES[index & 0xff].then(CODES[index >> 8]);
        index += 1;
    }
    pairs
};

/// One block that others can follow, being written.
pub(super) struct Block<'a> {
    out: &'a mut [u8],
    written: usize,
    /// Bits that do not yet fill a byte, and how many.
    pending: u64,
    count: u32,
}

impl<'a> Block<'a> {
    /// The most that `length` bytes can take.
    pub(super) fn room_for(length: usize) -> usize {
        length * 3 / 2 + 256
    }

    /// Writes the header (3.2.7), in which each code length is spelled in four bits.
    #[inline(always)]
    pub(super) fn begin(out: &'a mut [u8]) -> Self {
        let mut block = Self { out, written: 0, pending: 0, count: 0 };
        let (not_last, dynamic) = (Code::new(0, 1), Code::new(2, 2));
        let counts = Code::new(SYMBOLS as u32 - 257, 5).then(Code::new(DISTANCE_LENGTHS.len() as u32 - 1, 5));
        block.put(not_last.then(dynamic), counts.then(Code::new(19 - 4, 4)));
        // The three repeat symbols come first, and are not used.
        (0..19).for_each(|place| block.put_one(Code::new(if place < 3 { 0 } else { 4 }, 3)));
        for length in CODES.iter().map(|code| code.length() as u8).chain(DISTANCE_LENGTHS) {
            block.put_one(Code::new(u32::from(length.reverse_bits() >> 4), 4));
        }
        block
    }

    #[inline(always)]
    pub(super) fn write(&mut self, bytes: &[u8]) {
        let (groups, rest) = bytes.as_chunks::<GROUP>();
        let (mut before, mut matched) = (None, 0);
        for group in groups {
            if before.replace(group) == Some(group) {
                matched += GROUP;
                continue;
            }
            self.repeat(std::mem::take(&mut matched));
            for &[a, b, c, d] in group.as_chunks().0 {
                self.put(
                    PAIRS[usize::from(u16::from_le_bytes([a, b]))],
                    PAIRS[usize::from(u16::from_le_bytes([c, d]))],
                );
            }
        }
        self.repeat(matched);
        rest.iter().for_each(|&byte| self.put_one(CODES[usize::from(byte)]));
    }

    /// Ends on a byte boundary, as zlib's sync flush does, with an empty stored block (3.2.4).
    #[inline(always)]
    pub(super) fn finish(mut self) -> Vec<u8> {
        self.put(CODES[END_OF_BLOCK], Code::new(0, 3));
        [&self.out[..self.written + usize::from(self.count > 0)], &NO_BYTES].concat()
    }

    /// `length` is a multiple of six, so no remainder is shorter than a match may be (3.2.5).
    #[inline(always)]
    fn repeat(&mut self, mut length: usize) {
        while length >= LONGEST_MATCH {
            self.put(CODES[LONGEST_MATCH_SYMBOL], DISTANCE);
            length -= LONGEST_MATCH;
        }
        if length > 0 {
            let beyond = length as u32 - 3;
            let extra = beyond.ilog2().saturating_sub(2);
            let symbol = CODES[(257 + 4 * extra + (beyond >> extra)) as usize];
            self.put(symbol.then(Code::new(beyond & ((1 << extra) - 1), extra)), DISTANCE);
        }
    }

    #[inline(always)]
    fn put_one(&mut self, code: Code) {
        self.put(code, Code(0));
    }

    /// Stores eight bytes every time and keeps those that are full, so there is no branch to mispredict.
    #[inline(always)]
    fn put(&mut self, first: Code, second: Code) {
        self.pending |= (u64::from(first.bits()) | u64::from(second.bits()) << first.length()) << self.count;
        self.count += first.length() + second.length();
        self.out[self.written..self.written + 8].copy_from_slice(&self.pending.to_le_bytes());
        self.written += self.count as usize / 8;
        self.pending >>= self.count & !7;
        self.count &= 7;
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn the_code_is_complete() {
        assert_eq!(CODES.iter().map(|code| 4096 >> code.length()).sum::<u32>(), 4096);
    }

    #[test]
    fn zlib_reads_every_literal_and_every_length_of_run() {
        let runs = (0..50).flat_map(|groups| vec![groups as u8; groups * GROUP]);
        for bytes in [(0..=255).chain(runs.clone()).collect(), runs.collect(), vec![128; 23], Vec::new()] {
            let (mut room, mut inflated) = (vec![0; Block::room_for(bytes.len())], Vec::new());
            let mut block = Block::begin(&mut room);
            block.write(&bytes);
            let stream = [&block.finish()[..], &LAST_BLOCK].concat();
            flate2::read::DeflateDecoder::new(&stream[..]).read_to_end(&mut inflated).unwrap();
            assert_eq!(inflated, bytes);
        }
    }
}
