// Draws rings that spread from an object, and fade.
export default function start(theatrum) {
  theatrum.registerVisualizer("beacon", ({ definition, draw }) => ({
    advance(time) {
      const ring = (phase) => {
        const age = (time + phase) % 1;
        return { form: "circle", radius: age * definition.radius, opacity: 1 - age };
      };
      draw([0, 1 / 3, 2 / 3].map(ring));
    },
  }));
}
