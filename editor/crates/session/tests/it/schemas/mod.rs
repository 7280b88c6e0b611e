//! The JSON Schemas agree with the code that reads scripts and `project.toml`, as a real validator judges them.

mod project;
mod script;
mod validator;
