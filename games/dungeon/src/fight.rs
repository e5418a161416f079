//! A turn of a fight: who acts when, until a player has to choose.

use turnpike_dungeon_types::{Action, Clock, Frames, Goods, Meter, Orders, Verb};
use turnpike_engine::{Move, TICKS, initiative::Atb};

use crate::{
    DEADLINE_S,
    fighter::Fighter,
    orders::plain_action,
    pace::{self, Pace},
    state::{End, id},
    turn::Turn,
};

/// Limits a turn when monsters are far faster than heroes. The next turn then waits for nobody.
const ACTIONS_MAX: usize = 1000;
/// The same limit for `atb` with the `wait` clock.
const TICKS_MAX: usize = 10 * TICKS;

impl Turn<'_> {
    pub(crate) fn fight(&mut self, moves: &[Move<Orders>]) {
        for action in moves.iter().filter_map(Move::orders).flat_map(|orders| &orders.actions) {
            self.assign_action(action.clone());
        }
        for hero in self.overdue() {
            self.assign_action(plain_action(id(hero), Verb::Defend));
        }
        self.end_fight_if_decided();
        if self.atb().is_some() {
            self.run_clock();
        } else {
            (0..ACTIONS_MAX).all(|_| self.is_fighting() && self.take_next());
        }
    }

    fn is_active(&self) -> bool {
        self.scene.clock == Clock::Active
    }

    fn is_fighting(&self) -> bool {
        self.state.pace.is_some() && self.state.end.is_none()
    }

    fn atb(&mut self) -> Option<&mut Atb> {
        match &mut self.state.pace {
            Some(Pace::Atb(atb)) => Some(atb),
            _ => None,
        }
    }

    /// The heroes who missed their deadline. On a clock the server sets none, so this counts turns.
    fn overdue(&self) -> Vec<usize> {
        let is_multiplayer = self.state.humans().nth(1).is_some();
        let is_overdue = |called_in: u32| {
            !self.is_active() || is_multiplayer && self.state.turn - called_in >= DEADLINE_S
        };
        let idle = self.state.side(true).filter(|(_, hero)| hero.called_in.is_some_and(is_overdue));
        idle.map(|(index, _)| index).collect()
    }

    fn assign_action(&mut self, action: Action) {
        let actor = action.actor.index();
        let hero = &mut self.state.fighters[actor];
        if hero.called_in.take().is_some() {
            hero.intent = Some(action);
            self.atb().into_iter().for_each(|atb| atb.enqueue(actor));
        }
    }

    /// Plays the next action, if one is due. Returns false if a player has to choose it first.
    fn take_next(&mut self) -> bool {
        let state = &mut *self.state;
        let due = state.pace.as_mut().and_then(|pace| pace.due(&state.fighters));
        let Some(actor) = due else { return true };
        let fighter = &mut state.fighters[actor];
        let action = match fighter.intent.take() {
            Some(action) => action,
            None if fighter.is_hero() => {
                fighter.called_in = Some(state.turn);
                return false;
            }
            None => self.monsters_choice(actor),
        };
        self.perform(&action);
        self.end_fight_if_decided();
        true
    }

    fn run_clock(&mut self) {
        let meter = |actor| Meter { id: id(actor), fill: Vec::new() };
        let mut meters: Vec<_> = (0..self.state.fighters.len()).map(meter).collect();
        let mut ticks = 0;
        while ticks < if self.is_active() { TICKS } else { TICKS_MAX } && self.is_fighting() {
            self.tick = Some(ticks as u32);
            if !self.take_next() {
                break;
            }
            self.fill_meters();
            for Meter { id, fill, .. } in &mut meters {
                // The fight may have ended on this tick.
                fill.push(self.atb().map_or(0, |atb| atb.fill(id.index())));
            }
            ticks += 1;
        }
        self.report.show(&Frames { ticks: ticks as u32, meters });
    }

    /// With the `wait` clock, heroes queue at once and choose their action on reaching the front.
    fn fill_meters(&mut self) {
        let (is_active, state) = (self.is_active(), &mut *self.state);
        let Some(Pace::Atb(atb)) = &mut state.pace else { return };
        atb.tick(&pace::speeds(&state.fighters));
        for actor in atb.choosing().to_vec() {
            let fighter = &mut state.fighters[actor];
            if is_active && fighter.is_hero() && fighter.intent.is_none() {
                fighter.called_in.get_or_insert(state.turn);
            } else {
                atb.enqueue(actor);
            }
        }
    }

    /// Ends the fight if one side is down, or if the monsters' leader is.
    fn end_fight_if_decided(&mut self) {
        if !self.is_fighting() {
            return;
        }
        if self.state.side(true).next().is_none() {
            self.state.present().for_each(|member| member.loot = Goods::default());
            self.state.end = Some(End::Defeat);
        } else if self.state.side(false).next().is_none()
            || self.state.fighters.iter().any(|each| each.leads && each.hp == 0)
        {
            let beaten = self.leave_fight(End::Victory);
            self.award_victory(&beaten);
        }
    }

    /// Returns to the map, or ends the match if it is a skirmish. Returns the monsters it removed.
    pub(crate) fn leave_fight(&mut self, end_of_skirmish: End) -> Vec<Fighter> {
        self.state.fighters.iter_mut().for_each(Fighter::leave_combat);
        if self.state.trip.is_none() {
            self.state.end = Some(end_of_skirmish);
            return Vec::new();
        }
        self.state.pace = None;
        self.state.fighters.extract_if(.., |each| !each.is_hero()).collect()
    }
}
