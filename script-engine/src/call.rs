//! Calls one of a script's functions.

use std::{cell::RefCell, rc::Rc};

use lru::LruCache;
use rquickjs::{Ctx, Function, Object, Value};
use serde::{Serialize, de::DeserializeOwned};
use turnpike_engine::{
    Dice, Json, Refusal, Report, Seat,
    host::{CallWatch, Caller, Fault, Script, WatchedCall},
};

use crate::{
    convert::Converter,
    data::Data,
    game::{Scene, State},
    host_functions::{EFFECTS, Effects},
    limits::SCRIPTS_OF_A_THREAD,
    load::Code,
    realm::{EPOCH_MS, Realm, Thrown, one_line},
};

/// More than a match has seats.
const VIEWS_MAX: usize = 300;

thread_local! {
    /// By the script's address.
    static REALMS: RefCell<LruCache<*const Script, Rc<Realm>>> = RefCell::new(LruCache::new(SCRIPTS_OF_A_THREAD));
}

#[must_use]
pub(crate) struct Call<'a> {
    caller: Caller,
    function: &'static str,
    /// The fields of a JSON object, each followed by a comma.
    arguments: Vec<u8>,
    /// The script parses these only if it reads them.
    scene: Option<&'a Scene>,
    state: Option<&'a Json>,
    dice: Option<&'a mut Dice>,
    changed: Vec<&'static str>,
    needs_result: bool,
    now_ms: Option<u64>,
    seat: Option<Seat>,
}

pub(crate) struct Returned {
    function: &'static str,
    /// Null if the function returned nothing.
    pub(crate) value: Data,
    /// The arguments that were named with [`Call::changing`], in that order.
    pub(crate) changed: Vec<Json>,
    /// What the script's `views` returned, in place of `value`. `None` if that function changed the state.
    pub(crate) views: Option<Vec<Json>>,
    pub(crate) report: Report,
    /// Whether the function had no dice, and did not call `Math.random`.
    pub(crate) is_certain: bool,
}

/// Whether the current script has a function.
pub(crate) fn has(function: &str) -> bool {
    Caller::current().script().has(function)
}

/// What went wrong in a function, with its place in the script.
fn failure(function: &str, cause: &str) -> String {
    let script = Caller::current().script();
    format!("`{function}` ({}:{}) failed: {cause}", script.file, Code::of(script).line_of(function))
}

impl<'a> Call<'a> {
    pub(crate) fn to(function: &'static str) -> Self {
        let (arguments, scene, state, dice, changed, now_ms, seat) = Default::default();
        Self {
            caller: Caller::current(),
            function,
            arguments,
            scene,
            state,
            dice,
            changed,
            needs_result: true,
            now_ms,
            seat,
        }
    }

    /// `None` if the script lacks the function.
    pub(crate) fn to_optional(function: &'static str) -> Option<Self> {
        Some(Self::to(function)).filter(|call| call.caller.script().has(function))
    }

    pub(crate) fn with(mut self, name: &str, value: &impl Serialize) -> Self {
        self.arguments.extend([b"\"", name.as_bytes(), b"\":"].into_iter().flatten());
        serde_json::to_writer(&mut self.arguments, value).expect("an argument has a JSON form");
        self.arguments.push(b',');
        self
    }

    pub(crate) fn in_scene(self, scene: &'a Scene) -> Self {
        let (seats, turn) = (self.caller.seats(), self.caller.turn);
        let call = Self { scene: Some(scene), ..self };
        match seats {
            Some(seats) => call.with("seats", &seats).with("turn", &turn),
            None => call,
        }
    }

    pub(crate) fn at(self, scene: &'a Scene, state: &'a State) -> Self {
        Self { state: Some(&state.json), ..self.in_scene(scene) }
    }

    /// The seat whose input this call is about.
    pub(crate) fn by(self, seat: Seat) -> Self {
        Self { seat: Some(seat), ..self }.with("seat", &seat)
    }

