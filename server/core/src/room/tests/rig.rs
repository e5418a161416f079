//! A room, with a store in memory and a clock that the test moves.

use std::{collections::BTreeMap, ops::RangeInclusive, time::Duration};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use turnpike_engine::{
    host::{Record, Rules, Versioned},
    *,
};
use turnpike_protocol::{
    AccountId, MatchId, MatchStatus,
    http::Account,
    socket::{Envelope, Orders, ServerMessage},
};
use uuid::Uuid;

use crate::{
    model::{
        AccountStatus, FinalState, MatchRow, MatchSetup, MissedTurns, Next, OpenTurn, Outgoing,
        Player, Settings, Snapshot, Write, WriteResult, encode,
    },
    room::{
        ClientInput, Effect, Event, LoadFailure, Phase, Room,
        jobs::Loaded,
        schedule,
        subscribers::{ClientHello, SubscriberId},
        write_buffer::{BATCH_WINDOW_MS, PlayerAction},
    },
};

pub(super) const TURN_MS: u64 = 10_000;
pub(super) const LAST_TURN: u32 = 12;
pub(super) const ORDER_THAT_IS_REFUSED: u32 = 0;
/// After it, turns call on seat 0 alone.
pub(super) const ORDER_THAT_BOWS_OUT: u32 = 999_999;
pub(super) const ORDER_OF_A_BOT: u32 = 1_000_000;
pub(super) const ORDER_THAT_PANICS: u32 = u32::MAX;

/// The frames are the orders that counted, and each seat is sent its own in secret. Seats 0 and 1
/// are allies.
struct Echo;

/// The turns played, and whether seat 0 is the last one in.
type Count = (u32, bool);

/// The scene: a number of seats, and whether turns run on a clock. The option is the latter.
type Table = (u16, bool);

impl Game for Echo {
    const NAME: &str = "echo";
    const SEATS: RangeInclusive<u16> = 1..=256;
    const RULES_VERSION: u32 = 1;
    type Options = bool;
    type Scene = Table;
    type State = Count;
    type Orders = u32;
    type View = String;

    fn setup(
        on_clock: &bool,
        entrants: &[Entrant],
        _: &mut Dice,
    ) -> Result<(Table, Count), Refusal> {
        Ok(((entrants.len() as u16, *on_clock), (0, false)))
    }

    fn status((seats, on_clock): &Table, (played, is_alone): &Count) -> Status {
        match *played {
            LAST_TURN => Status::Over(Outcome::new("done", vec![])),
            _ if *is_alone => Status::Waiting(vec![Seat(0)]),
            _ if *on_clock => Status::OnClock((0..*seats).map(Seat).collect()),
            _ => Status::Waiting((0..*seats).map(Seat).collect()),
        }
    }

    fn check(_: &Table, _: &Count, proposal: &Proposal<u32>) -> Result<(), Refusal> {
        if proposal.orders == ORDER_THAT_IS_REFUSED { Err(Refusal::new("no")) } else { Ok(()) }
    }

    fn resolve(
        _: &Table,
        (played, is_alone): &mut Count,
        moves: &[Move<u32>],
        _: &mut Dice,
    ) -> Report {
        *played += 1;
        let mut report = Report::default();
        for each in moves {
            assert_ne!(each.orders(), Some(&ORDER_THAT_PANICS));
            *is_alone |= each.orders() == Some(&ORDER_THAT_BOWS_OUT);
            report.tell(Audience::Seats(vec![each.seat]), &each.orders());
        }
        report.show(&moves.iter().map(|each| (each.seat, each.orders())).collect::<Vec<_>>());
        report
    }

    fn view(_: &Table, (played, _): &Count, viewer: Viewer) -> String {
        format!("{viewer:?} after {played}")
    }

    /// Orders that are up to two turns late are added to the earlier ones.
    fn merge(_: &Table, _: &Count, arrival: turnpike_engine::Arrival<u32>) -> Option<u32> {
        (arrival.turns_late <= 2).then(|| arrival.orders + arrival.earlier.unwrap_or(0))
    }

    /// Too short on a clock, and too long otherwise, if the seats are nine.
    fn turn_time((seats, on_clock): &Table, _: &Count) -> Duration {
        match (seats, on_clock) {
            (9, true) => Duration::ZERO,
            (9, false) => Duration::MAX,
            _ => Duration::from_secs(30),
        }
    }

    fn bot(_: &Table, _: &String, _: &mut Bot<u32>) -> Option<u32> {
        Some(ORDER_OF_A_BOT)
    }

