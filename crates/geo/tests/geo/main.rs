//! Tests of the public interface, in one binary so that they link once.

mod coordinates;
mod damaged_files;
mod files;
mod generated;
mod geotiff;
mod positions;
mod quantities;
mod sight;
mod support;
mod water;
