//! The names that a file or a folder can have on every system.
//!
//! Windows allows the fewest. Git cannot check a project out there if one of its files has any other name.

/// The letters that Windows forbids, besides control characters.
const FORBIDDEN: &str = "<>:\"/\\|?*";

/// Why Windows has no file of some name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileNameError {
    #[error("a file's name cannot be empty")]
    Empty,
    #[error("Windows allows no `{}` in a file's name", .0.escape_debug())]
    Letter(char),
    #[error("Windows allows no dot or space at the end of a file's name")]
    Ending,
    #[error("Windows allows no file to be called `{0}`, whatever its extension")]
    Device(String),
}

/// Refuses a name that some system does not allow.
pub fn check_file_name(name: &str) -> Result<(), FileNameError> {
    if name.is_empty() {
        Err(FileNameError::Empty)
    } else if let Some(letter) = name.chars().find(|letter| is_forbidden(*letter)) {
        Err(FileNameError::Letter(letter))
    } else if name.ends_with(['.', ' ']) {
        Err(FileNameError::Ending)
    } else if let Some(device) = device_named_by(name) {
        Err(FileNameError::Device(device.to_owned()))
    } else {
        Ok(())
    }
}

/// The nearest name that every system allows. That is the name itself, if it is one.
pub fn portable_file_name(name: &str) -> String {
    let mut name = name.trim_end_matches(['.', ' ']).replace(is_forbidden, "_");
    if let Some(device) = device_named_by(&name) {
        name.insert(device.len(), '_');
    }
    if name.is_empty() { "_".to_owned() } else { name }
}

fn is_forbidden(letter: char) -> bool {
    letter.is_ascii_control() || FORBIDDEN.contains(letter)
}

/// The start of a name such as `nul.txt`, which Windows takes for a device in any folder.
fn device_named_by(name: &str) -> Option<&str> {
    let stem = name.split('.').next()?.trim_end_matches(' ');
    let lowercase = stem.to_ascii_lowercase();
    let is_device = match lowercase.strip_prefix("com").or(lowercase.strip_prefix("lpt")) {
        Some(port) => port.chars().count() == 1 && "0123456789¹²³".contains(port),
        None => ["con", "conin$", "conout$", "prn", "aux", "nul"].contains(&lowercase.as_str()),
    };
    is_device.then_some(stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_windows_forbids_is_refused_and_has_a_stand_in() {
        let cases = [
            ("CON", "CON_"),
            ("Nul.old.txt", "Nul_.old.txt"),
            ("LPT9 .x", "LPT9_ .x"),
            ("com².glb", "com²_.glb"),
            ("aux.", "aux_"),
            ("wall. ", "wall"),
            ("a<b>:\"/\\|?*\t.png", "a_b_________.png"),
            ("..", "_"),
            ("", "_"),
        ];
        for (name, portable) in cases {
            assert!(check_file_name(name).is_err(), "{name}");
            assert_eq!((portable_file_name(name).as_str(), check_file_name(portable)), (portable, Ok(())));
        }
    }

    #[test]
    fn any_other_name_stays_as_it_is() {
        for name in ["cone", "com", "com12", "old.con", "Колодец.x", ".saving-lock", " it's 100% mine.map"] {
            assert_eq!((portable_file_name(name).as_str(), check_file_name(name)), (name, Ok(())));
        }
    }
}
