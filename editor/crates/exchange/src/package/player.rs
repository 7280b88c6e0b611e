//! The program that plays a package: `map-scene`, of this system or of another.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use engine_base::path_spelling::last_part;
use engine_base::real_path::RealPath;
use serde::Serialize;
use zip::ZipArchive;

use super::error::PackageError;
use super::stage::Stage;

const PROGRAM: &str = "map-scene";
/// Where an installation keeps the licences, from the folder of its programs: on Windows, and elsewhere.
const LICENCE_FOLDERS: [&str; 2] = [".", "../share/doc/map-editor"];

/// The system that a program is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Linux,
    Windows,
    MacOs,
}

impl System {
    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "Linux",
            Self::Windows => "Windows",
            Self::MacOs => "macOS",
        }
    }

    pub(super) fn program_ending(self) -> &'static str {
        match self {
            Self::Windows => ".exe",
            Self::Linux | Self::MacOs => "",
        }
    }

    /// Tells by a program's first bytes: ELF, PE, or Mach-O for one processor or several.
    fn of_program(mut program: impl Read) -> Option<Self> {
        let mut start = [0; 4];
        program.read_exact(&mut start).ok()?;
        match start {
            [0x7f, b'E', b'L', b'F'] => Some(Self::Linux),
            [b'M', b'Z', ..] => Some(Self::Windows),
            [0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe] => Some(Self::MacOs),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Player {
    file: PathBuf,
    /// The program's name in `file`, if that is a zip.
    member: Option<String>,
    system: System,
}

impl Player {
    /// The one that is installed beside the running program.
    pub fn own() -> Result<Self, PackageError> {
        let running = std::env::current_exe().map_err(PackageError::cannot_read(Path::new(PROGRAM)))?.real_or_given();
        let file = running.with_file_name(format!("{PROGRAM}{}", std::env::consts::EXE_SUFFIX));
        if file.is_file() { Self::at(&file) } else { Err(PackageError::NoOwnPlayer(running.with_file_name(""))) }
    }

    /// The program at a path, or the one in a release's zip.
    pub fn at(file: &Path) -> Result<Self, PackageError> {
        let not_a_player = || PackageError::NotAPlayer(file.to_owned());
        if file.is_dir() {
            return Err(not_a_player());
        }
        let opened = File::open(file).map_err(PackageError::cannot_read(file))?;
        if !super::is_zip(file) {
            // The editor lies beside the player, and a package of that would open it instead of the level.
            let is_named_so =
                file.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains(PROGRAM));
            let system = System::of_program(opened).filter(|_| is_named_so).ok_or_else(not_a_player)?;
            return Ok(Self { file: file.real_or_given(), member: None, system });
        }
        let mut archive = open_zip(file)?;
        let program_ending = |name: &str| last_part(name).strip_prefix(PROGRAM).map(str::to_owned);
        let names: Vec<_> = archive.file_names().flatten().map(String::from).collect();
        for name in names.into_iter().filter(|name| program_ending(name).is_some()) {
            let system = System::of_program(archive.by_name(&name).map_err(PackageError::cannot_read(file))?);
            if let Some(system) =
                system.filter(|system| program_ending(&name).as_deref() == Some(system.program_ending()))
            {
                return Ok(Self { file: file.to_owned(), member: Some(name), system });
            }
        }
        Err(not_a_player())
    }

    pub fn system(&self) -> System {
        self.system
    }

    /// The program, or the zip that holds it.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Adds the program as `name`. Its libraries ask for their `licences` to go with it, if its installation has those.
    pub(super) fn copy_to(&self, stage: &mut Stage, name: &str, licences: &str) -> Result<(), PackageError> {
        if let Some(member) = &self.member {
            let mut archive = open_zip(&self.file)?;
            stage.add(name, archive.by_name(member).map_err(PackageError::cannot_read(&self.file))?)?;
            let listed = archive.file_names().flatten().find(|own| last_part(own) == licences).map(String::from);
            if let Some(listed) = listed {
                stage.add(licences, archive.by_name(&listed).map_err(PackageError::cannot_read(&self.file))?)?;
            }
        } else {
            stage.add_copy(name, &self.file)?;
            let places = LICENCE_FOLDERS.map(|folder| self.file.with_file_name(folder).join(licences));
            if let Some(file) = places.iter().find(|file| file.is_file()) {
                stage.add_copy(licences, file)?;
            }
        }
        stage.make_program(name)
    }
}

fn open_zip(file: &Path) -> Result<ZipArchive<BufReader<File>>, PackageError> {
    let opened = File::open(file).map_err(PackageError::cannot_read(file))?;
    ZipArchive::new(BufReader::new(opened)).map_err(PackageError::cannot_read(file))
}
