//! The members of a grammar's objects as typed values, and a fault for each that is wrong.

use std::cell::RefCell;
use std::fmt::Arguments;

use spvlens_diagnostic::Diagnostic;

use super::json::{Object, Value};
use super::subject::{List, Subject};
use crate::limits::{MAX_FAULTS, MAX_NAME_BYTES};

/// The faults found so far in a text.
pub(super) struct Faults<'t> {
    text: &'t str,
    found: RefCell<Vec<Diagnostic>>,
}

/// An object that is being read. A method that finds a fault reports it and gives `None`.
pub(super) struct Fields<'a> {
    faults: &'a Faults<'a>,
    subject: Subject<'a>,
    object: Object<'a>,
}

/// A member, or an item of a member that is a list.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    owner: &'a Fields<'a>,
    key: &'static str,
    is_item: bool,
    pub(super) value: Value<'a>,
}

impl<'t> Faults<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self {
            text,
            found: RefCell::default(),
        }
    }

    pub(super) fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.found.into_inner()
    }

    fn report(&self, code: &'static str, at: Value<'_>, message: Arguments<'_>) {
        let (mut found, span) = (self.found.borrow_mut(), at.span(self.text));
        if found.len() < MAX_FAULTS {
            let fault = Diagnostic::error(code, message.to_string(), span);
            let place = found.partition_point(|earlier| earlier.location <= fault.location);
            // A field that is read twice is still one fault.
            if !found.contains(&fault) {
                found.insert(place, fault);
            }
        } else if found.len() == MAX_FAULTS {
            let message =
                format!("fix these errors to see the rest: reading stopped after {MAX_FAULTS}");
            found.push(Diagnostic::note("too-many-faults", message, span));
        }
    }

    fn is_full(&self) -> bool {
        self.found.borrow().len() > MAX_FAULTS
    }
}

impl<'a> Fields<'a> {
    pub(super) fn new(
        faults: &'a Faults<'a>,
        subject: Subject<'a>,
        value: Value<'a>,
    ) -> Option<Self> {
        let Some(object) = value.object() else {
            let found = value.describe();
            let message = format_args!("{subject} is {found}, but must be an object");
            faults.report("wrong-type", value, message);
            return None;
        };
        Some(Self {
            faults,
            subject,
            object,
        })
    }

    /// Reports what is wrong with the object, given as the rest of a sentence about it.
    pub(super) fn fault(&self, code: &'static str, at: Option<Value<'_>>, rest: Arguments<'_>) {
        let at = at.unwrap_or(self.object.whole);
        self.faults
            .report(code, at, format_args!("{} {rest}", self.subject));
    }

    /// Reports that the whole object is of no use.
    pub(super) fn refuse(&self, code: &'static str, message: &str) {
        self.faults
            .report(code, self.object.whole, format_args!("{message}"));
    }

    pub(super) fn optional(&self, key: &'static str) -> Option<Field<'_>> {
        Some(Field {
            owner: self,
            key,
            is_item: false,
            value: self.object.get(key)?,
        })
    }

    pub(super) fn required(&self, key: &'static str) -> Option<Field<'_>> {
        let field = self.optional(key);
        if field.is_none() {
            self.fault("missing-key", None, format_args!("has no `{key}`"));
        }
        field
    }

    /// An optional string.
    pub(super) fn string(&self, key: &'static str) -> Option<String> {
        self.optional(key)?.string()
    }

    /// An optional number.
    pub(super) fn number(&self, key: &'static str) -> Option<u32> {
        self.optional(key)?.number()
    }

    /// The items of an optional list.
    pub(super) fn items(&self, key: &'static str) -> impl Iterator<Item = Field<'_>> {
        let items = self.optional(key).and_then(Field::list);
        let items = items.unwrap_or_default().into_iter();
        items
            .take_while(|_| !self.faults.is_full())
            .map(move |value| Field {
                owner: self,
                key,
                is_item: true,
                value,
            })
    }

    /// Visits the objects of an optional list. Each is a `noun`, named by its `name_key`.
    pub(super) fn each(
        &self,
        key: &'static str,
        (noun, name_key): (&'static str, &'static str),
        visit: &mut dyn FnMut(&Fields<'_>),
    ) {
        let list = List {
            owner: self.subject,
            noun,
            name_key,
            items: self.optional(key).and_then(Field::list).unwrap_or_default(),
        };
        let items = list.items.iter().enumerate();
        for (index, &item) in items.take_while(|_| !self.faults.is_full()) {
            if let Some(fields) = Fields::new(self.faults, Subject::Item(&list, index), item) {
                visit(&fields);
            }
        }
    }
}

impl<'a> Field<'a> {
    pub(super) fn string(self) -> Option<String> {
        let string = self.value.string();
        string.or_else(|| self.reject("wrong-type", "a string"))
    }

    pub(super) fn flag(self) -> Option<bool> {
        let flag = self.value.text().parse().ok();
        flag.or_else(|| self.reject("wrong-type", "`true` or `false`"))
    }

    /// Mask bits are hex strings, and some extended sets quote their decimal values too.
    pub(super) fn number(self) -> Option<u32> {
        let written = self.value.text();
        let string = written.starts_with('"').then(|| self.value.string());
        let text = string.flatten().unwrap_or_else(|| written.to_owned());
        let (digits, radix) = match text.split_at_checked(2) {
            Some(("0x" | "0X", digits)) => (digits, 16),
            _ => (text.as_str(), 10),
        };
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
            let expected = "a whole number from 0, such as `16` or `\"0x10\"`";
            return self.reject("bad-number", expected);
        }
        let number = u32::from_str_radix(digits, radix).ok();
        number.or_else(|| self.reject("bad-number", "a number that fits in 32 bits"))
    }

    /// A string that can safely become part of an identifier.
    pub(super) fn name(self) -> Option<String> {
        self.word(b"_", "a name of ASCII letters, digits and `_`")
    }

    pub(super) fn import_name(self) -> Option<String> {
        self.word(b"_.-", "a name of ASCII letters, digits, `_`, `.` and `-`")
    }

    /// Reports that the value is not what is `expected`.
    pub(super) fn reject<T>(self, code: &'static str, expected: &str) -> Option<T> {
        self.report(code, expected);
        None
    }

    fn report(self, code: &'static str, expected: &str) {
        let (key, found) = (self.key, self.value.describe());
        let relation = if self.is_item { "in" } else { "for" };
        let rest = format_args!("has {found} {relation} `{key}`; expected {expected}");
        self.owner.fault(code, Some(self.value), rest);
    }

    fn list(self) -> Option<Vec<Value<'a>>> {
        let items = self.value.items();
        items.or_else(|| self.reject("wrong-type", "a list"))
    }

    fn word(self, punctuation: &[u8], expected: &str) -> Option<String> {
        let name = self.string()?;
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || punctuation.contains(&byte);
        if name.is_empty() || !name.bytes().all(is_allowed) {
            self.reject("bad-name", expected)
        } else if name.len() > MAX_NAME_BYTES {
            let expected = format!("a name of at most {MAX_NAME_BYTES} characters");
            self.reject("bad-name", &expected)
        } else {
            Some(name)
        }
    }
}
