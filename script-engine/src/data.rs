//! JSON on its way out of a script, and from a client on its way in.

use std::{borrow::Cow, collections::HashMap};

use rquickjs::{
    Ctx, Exception, Function, Object, Type, Value, atom::PredefinedAtom, function::This,
};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use turnpike_engine::Json;

use crate::limits::{INPUT_DEPTH_MAX, VALUE_BYTES_MAX, VALUE_DEPTH_MAX};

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
    Encoded(Json),
}

fn as_a_map<S: Serializer>(fields: &[(String, Data)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().map(|(key, value)| (key, value)))
}

impl Data {
    pub(crate) fn to_json(&self) -> Json {
        if let Self::Encoded(json) = self { json.clone() } else { Json::of(self) }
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

/// Converts a script's values. `JSON.stringify` would silently turn `NaN` into null, and a `Map` into `{}`.
pub(crate) struct Converter<'js> {
    ctx: Ctx<'js>,
    object_prototype: Option<Object<'js>>,
    /// Whether to lose such values as `JSON.stringify` does.
    is_loose: bool,
    /// About as many as the JSON of all the values so far takes.
    pub(crate) bytes: usize,
    /// In a list of views, the parts that have been encoded. Most are in every view.
    shared: Option<HashMap<Value<'js>, Json>>,
}

enum Unfit {
    Thrown(rquickjs::Error),
    Whole(String),
    /// What it is, and its path with the innermost step first.
    Part(String, Vec<String>),
}

impl From<rquickjs::Error> for Unfit {
    fn from(error: rquickjs::Error) -> Self {
        Self::Thrown(error)
    }
}

impl Unfit {
    fn inside(mut self, step: impl FnOnce() -> String) -> Self {
        if let Self::Part(_, path) = &mut self {
            path.push(step());
        }
        self
    }
}

impl<'js> Converter<'js> {
    pub(crate) fn new(ctx: &Ctx<'js>, is_loose: bool) -> Self {
        let object_prototype = ctx.globals().get_prototype();
        Self { ctx: ctx.clone(), object_prototype, is_loose, bytes: 0, shared: None }
    }

    /// Each view may be as large as a value.
    pub(crate) fn convert_views(&mut self, views: Vec<Value<'js>>) -> rquickjs::Result<Data> {
        self.shared = Some(HashMap::new());
        let convert = |view| {
            self.bytes = 0;
            self.convert("view", view)
        };
        views.into_iter().map(convert).collect::<Result<_, _>>().map(Data::Array)
    }

    /// Throws an error that calls the value `name`. `undefined` gives null.
    pub(crate) fn convert(&mut self, name: &str, value: Value<'js>) -> rquickjs::Result<Data> {
        let message = match self.walk(value, 0) {
            Ok(data) => return Ok(data.unwrap_or(Data::Null)),
            Err(Unfit::Thrown(error)) => return Err(error),
            Err(Unfit::Whole(why)) => format!("{name} {why}"),
            Err(Unfit::Part(what, path)) => {
                let path = String::from_iter(path.into_iter().rev());
                format!("{name}{path} is {what}, which JSON cannot hold")
            }
        };
        Err(Exception::throw_message(&self.ctx, &message))
    }

    fn count(&mut self, bytes: usize) -> Result<(), Unfit> {
        self.bytes += bytes;
        let why = || Unfit::Whole(format!("is over the limit of {} MiB", VALUE_BYTES_MAX >> 20));
        (self.bytes <= VALUE_BYTES_MAX).then_some(()).ok_or_else(why)
    }

    /// `None` for a value that an object leaves out.
    fn walk(&mut self, value: Value<'js>, depth: usize) -> Result<Option<Data>, Unfit> {
        const SHARED_DEPTH_MAX: usize = 2;
        let Some(shared) = self.shared.as_ref().filter(|_| value.is_object()) else {
            return self.walk_anew(value, depth);
        };
        if let Some(json) = shared.get(&value).cloned() {
            return self.count(json.text().len()).map(|()| Some(Data::Encoded(json)));
        } else if depth > SHARED_DEPTH_MAX {
            return self.walk_anew(value, depth);
        }
        let json = self.walk_anew(value.clone(), depth)?.map(|data| data.to_json());
        self.shared
            .iter_mut()
            .for_each(|shared| shared.extend(json.clone().map(|json| (value.clone(), json))));
        Ok(json.map(Data::Encoded))
    }

