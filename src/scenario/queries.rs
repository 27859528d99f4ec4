//! What a host asks of a scenario so that its own physics can follow a task.

use super::{Decimal, OptionId, Per, Rate, ResourceId, Scenario, StoreId, TaskId, Track, Waypoint};

/// Each of these panics if an id is not of this scenario. An `option` of `None` gives only what
/// the task says for all its options.
impl Scenario {
    /// The least level that a store may have.
    pub fn store_floor(&self, store: StoreId) -> Decimal {
        self.stores[store].floor
    }

    /// What a task adds to a store in each unit of time while it runs.
    pub fn task_flow(
        &self,
        task: TaskId,
        option: Option<OptionId>,
        store: StoreId,
        per: Per,
    ) -> f64 {
        let flows = self.tasks[task].way(option).flows();
        let in_unit = |rate: Rate| match (rate.per.seconds(), per.seconds()) {
            // One unit divides the other, so a rate comes back as it was given.
            (given, asked) if given > asked => rate.amount.to_f64() / (given / asked) as f64,
            (given, asked) => rate.amount.to_f64() * (asked / given) as f64,
        };
        (flows.filter(|it| it.store == store)).fold(0.0, |sum, it| sum + in_unit(it.rate))
    }

    /// The state that a task needs a resource to be in, if any.
    pub fn task_state(
        &self,
        task: TaskId,
        option: Option<OptionId>,
        resource: ResourceId,
    ) -> Option<&str> {
        let mut states = self.tasks[task].way(option).states();
        let (_, state) = states.find(|(hold, _)| hold.resource == resource)?;
        Some(state)
    }

    /// Where a resource must be for a task at a time from the epoch, if anywhere. Coordinates that
    /// were not given are 0.
    pub fn task_position(
        &self,
        task: TaskId,
        option: Option<OptionId>,
        resource: ResourceId,
        time: f64,
    ) -> Option<[f64; 3]> {
        Some(interpolated(
            self.tasks[task].way(option).track(resource)?,
            time,
        ))
    }
}

fn interpolated(track: &Track, time: f64) -> [f64; 3] {
    let time_of = |it: &Waypoint| it.time.unwrap_or_default().to_f64();
    let place_of = |it: &Waypoint| it.coordinates.map(Decimal::to_f64);
    let (past, future) =
        (track.waypoints).split_at(track.waypoints.partition_point(|it| time_of(it) <= time));
    let (Some(last), Some(next)) = (past.last(), future.first()) else {
        return place_of(past.last().unwrap_or(&track.waypoints[0]));
    };
    let share = (time - time_of(last)) / (time_of(next) - time_of(last));
    let (from, to) = (place_of(last), place_of(next));
    [0, 1, 2].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}
