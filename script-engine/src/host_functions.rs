//! The Rust functions that the code under `js/` is given, and what they collect during a call.

use std::cell::RefCell;

use rquickjs::{Coerced, Ctx, Exception, Function, Object, Result, Value, function::Opt};
use turnpike_engine::{Audience, Dice, Report, Seat, Viewer, host::Caller};

use crate::convert::Converter;

/// What one call reads and leaves, beside its arguments and its result.
#[derive(Default)]
pub(crate) struct Effects {
    pub(crate) function: &'static str,
    /// If the call was given none, they are made when `Math.random` first needs them.
    pub(crate) dice: Option<Dice>,
    pub(crate) now_ms: f64,
    pub(crate) is_loose: bool,
    pub(crate) seats: usize,
    pub(crate) report: Report,
    pub(crate) report_bytes: usize,
}

thread_local! {
    pub(crate) static EFFECTS: RefCell<Effects> = RefCell::default();
}

fn below(bound: u32) -> u32 {
    EFFECTS.with_borrow_mut(|Effects { dice, function, .. }| {
        dice.get_or_insert_with(|| Caller::current().dice(function)).below(bound)
    })
}

fn random() -> f64 {
    let (high, low) = (u64::from(below(1 << 26)), u64::from(below(1 << 27)));
    (high << 27 | low) as f64 / (1_u64 << 53) as f64
}

fn seat(ctx: &Ctx, value: &Value) -> Result<Seat> {
    let seats = EFFECTS.with_borrow(|effects| effects.seats);
    let seat =
        value.as_number().filter(|seat| seat.fract() == 0.0 && (0.0..seats as f64).contains(seat));
    let why =
        || format!("that must be \"everyone\", or a seat from 0 to {}", seats.saturating_sub(1));
    seat.map(|seat| Seat(seat as u16)).ok_or_else(|| Exception::throw_range(ctx, &why()))
}

/// Converts first, as that may run the script's getters, which may call back here.
fn add_to_report<'js>(
    ctx: &Ctx<'js>,
    (name, value): (&str, Value<'js>),
    add: impl FnOnce(&mut Report, crate::data::Data),
) -> Result<()> {
    let (is_loose, bytes) = EFFECTS.with_borrow(|effects| (effects.is_loose, effects.report_bytes));
    let mut converter = Converter::new(ctx, is_loose);
    converter.bytes = bytes;
    let data = converter.convert(name, value)?;
    EFFECTS.with_borrow_mut(|effects| {
        effects.report_bytes = converter.bytes;
        add(&mut effects.report, data);
    });
    Ok(())
}

fn tell<'js>(
    ctx: Ctx<'js>,
    to: Option<Vec<Value<'js>>>,
    event: Value<'js>,
    is_meant: bool,
) -> Result<()> {
    let seats = to.map(|to| to.iter().map(|each| seat(&ctx, each)).collect()).transpose()?;
    let audience = seats.map_or(Audience::Everyone, Audience::Seats);
    add_to_report(&ctx, ("event", event), |report, event| match is_meant {
        true => report.reveal(audience, &event),
        false => report.tell(audience, &event),
    })
}

fn show<'js>(ctx: Ctx<'js>, to: Value<'js>, frames: Value<'js>) -> Result<()> {
    let viewer = match to.get::<String>().as_deref() {
        Ok("everyone") => Viewer::Spectator,
        Ok("revealed") => Viewer::Revealed,
        _ => Viewer::Seat(seat(&ctx, &to)?),
    };
    add_to_report(&ctx, ("frames", frames), |report, frames| {
        report.show_to(viewer, &frames.with_uniform_arrays())
    })
}

fn log(text: rquickjs::String) -> Result<()> {
    tracing::debug!(target: "script", "{}", crate::realm::one_line(&text.to_string_lossy()?));
    Ok(())
}

type Number = Opt<Coerced<f64>>;

fn number(given: Number) -> f64 {
    given.0.map_or(f64::NAN, |number| number.0)
}

/// In place of the platform's C library, whose last digits differ between systems.
fn math<'js>(ctx: &Ctx<'js>) -> Result<Object<'js>> {
    let math = Object::new(ctx.clone())?;
    macro_rules! of_one_number {
        ($($name:ident),*) => {$(
            let function = Function::new(ctx.clone(), |x: Number| libm::$name(number(x)))?;
            math.set(stringify!($name), function)?;
        )*};
    }
    of_one_number!(sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh);
    of_one_number!(exp, expm1, log, log1p, log2, log10, cbrt);
    // Unlike C's, JavaScript's 1 to a power that is not finite is NaN.
    let pow =
        |x: f64, y: f64| if x.abs() == 1.0 && !y.is_finite() { f64::NAN } else { libm::pow(x, y) };
    for (name, of_two) in
        [("pow", pow as fn(_, _) -> _), ("atan2", libm::atan2), ("hypot", libm::hypot)]
    {
        math.set(name, Function::new(ctx.clone(), move |x, y| of_two(number(x), number(y)))?)?;
    }
    math.set("random", Function::new(ctx.clone(), random)?)?;
    Ok(math)
}

pub(crate) fn all<'js>(ctx: &Ctx<'js>) -> Result<Object<'js>> {
    let host = Object::new(ctx.clone())?;
    host.set("math", math(ctx)?)?;
    host.set("below", Function::new(ctx.clone(), |bound: f64| below(bound as u32))?)?;
    host.set("now", Function::new(ctx.clone(), || EFFECTS.with_borrow(|effects| effects.now_ms))?)?;
    host.set("tell", Function::new(ctx.clone(), tell)?)?;
    host.set("show", Function::new(ctx.clone(), show)?)?;
    host.set("log", Function::new(ctx.clone(), log)?)?;
    host.set(
        "isLogged",
        Function::new(ctx.clone(), || tracing::enabled!(target: "script", tracing::Level::DEBUG))?,
    )?;
    Ok(host)
}
