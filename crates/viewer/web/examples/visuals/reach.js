// Draws how far an object can get in `seconds` at its present speed.
export default function start(theatrum) {
  theatrum.registerVisualizer("reach", ({ definition, state, draw }) => {
    const seconds = definition.seconds ?? 60;
    const advance = () => {
      const radius = state().speed * seconds;
      draw(radius > 0 ? [{ form: "circle", radius, dashed: true, text: `${seconds} s` }] : []);
    };
    advance();
    return { advance };
  });
}
