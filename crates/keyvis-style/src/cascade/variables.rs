//! Custom properties, and the replacing of `var()`.

use std::sync::Arc;

use keyvis_scene::Diagnostic;
use rustc_hash::FxHashMap;

use crate::css::at_rules::Registration;
use crate::css::property::WideKeyword;
use crate::css::token::{Token, css_too_deep};
use crate::limits::{MAX_CSS_DEPTH, MAX_VALUE_TOKENS, MAX_VAR_DEPTH, check_steps, exceeded};
use crate::{List, Name};

/// The custom properties that an element sets, over those of its ancestors. `None` is a value that is not valid.
#[derive(Debug, PartialEq)]
pub(crate) struct Variables {
    own: FxHashMap<Name, Option<List<Token>>>,
    outer: Option<Arc<Variables>>,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Option<List<Token>>> {
        std::iter::successors(Some(self), |variables| variables.outer.as_deref())
            .find_map(|variables| variables.own.get(name))
    }
}

pub(crate) enum Failure {
    /// The custom property of this name has no value, and there is no fallback.
    Undefined(Name),
    Limit(Box<Diagnostic>),
}

/// Works out the custom properties of one element.
pub(crate) struct Resolver<'a> {
    /// Those declared and not yet worked out.
    pub declared: FxHashMap<&'a Name, List<Token>>,
    pub tokens_copied: u64,
    own: FxHashMap<Name, Option<List<Token>>>,
    inherited: Option<&'a Arc<Variables>>,
    registrations: &'a FxHashMap<Name, Registration>,
    depth: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(inherited: Option<&'a Arc<Variables>>, registrations: &'a FxHashMap<Name, Registration>) -> Self {
        Self {
            declared: FxHashMap::default(),
            tokens_copied: 0,
            own: FxHashMap::default(),
            inherited,
            registrations,
            depth: 0,
        }
    }

    pub fn finish(&mut self) -> Result<Option<Arc<Variables>>, Diagnostic> {
        for name in self.declared.keys().copied().collect::<Vec<_>>() {
            if let Err(Failure::Limit(error)) = self.value(name) {
                return Err(*error);
            }
        }
        let outer = self.inherited.cloned();
        Ok(if self.own.is_empty() {
            outer
        } else {
            Some(Arc::new(Variables { own: std::mem::take(&mut self.own), outer }))
        })
    }

    pub fn value(&mut self, name: &Name) -> Result<List<Token>, Failure> {
        let registration = self.registrations.get(name);
        let inherited =
            |resolver: &Self| resolver.inherited.and_then(|variables| variables.get(name)).cloned().flatten();
        let unset =
            |resolver: &Self| registration.is_none_or(|known| known.inherits).then(|| inherited(resolver)).flatten();
        if let Some(tokens) = self.declared.remove(name) {
            // While it is being worked out it has no value, which is what ends a cycle.
            self.own.insert(name.clone(), None);
            let value = match WideKeyword::of(&tokens) {
                Some(WideKeyword::Initial) => None,
                Some(WideKeyword::Inherit) => inherited(self),
                Some(_) => unset(self),
                None => match self.substitute(&tokens) {
                    Err(Failure::Undefined(_)) => None,
                    outcome => Some(outcome?),
                },
            };
            self.own.insert(name.clone(), value);
        }
        let value = self.own.get(name).cloned().unwrap_or_else(|| unset(self));
        value.or_else(|| registration?.initial.clone()).ok_or_else(|| Failure::Undefined(name.clone()))
    }

    pub fn substitute(&mut self, tokens: &List<Token>) -> Result<List<Token>, Failure> {
        if !tokens.iter().any(Token::has_variable) {
            return Ok(tokens.clone());
        }
        let (mut out, mut room) = (Vec::new(), MAX_VALUE_TOKENS);
        let outcome = self.copy(tokens, &mut out, &mut room, 0);
        self.tokens_copied += (MAX_VALUE_TOKENS - room) as u64;
        check_steps(4 * self.tokens_copied).map_err(|error| Failure::Limit(Box::new(error)))?;
        outcome.map(|()| out.into())
    }

    /// Copies all the way down, so that the size and depth of the result are known to be within the limits.
    fn copy(
        &mut self,
        tokens: &[Token],
        out: &mut Vec<Token>,
        room: &mut usize,
        nesting: usize,
    ) -> Result<(), Failure> {
        let past = |what, limit| {
            Failure::Limit(Box::new(exceeded(what, limit, "make the custom properties refer to each other less")))
        };
        if nesting > MAX_CSS_DEPTH {
            return Err(Failure::Limit(Box::new(css_too_deep())));
        }
        if self.depth > MAX_VAR_DEPTH {
            return Err(past("var() is nested too deeply", MAX_VAR_DEPTH));
        }
        self.depth += 1;
        let outcome = tokens.iter().try_for_each(|token| {
            *room = room
                .checked_sub(1)
                .ok_or_else(|| past("a value has too many parts once its var() are replaced", MAX_VALUE_TOKENS))?;
            match token {
                Token::Function(function, arguments) if matches!(&**function, "var" | "env") => {
                    let (name, fallback) = match &**arguments {
                        [Token::Ident(name)] => (name, None),
                        [Token::Ident(name), Token::Delim(','), fallback @ ..] => (name, Some(fallback)),
                        _ => return Err(Failure::Undefined(function.clone())),
                    };
                    match (self.value(name), fallback) {
                        _ if name.starts_with("safe-area-inset-") => out.push(Token::Dimension(0.0, "px".into())),
                        (Err(Failure::Undefined(_)), Some(fallback)) => self.copy(fallback, out, room, nesting)?,
                        (value, _) => self.copy(&value?, out, room, nesting)?,
                    }
                }
                Token::Function(name, arguments) => {
                    let mut inner = Vec::new();
                    self.copy(arguments, &mut inner, room, nesting + 1)?;
                    out.push(Token::Function(name.clone(), inner.into()));
                }
                other => out.push(other.clone()),
            }
            Ok(())
        });
        self.depth -= 1;
        outcome
    }
}
