//! A fault in what a user wrote: where it is, what is wrong and what to do about it.

use std::fmt;

use theatrum_geo::InputError;

/// One step of the way from the top of a document to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathStep {
    /// A key of a table.
    Key(String),
    /// A place in a list, from 0.
    Index(usize),
}

impl From<&str> for PathStep {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl PathStep {
    /// Whether `path` leads through `start`, however their keys are spelled.
    #[doc(hidden)]
    pub fn leads_through(path: &[Self], start: &[Self]) -> bool {
        let is_same = |steps: (&Self, &Self)| match steps {
            (Self::Key(a), Self::Key(b)) => crate::value::same_key(a, b),
            (a, b) => a == b,
        };
        path.len() >= start.len() && path.iter().zip(start).all(is_same)
    }
}

impl From<usize> for PathStep {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Something wrong with a value. Whoever read the value from a file turns the path into a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    path: Vec<PathStep>,
    cause: String,
    remedy: String,
    pub(crate) subject: Subject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Value,
    UnknownKey,
    UnknownName,
    MissingKey,
}

impl Fault {
    /// A fault in the value at hand.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            path: Vec::new(),
            cause: cause.into(),
            remedy: remedy.into(),
            subject: Subject::Value,
        }
    }

    /// `name` is not a known `thing`. The remedy offers the nearest of those that are.
    pub fn unknown<S: AsRef<str>>(
        thing: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let subject = if thing == "key" { Subject::UnknownKey } else { Subject::UnknownName };
        Self { subject, ..Self::new(format!("unknown {thing} {name:?}"), suggest(name, known)) }
    }

    /// The table at hand lacks a key that it needs.
    pub fn missing(key: &str, remedy: impl Into<String>) -> Self {
        let fault = Self::new(format!("the key \"{key}\" is missing"), remedy);
        Self { subject: Subject::MissingKey, ..fault }
    }

    /// The key that is missing, if that is the fault.
    #[doc(hidden)]
    pub fn missing_key(&self) -> Option<&str> {
        self.cause.split('"').nth(1).filter(|_| self.subject == Subject::MissingKey)
    }

    /// The same fault, at another place.
    #[must_use]
    #[doc(hidden)]
    pub fn at(self, path: Vec<PathStep>) -> Self {
        Self { path, ..self }
    }

    /// The same fault, from a caller who knows a better remedy.
    #[must_use]
    pub fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    /// The name that no object has, if that is the fault.
    #[doc(hidden)]
    pub fn unknown_name(&self) -> Option<String> {
        serde_json::from_str(self.cause.strip_prefix("unknown name ")?).ok()
    }

    /// The key that its table cannot have, if that is the fault.
    #[doc(hidden)]
    pub fn unknown_key(&self) -> Option<&str> {
        match (self.subject, self.path.last()) {
            (Subject::UnknownKey, Some(PathStep::Key(key))) => Some(key),
            _ => None,
        }
    }

    /// The same fault, as seen from the table or list that holds the value under `step`.
    #[must_use]
    pub fn under(mut self, step: impl Into<PathStep>) -> Self {
        self.path.insert(0, step.into());
        self
    }

    /// The way to the faulty value.
    pub fn path(&self) -> &[PathStep] {
        &self.path
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }

    /// The cause, after the path if there is one: `plan[0].to: unknown name "Dpot"`.
    #[doc(hidden)]
    pub fn located_cause(&self) -> String {
        let mut place = String::new();
        for step in &self.path {
            match step {
                PathStep::Key(key) if place.is_empty() => place.extend(key.escape_debug()),
                PathStep::Key(key) => place += &format!(".{}", key.escape_debug()),
                PathStep::Index(index) => place += &format!("[{index}]"),
            }
        }
        if place.is_empty() { self.cause.clone() } else { format!("{place}: {}", self.cause) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.located_cause(), self.remedy)
    }
}

impl std::error::Error for Fault {}

impl From<InputError> for Fault {
    fn from(error: InputError) -> Self {
        Self::new(error.cause, error.remedy)
    }
}

/// The known name that is most like a mistyped one, if any is much like it.
pub fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    // The comparison is quadratic in the length, and names come from outside.
    let comparable =
        |text: &str| text.chars().take(80).flat_map(char::to_lowercase).collect::<String>();
    let typed = comparable(name);
    let likeness = |candidate: &str| {
        let candidate = comparable(candidate);
        let likeness = strsim::normalized_damerau_levenshtein(&typed, &candidate);
        let one_holds_other = typed.len().min(candidate.len()) >= 3
            && (candidate.contains(&typed) || typed.contains(&candidate));
        let likeness = if one_holds_other { 0.6 + 0.4 * likeness } else { likeness };
        // An address is more often in the wrong folder than spelt as another's last word.
        let is_misplaced = candidate.contains(':')
            && last_word(&typed).starts_with(char::is_alphabetic)
            && last_word(&typed) == last_word(&candidate);
        if is_misplaced { 1.0 + likeness } else { likeness }
    };
    let scored = known.into_iter().map(|candidate| (likeness(candidate.as_ref()), candidate));
    scored
        .filter(|(likeness, _)| *likeness >= 0.5)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
}

fn last_word(address: &str) -> &str {
    address.rsplit([':', '.']).next().unwrap_or_default()
}

/// The nearest known name, or else a list of them.
fn suggest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> String {
    const MOST_LISTED: usize = 30;
    let known: Vec<S> = known.into_iter().collect();
    let listed: Vec<String> =
        known.iter().take(MOST_LISTED).map(|name| format!("{:?}", name.as_ref())).collect();
    match nearest(name, &known) {
        Some(name) => format!("did you mean {:?}?", name.as_ref()),
        None if known.is_empty() => "there are none to choose from here, so remove it".to_owned(),
        None => format!(
            "use one of {}{}",
            listed.join(", "),
            if known.len() > MOST_LISTED { ", …" } else { "" }
        ),
    }
}
