//! Trying one graphics backend after another, since a driver can offer an adapter and then fail to use it.

use std::fmt::Display;

use wgpu::Backends;

/// The order in which backends are tried by themselves.
const PREFERRED: [Backends; 4] = [Backends::VULKAN, Backends::METAL, Backends::DX12, Backends::GL];

/// Gives the result of the first attempt that succeeds, or else the error of the very first.
///
/// That first attempt is with all backends together, so that the best adapter of any is chosen. Then each is tried by
/// itself. `WGPU_BACKEND` limits them to those that it names.
pub fn try_backends<T, E: Display>(mut attempt: impl FnMut(Backends) -> Result<T, E>) -> Result<T, E> {
    let allowed = Backends::from_env().unwrap_or(Backends::PRIMARY | Backends::GL);
    let usable = allowed & wgpu::Instance::enabled_backend_features();
    let mut logged_attempt = |backends: Backends| {
        attempt(backends).inspect_err(|error| log::info!("cannot draw with {backends:?}: {error}"))
    };
    logged_attempt(allowed).or_else(|first_error| {
        let mut singles = PREFERRED.into_iter().filter(|single| usable.contains(*single) && usable != *single);
        singles.find_map(|single| logged_attempt(single).ok()).ok_or(first_error)
    })
}
