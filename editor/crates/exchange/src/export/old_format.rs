//! A copy of a map that has only the tags and properties of 2008, with every file that it needs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use editor_edit::commands::{is_stamp, update_names};
use editor_edit::wording::{counted, location_title};
use engine_assets::Model;
use engine_assets::model::{Alpha, TextureSource};
use engine_base::encoding;
use engine_base::real_path::RealPath;
use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_level::terrain::{DEFAULT_SIZE, Ground, Surface};
use engine_level::{Level, store};
use engine_map::syntax::name::same_word;
use engine_map::syntax::number;
use engine_map::syntax::properties::{GROUND_TEX, HEIGHT_RANGE, LIM_TEX, LOCATION, NEIGHBORS, SIZE, TRANSFORM};
use engine_map::syntax::splice::{quoted, written_property, written_value};
use engine_map::{Declaration, Locator, Map, MeshKind, Name, Object, Zone};
use image::{DynamicImage, ImageFormat};

use super::{Exported, encoded, ground, x_file};

const MOST_CELLS: u32 = 256;

/// What stands for a zone's terrain.
struct OldTerrain {
    name: Name,
    /// Of ground that was sculpted.
    model: Option<Declaration>,
    lim_tex: Option<String>,
}

struct Exporter<'a> {
    level: &'a Level,
    /// Where the new map's paths start.
    root: PathBuf,
    /// Under that, for the files that are made.
    folder: String,
    files: BTreeMap<PathBuf, Vec<u8>>,
    losses: Vec<String>,
    /// The path in the new map for each in the old.
    models: HashMap<String, String>,
    /// How many objects had each property that is left out.
    dropped: BTreeMap<String, usize>,
    terrain_number: u64,
    coarsest_step: f64,
}

pub fn export(level: &Level, to: &Path) -> Result<Exported> {
    let map = &level.map;
    if let Some((spot, fault)) = map.damage().next() {
        let line = Locator::new(map).place(&spot).map_or(0, |place| place.line);
        bail!("line {line} of the map is damaged, so repair that first: {}", fault.message(map.text_at(&spot)));
    }
    // The copy has no project.toml to say what a former name means.
    let mut level = level.clone();
    update_names(&mut level.map, &level.project)?;
    let map = &level.map;
    let mut exporter = Exporter::new(&level, to)?;
    let mut text = String::new();
    for location in map.locations().all() {
        let zones = &map.zones()[location.zones()];
        let terrains = zones.iter().map(|zone| exporter.terrain(zone)).collect::<Result<Vec<_>>>()?;
        // With no `Location` to say so, only declaring everything again marks where one starts.
        let used: BTreeSet<_> =
            zones.iter().zip(&terrains).flat_map(|(zone, it)| zone.object_types().iter().chain([&it.name])).collect();
        let mut models: Vec<_> = terrains.iter().filter_map(|terrain| terrain.model.clone()).collect();
        for model in location.declarations().filter(|model| used.contains(&model.name)) {
            models.push(exporter.model(model)?);
        }
        for (zone, terrain) in zones.iter().zip(&terrains) {
            text += &exporter.zone(zone, terrain, &std::mem::take(&mut models));
        }
    }
    exporter.finish(&text, to)
}

impl<'a> Exporter<'a> {
    fn new(level: &'a Level, to: &Path) -> Result<Self> {
        let (folder, own_root) =
            (to.parent().context("it is not a file's name")?.real_or_given(), level.assets.root().real_or_given());
        let root = store::project_folder(&folder).unwrap_or(if folder.starts_with(&own_root) {
            own_root
        } else {
            folder.clone()
        });
        let beside: String = folder.strip_prefix(&root)?.iter().map(|part| format!("{}\\", part.display())).collect();
        let name = level.map.unused_terrain_name();
        Ok(Self {
            folder: format!("{beside}{}-files", to.file_stem().unwrap_or_default().display()),
            terrain_number: name.folded().trim_start_matches(char::is_alphabetic).parse()?,
            level,
            root,
            files: BTreeMap::new(),
            losses: Vec::new(),
            models: HashMap::new(),
            dropped: BTreeMap::new(),
            coarsest_step: 0.0,
        })
    }