    pub(crate) fn rolling(self, dice: &'a mut Dice) -> Self {
        Self { dice: Some(dice), ..self }
    }

    /// Reads an argument back after the call. The function may then end in any expression, so its result
    /// is ignored unless it is a string.
    pub(crate) fn changing(mut self, argument: &'static str) -> Self {
        self.changed.push(argument);
        Self { needs_result: false, ..self }
    }

    pub(crate) fn with_its_result(self) -> Self {
        Self { needs_result: true, ..self }
    }

    /// Sets `Date` and the argument `now`, outside a match.
    pub(crate) fn when(self, now_ms: u64) -> Self {
        Self { now_ms: Some(now_ms), ..self }.with("now", &now_ms)
    }

    /// Any failure is the game's fault.
    pub(crate) fn run(self) -> Returned {
        let function = self.function;
        self.run_or_refuse().unwrap_or_else(|refusal| {
            Fault::raise(failure(function, &format!("it cannot refuse, but said: {refusal}")))
        })
    }

    pub(crate) fn run_or_refuse(self) -> Result<Returned, Refusal> {
        self.attempt().unwrap_or_else(|thrown| Fault::raise(thrown.message))
    }

    /// For a function that is given a client's input unchecked, so that an error only refuses that input.
    pub(crate) fn run_on_input(self, what: &str) -> Result<Returned, Refusal> {
        let sender = self.scene.zip(self.seat);
        if sender.is_some_and(|(scene, seat)| scene.has_timed_out_too_often(seat)) {
            return Err(Refusal::new(
                "the game took too long over your last messages, so wait a little",
            ));
        }
        self.attempt().unwrap_or_else(|thrown| {
            tracing::warn!("{}", thrown.message);
            sender
                .filter(|_| thrown.is_out_of_time)
                .inspect(|(scene, seat)| scene.note_time_out(*seat));
            let why = if thrown.is_out_of_time {
                "took too long over"
            } else {
                "could not make sense of"
            };
            Err(Refusal::new(format!("the game {why} {what}")))
        })
    }

    /// `None` after an error, which is logged.
    pub(crate) fn run_if_it_can(self) -> Option<Returned> {
        self.attempt().inspect_err(|thrown| tracing::warn!("{}", thrown.message)).ok()?.ok()
    }

    fn attempt(self) -> Result<Result<Returned, Refusal>, Thrown> {
        let (script, function) = (self.caller.script(), self.function);
        let watched = WatchedCall { script, function, line: Code::of(script).line_of(function) };
        CallWatch::of_this_thread().during(watched, || self.attempt_with_memory())
    }

    fn attempt_with_memory(mut self) -> Result<Result<Returned, Refusal>, Thrown> {
        let (script, function) = (self.caller.script(), self.function);
        let known = REALMS.with_borrow_mut(|realms| realms.get(&(script as *const _)).cloned());
        let result = match known.map(|realm| self.attempt_in(realm)) {
            // Other matches' modules or garbage may have taken the memory.
            None | Some(Err(Thrown { is_out_of_memory: true, .. })) => {
                let failed =
                    |message| Thrown { message, is_out_of_memory: false, is_out_of_time: false };
                self.attempt_in(Realm::of(script).map_err(failed)?.into())
            }
            Some(result) => result,
        };
        result.map_err(|thrown| Thrown { message: failure(function, &thrown.message), ..thrown })
    }

    fn attempt_in(&mut self, realm: Rc<Realm>) -> Result<Result<Returned, Refusal>, Thrown> {
        let script = self.caller.script();
        let match_key =
            self.scene.filter(|_| Code::of(script).reuses_module).map(|scene| scene.key);
        let result = realm.with_game(match_key, |ctx, bridge, game| self.call(ctx, &bridge, game));
        let is_spoilt =
            realm.has_leftovers() || result.as_ref().is_err_and(|thrown| thrown.is_out_of_memory);
        REALMS.with_borrow_mut(|realms| match is_spoilt {
            true => realms.pop(&(script as *const _)),
            false => realms.put(script, realm),
        });
        let Effects { dice, report, .. } = EFFECTS.take();
        let result = result?;
        let is_certain = dice.is_none();
        if let Some((own, rolled)) = self.dice.as_deref_mut().zip(dice) {
            *own = rolled;
        }
        Ok(result.map(|returned| Returned { report, is_certain, ..returned }))
    }