    fn walk_anew(&mut self, value: Value<'js>, depth: usize) -> Result<Option<Data>, Unfit> {
        const INTEGER_LIMIT: f64 = (1_u64 << 53) as f64;
        if depth > VALUE_DEPTH_MAX {
            let why = format!("contains itself, or is nested more than {VALUE_DEPTH_MAX} deep");
            return Err(Unfit::Whole(why));
        }
        self.count(2)?;
        let unfit = |what: &str| Err(Unfit::Part(what.into(), Vec::new()));
        if let Some(number) = value.as_number() {
            return Ok(Some(match number {
                _ if number.abs() < INTEGER_LIMIT && number as i64 as f64 == number => {
                    self.count((number.abs() as u64).checked_ilog10().unwrap_or(0) as usize)?;
                    Data::Integer(number as i64)
                }
                _ if number.is_finite() => self.count(6).map(|()| Data::Float(number))?,
                _ if self.is_loose => Data::Null,
                _ => return unfit(if number.is_nan() { "NaN" } else { "infinite" }),
            }));
        }
        Ok(Some(match value.type_of() {
            Type::Undefined => return Ok(None),
            Type::Null => Data::Null,
            Type::Bool => Data::Bool(value.as_bool() == Some(true)),
            Type::String => {
                // A name that is cut in the middle of an emoji must not end the match.
                let text = value.get::<rquickjs::String>()?.to_string_lossy()?;
                self.count(text.len()).map(|()| Data::Text(text))?
            }
            Type::Array => {
                let array: rquickjs::Array = value.get()?;
                let mut items = Vec::with_capacity(array.len().min(1024));
                for index in 0..array.len() {
                    let item = self.walk(array.get(index)?, depth + 1);
                    items.push(
                        item.map_err(|unfit| unfit.inside(|| format!("[{index}]")))?
                            .unwrap_or(Data::Null),
                    );
                }
                Data::Array(items)
            }
            Type::Function | Type::Constructor | Type::Symbol if self.is_loose => return Ok(None),
            Type::Function | Type::Constructor => return unfit("a function"),
            Type::Symbol => return unfit("a symbol"),
            Type::BigInt => return unfit("a BigInt"),
            _ => return self.walk_object(value.get()?, depth),
        }))
    }

    fn walk_object(&mut self, object: Object<'js>, depth: usize) -> Result<Option<Data>, Unfit> {
        let prototype = object.get_prototype();
        if prototype.is_some() && prototype != self.object_prototype {
            if let Some(to_json) = object.get::<_, Option<Function>>(PredefinedAtom::ToJSON)? {
                return self.walk(to_json.call((This(object),))?, depth + 1);
            }
            if !self.is_loose {
                let class: Option<Object> = object.get(PredefinedAtom::Constructor)?;
                let name = class.map(|class| class.get(PredefinedAtom::Name)).transpose()?;
                let what = format!("an instance of {}", name.unwrap_or(String::from("a class")));
                return Err(Unfit::Part(what, Vec::new()));
            }
        }
        let mut fields = Vec::new();
        for field in object.props::<rquickjs::Atom, Value>() {
            let (key, value) = field?;
            let key = key.to_string_lossy()?;
            self.count(key.len() + 3)?;
            let value =
                self.walk(value, depth + 1).map_err(|unfit| unfit.inside(|| format!(".{key}")))?;
            fields.extend(value.map(|value| (key, value)));
        }
        Ok(Some(Data::Object(fields)))
    }
}

/// JSON from a client, on one line, and such that a script can store it.
#[derive(Serialize)]
pub(crate) struct Input(pub(crate) Json);

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Json::deserialize(deserializer)?;
        let (compact, depth) = compact(json.text());
        if depth > INPUT_DEPTH_MAX {
            return Err(D::Error::custom(format!("it is nested more than {INPUT_DEPTH_MAX} deep")));
        }
        // This refuses a number such as 1e999, which a script would take as infinite.
        json.read::<serde_json::Value>().map_err(D::Error::custom)?;
        Json::parse(&compact).map(Self).map_err(D::Error::custom)
    }
}

/// The text without its spacing, and how deeply it is nested. Parsing and printing it would sort its keys.
fn compact(text: &str) -> (String, usize) {
    let (mut is_quoted, mut is_escaped, mut depth, mut deepest) = (false, false, 0, 0);
    let mut compact = text.to_owned();
    compact.retain(|letter| {
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        is_quoted || !letter.is_ascii_whitespace()
    });
    (compact, deepest)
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

any_schema!(Input, crate::game::Options, crate::game::Scene, Data);
