//! The gang at home: its crew and cars, and what is for hire and for sale.

mod rows;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin},
    style::Stylize,
    text::Line,
    widgets::{List, Paragraph, Wrap},
};
pub(super) use rows::chassis_of;
use turnpike::protocol::{Json, Malformed, words::spelled};
use turnpike_road_types::{Deed, Gang, Mount, OwnCar, Refit};

use self::rows::Item;
use crate::text::{fit, printable};
use crate::tui::{
    Action, Destination,
    games::GamePage,
    keys::{self, Key},
    widgets,
};

pub(super) struct Garage {
    gang: Gang,
    /// An index among the selectable rows.
    selected: usize,
    dialog: Option<Dialog>,
    /// The result of the last deed.
    status: Line<'static>,
}

enum Dialog {
    Confirm(String, Deed),
    /// The guns that a mount can take, and the index of the selected one.
    Fit(Vec<FitChoice>, usize),
}

struct FitChoice {
    label: String,
    question: String,
    deed: Deed,
}

/// The garage as plain text.
pub(crate) fn describe(gang: &Gang) -> impl Iterator<Item = String> {
    let lines = rows::rows(gang).into_iter().map(|(line, _)| printable(&line.to_string()));
    [format!("You have ${}.", gang.money)].into_iter().chain(lines)
}

impl Garage {
    pub(super) fn new(gang: Gang) -> Self {
        Self { gang, selected: 0, dialog: None, status: Line::default() }
    }

    fn items(&self) -> Vec<Item<'_>> {
        rows::rows(&self.gang).into_iter().filter_map(|(_, item)| item).collect()
    }

    fn chosen(&self) -> Option<Item<'_>> {
        self.items().get(self.selected).copied()
    }

    /// The price of what Enter would do on the selected row.
    fn price(&self) -> u32 {
        match self.chosen() {
            Some(Item::Car(car)) => car.repair_price,
            Some(Item::Recruit(recruit)) => recruit.price,
            Some(Item::Chassis(offer)) => offer.price,
            _ => 0,
        }
    }

    /// The dialog that a key opens. Every deed costs money or is irreversible, so all are confirmed.
    fn dialog_for(&self, key: KeyCode) -> Option<Dialog> {
        let (question, deed) = match (self.chosen()?, key) {
            (Item::Mount(car, mount), KeyCode::Enter) => return Some(self.fitting(car, mount)),
            (Item::Car(car), KeyCode::Enter) if car.repair_price > 0 => (
                format!("Repair the {} for ${}?", car.rig.chassis, car.repair_price),
                Deed::Repair { car: car.id },
            ),
            (Item::Car(car), KeyCode::Char('x')) => (
                format!("Sell the {} for ${}?", car.rig.chassis, car.sale_price),
                Deed::Sell { car: car.id },
            ),
            (Item::Member(member), KeyCode::Char('x')) => (
                format!("Dismiss {} for good?", member.person.name),
                Deed::Dismiss { member: member.person.id? },
            ),
            (Item::Recruit(recruit), KeyCode::Enter) => (
                format!("Hire {} for ${}?", recruit.person.name, recruit.price),
                Deed::Hire { recruit: recruit.person.id? },
            ),
            (Item::Chassis(offer), KeyCode::Enter) => (
                format!("Buy a {} for ${}?", offer.name, offer.price),
                Deed::Buy { chassis: offer.name.clone() },
            ),
            _ => return None,
        };
        Some(Dialog::Confirm(question, deed))
    }

    fn fitting(&self, car: &OwnCar, mount: &Mount) -> Dialog {
        let old = car.rig.guns.iter().find(|gun| gun.id == mount.id);
        let choice = |Refit { weapon, cost, .. }: &Refit| {
            let terms = if *cost < 0 { format!("get ${}", -cost) } else { format!("pay ${cost}") };
            let offer = self.gang.weapons.iter().find(|each| Some(&each.name) == weapon.as_ref());
            let about = offer.map(|it| format!("{:>2} dmg {:>3} m", it.damage, it.range / 1000));
            let name = fit(&weapon.as_ref().map_or("nothing".into(), spelled), 12);
            let sale = old.map(|gun| format!("sell the {}", spelled(&gun.weapon)));
            let purchase = weapon.as_ref().map(|name| format!("fit a {}", spelled(name)));
            let steps = Vec::from_iter(sale.into_iter().chain(purchase)).join(" and ");
            let purpose = offer.map(|it| format!("{}. ", it.about)).unwrap_or_default();
            FitChoice {
                label: format!("{name} {terms:<9} {}", about.unwrap_or_default()),
                question: format!("{purpose}If you {steps}, you {terms}. Do so?"),
                deed: Deed::Fit { car: car.id, mount: mount.id, weapon: weapon.clone() },
            }
        };
        Dialog::Fit(
            car.refits.iter().filter(|each| each.mount == mount.id).map(choice).collect(),
            0,
        )
    }

    fn keys(&self) -> Vec<Key> {
        let deeds: &[Key] = match (&self.dialog, self.chosen()) {
            (Some(Dialog::Confirm(..)), _) => return vec![("y", "yes"), ("n", "no")],
            (Some(Dialog::Fit(..)), _) => {
                return vec![("↑↓", "choose"), ("Enter", "fit"), ("Esc", "cancel")];
            }
            (_, Some(Item::Member(_))) => &[("x", "dismiss")],
            (_, Some(Item::Car(car))) if car.repair_price > 0 => {
                &[("Enter", "repair"), ("x", "sell")]
            }
            (_, Some(Item::Car(_))) => &[("x", "sell")],
            (_, Some(Item::Mount(..))) => &[("Enter", "fit a gun")],
            (_, Some(Item::Recruit(_))) => &[("Enter", "hire")],
            (_, Some(Item::Chassis(_))) => &[("Enter", "buy")],
            (_, Some(Item::Result(_)) | None) => &[],
        };
        [&[("↑↓", "choose")], deeds, &[("Esc", "lobby"), ("q", "quit")]].concat()
    }
}

