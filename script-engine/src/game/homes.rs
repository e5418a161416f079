//! The optional traits that concern what lasts between matches.

use serde::{Deserialize, Serialize};
use turnpike_engine::{
    host::{Caller, Fault, Versioned},
    *,
};

use super::{Options, Scene, ScriptGame, State};
use crate::{
    call::{Call, Returned, has},
    input::Input,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ScriptAway<'a> {
    match_id: MatchId,
    party: &'a Json,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct ScriptResident {
    id: CharacterId,
    name: String,
    #[serde(default)]
    matches_played: u32,
    #[serde(default)]
    matches_won: u32,
    in_match: Option<MatchId>,
}

fn on_a_visit<'a>(call: Call<'a>, visit: &Visit<Json>) -> Call<'a> {
    let away =
        visit.away.iter().map(|away| ScriptAway { match_id: away.match_id, party: &away.party });
    let call = call.when(visit.now_ms).with("away", &Vec::from_iter(away));
    if has("world.create") { call.with("world", visit.world::<ScriptGame>()) } else { call }
}

/// For a function that may change the home and the shared world.
fn change_all(
    call: Call,
    home: &mut Json,
    visit: &mut Visit<Json>,
    run: impl FnOnce(Call) -> Result<Returned, Refusal>,
) -> Result<(), Refusal> {
    let call = on_a_visit(call, visit).with("home", home).changing("home");
    let call = if has("world.create") { call.changing("world") } else { call };
    let mut returned = run(call.rolling(&mut visit.dice))?;
    *home = returned.first_changed();
    if let Some(world) = returned.changed.pop() {
        *visit.world_mut::<ScriptGame>() = world;
    }
    Ok(())
}

/// A home belongs to the newest rules, and the match may have been played on an older script.
fn upgraded(ending: &Ending<ScriptGame>) -> (Scene, State) {
    let (rules, rules_version) = (Caller::current().rules, ending.scene.rules_version);
    let upgrade = |part, json: &Json| {
        let upgraded = rules.upgrade(part, Versioned { json: json.clone(), rules_version });
        upgraded.unwrap_or_else(|fault| Fault::raise(fault.to_string()))
    };
    (
        Scene::new(upgrade(Part::Scene, &ending.scene.json)),
        State::new(upgrade(Part::State, &ending.state.json)),
    )
}

fn for_ending<'a>(
    call: Call<'a>,
    ending: &Ending<ScriptGame>,
    (scene, state): &'a (Scene, State),
) -> Call<'a> {
    let call =
        call.at(scene, state).with("outcome", ending.outcome).with("standing", &ending.standing());
    let call = call.with("seat", &ending.seat).with("party", &ending.party);
    call.with("matchId", &ending.match_id).with("sameAddress", &ending.same_address)
}

impl Home for ScriptGame {
    type Home = Json;
    type HomeView = Json;
    type Deed = Input;
    type Entry = Input;
    type Party = Json;

    fn found(visit: &mut Visit<Json>) -> Json {
        on_a_visit(Call::to("home.found"), visit).rolling(&mut visit.dice).run().json()
    }

    fn look(home: &Json, visit: &Visit<Json>) -> Json {
        on_a_visit(Call::to("home.look"), visit).with("home", home).run().json()
    }

    fn roster(home: &Json, visit: &Visit<Json>) -> Vec<Resident> {
        let Some(call) = Call::to_optional("home.roster") else { return Vec::new() };
        let resident = |ScriptResident { id, name, matches_played, matches_won, in_match }| {
            Resident::new(id, name).with_record(matches_played, matches_won).in_match(in_match)
        };
        on_a_visit(call, visit)
            .with("home", home)
            .run()
            .read::<Vec<_>>()
            .into_iter()
            .map(resident)
            .collect()
    }

    fn act(home: &mut Json, deed: Input, visit: &mut Visit<Json>) -> Result<(), Refusal> {
        let call =
            Call::to_optional("home.act").ok_or_else(|| Refusal::new("this game has no deeds"))?;
        change_all(call.with("deed", &deed), home, visit, |call| {
            call.run_on_input("that deed")?.unless_refused()
        })
    }

    fn enter(
        home: &mut Json,
        options: &Options,
        entry: Input,
        visit: &mut Visit<Json>,
    ) -> Result<Json, Refusal> {
        let Some(call) = Call::to_optional("home.enter") else { return Ok(Json::empty_object()) };
        let call = on_a_visit(call, visit)
            .with("options", options)
            .with("entry", &entry)
            .with("home", home);
        let mut returned = call
            .changing("home")
            .with_its_result()
            .rolling(&mut visit.dice)
            .run_on_input("that entry")?;
        *home = returned.first_changed();
        Ok(returned.json())
    }

    fn suggest(home: &Json, options: &Options, visit: &Visit<Json>) -> Option<Json> {
        on_a_visit(Call::to_optional("home.suggest")?, visit)
            .with("home", home)
            .with("options", options)
            .run()
            .read()
    }

    fn warning(options: &Options, party: &Json) -> Option<String> {
        let returned =
            Call::to_optional("home.warning")?.with("options", options).with("party", party).run();
        returned.is_true().then(|| returned.read())
    }

    fn stakes(options: &Options, party: &Json) -> Vec<String> {
        let Some(call) = Call::to_optional("home.stakes") else { return Vec::new() };
        call.with("options", options).with("party", party).run().read()
    }

    fn settle(home: &mut Json, ending: &Ending<Self>, visit: &mut Visit<Json>) {
        let Some(call) = Call::to_optional("home.settle") else { return };
        change_all(for_ending(call, ending, &upgraded(ending)), home, visit, |call| Ok(call.run()))
            .ok();
    }

    fn changes(before: &Json, after: &Json, ending: &Ending<Self>) -> Vec<String> {
        let Some(call) = Call::to_optional("home.changes") else { return Vec::new() };
        for_ending(call, ending, &upgraded(ending))
            .with("before", before)
            .with("after", after)
            .run()
            .read()
    }
}

impl SharedWorld for ScriptGame {
    type World = Json;
    type WorldView = Json;

    fn new_world() -> Json {
        Call::to("world.create").run().json()
    }

    fn advance(world: &mut Json, now_ms: u64) {
        if let Some(call) = Call::to_optional("world.advance") {
            *world = call.when(now_ms).with("world", world).changing("world").run().first_changed();
        }
    }

    fn view_world(world: &Json) -> Json {
        Call::to("world.view").with("world", world).run().json()
    }
}

impl Parties for ScriptGame {
    type Entry = Input;
    type Party = Json;
    type Announcement = Json;

    fn choose(options: &Options, entry: Input) -> Result<Json, Refusal> {
        let call = Call::to_optional("parties.choose")
            .ok_or_else(|| Refusal::new("this match takes no entry"))?;
        Ok(call.with("options", options).with("entry", &entry).run_on_input("that entry")?.json())
    }

    fn announce(party: &Json) -> Json {
        Call::to("parties.announce").with("party", party).run().json()
    }

    /// It calls no function, as lists of matches ask on a thread that serves sockets.
    fn party_text(announcement: &Json) -> String {
        #[derive(Deserialize)]
        struct Announced {
            text: String,
        }
        announcement.read().map(|Announced { text }| text).unwrap_or_default()
    }

    fn admit(new: &Json, seated: &[Json]) -> Result<(), Refusal> {
        let Some(call) = Call::to_optional("parties.admit") else { return Ok(()) };
        call.with("announced", new)
            .with("seated", &seated)
            .run_or_refuse()?
            .unless_refused()
            .map(drop)
    }
}
