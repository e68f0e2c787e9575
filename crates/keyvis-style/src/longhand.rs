//! What the table of properties expands to.

use std::sync::{Arc, LazyLock};

use crate::cascade::variables::Variables;
use crate::css::token::{Css, Token, tokenize};
use crate::parse::{Input, Surroundings, read};
use crate::properties::{ComputedStyle, LONGHANDS};
use crate::{List, Mix};

/// A place in [`LONGHANDS`].
pub(crate) type LonghandId = usize;

/// A property, with the means to handle its field without knowing its type.
pub(crate) struct Longhand {
    pub name: &'static str,
    pub topic: &'static str,
    pub inherited: bool,
    pub initial: &'static str,
    /// Those of its type, which other properties may share.
    pub words: fn() -> Vec<&'static str>,
    /// Takes a value from the front of the input, and drops it.
    pub skip: fn(&mut Input) -> Option<()>,
    /// Reads a whole value into the field.
    pub set: fn(&mut ComputedStyle, &[Token], &Surroundings) -> Option<()>,
    pub copy: fn(&mut ComputedStyle, &ComputedStyle),
    /// Sets the field between two keyframes. An absent one stands for the value that the field has.
    pub mix: fn(&mut ComputedStyle, [Option<&ComputedStyle>; 2], f32),
}

impl Longhand {
    /// Its values, if they are a fixed set of words.
    pub fn keywords(&self) -> Vec<&'static str> {
        (self.words)().into_iter().filter(|word| read(word, self.skip).is_some()).collect()
    }
}

macro_rules! properties {
    (@inherited inherited) => { true };
    (@inherited reset) => { false };
    ($($kind:ident $topic:literal {
        $($(#[$doc:meta])* $name:literal $field:ident: $type:ty = $initial:literal, $parser:expr;)+
    })+) => {
        /// The value of every property for one element. Lengths are pixels, angles degrees, times milliseconds.
        #[derive(Debug, Clone, PartialEq)]
        pub struct ComputedStyle {
            $($($(#[$doc])* pub $field: $type,)+)+
            /// The lines to draw along this element's text: its own, after those that reach it from ancestors.
            pub decorations: List<Decoration>,
            /// `display` was inline-level before floating, positioning or a parent's layout made it a block.
            pub was_inline: bool,
            pub(crate) origins: $crate::longhand::Origins,
        }

        pub(crate) const LONGHANDS: &[$crate::longhand::Longhand] = &[$($($crate::longhand::Longhand {
            name: $name,
            topic: $topic,
            inherited: properties!(@inherited $kind),
            initial: $initial,
            words: <$type>::words,
            skip: |input| $parser(input).map(|_: $type| ()),
            set: |style, tokens, surroundings| {
                style.$field = Input { tokens, style: Some(style), surroundings }.whole($parser)?;
                Some(())
            },
            copy: |style, from| style.$field.clone_from(&from.$field),
            mix: |style, ends, progress| {
                style.$field = $crate::longhand::between(ends.map(|end| &end.unwrap_or(style).$field), progress);
            },
        },)+)+];

        impl ComputedStyle {
            /// `values` has an entry for each property, in order.
            pub(crate) fn read<'a>(mut values: impl Iterator<Item = Input<'a>>) -> Option<Self> {
                Some(Self {
                    $($($field: values.next()?.whole($parser)?,)+)+
                    decorations: List::default(),
                    was_inline: true,
                    origins: Default::default(),
                })
            }

            /// The style of a child that sets nothing, such as an anonymous box.
            pub fn inheriting(parent: &Self) -> Self {
                let initial = Self::initial();
                Self {
                    $($($field: Clone::clone(if properties!(@inherited $kind) { &parent.$field } else { &initial.$field }),)+)+
                    decorations: parent.decorations.clone(),
                    was_inline: true,
                    origins: parent.origins.inherited(),
                }
            }

            pub(crate) fn follow_color(&mut self) {
                let color = self.color;
                $($(self.$field.follow(color);)+)+
            }
        }
    };
}
pub(crate) use properties;

pub(crate) fn between<T: Mix>([from, to]: [&T; 2], progress: f32) -> T {
    let mixed = if progress == 0.0 || progress == 1.0 { None } else { from.mix(to, progress) };
    mixed.unwrap_or_else(|| if progress < 0.5 { from.clone() } else { to.clone() })
}

/// The id of a property that is known to be in the table.
pub(crate) const fn id_of(name: &str) -> LonghandId {
    let mut id = 0;
    while !LONGHANDS[id].name.eq_ignore_ascii_case(name) {
        id += 1;
    }
    id
}

pub(crate) static INITIAL_TOKENS: LazyLock<Vec<List<Token>>> =
    LazyLock::new(|| LONGHANDS.iter().map(|longhand| tokenize(longhand.initial, None).unwrap_or_default()).collect());

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct LonghandSet([u64; LONGHANDS.len().div_ceil(64)]);

impl LonghandSet {
    pub fn insert(&mut self, id: LonghandId) {
        self.0[id / 64] |= 1 << (id % 64);
    }

    pub fn contains(&self, id: LonghandId) -> bool {
        self.0[id / 64] & (1 << (id % 64)) != 0
    }
}

/// What the cascade remembers of how a style came about.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Origins {
    pub variables: Option<Arc<Variables>>,
    /// Set by the page, rather than by default styles.
    pub declared: LonghandSet,
    /// The font size goes back to a length, rather than to a keyword such as `medium`.
    pub has_fixed_font_size: bool,
    /// The children are flex or grid items.
    pub has_items: bool,
    pub is_folded: bool,
    /// The product of its own `zoom` and its ancestors', if any has one.
    pub zoom: Option<f32>,
}

impl Origins {
    pub fn inherited(&self) -> Self {
        Self { variables: self.variables.clone(), declared: LonghandSet::default(), has_items: false, ..*self }
    }
}

/// Every property at its initial value, before lines without a style lose their width.
pub(crate) static INITIAL: LazyLock<ComputedStyle> = LazyLock::new(|| {
    let surroundings = Surroundings::default();
    let values = INITIAL_TOKENS.iter().map(|tokens| Input::detached(tokens, &surroundings));
    ComputedStyle::read(values).expect("each initial value suits its parser")
});

impl ComputedStyle {
    /// The style of an element that sets and inherits nothing.
    pub fn initial() -> &'static Arc<Self> {
        static SETTLED: LazyLock<Arc<ComputedStyle>> = LazyLock::new(|| {
            let mut style = INITIAL.clone();
            style.drop_unstyled_lines();
            Arc::new(style)
        });
        &SETTLED
    }

    /// Whether the page's own CSS or attributes set this longhand on the element itself.
    pub fn declares(&self, longhand: &str) -> bool {
        LONGHANDS.iter().position(|known| known.name == longhand).is_some_and(|id| self.origins.declared.contains(id))
    }

    /// Whether it is inside a closed `<details>` or under `content-visibility: hidden`: laid out, but never shown.
    pub fn is_folded(&self) -> bool {
        self.origins.is_folded
    }

    /// What `zoom` multiplies its lengths by.
    pub fn total_zoom(&self) -> f32 {
        self.origins.zoom.unwrap_or(1.0)
    }

    /// The value of a custom property such as `--accent`, as CSS.
    pub fn custom_property(&self, name: &str) -> Option<String> {
        Some(Css(self.origins.variables.as_ref()?.get(name)?.as_ref()?).to_string())
    }
}