    fn feats((seats, _): &Table, (played, _): &Count) -> Vec<Feat> {
        (0..*seats).map(|seat| Feat::most(Seat(seat), "turns", *played, "turns")).collect()
    }

    fn shares(_: &Table, _: &Count, seat: Seat, ally: Seat) -> bool {
        seat.0 < 2 && ally.0 < 2
    }
}

/// What the database holds.
pub(super) struct Stored {
    pub(super) snapshot: Snapshot,
    pub(super) turns: Vec<Record>,
    /// How often the match has been ended, and so its homes settled.
    pub(super) endings: u32,
    pub(super) finish: Option<FinalState>,
}

impl Stored {
    pub(super) fn apply(&mut self, write: &Write) -> WriteResult {
        let Snapshot { row, epoch, play, open_turn, .. } = &mut self.snapshot;
        if (write.epoch, write.turns_played) != (*epoch, row.turns_played) {
            return WriteResult::Fenced;
        }
        if let Some((record, state)) = &write.played {
            row.turns_played = record.turn;
            play.as_mut().unwrap().1.json = state.clone();
            self.turns.push(record.decompress().unwrap());
        }
        match &write.next {
            Next::Open { turn, .. } => *open_turn = turn.clone(),
            Next::Over(outcome, finish) => {
                self.finish.clone_from(finish);
                self.endings += 1;
                (row.status, row.outcome) = (MatchStatus::Over, Some(outcome.clone()))
            }
        }
        WriteResult::Stored
    }
}

pub(super) struct Rig {
    pub(super) room: Room,
    pub(super) stored: Stored,
    pub(super) now_ms: u64,
    /// The load, write or resolution that has not ended.
    pub(super) work: Option<Effect>,
    received: BTreeMap<SubscriberId, Vec<String>>,
    /// A second server that believes that it runs the match, and its work.
    former_owner: Option<(Room, Option<Effect>)>,
    /// Whether each subscriber is connected to the former owner.
    is_on_former_owner: BTreeMap<SubscriberId, bool>,
    /// How many answers each subscriber is waiting for.
    pub(super) owed: BTreeMap<SubscriberId, i32>,
}

fn games() -> std::sync::Arc<crate::model::GameRegistry> {
    crate::model::GameRegistry::new(
        vec![Rules::of::<Echo>(), Rules::of::<super::duel::Duel>()],
        None,
    )
    .into()
}

fn account(seat: u16) -> AccountId {
    AccountId(Uuid::from_u128(seat.into()))
}

impl Rig {
    /// A match that has just begun, and been loaded.
    pub(super) fn new(humans: u16, adjust: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings {
            game: Echo::NAME.into(),
            seats: humans,
            bots: 0,
            options: Json::of(&false),
            seed: "seed".into(),
            seed_chosen: true,
            private: false,
            rated: false,
            turn_ms: Some(TURN_MS),
            min_turn_ms: None,
        };
        adjust(&mut settings);
        let by = |seat| if seat < humans { By::Player } else { By::Bot };
        let entrant = |seat| Entrant::builder().seat(Seat(seat)).by(by(seat)).name("").build();
        let entrants: Vec<_> = (0..settings.seats).map(entrant).collect();
        let step = games()
            .rules(&settings.game)
            .unwrap()
            .start(&settings.options, entrants.clone(), "seed")
            .unwrap();
        let Next::Open { turn: open_turn, .. } = schedule::first(&settings, &step.position, 0)
        else {
            unreachable!()
        };
        let player = |seat| Player {
            seat: Seat(seat),
            account: account(seat),
            name: "".into(),
            announced: None,
            address: None,
            account_status: AccountStatus::Good,
            is_bot: false,
            is_removed: false,
        };
        let row = MatchRow {
            script: None,
            id: MatchId(Uuid::from_u128(123_456_789)),
            code: "CODE".into(),
            creator: None,
            heat: None,
            address: None,
            created_ms: 0,
            settings,
            status: MatchStatus::Running,
            started: true,
            turns_played: 0,
            waiting: Vec::new(),
            wake_ms: None,
            players: (0..humans).map(player).collect(),
            outcome: None,
            rematch: None,
            seating: Default::default(),
            revision: 0,
        };
        let current = |json| Versioned { json, rules_version: 1 };
        let play = Some((
            MatchSetup { entrants, scene: current(step.position.scene().clone()) },
            current(step.state),
        ));
        let snapshot = Snapshot {
            row,
            epoch: 0,
            play,
            open_turn,
            orders_version: 1,
            takeover: None,
            last_turn: None,
            outages: Vec::new(),
        };
        let stored = Stored { snapshot, turns: Vec::new(), endings: 0, finish: None };
        let mut rig = Self {
            room: Room::new(games(), 0),
            stored,
            now_ms: 0,
            work: None,
            received: BTreeMap::new(),
            former_owner: None,
            is_on_former_owner: BTreeMap::new(),
            owed: BTreeMap::new(),
        };
        rig.carry_out();
        rig.settle();
        rig
    }

