//! Counts of the work that a frame took.

/// What a frame drew, shadows and outlines apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub draw_calls: usize,
    pub instances: usize,
    pub triangles: usize,
    /// How many lamps lit it, and how many of those had shadows.
    pub lamps: usize,
    pub lamp_shadows: usize,
    /// How many tiles of terrain images it had to upload.
    pub tiles_uploaded: usize,
    /// Whether anything in view moves by itself, so that the next frame would differ.
    pub animated: bool,
    /// Whether some ground is still loading, so that the next frame would show more.
    pub is_loading: bool,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, more: Self) {
        self.draw_calls += more.draw_calls;
        self.instances += more.instances;
        self.triangles += more.triangles;
        self.lamps += more.lamps;
        self.lamp_shadows += more.lamp_shadows;
        self.tiles_uploaded += more.tiles_uploaded;
        self.animated |= more.animated;
        self.is_loading |= more.is_loading;
    }
}
