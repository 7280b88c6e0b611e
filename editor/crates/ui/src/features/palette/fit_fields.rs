//! The fields that the import sheet and a type's form share.

use eframe::egui;
use engine_base::space::{Facing, Keyword, Origin, UpAxis};

/// A setting that is chosen from a few values.
pub trait Choice: Keyword {
    const NAME: &'static str;
    const HINT: &'static str;

    fn label(self) -> String;
}

impl Choice for UpAxis {
    const NAME: &'static str = "Up axis";
    const HINT: &'static str = "The axis of the file that points up. Try Z for a model that lies on its back";

    fn label(self) -> String {
        self.word().to_uppercase()
    }
}

impl Choice for Facing {
    const NAME: &'static str = "Facing";
    const HINT: &'static str = "Where the model looks as it comes. It is turned so that it looks to the front";

    fn label(self) -> String {
        format!("To the {}", self.word())
    }
}

impl Choice for Origin {
    const NAME: &'static str = "Origin";
    const HINT: &'static str = "The point that stands on the ground, and that the model turns about";

    fn label(self) -> String {
        match self {
            Self::AsItIs => "As it is",
            Self::BottomCentre => "Bottom centre",
            Self::Corner => "Corner",
        }
        .to_owned()
    }
}

/// A drop-down list, which gives the value that has just been chosen. `None` shows that several things differ.
pub fn choice<T: Choice>(ui: &mut egui::Ui, shown: Option<T>) -> Option<T> {
    let mut chosen = None;
    let text = shown.map_or_else(|| "Mixed".to_owned(), T::label);
    let list = egui::ComboBox::from_id_salt(T::NAME).selected_text(text).width(120.0).show_ui(ui, |ui| {
        for (value, _) in T::ALL {
            if ui.selectable_label(shown == Some(*value), value.label()).clicked() {
                chosen = Some(*value);
            }
        }
    });
    list.response.accessible_name(T::NAME).on_hover_text(T::HINT);
    chosen
}

/// The tags in a text that has commas between them.
pub fn split_tags(text: &str) -> Vec<String> {
    let tags = text.split([',', ';']).map(|tag| tag.trim().trim_start_matches('#'));
    tags.filter(|tag| !tag.is_empty()).map(str::to_owned).collect()
}
