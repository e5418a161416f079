//! The test kit for a script, with one more check: no types stand between a client and its `check`.

use serde_json::{Value, json};
use turnpike_engine::{
    By, Json,
    host::{Position, Rules, TestPlan},
    testkit::{Finding, Trial},
};
use turnpike_protocol::replay::Submission;

use crate::game::ScriptGame;

const TURNS_TRIED: u32 = 12;
const PLACES_TRIED: usize = 16;

pub(crate) fn test(rules: Rules, plan: &TestPlan) -> Result<(), Finding> {
    let mut trial =
        Trial::<ScriptGame>::of_rules(rules).options(&plan.options).matches(plan.matches);
    if !plan.seats.is_empty() {
        trial = trial.seats(plan.seats.iter().copied());
    }
    if plan.is_strict { trial.strict() } else { trial }.run()?;
    let seats = plan.seats.first().copied().unwrap_or(*rules.seats().start());
    try_malformed_orders(rules, &plan.options, seats)
        .map_err(|cause| Finding::new(format!("{}, {seats} seats, {cause}", rules.name())))
}

/// Spoils the bots' orders in one place at a time. Whatever `check` still accepts must be playable.
fn try_malformed_orders(rules: Rules, options: &Json, seats: u16) -> Result<(), String> {
    let first = rules.start_alike(options, By::Bot, seats, "0");
    let mut position = first.map_err(|error| error.to_string())?.position;
    let (mut tried, mut refused) = (0, 0);
    while position.outcome().is_none() && position.turns_played() < TURNS_TRIED {
        let (orders, _) = position.ask_bots(&[], Vec::new());
        let own = orders.first().and_then(|first| first.orders.as_ref()?.read().ok());
        for malformed in own.iter().flat_map(variants) {
            tried += 1;
            let was_accepted = try_playing(&position, orders.clone(), &Json::of(&malformed)).map_err(|fault| {
                let turn = position.turns_played() + 1;
                format!("turn {turn}: `check` accepts the orders {malformed}, with which a player could end the match: {fault}")
            })?;
            refused += u32::from(!was_accepted);
        }
        position = position.resolve(orders).map_err(|fault| fault.to_string())?.position;
    }
    if tried == 0 {
        tracing::warn!(
            "no `bot` of {} gave orders, so `check` and most of `resolve` were not tested",
            rules.name()
        );
    } else if refused == 0 {
        tracing::warn!(
            "`check` of {} refused no malformed orders. It must return a sentence to refuse: false accepts",
            rules.name()
        );
    }
    Ok(())
}

/// Returns whether `check` accepted them.
fn try_playing(
    position: &Position,
    mut all: Vec<Submission>,
    malformed: &Json,
) -> Result<bool, String> {
    let seat = all[0].seat;
    let Ok(checked) = position.check(seat, malformed, &[]) else { return Ok(false) };
    let instant = position.is_instant(seat, &checked) == Ok(true);
    all[0] = Submission { instant, ..Submission::orders(seat, By::Bot, checked) };
    position.resolve(all).map(|_| true).map_err(|fault| fault.to_string())
}

fn variants(orders: &Value) -> Vec<Value> {
    let mut pointers = Vec::new();
    add_pointers(orders, String::new(), &mut pointers);
    let wrong = [
        json!(null),
        json!("constructor"),
        json!(-1),
        json!(0.5),
        json!(1e9),
        json!({}),
        json!([]),
        json!(true),
    ];
    let spoilt = |pointer: &String, value: &Value| {
        let mut spoilt = orders.clone();
        *spoilt.pointer_mut(pointer)? = value.clone();
        Some(spoilt).filter(|spoilt| !spoilt.is_null())
    };
    let places = pointers.iter().take(PLACES_TRIED);
    places.flat_map(|pointer| wrong.iter().filter_map(|value| spoilt(pointer, value))).collect()
}

fn add_pointers(value: &Value, pointer: String, all: &mut Vec<String>) {
    all.push(pointer.clone());
    let fields = value.as_object().into_iter().flatten().map(|(key, inner)| (key.clone(), inner));
    let items = value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(index, inner)| (index.to_string(), inner));
    fields
        .chain(items)
        .for_each(|(step, inner)| add_pointers(inner, format!("{pointer}/{step}"), all));
}
