//! Reads a script, and what it declares.

use std::{collections::BTreeMap, io::Read};

use rquickjs::Function;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use turnpike_engine::{
    Field, Json, QuickMatch, Schemas,
    host::{Declaration, Rules, Script},
};

use crate::{convert::Converter, game::ScriptGame, limits::SOURCE_BYTES_MAX, module, realm::Realm};

/// The part of a [`Script`] that only this crate reads.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Code {
    /// The module, as a function.
    #[serde(skip)]
    pub(crate) function: String,
    /// The memory that one copy of the module takes.
    #[serde(skip)]
    pub(crate) module_bytes: usize,
    /// Where each of its functions begins.
    lines: BTreeMap<String, u32>,
    #[serde(rename = "reuseModule")]
    pub(crate) reuses_module: bool,
    #[serde(rename = "looseJson")]
    pub(crate) has_loose_json: bool,
    #[serde(rename = "checkByPlaying")]
    pub(crate) checks_by_playing: bool,
    /// Absent if it is a function.
    pub(crate) turn_ms: Option<f64>,
    pub(crate) fields: Vec<Field>,
    pub(crate) quick_match: Option<QuickMatch>,
    schemas: BTreeMap<String, Json>,
}

impl Code {
    pub(crate) fn line_of(&self, function: &str) -> u32 {
        self.lines.get(function).copied().unwrap_or(1)
    }

    pub(crate) fn of(script: &Script) -> &Self {
        script.code.downcast_ref().expect("this crate loaded the script")
    }
}

pub(crate) fn load(file: &str, content: &[u8]) -> Result<Rules, String> {
    read(file, content).map_err(|cause| format!("{file} does not load: {cause}"))
}

fn read(file: &str, content: &[u8]) -> Result<Rules, String> {
    if content.len() > SOURCE_BYTES_MAX {
        return Err(format!("it is over the limit of {} MiB", SOURCE_BYTES_MAX >> 20));
    }
    let mut source = String::new();
    let decoded = turnpike_protocol::decode_text(content).read_to_string(&mut source);
    decoded.map_err(|_| "it is not UTF-8")?;
    // A checkout on Windows must give the same hash.
    let source = source.replace("\r\n", "\n");
    let function = module::as_a_function(file, &source)?;
    let realm = Realm::new(file, &function)?;
    let bytes_before = realm.bytes_used();
    let declaration = realm.with_game(Some(0), |ctx, bridge, game| {
        let declared = bridge.get::<_, Function>("declare")?.call((game,))?;
        Converter::new(ctx, false).convert("game", declared).map(|data| Json::of(&data))
    });
    let declaration = declaration.map_err(|thrown| thrown.message)?;
    let declared: Declaration = declaration.read().map_err(|cause| cause.to_string())?;
    let mut code = Code {
        function,
        module_bytes: realm.bytes_used().saturating_sub(bytes_before),
        ..declaration.read().map_err(|cause| cause.to_string())?
    };
    let mut schemas = Schemas::default();
    for (name, schema) in std::mem::take(&mut code.schemas) {
        schemas.insert(name.leak(), schema);
    }
    let hash = hex::encode(Sha256::digest(&source));
    let script =
        Script { hash, file: file.into(), source, declared, schemas, code: Box::new(code) };
    Ok(Rules::of_script::<ScriptGame>(Box::leak(Box::new(script))))
}
