// Draws rings that spread from an object, and fade.
export default function start(theatrum) {
  theatrum.registerVisualizer("beacon", ({ definition, draw }) => ({
    advance(time) {
      const ring = (phase) => {
        const age = (time + phase) % 1;
        const radius = age * definition.radius;
        return { form: "circle", radius, colour: "#5ee7ff", width: 3, opacity: 1 - age * age };
      };
      draw([0, 1 / 3, 2 / 3].map(ring));
    },
  }));
}
