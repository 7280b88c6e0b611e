//! The one table of what can be asked for by name. It feeds the menus, the shortcuts, the command palette
//! and the list of keys.

mod controls;
mod keymap;

pub(super) use controls::{Controls, State};
use eframe::egui::{Key, KeyboardShortcut, Modifiers};
use egui_material_icons::{MaterialIcon, icons};
pub use keymap::{Keyboard, Keymap, Press, shortcut_text};

/// Declares the enum and its table together, so that no action can lack a row. Users' settings hold the names.
macro_rules! actions {
    ($($group:ident { $($action:ident $label:literal [$($modifiers:ident $key:ident),*];)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action { $($($action),*),* }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Group { $($group),* }

        impl Group {
            pub fn title(self) -> &'static str {
                match self { $(Self::$group => stringify!($group)),* }
            }
        }

        impl Action {
            pub const ALL: &[Self] = &[$($(Self::$action),*),*];

            pub fn group(self) -> Group {
                match self { $($(Self::$action)|* => Group::$group),* }
            }

            pub fn label(self) -> &'static str {
                match self { $($(Self::$action => $label),*),* }
            }

            /// The first is the one that menus show.
            pub fn usual_shortcuts(self) -> &'static [KeyboardShortcut] {
                match self { $($(Self::$action => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] }),*),* }
            }
        }
    };
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;