    /// Gives its path as the map writes it, which no earlier file of this export has.
    fn add_file(&mut self, stem: &str, extension: &str, bytes: Vec<u8>) -> Result<String> {
        for number in 1.. {
            let suffix = if number == 1 { String::new() } else { format!("-{number}") };
            let written = format!("{}\\{}{suffix}.{extension}", self.folder, plain_name(stem));
            let file = match self.root.exists() {
                true => store::place_for(&self.root, &written)?,
                false => written.split('\\').fold(self.root.clone(), |path, part| path.join(part)),
            };
            if self.files.get(&file).is_none_or(|known| *known == bytes) {
                self.files.insert(file, bytes);
                return Ok(written);
            }
        }
        bail!("there is no free name for {stem}")
    }

    fn terrain(&mut self, zone: &Zone) -> Result<OldTerrain> {
        let terrain = zone.terrain().with_context(|| format!("{} has no terrain", zone.title()))?;
        let ground = self.level.known_ground(zone)?;
        let stem = format!("zone{}", zone.number().unwrap_or_default());
        let mut old = OldTerrain { name: terrain.type_name.clone(), model: None, lim_tex: None };
        let surface = match ground.surface.clone() {
            Some(surface) => surface,
            None => {
                ground::losses(self.level, zone, &ground, MOST_CELLS).into_iter().for_each(|loss| self.lose(loss));
                let texture = encoded(ground::texture(self.level, zone, &ground), ImageFormat::Bmp)?;
                let (model, texture) =
                    (ground::model(&ground, MOST_CELLS), self.add_file(&format!("{stem}-ground"), "bmp", texture)?);
                let path =
                    self.add_file(&stem, "x", x_file::write(&model, &[Some(file_name(&texture))]).into_bytes())?;
                old.name = Name::new(&format!("nanoterra{}", self.terrain_number));
                self.terrain_number += 1;
                old.model = Some(Declaration { kind: MeshKind::Static, name: old.name.clone(), path });
                Surface { model: Arc::new(model), matrix: glam::DAffine3::IDENTITY }
            }
        };
        let bare = Ground::new(None, Some(surface), None, DEFAULT_SIZE);
        if !(bare.footprint.min.abs_diff_eq(ground.footprint.min, 0.05)
            && bare.footprint.max.abs_diff_eq(ground.footprint.max, 0.05))
        {
            self.losses.push(format!("{} is now as large as its model, not as its Size", zone.title()));
        }
        if ground.lim_tex.is_some() || old.model.is_some() {
            let image = ground::lim_tex(&ground, &bare).encode().map_err(anyhow::Error::msg)?;
            old.lim_tex = Some(self.add_file(&stem, "bmp", image)?);
            if ground.lim_tex.as_ref().is_some_and(|image| image.is_deep()) {
                self.coarsest_step = self.coarsest_step.max((bare.height_range[1] - bare.height_range[0]) / 255.0);
            }
        }
        Ok(old)
    }

    fn model(&mut self, declared: &Declaration) -> Result<Declaration> {
        let is_x = Path::new(&declared.path).extension().is_some_and(|it| it.eq_ignore_ascii_case("x"));
        let (name, path) = (declared.name.clone(), declared.path.clone());
        let model = match self.level.assets.model(&path) {
            Ok(model) => model,
            Err(error) => {
                self.lose(format!("the model of `{name}`: {error}"));
                return Ok(declared.clone());
            }
        };
        super::losses_of_model(&name, &path, &model).for_each(|loss| self.lose(loss));
        if !is_x && declared.kind == MeshKind::Animated && !model.rig.clips.is_empty() {
            self.lose(format!("the animation of `{name}`: {path} is glTF, and becomes a still .x"));
        }
        if !self.models.contains_key(&path) {
            let new = if is_x { self.copy(&path)? } else { self.convert(&model, &path)? };
            self.models.insert(path.clone(), new);
        }
        Ok(Declaration {
            kind: if is_x { declared.kind } else { MeshKind::Static },
            name,
            path: self.models[&path].clone(),
        })
    }

