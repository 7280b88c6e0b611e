// One copy of a model or of a terrain chunk. `GpuInstance` describes the fields.

struct Instance {
    @location(4) row_x: vec4f,
    @location(5) row_y: vec4f,
    @location(6) row_z: vec4f,
    @location(7) extra: vec4f,
}
