//! Reads a script's values out of QuickJS.

use std::{collections::HashMap, sync::Arc};

use rquickjs::{
    Array, Ctx, Exception, Function, Object, Type, Value, atom::PredefinedAtom, function::This,
};
use turnpike_engine::Json;

use crate::{
    data::Data,
    limits::{VALUE_BYTES_MAX, VALUE_DEPTH_MAX},
};

/// Converts a script's values. `JSON.stringify` would silently turn `NaN` into null, and a `Map` into `{}`.
pub(crate) struct Converter<'js> {
    ctx: Ctx<'js>,
    object_prototype: Option<Object<'js>>,
    /// Whether to lose such values as `JSON.stringify` does.
    is_loose: bool,
    /// About as many as the JSON of all the values so far takes.
    pub(crate) bytes: usize,
    /// In a list of views, the parts that have been encoded. Most are in every view.
    shared: Option<HashMap<Value<'js>, Arc<[u8]>>>,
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

fn unfit<T>(what: &str) -> Result<T, Unfit> {
    Err(Unfit::Part(what.into(), Vec::new()))
}

impl<'js> Converter<'js> {
    pub(crate) fn new(ctx: &Ctx<'js>, is_loose: bool) -> Self {
        let object_prototype = ctx.globals().get_prototype();
        Self { ctx: ctx.clone(), object_prototype, is_loose, bytes: 0, shared: None }
    }

    /// `None` if the script has changed `state` from `before`, since a change made for one view may show in the others.
    pub(crate) fn convert_views(
        mut self,
        views: impl Iterator<Item = rquickjs::Result<Value<'js>>>,
        state: Value<'js>,
        before: &Json,
    ) -> rquickjs::Result<Option<Vec<Json>>> {
        self.shared = Some(HashMap::new());
        let mut converted: Vec<Json> = Vec::new();
        for view in views {
            let text = self.encode_whole("view", view?)?;
            let same = converted.last().filter(|last| last.text().as_bytes() == text).cloned();
            converted.push(same.unwrap_or_else(|| {
                serde_json::from_slice(&text).expect("a view has been encoded as JSON")
            }));
        }
        Ok((self.encode_whole("state", state)? == before.text().as_bytes()).then_some(converted))
    }

    /// The value has the whole limit of size to itself.
    fn encode_whole(&mut self, name: &str, value: Value<'js>) -> rquickjs::Result<Vec<u8>> {
        self.bytes = 0;
        let data = self.convert(name, value)?;
        let mut text = Vec::with_capacity(self.bytes);
        data.encode(&mut text);
        Ok(text)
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
        if let Some(text) = shared.get(&value).cloned() {
            return self.count(text.len()).map(|()| Some(Data::Encoded(text)));
        } else if depth > SHARED_DEPTH_MAX {
            return self.walk_anew(value, depth);
        }
        let bytes_before = self.bytes;
        let Some(data) = self.walk_anew(value.clone(), depth)? else { return Ok(None) };
        let mut text = Vec::with_capacity(self.bytes - bytes_before);
        data.encode(&mut text);
        let text = Arc::<[u8]>::from(text);
        self.shared.get_or_insert_default().insert(value, text.clone());
        Ok(Some(Data::Encoded(text)))
    }

    fn walk_anew(&mut self, value: Value<'js>, depth: usize) -> Result<Option<Data>, Unfit> {
        if depth > VALUE_DEPTH_MAX {
            let why = format!("contains itself, or is nested more than {VALUE_DEPTH_MAX} deep");
            return Err(Unfit::Whole(why));
        } else if let Some(number) = value.as_number() {
            return self.number(number).map(Some);
        }
        self.count(2)?;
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
                self.walk_array(value.try_into_array().expect("it is an array"), depth)?
            }
            Type::Function | Type::Constructor | Type::Symbol if self.is_loose => return Ok(None),
            Type::Function | Type::Constructor => return unfit("a function"),
            Type::Symbol => return unfit("a symbol"),
            Type::BigInt => return unfit("a BigInt"),
            _ => return self.walk_object(value.get()?, depth),
        }))
    }

    #[inline]
    fn number(&mut self, number: f64) -> Result<Data, Unfit> {
        const INTEGER_LIMIT: f64 = (1_u64 << 53) as f64;
        match number {
            _ if number.abs() < INTEGER_LIMIT && number as i64 as f64 == number => {
                self.count(2 + (number.abs() as u64).checked_ilog10().unwrap_or(0) as usize)?;
                Ok(Data::Integer(number as i64))
            }
            _ if number.is_finite() => self.count(8).map(|()| Data::Float(number)),
            _ if self.is_loose => self.count(2).map(|()| Data::Null),
            _ => unfit(if number.is_nan() { "NaN" } else { "infinite" }),
        }
    }

    fn walk_array(&mut self, array: Array<'js>, depth: usize) -> Result<Data, Unfit> {
        let length = array.len();
        let mut items = Vec::with_capacity(length.min(1024));
        for index in 0..length {
            let item: Value = array.get(index)?;
            // Most of a turn's values are the numbers in its frames.
            let item = match item.as_number().filter(|_| depth < VALUE_DEPTH_MAX) {
                Some(number) => self.number(number),
                None => self.walk(item, depth + 1).map(|item| item.unwrap_or(Data::Null)),
            };
            items.push(item.map_err(|unfit| unfit.inside(|| format!("[{index}]")))?);
        }
        Ok(Data::Array(items))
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
        let properties = object.props::<rquickjs::Atom, Value>();
        let mut fields = Vec::with_capacity(properties.len().min(1024));
        for field in properties {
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
