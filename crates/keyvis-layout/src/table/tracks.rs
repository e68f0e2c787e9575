//! Sharing a table's width among its columns (CSS Tables 3, "distribution algorithm").

use std::ops::Range;

/// What a cell or a column asks for, as a border box.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Demand {
    pub min: f32,
    pub max: f32,
    /// A share of the table, from 0 to 1.
    pub share: Option<f32>,
    /// `max` comes from a width in pixels.
    pub fixed: bool,
}

impl Demand {
    fn join(&mut self, cell: Self) {
        self.min = self.min.max(cell.min);
        self.max = match (self.fixed, cell.fixed) {
            (true, false) => self.max,
            (false, true) => cell.max,
            _ => self.max.max(cell.max),
        }
        .max(self.min);
        self.fixed |= cell.fixed;
        self.share = self.share.into_iter().chain(cell.share).reduce(f32::max);
    }
}

/// Each column's demand, from cells and the columns that they span.
pub(super) fn column_demands(count: usize, mut cells: Vec<(Range<usize>, Demand)>, spacing: f32) -> Vec<Demand> {
    let mut columns = vec![Demand::default(); count];
    cells.sort_by_key(|(span, _)| span.len());
    for (span, cell) in cells {
        let gaps = spacing * (span.len() - 1) as f32;
        match &mut columns[span] {
            [column] => column.join(cell),
            spanned => {
                let (mins, maxes) = (distribute(spanned, cell.min - gaps), distribute(spanned, cell.max - gaps));
                for (column, (min, max)) in spanned.iter_mut().zip(mins.into_iter().zip(maxes)) {
                    column.min = column.min.max(min);
                    column.max = column.max.max(max);
                }
            }
        }
    }
    let mut left = 1.0;
    for share in columns.iter_mut().filter_map(|column| column.share.as_mut()) {
        *share = share.min(left);
        left -= *share;
    }
    columns
}

/// The width at which no cell wraps, and every column has its share.
pub(super) fn max_width(columns: &[Demand]) -> f32 {
    let unshared: f32 = columns.iter().filter(|column| column.share.is_none()).map(|column| column.max).sum();
    let left = 1.0 - columns.iter().filter_map(|column| column.share).sum::<f32>();
    let for_shares = columns.iter().filter_map(|column| Some(column.max / column.share.filter(|share| *share > 0.0)?));
    for_shares.chain([unshared / left.max(1e-3)]).fold(columns.iter().map(|column| column.max).sum(), f32::max)
}

/// Column widths that add up to `width`, or to more if the content cannot be that narrow.
pub(super) fn distribute(columns: &[Demand], width: f32) -> Vec<f32> {
    // Shares are met first, then widths in pixels, then the rest.
    let guess = |stage: u8| -> Vec<f32> {
        let size = |column: &Demand| match column.share {
            Some(share) if stage >= 1 => column.min.max(share * width),
            None if stage == 3 || (stage == 2 && column.fixed) => column.max,
            _ => column.min,
        };
        columns.iter().map(size).collect()
    };
    let mut widths = guess(0);
    for wider in (1..=3).map(guess) {
        let (low, high) = (widths.iter().sum::<f32>(), wider.iter().sum::<f32>());
        if high > width {
            let progress = ((width - low) / (high - low).max(1e-6)).max(0.0);
            return widths.iter().zip(wider).map(|(from, to)| from + (to - from) * progress).collect();
        }
        widths = wider;
    }
    let is_auto = |column: &Demand| column.share.is_none() && !column.fixed;
    let takers: [&dyn Fn(&Demand) -> f32; 5] = [
        &|column| if is_auto(column) { column.max } else { 0.0 },
        &|column| f32::from(is_auto(column)),
        &|column| if column.share.is_none() { column.max } else { 0.0 },
        &|column| column.share.unwrap_or(0.0),
        &|_| 1.0,
    ];
    let weights = takers.iter().map(|weight| columns.iter().map(weight).collect::<Vec<_>>());
    grow(&mut widths, width, weights);
    widths
}

/// Grows `sizes` until they add up to `total`, by the first list of weights that is not all zero.
pub(super) fn grow(sizes: &mut [f32], total: f32, weights: impl IntoIterator<Item = Vec<f32>>) {
    let excess = (total - sizes.iter().sum::<f32>()).max(0.0);
    if let Some(weights) = weights.into_iter().find(|weights| weights.iter().any(|weight| *weight > 0.0)) {
        let sum: f32 = weights.iter().sum();
        sizes.iter_mut().zip(weights).for_each(|(size, weight)| *size += excess * weight / sum);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn demand() -> impl Strategy<Value = Demand> {
        let share = proptest::option::of(0.0..0.6_f32);
        (0.0..200.0_f32, 0.0..300.0_f32, share, any::<bool>()).prop_map(|(min, more, share, fixed)| Demand {
            min,
            max: min + more,
            share,
            fixed,
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn columns_fill_the_table_and_hold_their_content(columns in prop::collection::vec(demand(), 1..8), width in 0.0..3000.0_f32) {
            let widths = distribute(&columns, width);
            let least: f32 = columns.iter().map(|column| column.min).sum();
            prop_assert!((widths.iter().sum::<f32>() - width.max(least)).abs() < 0.01);
            prop_assert!(widths.iter().zip(&columns).all(|(width, column)| *width >= column.min - 0.01));
        }
    }
}