actions! {
    File {
        New "New…" [CTRL N];
        Open "Open…" [CTRL O];
        OpenSample "Open the sample world" [];
        Save "Save" [CTRL S];
        SaveAs "Save As…" [CTRL_SHIFT S];
        ExportGlb "Export the world as GLB…" [];
        ExportZoneGlb "Export the zone as GLB…" [];
        ExportSelectionGlb "Export the selection as GLB…" [];
        ExportPicture "Export a picture from above…" [];
        ExportOldFormat "Export in the format of 2008…" [];
        ToggleOwnFileChooser "Use the built-in file chooser" [];
        Quit "Quit" [CTRL Q];
    }
    Versions {
        CompareWithSaved "Compare with the saved file" [CTRL_SHIFT D];
        CompareWithCommit "Compare with the last commit" [];
        CompareWithBeforeNews "Compare with before the last change on disk" [];
        CompareWithFile "Compare with another file…" [];
        MarkSettled "Tell Git that the merge is settled" [];
        Recover "Recover unsaved work…" [];
    }
    Edit {
        Undo "Undo" [CTRL Z];
        Redo "Redo" [CTRL Y, CTRL_SHIFT Z];
        Cut "Cut" [CTRL X];
        Copy "Copy" [CTRL C];
        Paste "Paste at the cursor" [CTRL V];
        PasteInPlace "Paste in place" [CTRL_SHIFT V];
        Duplicate "Duplicate" [CTRL D];
        Repeat "Repeat the last duplicate" [CTRL R];
        RepeatMany "Repeat it many times…" [CTRL_SHIFT R];
        Replace "Replace the type…" [SHIFT R];
        SavePrefab "Save as a prefab…" [CTRL G];
        Delete "Delete" [PLAIN Delete, PLAIN Backspace];
        Cancel "Cancel or deselect" [PLAIN Escape];
    }
    Select {
        SelectAll "Select all" [CTRL A];
        SelectZone "Select all in the zone" [CTRL_SHIFT A];
        SelectType "Select all of the type" [SHIFT A];
        Invert "Invert the selection" [CTRL I];
        Reselect "Back to the last selection" [ALT A];
        Hide "Hide" [PLAIN H];
        HideType "Hide the type" [SHIFT H];
        Isolate "Isolate" [PLAIN I];
        IsolateType "Isolate the type" [SHIFT I];
        ShowAll "Show all" [ALT H];
        Lock "Lock" [PLAIN L];
        LockType "Lock the type" [SHIFT L];
        UnlockAll "Unlock all" [ALT L];
    }
    Arrange {
        DropToGround "Drop to the ground" [PLAIN End, PLAIN PageDown];
        AlignToSlope "Align to the slope" [SHIFT End, SHIFT PageDown];
        TurnLeft "Turn left by a step" [PLAIN Comma];
        TurnRight "Turn right by a step" [PLAIN Period];
        NudgeLeft "Nudge left" [PLAIN ArrowLeft];
        NudgeRight "Nudge right" [PLAIN ArrowRight];
        NudgeAway "Nudge away" [PLAIN ArrowUp];
        NudgeNearer "Nudge nearer" [PLAIN ArrowDown];
        NudgeUp "Nudge up" [CTRL ArrowUp];
        NudgeDown "Nudge down" [CTRL ArrowDown];
        AlignMinX "Align X to the least" [];
        AlignMiddleX "Align X to the middle" [];
        AlignMaxX "Align X to the greatest" [];
        AlignMinY "Align Y to the lowest" [];
        AlignMiddleY "Align Y to the middle" [];
        AlignMaxY "Align Y to the highest" [];
        AlignMinZ "Align Z to the least" [];
        AlignMiddleZ "Align Z to the middle" [];
        AlignMaxZ "Align Z to the greatest" [];
        DistributeLine "Distribute between the ends" [];
        DistributeX "Distribute along X" [];
        DistributeY "Distribute along Y" [];
        DistributeZ "Distribute along Z" [];
        ListFirst "List first, after the terrain" [];
        ListEarlier "List earlier" [];
        ListLater "List later" [];
        ListLast "List last" [];
    }
    Tools {
        SelectTool "Select" [PLAIN Q];
        MoveTool "Move" [PLAIN W];
        RotateTool "Rotate" [PLAIN E];
        ScaleTool "Scale" [PLAIN R];
        ToggleSnap "Snap" [PLAIN S];
        ToggleLocalAxes "Local axes" [PLAIN T];
        ToggleOwnOrigins "Each about its own origin" [PLAIN O];
        ConstrainX "Confine the drag to X" [PLAIN X];
        ConstrainY "Confine the drag to Y" [PLAIN Y];
        ConstrainZ "Confine the drag to Z" [PLAIN Z];
    }
    Land {
        SculptTool "Sculpt" [PLAIN B];
        PaintTool "Paint the ground" [PLAIN P];
        LimitsTool "Paint limits" [PLAIN K];
        ScatterTool "Scatter" [PLAIN C];
        PathTool "Place along a path" [PLAIN V];
        SmallerBrush "Smaller brush" [PLAIN OpenBracket];
        LargerBrush "Larger brush" [PLAIN CloseBracket];
        FinishPath "Finish the path" [PLAIN Enter];
        ToggleLimits "Show blocked ground" [SHIFT K];
        ToggleReach "Show where the player can get to" [ALT K];
        BlockSlopes "Block the zone's steep slopes" [];
        BlockSlopesOfLocation "Block the location's steep slopes" [];
        FillZone "Fill the zone with the scattered types" [];
        ImportHeightmap "Import a heightmap…" [];
        ExportHeightmap "Export a heightmap…" [];
        ChangeHeightRange "Change HeightRange…" [];
        BakeLimTex "Bake the LimTex from the model" [];
        MakeSculptable "Make the zone sculptable" [];
        AddGrid "Add a grid of zones…" [];
    }
    Zone {
        AddZoneLeft "Add a zone to the left" [];
        AddZoneTop "Add a zone at the top" [];
        AddZoneRight "Add a zone to the right" [];
        AddZoneBottom "Add a zone at the bottom" [];
        DuplicateZone "Duplicate the zone" [];
        RenumberZone "Renumber the zone…" [];
        DeleteZone "Delete the zone" [];
        LinkZone "Link it with all that it touches" [];
        LinkAll "Link everything that touches" [];
        UnlinkZone "Unlink it, as a backdrop" [];
        StartLocation "Start a location here…" [];
        RenameLocation "Rename the location…" [];
        MoveToLocation "Move the zone to another location…" [];
        MergeLocation "Merge the location into another…" [];
    }
    Types {
        AddModel "Add a model…" [];
        AddModelFolder "Add a folder of models…" [];
        EditType "Edit the type…" [];
        Relink "Relink the model…" [];
    }
    View {
        Frame "Frame the selection or zone" [PLAIN F];
        FrameLocation "Frame the location" [SHIFT F];
        ViewTop "Top view" [PLAIN Num7];
        ViewFront "Front view" [PLAIN Num1];
        ViewSide "Side view" [PLAIN Num3];
        ViewOpposite "Opposite view" [PLAIN Num9];
        ViewPerspective "Perspective view" [PLAIN Num5];
        AddBookmark "Bookmark this view" [CTRL B];
        Bookmark1 "Go to bookmark 1" [CTRL Num1];
        Bookmark2 "Go to bookmark 2" [CTRL Num2];
        Bookmark3 "Go to bookmark 3" [CTRL Num3];
        Bookmark4 "Go to bookmark 4" [CTRL Num4];
        Bookmark5 "Go to bookmark 5" [CTRL Num5];
        ToggleGrid "Grid" [PLAIN G];
        ToggleBorders "Zone borders" [];
        ToggleAnimations "Play animations" [];
        ToggleQuality "Shadows and anti-aliasing" [];
    }
    Play {
        Play "Play the zone" [PLAIN F5];
        PlayFromCursor "Play from the cursor" [PLAIN F6];
        PlayBeside "Play beside the viewport" [ALT F5];
        PlayInWindow "Play in map-scene" [SHIFT F5];
        PlayGame "Play in the project's game" [CTRL F5];
        Stop "Stop" [PLAIN F8];
        GoToPlayer "Go to where the player stood" [PLAIN F7];
        ClearTrail "Clear the path walked" [];
    }
    Window {
        ShowProblems "Show problems" [CTRL_SHIFT M];
        ShowSource "Show the source" [CTRL U];
        ResetLayout "Reset layout" [];
        DarkTheme "Dark theme" [];
        LightTheme "Light theme" [];
        SystemTheme "The system's theme" [];
        Enlarge "Larger interface" [CTRL Equals, CTRL Plus];
        Shrink "Smaller interface" [CTRL Minus];
        UsualSize "Interface at 100%" [CTRL Num0];
    }
    Help {
        Commands "Commands…" [CTRL_SHIFT P];
        Help "Keys and mouse" [PLAIN F1];
        FirstSteps "First steps" [];
        Tutorial "Tutorial" [];
        Manual "Manual" [];
        About "About, and where things are kept…" [];
    }
}