    /// A new match with a socket for each seat, whose first messages have been discarded.
    pub(super) fn seated<const N: usize>() -> (Self, [SubscriberId; N]) {
        Self::new(N as u16, |_| {}).with_sockets()
    }

    pub(super) fn with_sockets<const N: usize>(mut self) -> (Self, [SubscriberId; N]) {
        let subscribers = std::array::from_fn(|seat| self.connect(Some(seat as u16), None));
        subscribers.iter().for_each(|&subscriber| drop(self.recv(subscriber)));
        (self, subscribers)
    }

    pub(super) fn open_turn(&self) -> &OpenTurn {
        &self.stored.snapshot.open_turn
    }

    /// Another server takes the match, and this one does not notice. It becomes the former owner.
    pub(super) fn take_over(&mut self) {
        self.is_on_former_owner.retain(|_, is_with| !std::mem::replace(is_with, true));
        let room = std::mem::replace(&mut self.room, Room::new(games(), self.now_ms));
        self.former_owner = Some((room, self.work.take()));
        self.carry_out();
    }

    /// Acts on the former owner, if there is one. It is gone once it tries to load the match, as
    /// the store then refuses it.
    pub(super) fn on_former_owner(&mut self, act: impl FnOnce(&mut Self)) {
        let Some((room, work)) = self.former_owner.take() else { return };
        let own =
            (std::mem::replace(&mut self.room, room), std::mem::replace(&mut self.work, work));
        let is_loading = |work: &Option<Effect>| matches!(work, Some(Effect::Load));
        if !is_loading(&self.work) {
            act(self);
        }
        let former_owner =
            (std::mem::replace(&mut self.room, own.0), std::mem::replace(&mut self.work, own.1));
        self.former_owner = Some(former_owner).filter(|(_, work)| !is_loading(work));
    }

    /// Acts on the server that a subscriber is connected to.
    pub(super) fn through(&mut self, subscriber: SubscriberId, act: impl FnOnce(&mut Self)) {
        match self.is_on_former_owner.get(&subscriber) {
            Some(true) => self.on_former_owner(act),
            Some(false) => act(self),
            None => {}
        }
    }

    pub(super) fn is_with_the_owner(&self, subscriber: SubscriberId) -> bool {
        self.is_on_former_owner.get(&subscriber) == Some(&false)
    }

    pub(super) fn handle(&mut self, event: Event) {
        if let Event::Input(subscriber, ..) = &event {
            *self.owed.entry(*subscriber).or_default() += 1;
        }
        self.room.handle(event, self.now_ms);
        self.carry_out();
    }

    fn carry_out(&mut self) {
        for effect in self.room.take_effects() {
            let effect = match effect {
                Effect::SendUnencoded(subscriber, message) => {
                    Effect::Send(subscriber, encode(*message, None))
                }
                Effect::Answered(subscriber, _) => {
                    *self.owed.entry(subscriber).or_default() -= 1;
                    continue;
                }
                other => other,
            };
            let Effect::Send(subscriber, outgoing) = effect else {
                let is_work = !matches!(effect, Effect::Refusal(_) | Effect::Notify(_));
                assert!(
                    !is_work || self.work.replace(effect).is_none(),
                    "two pieces of work at once"
                );
                continue;
            };
            let received = self.received.entry(subscriber).or_default();
            match outgoing {
                Outgoing::Message(text) => received.push(String::from_utf8(text.into()).unwrap()),
                Outgoing::Close(code) => {
                    received.push(json!({"type": "close", "code": code}).to_string())
                }
                Outgoing::Missed(MissedTurns { turns, seat, .. }) => {
                    let records =
                        self.stored.turns.iter().filter(|each| turns.contains(&each.turn()));
                    received.extend(records.map(|record| {
                        let resolved = ServerMessage::Resolved(record.resolved(seat));
                        Json::of(&Envelope::new(resolved, None)).text().to_owned()
                    }))
                }
            }
        }
    }