    /// A `.x` model goes as it is, with its textures, to the same place under the new root.
    fn copy(&mut self, written: &str) -> Result<String> {
        let own_root = self.level.assets.root().real_path()?;
        for file in self.level.assets.files_of_model(written)? {
            let Ok(relative) = file.strip_prefix(&own_root) else {
                self.lose(format!("{}, which is outside the root", file.display()));
                continue;
            };
            let (copy, bytes) = (
                self.root.join(relative),
                std::fs::read(&file).with_context(|| format!("cannot open {}", file.display()))?,
            );
            if !copy.exists() {
                self.files.insert(copy, bytes);
            } else if std::fs::read(&copy).with_context(|| format!("cannot open {}", copy.display()))? != bytes {
                self.lose(format!("{}: another {} is there already, and was kept", relative.display(), copy.display()));
            }
        }
        Ok(written.to_owned())
    }

    fn convert(&mut self, model: &Model, written: &str) -> Result<String> {
        let stem =
            |path: &str| Path::new(&file_name(path)).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut textures = Vec::new();
        for material in model.parts.iter().map(|part| &part.material) {
            if material.glow_texture.image.is_some() {
                self.lose(format!("the glow texture of {written}"));
            }
            let name = match &material.texture.source {
                Some(TextureSource::File(spellings)) if !spellings.is_empty() => stem(&spellings[0]),
                _ => stem(written),
            };
            let file = match material.texture.image.as_ref().map(|it| DynamicImage::from(it.levels[0].clone())) {
                Some(image) if material.alpha == Alpha::Opaque => {
                    Some(self.add_file(&name, "bmp", encoded(image.into_rgb8(), ImageFormat::Bmp)?)?)
                }
                Some(image) => Some(self.add_file(&name, "tga", encoded(image, ImageFormat::Tga)?)?),
                None => None,
            };
            textures.push(file.as_deref().map(file_name));
        }
        self.add_file(&stem(written), "x", x_file::write(model, &textures).into_bytes())
    }

    fn zone(&mut self, zone: &Zone, terrain: &OldTerrain, models: &[Declaration]) -> String {
        let number = zone.number().unwrap_or_default();
        let mut text = format!("[zone {number}\\]\r\n  [zoneobjects\\]\r\n");
        text.extend(
            models.iter().map(|it| format!("    {} {} {};\r\n", it.kind.keyword(), it.name, quoted(&it.path, '\''))),
        );
        text += "  [\\zoneobjects]\r\n";
        for object in zone.terrain_object().into_iter().chain(zone.objects().filter(|object| !object.is_terrain())) {
            let own = Some(terrain).filter(|_| object.is_terrain());
            // A 2008 game may match names in exact letter case.
            let declared = self.level.map.declaration(zone.id(), object.type_name()).map(|model| &model.name);
            let name = declared.or(own.map(|it| &it.name)).unwrap_or(object.type_name());
            let lines: String = self.properties(&object, own).iter().map(|line| format!("    {line}\r\n")).collect();
            text += &format!("  [{name}\\]\r\n{lines}  [\\{name}]\r\n");
        }
        text + &format!("[\\zone {number}]\r\n")
    }

