//! What several end-to-end tests share: ways to work the window, the programs and Git as a user does.

pub mod driver;
pub mod fit;
pub mod git;
pub mod manual;
pub mod menus;
pub mod tool;
pub mod window;
