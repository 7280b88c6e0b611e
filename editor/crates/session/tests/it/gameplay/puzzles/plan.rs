//! A puzzle on paper: a grid of rooms, what joins them, and what is in them.

use fastrand::Rng;

pub const COLUMNS: usize = 3;
pub const ROOMS: usize = COLUMNS * 3;
/// The most things that one room has a place for.
pub const PLACES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thing {
    Key,
    Coin,
    Lever,
    Goal,
}

/// A thing is named by its index in the puzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Wall,
    Open,
    /// A gate that opens for one key.
    Keyed(usize),
    /// A gate that takes a coin, the first time.
    Toll,
    /// A gate that is open while a lever is pulled, or else while it is not.
    Levered {
        lever: usize,
        when_pulled: bool,
    },
    /// A lift in the first room up to a window, from which there is a drop into the second. It may wait for a lever.
    Lift(Option<usize>),
}

#[derive(Debug)]
pub struct Puzzle {
    pub start: usize,
    /// Each thing, with its room.
    pub things: Vec<(Thing, usize)>,
    /// One for each two rooms that are side by side.
    pub ways: Vec<([usize; 2], Way)>,
}

impl Puzzle {
    pub fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut puzzle = Self { start: rng.usize(..ROOMS), things: Vec::new(), ways: Vec::new() };
        puzzle.put(Thing::Goal, &mut rng);
        for room in 0..ROOMS {
            let east = (room % COLUMNS + 1 < COLUMNS).then_some(room + 1);
            let north = Some(room + COLUMNS).filter(|other| *other < ROOMS);
            for other in east.into_iter().chain(north) {
                let rooms = if rng.bool() { [room, other] } else { [other, room] };
                let way = puzzle.random_way(rooms, &mut rng);
                puzzle.ways.push((rooms, way));
            }
        }
        puzzle
    }

    fn random_way(&mut self, rooms: [usize; 2], rng: &mut Rng) -> Way {
        // From one window of a room, the player could leap to another.
        let has_window = self
            .ways
            .iter()
            .any(|(own, way)| matches!(way, Way::Lift(_)) && own.iter().any(|room| rooms.contains(room)));
        match rng.u32(..14) {
            0..3 => Way::Open,
            3..5 => Way::Keyed(self.put(Thing::Key, rng)),
            5..7 => {
                self.put(Thing::Coin, rng);
                Way::Toll
            }
            7..10 => Way::Levered { lever: self.any_lever(rng), when_pulled: rng.u32(..3) > 0 },
            10..13 if !has_window => Way::Lift(rng.bool().then(|| self.any_lever(rng))),
            _ => Way::Wall,
        }
    }

    fn any_lever(&mut self, rng: &mut Rng) -> usize {
        let levers: Vec<_> = (0..self.things.len()).filter(|index| self.things[*index].0 == Thing::Lever).collect();
        rng.choice(levers).filter(|_| rng.bool()).unwrap_or_else(|| self.put(Thing::Lever, rng))
    }

    fn put(&mut self, thing: Thing, rng: &mut Rng) -> usize {
        let has_place = |room: &usize| self.things.iter().filter(|(_, own)| own == room).count() < PLACES;
        let rooms: Vec<_> =
            (0..ROOMS).filter(has_place).filter(|room| thing != Thing::Goal || *room != self.start).collect();
        self.things.push((thing, rng.choice(rooms).unwrap()));
        self.things.len() - 1
    }

    pub fn name_of(&self, thing: usize) -> String {
        format!("{:?}{thing}", self.things[thing].0).to_lowercase()
    }
}
