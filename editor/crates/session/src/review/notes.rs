//! The notes of one map that are waiting to be dealt with. Each change is written to the data folder at once.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use engine_base::real_path::RealPath;
use engine_map::ObjectId;

use super::note::{Note, NoteId, Remark};
use super::picture::decode_picture;
use crate::document::{Document, Home};
use crate::storage::{NoteFolder, StorageError, StoredNote};

/// The most notes that a map keeps. Past it, the oldest that is ticked off makes room.
pub const MOST_NOTES: usize = 500;
/// The most bytes that the pictures of a map's notes take together. Past it, a note is kept without its own.
const MOST_PICTURE_BYTES: usize = 64 << 20;

/// Something about the notes that the designer should be told.
#[derive(Debug, thiserror::Error)]
pub enum NoteProblem {
    #[error("A note from {author} was not kept, since {MOST_NOTES} are waiting. Tick off or discard some")]
    TooMany { author: String },
    #[error("A note from {author} was not kept, since it names no place in the world")]
    NoPlace { author: String },
    #[error("A note would not survive a restart as it is now: {0}")]
    NotStored(StorageError),
    #[error("A note that was discarded may come back: {0}")]
    NotRemoved(StorageError),
    #[error("A note from a play-test cannot be shown: {0}")]
    NotRead(StorageError),
}

#[derive(Default)]
pub struct Notes {
    /// Oldest first.
    all: Vec<Note>,
    /// With no data folder, they are only in memory.
    folder: Option<NoteFolder>,
    /// The file of the document that the folder is for.
    file: Option<PathBuf>,
    problems: Vec<NoteProblem>,
}

impl Notes {
    /// Reads the notes that were kept for a document's map.
    pub fn open(data_folder: Option<&Path>, document: &Document) -> Self {
        let mut notes = Self {
            folder: data_folder.map(|data_folder| folder_for(data_folder, document)),
            file: document.file().map(Path::to_owned),
            ..Self::default()
        };
        notes.read_folder();
        notes
    }

    /// Takes the notes along, if the document has been saved under another name since the last call.
    pub fn follow(&mut self, data_folder: Option<&Path>, document: &Document) {
        if self.file.as_deref() == document.file() {
            return;
        }
        let old = std::mem::replace(self, Self::open(data_folder, document));
        self.problems.extend(old.problems);
        for note in old.all {
            self.all.retain(|known| known.id != note.id);
            if self.folder != old.folder && self.store(&note, true) {
                self.report_removal(old.folder.as_ref().map(|folder| folder.remove(note.id)));
            }
            self.all.push(note);
        }
        self.all.sort_by_key(|note| note.received);
    }

    /// The notes, oldest first.
    pub fn all(&self) -> &[Note] {
        &self.all
    }

    pub fn get(&self, id: NoteId) -> Option<&Note> {
        self.all.iter().find(|note| note.id == id)
    }

    /// How many have not been ticked off.
    pub fn waiting(&self) -> usize {
        self.all.iter().filter(|note| !note.is_done).count()
    }

    /// What has gone wrong since this was last called.
    pub fn take_problems(&mut self) -> Vec<NoteProblem> {
        std::mem::take(&mut self.problems)
    }

    /// Keeps a remark that has just arrived, and its picture unless that is empty or bad. `None` if it is refused.
    pub fn add(&mut self, remark: Remark, picture: Vec<u8>) -> Option<&Note> {
        if !remark.has_a_place() {
            self.problems.push(NoteProblem::NoPlace { author: remark.author });
            return None;
        }
        if self.all.len() >= MOST_NOTES {
            let Some(oldest_done) = self.all.iter().find(|note| note.is_done) else {
                self.problems.push(NoteProblem::TooMany { author: remark.author });
                return None;
            };
            self.discard(oldest_done.id);
        }
        let picture_fault = if picture.is_empty() { None } else { self.fault_of(&picture) };
        let note = Note {
            id: fastrand::u64(..),
            remark,
            received: SystemTime::now(),
            picture: (!picture.is_empty() && picture_fault.is_none()).then(|| picture.into()),
            picture_fault,
            is_done: false,
            accepted_as: None,
        };
        self.store(&note, true);
        self.all.push(note);
        self.all.last()
    }

