//! Frame time against the count of entities.

use std::path::Path;

use plotters::prelude::*;

use crate::Result;

/// Each line has a name, and counts with their milliseconds.
pub fn write(lines: [(&str, Vec<(f64, f64)>); 2], path: &Path) -> Result {
    const FONT: (&str, u32) = ("sans-serif", 17);
    let page = SVGBackend::new(path, (720, 440)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page);
    chart.margin(15).margin_right(45).x_label_area_size(50).y_label_area_size(60);
    let mut chart = chart.build_cartesian_2d((1e3..1e6).log_scale(), (0.05..500.0).log_scale())?;
    let count = |count: &f64| format!("{count:.0}");
    let mut mesh = chart.configure_mesh();
    mesh.x_desc("entities").y_desc("mean frame on two threads, ms").label_style(FONT);
    mesh.x_labels(4).y_labels(4).x_label_formatter(&count).light_line_style(TRANSPARENT).draw()?;

    let real_time = ("real time at 30 Hz", vec![(1e3, 1e3 / 30.0), (1e6, 1e3 / 30.0)]);
    let colours = [RGBColor(31, 102, 181), RGBColor(214, 110, 20), RGBColor(130, 130, 130)];
    for ((name, points), colour) in lines.into_iter().chain([real_time]).zip(colours) {
        let (style, dot) = (colour.stroke_width(2), if points.len() > 2 { 3 } else { 0 });
        let series = chart.draw_series(LineSeries::new(points, style.filled()).point_size(dot))?;
        series.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::LowerRight)
        .background_style(WHITE)
        .label_font(FONT)
        .draw()?;
    Ok(page.present()?)
}
