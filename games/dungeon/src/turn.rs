//! Playing a turn, in a fight or between two.

use turnpike_dungeon_types::{Event, Goods, Happening, Orders, Scene};
use turnpike_engine::{Action, Audience, Dice, Move, Report, Seat};

use crate::state::{End, State};

/// About fourteen hours on the clock. It ends a match in which neither side can win.
const TURNS_MAX: u32 = 50_000;

pub(crate) struct Turn<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) state: &'a mut State,
    pub(crate) dice: &'a mut Dice,
    pub(crate) report: Report,
    pub(crate) tick: Option<u32>,
}

pub(crate) fn play(
    scene: &Scene,
    state: &mut State,
    moves: &[Move<Orders>],
    dice: &mut Dice,
) -> Report {
    state.turn += 1;
    let mut turn = Turn { scene, state, dice, report: Report::default(), tick: None };
    for each in moves.iter().filter(|each| matches!(each.action, Action::Resign)) {
        turn.resign(each.seat);
    }
    let humans: Vec<_> = turn.state.humans().map(|member| member.resigned).collect();
    match turn.state.pace {
        // The server ends a match once every human has resigned.
        _ if !humans.is_empty() && humans.iter().all(|&resigned| resigned) => {}
        Some(_) => turn.fight(moves),
        None => turn.travel(moves),
    }
    if turn.state.turn > TURNS_MAX {
        turn.state.end.get_or_insert(End::MaxTurns);
    }
    turn.report
}

impl Turn<'_> {
    pub(crate) fn tell(&mut self, event: Event) {
        self.report.tell(Audience::Everyone, &Happening { event, tick: self.tick });
    }

    fn resign(&mut self, seat: Seat) {
        let member = &mut self.state.members[seat.index()];
        member.resigned = true;
        // Otherwise, resigning would be a way to flee that never fails.
        if self.state.pace.is_some() {
            member.loot = Goods::default();
        }
        for hero in self.state.fighters.iter_mut().filter(|each| each.seat == Some(seat)) {
            hero.gone = true;
            hero.leave_combat();
        }
        self.tell(Event::Resigned { seat });
    }
}