    /// Ticks a note off, or takes the tick away.
    pub fn set_done(&mut self, id: NoteId, is_done: bool) {
        let Some(note) = self.all.iter_mut().find(|note| note.id == id) else { return };
        note.is_done = is_done;
        let note = note.clone();
        self.store(&note, false);
    }

    /// Ticks off a note that has become an object. It stays in the list, since that edit may be undone or never saved.
    pub fn set_accepted(&mut self, id: NoteId, object: Option<ObjectId>) {
        if let Some(note) = self.all.iter_mut().find(|note| note.id == id) {
            note.accepted_as = object;
        }
        self.set_done(id, true);
    }

    /// Removes a note and its files, and gives it.
    pub fn discard(&mut self, id: NoteId) -> Option<Note> {
        let note = self.all.remove(self.all.iter().position(|note| note.id == id)?);
        self.report_removal(self.folder.as_ref().map(|folder| folder.remove(id)));
        Some(note)
    }

    /// Puts back a note that was discarded.
    pub fn restore(&mut self, note: Note) {
        self.store(&note, true);
        let place = self.all.partition_point(|known| known.received <= note.received);
        self.all.insert(place, note);
    }

    /// Why a picture cannot be kept, if it cannot.
    fn fault_of(&self, picture: &[u8]) -> Option<String> {
        let held: usize = self.all.iter().filter_map(|note| Some(note.picture.as_ref()?.len())).sum();
        if held + picture.len() > MOST_PICTURE_BYTES {
            return Some(format!("this map's notes have {} MiB of pictures already", MOST_PICTURE_BYTES >> 20));
        }
        decode_picture(picture).err().map(|fault| fault.to_string())
    }

    fn report_removal(&mut self, outcome: Option<Result<(), StorageError>>) {
        self.problems.extend(outcome.and_then(Result::err).map(NoteProblem::NotRemoved));
    }

    /// Writes a note, and if it is new to the folder, its picture. Gives whether all went well.
    fn store(&mut self, note: &Note, is_new: bool) -> bool {
        let Some(folder) = &self.folder else { return true };
        // The text comes first, since it matters more, and a picture with no note would never be removed.
        let mut written = folder.write(note.id, &stored_form(note));
        if is_new && let Some(picture) = &note.picture {
            written = written.and_then(|()| folder.write_picture(note.id, picture));
        }
        written.map_err(|error| self.problems.push(NoteProblem::NotStored(error))).is_ok()
    }

    fn read_folder(&mut self) {
        let Some(folder) = &self.folder else { return };
        let ids = match folder.list() {
            Ok(ids) => ids,
            Err(error) => return self.problems.push(NoteProblem::NotRead(error)),
        };
        for id in ids {
            match read_note(folder, id) {
                Ok(note) => self.all.push(note),
                Err(error) => self.problems.push(NoteProblem::NotRead(error)),
            }
        }
        self.all.sort_by_key(|note| note.received);
    }
}

/// A map that has no file yet shares its folder with the project's other such maps, so that its notes can be found again.
fn folder_for(data_folder: &Path, document: &Document) -> NoteFolder {
    let key = match document.home() {
        Home::File(path) => path.real_or_given(),
        Home::Untitled => document.level().assets.root().real_or_given(),
        Home::BuiltIn { file_name, .. } => file_name.into(),
    };
    NoteFolder::of(data_folder, key.as_os_str().as_encoded_bytes())
}

fn stored_form(note: &Note) -> StoredNote {
    let Remark { author, text, zone, at, eye, yaw, pitch } = note.remark.clone();
    StoredNote {
        author,
        text,
        zone,
        at: at.into(),
        eye: eye.into(),
        yaw,
        pitch,
        received: note.received,
        has_picture: note.picture.is_some(),
        picture_fault: note.picture_fault.clone(),
        is_done: note.is_done,
    }
}

fn read_note(folder: &NoteFolder, id: NoteId) -> Result<Note, StorageError> {
    let StoredNote { author, text, zone, at, eye, yaw, pitch, received, has_picture, picture_fault, is_done } =
        folder.read(id)?;
    let remark = Remark { author, text, zone, at: at.into(), eye: eye.into(), yaw, pitch };
    let mut note = Note { id, remark, received, picture: None, picture_fault, is_done, accepted_as: None };
    if has_picture {
        match folder.read_picture(id) {
            Ok(bytes) => note.picture = Some(bytes.into()),
            Err(error) => note.picture_fault = Some(error.to_string()),
        }
    }
    Ok(note)
}
