//! Edits to the project's ground textures, rules and covers. None of them touches a map.

use engine_level::prelude::*;
use engine_map::EditError;
use engine_map::project::{GroundCover, GroundRule, GroundSettings, GroundTexture, PropertyValue};
use engine_map::syntax::name::same_word;
use engine_map::syntax::number::DecimalMark;
use toml_edit::Value;

use super::project_keys::{Keys, list, number};
use super::project_text::{ListEntry, ProjectText};
use crate::commands::edit::{Edit, Planner};
use crate::commands::refusal::require;
use crate::wording::counted;

#[derive(Clone, Debug, PartialEq)]
pub enum GroundEdit {
    /// Lists new textures. One that has the name of another gives that one its images.
    AddTextures(Vec<GroundTexture>),
    /// Changes the texture that has a name. Under a new name, it still answers to the old.
    SetTexture(String, Box<GroundTexture>),
    /// Moves a texture to a place in the list.
    MoveTexture(String, usize),
    /// Takes a texture off the list, with its rules. Its paint stays in the maps, and shows if it is added again.
    RemoveTexture(String),
    SetRules(Vec<GroundRule>),
    /// Lists a cover, unless another has its name.
    AddCover(GroundCover),
    /// Changes the cover of this name, or adds it.
    SetCover(GroundCover),
    RemoveCover(String),
}

impl Edit for GroundEdit {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let project = &*planner.level.project;
        let mut lists = Lists { settings: &project.ground, text: ProjectText::open(project)? };
        let label = match self {
            Self::AddTextures(textures) => {
                require(
                    textures.iter().all(|texture| !texture.name.trim().is_empty()),
                    "a ground texture needs a name",
                )?;
                lists.add_textures(textures)
            }
            Self::SetTexture(name, new) => lists.set_texture(name, new)?,
            Self::MoveTexture(name, place) => lists.move_texture(name, *place)?,
            Self::RemoveTexture(name) => lists.remove_texture(name)?,
            Self::SetRules(rules) => {
                lists.write_rules(rules);
                "Change the ground's rules".to_owned()
            }
            Self::AddCover(cover) => {
                require(project.ground.cover_named(&cover.name).is_err(), "another ground cover has that name")?;
                lists.set_cover(cover);
                format!("Add the ground cover {}", cover.name)
            }
            Self::SetCover(cover) => lists.set_cover(cover),
            Self::RemoveCover(name) => lists.remove_cover(name)?,
        };
        planner.project = lists.text.finish()?;
        Ok(label)
    }

    fn is_slight(&self) -> bool {
        true
    }
}

struct Lists<'a> {
    settings: &'a GroundSettings,
    text: ProjectText<'a>,
}