impl GamePage for Garage {
    fn show_error(&mut self, error: String) {
        self.status = Line::from(error).red().bold();
    }

    fn press(&mut self, key: KeyEvent) -> Option<Action> {
        self.status = Line::default();
        match (self.dialog.take(), key.code) {
            (Some(Dialog::Confirm(_, deed)), KeyCode::Char('y' | 'Y')) => {
                return Some(Action::AtHome("road", Json::of(&deed)));
            }
            (Some(Dialog::Fit(choices, chosen)), KeyCode::Enter) => {
                let FitChoice { question, deed, .. } = choices.into_iter().nth(chosen)?;
                self.dialog = Some(Dialog::Confirm(question, deed));
            }
            (Some(Dialog::Fit(choices, chosen)), KeyCode::Up | KeyCode::Down) => {
                let chosen = widgets::step(chosen, key.code, choices.len());
                self.dialog = Some(Dialog::Fit(choices, chosen));
            }
            (Some(_), _) => {}
            (None, KeyCode::Char('q')) => return Some(Action::Quit),
            (None, KeyCode::Esc) => return Some(Action::Go(Destination::Lobby)),
            (None, KeyCode::Up | KeyCode::Down) => {
                self.selected = widgets::step(self.selected, key.code, self.items().len())
            }
            (None, KeyCode::Enter) if self.price() > self.gang.money => {
                let (price, money) = (self.price(), self.gang.money);
                self.show_error(format!("That costs ${price}, and you have ${money}."));
            }
            (None, code) => self.dialog = self.dialog_for(code),
        }
        None
    }

    fn draw(&self, frame: &mut Frame) {
        let [one, three] = [1, 3].map(Constraint::Length);
        let [title, list, details, bar] =
            Layout::vertical([one, Constraint::Fill(1), three, one]).areas(frame.area());
        widgets::title_bar(frame, title, "Garage", &format!("${}", self.gang.money));
        let rows = rows::rows(&self.gang);
        let chosen = (0..rows.len()).filter(|&index| rows[index].1.is_some()).nth(self.selected);
        let lines = widgets::with_cursor(List::new(rows.into_iter().map(|(line, _)| line)), "› ");
        widgets::scrolled(frame, list, lines.scroll_padding(2), chosen);
        let about = self.chosen().map(rows::details).unwrap_or_default();
        let description = if self.status.width() > 0 {
            vec![Line::default(), self.status.clone()]
        } else {
            about.into_iter().map(|line| Line::from(line).dim()).collect()
        };
        frame.render_widget(
            Paragraph::new(description).wrap(Wrap { trim: true }),
            details.inner(Margin::new(2, 0)),
        );
        keys::draw_bar(frame, bar, &self.keys());
        match &self.dialog {
            Some(Dialog::Confirm(question, _)) => {
                widgets::confirmation(frame, list, "Garage", question)
            }
            Some(Dialog::Fit(choices, chosen)) => {
                let labels = Vec::from_iter(choices.iter().map(|each| each.label.as_str()));
                let title = "Fit a gun, and sell what is there";
                widgets::menu(frame, list, title, &labels, *chosen);
            }
            None => {}
        }
    }

    fn home_changed(&mut self, home: &Json, _: bool) -> Result<(), Malformed> {
        let gang: Gang = home.read()?;
        self.status = match i64::from(gang.money) - i64::from(self.gang.money) {
            0 => "Done.".into(),
            change @ ..0 => format!("Done. You paid ${}.", -change).into(),
            change => format!("Done. You got ${change}.").into(),
        };
        self.gang = gang;
        self.selected = self.selected.min(self.items().len().saturating_sub(1));
        Ok(())
    }
}
