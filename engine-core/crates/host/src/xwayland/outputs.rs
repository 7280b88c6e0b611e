//! The screens as they really are, which Wayland calls outputs.

use wayland_client::globals::{GlobalError, GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_output::{self, Mode, WlOutput};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::{ConnectError, Connection, Dispatch, DispatchError, Proxy, QueueHandle, WEnum};

/// The first version of the interface that has the scale.
const OUTPUT_VERSION: u32 = 2;

pub struct Output {
    pub pixels: i64,
    /// The desktop's scale on this screen, rounded up.
    pub scale: i32,
}

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error(transparent)]
    Connect(#[from] ConnectError),
    #[error(transparent)]
    Globals(#[from] GlobalError),
    #[error(transparent)]
    Dispatch(#[from] DispatchError),
}

pub fn list() -> Result<Vec<Output>, OutputError> {
    let connection = Connection::connect_to_env()?;
    let (globals, mut queue) = registry_queue_init(&connection)?;
    let mut outputs = Outputs(Vec::new());
    for global in globals.contents().clone_list() {
        if global.interface == WlOutput::interface().name {
            let version = global.version.min(OUTPUT_VERSION);
            let _: WlOutput = globals.registry().bind(global.name, version, &queue.handle(), outputs.0.len());
            outputs.0.push(Output { pixels: 0, scale: 1 });
        }
    }
    queue.roundtrip(&mut outputs)?;
    Ok(outputs.0)
}

/// Takes in the events of each output, which carry its index.
struct Outputs(Vec<Output>);

impl Dispatch<WlOutput, usize> for Outputs {
    fn event(
        this: &mut Self,
        _: &WlOutput,
        event: wl_output::Event,
        index: &usize,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let output = &mut this.0[*index];
        match event {
            wl_output::Event::Mode { flags: WEnum::Value(flags), width, height, .. }
                if flags.contains(Mode::Current) =>
            {
                output.pixels = i64::from(width) * i64::from(height);
            }
            wl_output::Event::Scale { factor } => output.scale = factor,
            _ => {}
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Outputs {
    /// A screen that is plugged in later changes nothing, since the window cannot change its kind.
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
