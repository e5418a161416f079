use turnpike_engine::Viewer;
use turnpike_protocol::road::{Prop, Vehicle, VehicleStatus, View};

use crate::{
    car::{LENGTH, WIDTH},
    course::Course,
    standings,
    state::State,
    units::{milli, point, yaw},
};

/// An order holds for a second, so the warning comes when one more at this speed would be too many.
const WARNING_S: f32 = 1.0;

pub(crate) fn view(course: &Course, state: &State, viewer: Viewer) -> View {
    let places = standings::of_vehicles(course, state);
    let vehicles = state.cars().zip(places).map(|((id, car), place)| {
        let (motion, progress) = (&car.motion, &car.progress);
        let own = viewer == Viewer::Seat(car.seat) || viewer == Viewer::Revealed;
        let at_the_wheel = own && car.is_driving();
        Vehicle::builder()
            .id(id)
            .seat(car.seat)
            .x(milli(motion.at.x))
            .y(milli(motion.at.y))
            .yaw(yaw(motion.heading))
            .speed(milli(motion.forward_speed()))
            .velocity(point(motion.velocity))
            .yaw_rate(milli(motion.spin))
            .size([milli(LENGTH), milli(WIDTH)])
            .status(car.status)
            .laps_done(progress.laps_done(course))
            .next_checkpoint(progress.next_checkpoint(course))
            .place(place)
            .maybe_best_lap_ms(progress.best_lap_ms)
            .maybe_finish_ms(
                (car.status == VehicleStatus::Finished).then_some(progress.lap_ended_ms),
            )
            .maybe_controls(at_the_wheel.then_some(car.controls))
            .maybe_too_fast_for(
                at_the_wheel.then(|| course.too_fast_for(motion, WARNING_S)).flatten(),
            )
            .build()
    });
    let props = state.props().map(|(id, prop)| {
        let [x, y] = point(prop.at);
        Prop::builder().id(id).kind(prop.kind).x(x).y(y).radius(milli(prop.radius())).build()
    });
    View::builder()
        .vehicles(vehicles.collect())
        .props(props.collect())
        .turns_left(state.last_turn - state.turns_played)
        .build()
}
