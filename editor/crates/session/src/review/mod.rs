//! What a play-test leaves for the designer to go through: where the players went, and the notes that they wrote.
//!
//! A [`Trail`] is one player's path, built from a [`Sample`] a frame, and [`Trails`] holds one for each player of a
//! shared game. They last until they are cleared.
//!
//! [`Notes`] are kept in the data folder, by map, until they are discarded. All that a note holds came from a guest, and
//! none of it is in the map until the designer makes the edit [`AcceptNote`].

mod accept;
mod note;
mod notes;
mod picture;
mod trail;
mod trails;

pub use accept::AcceptNote;
pub use note::{Note, NoteId, Remark};
pub use notes::{MOST_NOTES, NoteProblem, Notes};
pub use picture::{BadPicture, decode_picture};
pub use trail::{Incident, MOST_MARKS, MOST_POINTS, Mark, Sample, Trail};
pub use trails::{MOST_TRAILS, PlayerTrail, Trails};
