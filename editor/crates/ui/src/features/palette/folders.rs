//! Lays the palette out as rows, so that only those in view need be drawn.

use std::collections::HashMap;

use super::item::Item;

pub enum Row {
    Heading {
        path: String,
        name: String,
        depth: usize,
        count: usize,
        is_open: bool,
    },
    /// The indices of the items that stand side by side.
    Tiles(Vec<usize>),
}

/// A folder, with what is directly in it.
#[derive(Default)]
pub struct Folder {
    path: String,
    name: String,
    items: Vec<usize>,
    folders: Vec<Folder>,
    /// How many items it holds at any depth.
    count: usize,
}

/// The names of the folders that lead to an item.
pub fn names_in(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').map(str::trim).filter(|name| !name.is_empty())
}

impl Folder {
    /// The folder of all folders, which are in the order of their first items.
    pub fn of(items: &[Item]) -> Self {
        let mut top = Self::default();
        let mut places = HashMap::new();
        for (index, item) in items.iter().enumerate() {
            let mut folder = &mut top;
            for name in names_in(&item.folder) {
                let path = format!("{}/{name}", folder.path);
                let place = *places.entry(path.clone()).or_insert(folder.folders.len());
                if place == folder.folders.len() {
                    folder.folders.push(Self { path, name: name.to_owned(), ..Self::default() });
                }
                folder = &mut folder.folders[place];
                folder.count += 1;
            }
            folder.items.push(index);
        }
        top
    }

    /// Adds the rows of what it holds.
    pub fn add_rows(&self, depth: usize, columns: usize, is_open: &impl Fn(&str) -> bool, rows: &mut Vec<Row>) {
        rows.extend(tile_rows(&self.items, columns));
        for folder in &self.folders {
            let is_shown = is_open(&folder.path);
            let Self { path, name, count, .. } = folder;
            rows.push(Row::Heading { path: path.clone(), name: name.clone(), depth, count: *count, is_open: is_shown });
            if is_shown {
                folder.add_rows(depth + 1, columns, is_open, rows);
            }
        }
    }
}

pub fn tile_rows(items: &[usize], columns: usize) -> impl Iterator<Item = Row> {
    items.chunks(columns).map(|row| Row::Tiles(row.to_vec()))
}