impl Action {
    pub const BOOKMARKS: [Self; 5] =
        [Self::Bookmark1, Self::Bookmark2, Self::Bookmark3, Self::Bookmark4, Self::Bookmark5];

    /// Each with its icon and its short name.
    pub const LAND_TOOLS: [(Self, MaterialIcon, &str); 5] = [
        (Self::SculptTool, icons::ICON_LANDSCAPE_2, "Sculpt"),
        (Self::PaintTool, icons::ICON_BRUSH, "Paint"),
        (Self::LimitsTool, icons::ICON_BLOCK, "Limits"),
        (Self::ScatterTool, icons::ICON_FOREST, "Scatter"),
        (Self::PathTool, icons::ICON_FENCE, "Path"),
    ];

    /// Its name in the settings.
    pub fn name(self) -> String {
        format!("{self:?}")
    }

    pub(super) fn is_nudge(self) -> bool {
        use Action::*;
        matches!(self, NudgeLeft | NudgeRight | NudgeAway | NudgeNearer | NudgeUp | NudgeDown)
    }

    pub(super) fn confines(self) -> bool {
        matches!(self, Self::ConstrainX | Self::ConstrainY | Self::ConstrainZ)
    }

    /// Whether holding its key does it again and again.
    fn repeats(self) -> bool {
        use Action::*;
        self.is_nudge() || matches!(self, Undo | Redo | Repeat | TurnLeft | TurnRight | SmallerBrush | LargerBrush)
    }

    /// Whether it works while something else has the keyboard.
    fn is_global(self) -> bool {
        use Action::*;
        matches!(
            self,
            New | Open | Save | SaveAs | Quit | Play | PlayBeside | PlayInWindow | PlayGame | Stop | Help | Commands
        )
    }
}