    fn properties(&mut self, object: &Object<'_>, terrain: Option<&OldTerrain>) -> Vec<String> {
        // Sculpted ground is neither turned nor scaled, whatever its terrain says.
        let is_made = terrain.is_some_and(|it| it.model.is_some());
        let (own, usual) =
            (if is_made { Transform::at(object.transform().pos) } else { object.transform() }, Transform::IDENTITY);
        let vectors = [
            Some(own.pos),
            Some(own.rotate).filter(|it| *it != usual.rotate),
            Some(own.scale).filter(|it| *it != usual.scale),
        ];
        let written =
            |vector: glam::DVec3| vector.to_array().map(|it| number::write(it, self.level.map.decimal_mark()));
        let mut lines: Vec<_> = TRANSFORM
            .iter()
            .zip(vectors)
            .filter_map(|(name, it)| Some(written_property(name, &written(it?))))
            .collect();
        if let Some((old, terrain)) = terrain.zip(object.zone().terrain()) {
            lines.push(written_property(NEIGHBORS, &terrain.neighbors.map(|it| it.to_string())));
            lines.extend(old.lim_tex.iter().map(|path| written_property(LIM_TEX, &[written_value(path, None)])));
        }
        let carried = [NEIGHBORS, LIM_TEX, SIZE, HEIGHT_RANGE, GROUND_TEX, LOCATION];
        // A stamp serves only merges, so nothing goes with it.
        for property in object.properties().into_iter().filter(|it| !(terrain.is_some() && is_stamp(&it.name))) {
            if !TRANSFORM
                .iter()
                .chain(carried.iter().filter(|_| terrain.is_some()))
                .any(|name| same_word(name, &property.name))
            {
                *self.dropped.entry(property.name).or_default() += 1;
            }
        }
        lines
    }

    fn lose(&mut self, loss: String) {
        self.losses.extend(Some(loss).filter(|loss| !self.losses.contains(loss)));
    }

    fn finish(mut self, text: &str, to: &Path) -> Result<Exported> {
        let (map, project) = (&self.level.map, &self.level.project);
        let code_page = project.code_page.or(encoding::code_page("windows-1251")).context("Windows-1251 is unknown")?;
        let (bytes, _, lacks_letters) = code_page.encode(text);
        let bytes = if lacks_letters { text.as_bytes().to_vec() } else { bytes.into_owned() };
        let new = Map::read_in(bytes.clone(), project.code_page, None)?;
        ensure!(
            new.zones().len() == map.zones().len() && new.object_count() == map.object_count(),
            "its names cannot be written in the format of 2008"
        );
        let mut losses = self.losses;
        losses.extend(
            self.dropped.iter().map(|(name, count)| format!("the property {name}, of {}", counted(*count, "object"))),
        );
        for (index, location) in map.locations().all().iter().enumerate() {
            if new.locations().all().iter().all(|it| it.zones().start != location.zones().start) {
                losses.push(format!(
                    "the start of {}: it shares no model with the location before, so the two are one",
                    location_title(map, index)
                ));
            } else if let Some(name) = location.name() {
                losses.push(format!("the name of the location {name}"));
            }
        }
        let pages = std::iter::once(None)
            .chain(map.zones().iter().map(|zone| Some(zone.id())))
            .flat_map(|zone| map.pages_of(zone));
        let others = [
            (project.file.is_some(), "project.toml: the types' codes, collisions, behaviours and waivers".to_owned()),
            (
                self.coarsest_step > 0.0,
                format!("16-bit heights: a BMP holds 256, which are up to {:.3} apart", self.coarsest_step),
            ),
            (pages.into_iter().any(|page| page.text().contains("//")), "the comments".to_owned()),
            (
                project.rotation_order != Default::default(),
                "rotation_order: the angles are as they were, for a game that turns in that order".to_owned(),
            ),
            (lacks_letters, format!("{}, which lacks some of its letters: the map is UTF-8", code_page.name())),
        ];
        losses.extend(others.into_iter().filter_map(|(applies, loss)| applies.then_some(loss)));
        self.files.remove(to);
        Ok(Exported { files: self.files.into_iter().chain([(to.to_owned(), bytes)]).collect(), losses })
    }
}

fn file_name(written: &str) -> String {
    written.rsplit(['\\', '/']).next().unwrap_or(written).to_owned()
}

/// A name that any code page and any `.x` reader can hold.
fn plain_name(name: &str) -> String {
    let letter = |it: char| {
        if it.is_ascii_alphanumeric() || it == '-' {
            it.to_ascii_lowercase().to_string()
        } else if it.is_ascii() {
            "_".to_owned()
        } else {
            format!("{:x}", u32::from(it))
        }
    };
    name.chars().take(40).map(letter).collect()
}
