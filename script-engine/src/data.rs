//! JSON on its way out of a script.

use std::{borrow::Cow, sync::Arc};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};
use turnpike_engine::Json;

/// A JSON value that keeps the order of its keys, on which a script's results may depend.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Data {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    Array(Vec<Data>),
    #[serde(serialize_with = "as_a_map")]
    Object(Vec<(String, Data)>),
    /// A part that several views share. Only [`Data::encode`] can write it.
    #[serde(skip)]
    Encoded(Arc<[u8]>),
}

fn as_a_map<S: Serializer>(fields: &[(String, Data)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().map(|(key, value)| (key, value)))
}

fn encode_list<T>(
    text: &mut Vec<u8>,
    [open, close]: [u8; 2],
    items: &[T],
    encode: impl Fn(&T, &mut Vec<u8>),
) {
    text.push(open);
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            text.push(b',');
        }
        encode(item, text);
    }
    text.push(close);
}

impl Data {
    pub(crate) fn to_json(&self) -> Json {
        Json::of(self)
    }

    /// Unlike making a [`Json`], this does not parse the text again.
    pub(crate) fn encode(&self, text: &mut Vec<u8>) {
        const HAS_A_FORM: &str = "a string or a finite number has a JSON form";
        match self {
            Self::Encoded(part) => text.extend_from_slice(part),
            Self::Array(items) => encode_list(text, *b"[]", items, Self::encode),
            Self::Object(fields) => encode_list(text, *b"{}", fields, |(key, value), text| {
                serde_json::to_writer(&mut *text, key).expect(HAS_A_FORM);
                text.push(b':');
                value.encode(text);
            }),
            _ => serde_json::to_writer(text, self).expect(HAS_A_FORM),
        }
    }

    /// Frames are packed only in arrays of one kind of number, and JavaScript cannot tell 1 from 1.0.
    pub(crate) fn with_uniform_arrays(mut self) -> Self {
        self.make_arrays_uniform();
        self
    }

    fn make_arrays_uniform(&mut self) {
        match self {
            Self::Array(_) if self.has_a_fraction() == Some(true) => self.make_floats(),
            Self::Array(items) => items.iter_mut().for_each(Self::make_arrays_uniform),
            Self::Object(fields) => {
                fields.iter_mut().for_each(|(_, value)| value.make_arrays_uniform())
            }
            _ => {}
        }
    }

    /// `None` unless it holds only numbers and arrays.
    fn has_a_fraction(&self) -> Option<bool> {
        match self {
            Self::Integer(_) => Some(false),
            Self::Float(_) => Some(true),
            Self::Array(items) => {
                items.iter().try_fold(false, |any, item| Some(item.has_a_fraction()? || any))
            }
            _ => None,
        }
    }

    fn make_floats(&mut self) {
        match self {
            Self::Integer(number) => *self = Self::Float(*number as f64),
            Self::Array(items) => items.iter_mut().for_each(Self::make_floats),
            _ => {}
        }
    }
}

/// The types of a script have no schemas, other than those that it declares.
macro_rules! any_schema {
    ($($type:ty),*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                Json::schema_name()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                Json::json_schema(generator)
            }
        }
    )*};
}

any_schema!(crate::input::Input, crate::game::Options, crate::game::Scene, Data);