    /// Lets the work in flight succeed.
    pub(super) fn finish(&mut self) {
        let event = match self.work.take().expect("no work is out") {
            Effect::Load => {
                self.stored.snapshot.epoch += 1;
                let rules = games().rules(&self.stored.snapshot.row.settings.game).unwrap();
                let loaded = Loaded::restore(rules, self.stored.snapshot.clone());
                Event::Loaded(Ok(Box::new(loaded.unwrap())))
            }
            Effect::Write(write) => Event::Written(self.stored.apply(&write)),
            Effect::Resolve(job) => Event::Resolved(job.run()),
            _ => unreachable!(),
        };
        self.handle(event);
    }

    /// Fails the work in flight. If it was a write, returns it, as it may still be applied.
    pub(super) fn fail(&mut self) -> Option<Write> {
        match self.work.take() {
            Some(Effect::Write(write)) => {
                self.handle(Event::Written(WriteResult::Unknown));
                return Some(*write);
            }
            Some(Effect::Load) => self.handle(Event::Loaded(Err(LoadFailure::Unavailable))),
            other => self.work = other,
        }
        None
    }

    pub(super) fn settle(&mut self) {
        while self.wait_for_batch() {
            self.finish();
        }
    }

    /// Waits until queued orders are being written. Returns whether any work is in flight.
    pub(super) fn wait_for_batch(&mut self) -> bool {
        if self.work.is_none()
            && matches!(&self.room.phase, Phase::Playing(play) if !play.is_quiet())
        {
            self.advance(BATCH_WINDOW_MS);
        }
        self.work.is_some()
    }

    /// Moves the clock, waking the room whenever it asked to be.
    pub(super) fn advance(&mut self, ms: u64) {
        let until_ms = self.now_ms + ms;
        while let Some(wake_ms) = self.room.wake_ms().filter(|&at| at <= until_ms) {
            self.now_ms = self.now_ms.max(wake_ms);
            self.handle(Event::Woken);
        }
        self.now_ms = until_ms;
    }

    /// Loses all that is in memory, and starts again later. Gives back a write that was under way.
    pub(super) fn crash(&mut self, down_ms: u64) -> Option<Write> {
        self.now_ms += down_ms;
        self.room = Room::new(games(), self.now_ms);
        self.is_on_former_owner.retain(|_, is_with| *is_with);
        let lost = self.work.take();
        self.carry_out();
        if let Some(Effect::Write(write)) = lost { Some(*write) } else { None }
    }

    pub(super) fn connect(&mut self, seat: Option<u16>, after: Option<u32>) -> SubscriberId {
        self.arrive(seat, ClientHello { after, ..ClientHello::default() })
    }

    pub(super) fn arrive(&mut self, seat: Option<u16>, hello: ClientHello) -> SubscriberId {
        let subscriber = SubscriberId(self.received.len() as u64);
        self.is_on_former_owner.insert(subscriber, false);
        self.received.insert(subscriber, Vec::new());
        let account = seat.map(|seat| Account::of_a_guest(account(seat), "Ann".into()));
        self.handle(Event::Subscribed(subscriber, ClientHello { account, ..hello }));
        subscriber
    }

    /// The request's id is the order itself.
    pub(super) fn order(&mut self, subscriber: SubscriberId, turn: u32, order: u32, ready: bool) {
        let orders = Orders::builder().turn(turn).orders(Json::of(&order)).ready(ready).build();
        self.handle(Event::Input(
            subscriber,
            Some(order.into()),
            ClientInput::Action(PlayerAction::Orders(orders)),
        ));
    }

    /// Takes the messages sent to a socket since the last call.
    pub(super) fn recv(&mut self, subscriber: SubscriberId) -> Vec<Value> {
        self.recv_as(subscriber)
    }

    pub(super) fn recv_as<T: DeserializeOwned>(&mut self, subscriber: SubscriberId) -> Vec<T> {
        let texts = self.received.get_mut(&subscriber).unwrap().drain(..);
        texts.map(|text| serde_json::from_str(&text).unwrap()).collect()
    }

    /// The same in short: each message's type, with its code or turn.
    pub(super) fn gist(&mut self, subscriber: SubscriberId) -> String {
        let short = |message: &Value| {
            let words = ["type", "code", "turn"].map(|field| &message[field]);
            let words = words.iter().filter(|word| !word.is_null());
            words.map(|word| word.to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
        };
        self.recv(subscriber).iter().map(short).collect::<Vec<_>>().join(", ")
    }
}