impl Lists<'_> {
    /// The textures that are listed, and the built-in ones that have a channel and would be lost by listing others.
    fn textures(&self) -> Vec<GroundTexture> {
        self.settings.textures.iter().filter(|texture| texture.is_listed()).cloned().collect()
    }

    /// The list of [`Self::textures`] with one more if that is needed, and where in it the one with a name is.
    fn textures_with(&self, name: &str) -> Result<(Vec<GroundTexture>, usize), EditError> {
        let wanted = &self.settings.textures[self.settings.texture_named(name).map_err(EditError::new)?];
        let mut textures = self.textures();
        let index = textures.iter().position(|own| own == wanted).unwrap_or(textures.len());
        if index == textures.len() {
            textures.push(wanted.clone());
        }
        Ok((textures, index))
    }

    fn add_textures(&mut self, added: &[GroundTexture]) -> String {
        let mut textures = self.textures();
        for new in added {
            match textures.iter_mut().find(|own| own.name_in_property() == new.name_in_property()) {
                Some(own) => {
                    let span = if own.image.is_some() { own.span } else { new.span };
                    let former_names = own.former_names.clone();
                    *own = GroundTexture { former_names, span, channel: own.channel, entry: own.entry, ..new.clone() };
                }
                None => textures.push(GroundTexture { channel: None, entry: None, ..new.clone() }),
            }
        }
        self.write_textures(&textures);
        format!("Add {}", counted(added.len(), "ground texture"))
    }

    fn set_texture(&mut self, name: &str, new: &GroundTexture) -> Result<String, EditError> {
        let (mut textures, index) = self.textures_with(name)?;
        let old = textures[index].clone();
        require(!new.name.trim().is_empty(), "a ground texture needs a name")?;
        let mut former_names = old.former_names;
        if !same_word(&old.name, &new.name) {
            let other = self.settings.find_texture(&new.name).map(|other| &self.settings.textures[other]);
            if let Some(other) = other.filter(|other| other.name != old.name) {
                return Err(EditError::new(format!("the ground texture `{}` has or had that name", other.name)));
            }
            former_names.retain(|former| !same_word(former, &new.name));
            former_names.push(old.name);
        }
        textures[index] = GroundTexture { former_names, channel: old.channel, entry: old.entry, ..new.clone() };
        self.write_textures(&textures);
        Ok(format!("Edit the ground texture {}", new.name))
    }

    fn move_texture(&mut self, name: &str, place: usize) -> Result<String, EditError> {
        let (mut textures, index) = self.textures_with(name)?;
        let moved = textures.remove(index);
        textures.insert(place.min(textures.len()), moved);
        self.write_textures(&textures);
        Ok(format!("Move the ground texture {name}"))
    }

    fn remove_texture(&mut self, name: &str) -> Result<String, EditError> {
        let (mut textures, index) = self.textures_with(name)?;
        let gone = textures.remove(index);
        require(gone.is_listed(), "the built-in grass, sand and rock cannot be removed")?;
        require(!textures.is_empty(), "the last ground texture cannot be removed")?;
        self.write_textures(&textures);
        let built_in = GroundSettings::default();
        let is_built_in =
            |name: &str| built_in.find_texture(name).is_some_and(|own| built_in.textures[own].channel.is_none());
        let stays = |name: &str| is_built_in(name) || !gone.names().any(|own| same_word(own, name));
        let rules: Vec<_> = self.settings.rules.iter().filter(|rule| stays(&rule.texture)).cloned().collect();
        self.write_rules(&rules);
        let mut covers = self.covers();
        for cover in &mut covers {
            let usual = GroundCover::named(&cover.name, cover.shape).keep_off;
            cover.on.retain(|name| stays(name));
            cover.keep_off.retain(|name| stays(name) || usual.contains(name));
        }
        self.write_covers(&covers);
        Ok(format!("Remove the ground texture {}", gone.name))
    }

    /// Each texture says which channel it has, so that old paint keeps its meaning in any order.
    fn write_textures(&mut self, textures: &[GroundTexture]) {
        let has_no_channels = textures.iter().all(|texture| texture.channel.is_none());
        let entry = |(place, texture): (usize, &GroundTexture)| {
            let old = self.settings.textures.iter().find(|old| old.entry.is_some() && old.entry == texture.entry);
            let mut new = texture_keys(texture);
            // Without any such key, the order would decide again.
            let channel = texture.channel.map(|own| own as i64 + 1).or((has_no_channels && place == 0).then_some(0));
            new.push(("channel", channel.map(Value::from)));
            let mut old = old.map(|old| [texture_keys(old), vec![("channel", Some("unknown".into()))]].concat());
            if let Some(old) = &mut old {
                // The name may have gone without saying, by the texture's place.
                old[0].1 = None;
            }
            ListEntry { index: texture.entry, old, new }
        };
        self.text.set_list("ground_textures", textures.iter().enumerate().map(entry).collect());
    }

    fn write_rules(&mut self, rules: &[GroundRule]) {
        let entry = |rule: &GroundRule| {
            let old = self.settings.rules.iter().find(|old| old.entry.is_some() && old.entry == rule.entry);
            ListEntry { index: old.and(rule.entry), old: old.map(rule_keys), new: rule_keys(rule) }
        };
        self.text.set_list("ground_rules", rules.iter().map(entry).collect());
    }

    fn covers(&self) -> Vec<GroundCover> {
        self.settings.covers.iter().filter(|cover| cover.entry.is_some()).cloned().collect()
    }

    fn set_cover(&mut self, new: &GroundCover) -> String {
        let mut covers = self.covers();
        match covers.iter_mut().find(|own| same_word(&own.name, &new.name)) {
            Some(own) => *own = GroundCover { entry: own.entry, ..new.clone() },
            None => covers.push(GroundCover { entry: None, ..new.clone() }),
        }
        self.write_covers(&covers);
        format!("Edit the ground cover {}", new.name)
    }

    fn remove_cover(&mut self, name: &str) -> Result<String, EditError> {
        let gone = &self.settings.covers[self.settings.cover_named(name).map_err(EditError::new)?];
        require(gone.entry.is_some(), "a built-in ground cover cannot be removed")?;
        let mut covers = self.covers();
        covers.retain(|cover| cover != gone);
        self.write_covers(&covers);
        Ok(format!("Remove the ground cover {}", gone.name))
    }

    fn write_covers(&mut self, covers: &[GroundCover]) {
        let entry = |cover: &GroundCover| {
            let old = self.settings.covers.iter().find(|old| old.entry.is_some() && old.entry == cover.entry);
            ListEntry { index: cover.entry, old: old.map(cover_keys), new: cover_keys(cover) }
        };
        self.text.set_list("ground_covers", covers.iter().map(entry).collect());
    }
}

fn text(text: &Option<String>) -> Option<Value> {
    text.as_deref().map(Value::from)
}

fn texture_keys(texture: &GroundTexture) -> Keys {
    let usual = GroundTexture::named(&texture.name, texture.channel);
    vec![
        ("name", Some(texture.name.as_str().into())),
        ("former_names", list(texture.former_names.iter().map(String::as_str))),
        ("image", text(&texture.image)),
        ("normal", text(&texture.normal)),
        ("roughness", text(&texture.roughness)),
        ("height", text(&texture.height)),
        ("flip_normal", texture.is_normal_flipped.then(|| true.into())),
        ("span", (texture.span != usual.span).then(|| number(texture.span))),
        ("regular", texture.is_regular.then(|| true.into())),
    ]
}

fn rule_keys(rule: &GroundRule) -> Keys {
    let range = |range: Option<[f64; 2]>| range.map(|ends| ends.map(number).into_iter().collect());
    vec![
        ("texture", Some(rule.texture.as_str().into())),
        ("slope", range(rule.slope)),
        ("altitude", range(rule.altitude)),
        ("shore", rule.shore.map(number)),
    ]
}

fn cover_keys(cover: &GroundCover) -> Keys {
    let usual = GroundCover::named(&cover.name, cover.shape);
    vec![
        ("name", Some(cover.name.as_str().into())),
        ("shape", Some(cover.shape.word().into())),
        ("model", text(&cover.model)),
        ("colour", cover.colour.map(|colour| PropertyValue::Colour(colour).written(DecimalMark::Point).into())),
        ("size", (cover.size != usual.size).then(|| number(cover.size))),
        ("density", (cover.density != usual.density).then(|| number(cover.density))),
        ("seed", (cover.seed != usual.seed).then(|| i64::from(cover.seed).into())),
        ("on", list(cover.on.iter().map(String::as_str))),
        ("keep_off", (cover.keep_off != usual.keep_off).then(|| cover.keep_off.iter().collect())),
    ]
}