    fn call<'js>(
        &self,
        ctx: &Ctx<'js>,
        bridge: &Object<'js>,
        game: Value<'js>,
    ) -> rquickjs::Result<Result<Returned, Refusal>> {
        let is_loose = Code::of(self.caller.script()).has_loose_json;
        EFFECTS.set(Effects {
            function: self.function,
            dice: self.dice.as_deref().map(Dice::duplicate),
            now_ms: self.now_ms.unwrap_or(EPOCH_MS + 1000 * u64::from(self.caller.turn)) as f64,
            is_loose,
            seats: self.caller.seats().unwrap_or(0),
            ..Effects::default()
        });
        let fields = self.arguments.strip_suffix(b",").unwrap_or_default();
        let arguments = ctx.json_parse([b"{", fields, b"}"].concat())?;
        let (scene, state) =
            (self.scene.map(|scene| scene.json.text()), self.state.map(Json::text));
        let called: Object = bridge.get::<_, Function>("call")?.call((
            game,
            self.function,
            arguments,
            scene,
            state,
        ))?;
        if let Some(refusal) = called.get::<_, Option<rquickjs::String>>("refusal")? {
            return Ok(Err(Refusal::new(one_line(&refusal.to_string_lossy()?))));
        }
        let convert = |name, value| Converter::new(ctx, is_loose).convert(name, value);
        let (value, arguments): (Value, Object) = (called.get("value")?, called.get("given")?);
        let listed = value.as_array().filter(|_| self.function == "views");
        let (value, views) = match listed.zip(self.state) {
            Some((views, before)) => {
                let (views, state) = (views.iter().take(VIEWS_MAX), arguments.get("state")?);
                (Data::Null, Converter::new(ctx, is_loose).convert_views(views, state, before)?)
            }
            None if self.needs_result || value.is_string() => (convert("result", value)?, None),
            None => (Data::Null, None),
        };
        let changed =
            self.changed.iter().map(|&name| Ok(convert(name, arguments.get(name)?)?.to_json()));
        Ok(Ok(Returned {
            function: self.function,
            value,
            changed: changed.collect::<rquickjs::Result<_>>()?,
            views,
            report: Report::default(),
            is_certain: false,
        }))
    }
}

impl Returned {
    pub(crate) fn json(&self) -> Json {
        self.value.to_json()
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> T {
        self.json().read().unwrap_or_else(|cause| self.fail(&cause.to_string()))
    }

    pub(crate) fn fail(&self, cause: &str) -> ! {
        Fault::raise(failure(self.function, &one_line(&format!("its result is wrong: {cause}"))))
    }

    /// As `if` would take it.
    pub(crate) fn is_true(&self) -> bool {
        match &self.value {
            Data::Null | Data::Bool(false) | Data::Integer(0) => false,
            Data::Text(text) => !text.is_empty(),
            _ => true,
        }
    }

    /// For a function that returns a sentence to refuse, and otherwise nothing.
    pub(crate) fn unless_refused(self) -> Result<Self, Refusal> {
        match &self.value {
            _ if !self.is_true() => Ok(self),
            Data::Text(why) => Err(Refusal::new(one_line(why))),
            _ => {
                tracing::warn!(
                    "{}",
                    failure(self.function, "it must return a sentence to refuse, or nothing")
                );
                Err(Refusal::new("the game refuses that"))
            }
        }
    }

    pub(crate) fn first_changed(&mut self) -> Json {
        self.changed.remove(0)
    }
}
