import { AIR } from "./air";

/** Metres after which the fine and the broad noise repeat. Tiles give their places within them. */
export const NOISE_PERIODS = [512, 65536] as const;

const VARYINGS = /* glsl */ `
varying vec3 vPosition, vNormal;
varying vec4 vGround, vHaze, vMetres;
varying vec2 vAcross, vDegrees;`;

export const GROUND_VERTEX = /* glsl */ `${AIR}${VARYINGS}
uniform vec3 centre, corner;
uniform vec4 noiseStart;
uniform vec2 noiseSize;
attribute vec4 ground;
attribute vec2 across;
void main() {
  vPosition = position + centre;
  vNormal = normal;
  vGround = ground;
  vAcross = across;
  vDegrees = corner.xy + across * vec2(1.0, -1.0) * corner.z;
  vMetres = noiseStart + (across * noiseSize).xyxy;
  vHaze = haze(vPosition, ground.x);
  gl_Position = projectionMatrix * viewMatrix * vec4(vPosition, 1.0);
}`;

export const GROUND_FRAGMENT = /* glsl */ `${AIR}${VARYINGS}
uniform sampler2D land, paint;
uniform vec4 standIn, gridded;

/** How much of a pixel lines this many metres apart cover. They fade before they crowd. */
float grid(vec2 metres, float spacing) {
  vec2 cells = metres / spacing, pixel = fwidth(cells) + 1e-6;
  vec2 line = (1.0 - min(abs(fract(cells + 0.5) - 0.5) / pixel, 1.0)) * smoothstep(0.25, 0.04, pixel);
  return max(line.x, line.y);
}

/** Beyond the terrain nothing is known but the outline, so colour goes by latitude. */
vec3 continent(vec4 world, vec4 broad) {
  float latitude = abs(vDegrees.y) + (world.r - 0.5) * 26.0;
  float dry = smoothstep(13.0, 4.0, abs(latitude - 24.0)) * smoothstep(0.25, 0.5, world.g);
  vec3 colour = mix(vec3(0.06, 0.12, 0.035), vec3(0.17, 0.2, 0.07), world.b * 0.6 + broad.r * 0.4);
  colour = mix(colour, vec3(0.45, 0.34, 0.17), dry);
  colour = mix(colour, vec3(0.17, 0.17, 0.12), smoothstep(55.0, 66.0, latitude));
  return mix(colour, vec3(0.8, 0.84, 0.88), smoothstep(68.0, 73.0, abs(vDegrees.y) + (world.r - 0.5) * 12.0 + (vDegrees.y < 0.0 ? 10.0 : 0.0)));
}

vec3 terrain(float height, float steep, vec4 broad, vec4 middle, vec4 fine) {
  float ragged = height + (broad.g - 0.5) * 500.0 + (middle.r - 0.5) * 200.0;
  vec3 colour = mix(vec3(0.085, 0.145, 0.045), vec3(0.19, 0.195, 0.08), smoothstep(0.3, 0.72, broad.r * 0.6 + middle.g * 0.4));
  colour = mix(colour, vec3(0.24, 0.2, 0.105), smoothstep(500.0, 1500.0, ragged));
  float scrub = broad.b * 0.5 + middle.b * 0.34 + fine.r * 0.16 + min(steep, 0.1) * 0.9 - smoothstep(800.0, 1900.0, ragged) * 0.3;
  colour = mix(colour, vec3(0.04, 0.09, 0.032) * (0.25 + fine.g * 1.6), smoothstep(0.555, 0.575, scrub) * 0.8);
  vec3 rock = mix(vec3(0.16, 0.135, 0.11), vec3(0.3, 0.28, 0.24), middle.a * 0.5 + smoothstep(0.35, 0.65, fine.b) * 0.5);
  colour = mix(colour, rock, max(smoothstep(0.15, 0.19, steep + (middle.r + fine.b - 1.0) * 0.13), smoothstep(1700.0, 2400.0, ragged)));
  return mix(colour, vec3(0.85, 0.88, 0.92), smoothstep(2700.0, 2900.0, ragged - steep * 1500.0));
}

void main() {
  vec3 up = upAt(vPosition);
  vec3 east = normalize(cross(vec3(0.0, 0.0, 1.0), up) + vec3(1e-6));
  vec3 north = cross(up, east);
  vec3 normal = normalize(vNormal);
  float range = length(vPosition);
  vec3 ray = vPosition / range;
  float rise = dot(up, sun);

  // Each scale is turned against the others, by whole numbers so that it still repeats. The one
  // above bends it, and it fades with distance, so that no grid of repeats shows.
  vec4 broad = texture2D(noise, mat2(3.0, 2.0, -2.0, 3.0) * vMetres.zw / 65536.0);
  vec4 middle = texture2D(noise, mat2(29.0, -11.0, 11.0, 29.0) * vMetres.zw / 65536.0 + broad.ag * 0.7);
  vec4 fine = texture2D(noise, mat2(2.0, 1.0, -1.0, 2.0) * vMetres.xy / 512.0 + middle.ag * 0.6);
  vec4 finest = texture2D(noise, mat2(31.0, -19.0, 19.0, 31.0) * vMetres.xy / 512.0 + fine.ag * 0.8);
  middle = mix(middle, vec4(0.5), smoothstep(2.0e4, 9.0e4, range));
  broad = mix(broad, vec4(0.5), smoothstep(2.0e5, 8.0e5, range));
  fine = mix(fine, vec4(0.5), smoothstep(800.0, 7000.0, range));
  finest = mix(finest, vec4(0.5), smoothstep(40.0, 450.0, range));
  float grain = (texture2D(noise, vMetres.xy * 0.75 + finest.ag).b - 0.5) * smoothstep(60.0, 5.0, range);
  vec4 world = texture2D(noise, vDegrees / 90.0);
  vec4 painted = texture2D(paint, vAcross);

  float outside = smoothstep(0.3, 0.7, vGround.w);
  float inland = 1.0 - vGround.y / max(1.0 - vGround.w, 0.01) + (fine.a - 0.5) * 0.25;
  float assumed = (standIn.w * (0.7 + broad.r * 0.5 + middle.r * 0.1) - distance(vPosition, standIn.xyz)) / 100.0;
  float outline = max(texture2D(land, vAcross).r, clamp(assumed, 0.0, 1.0));
  float shore = mix(clamp(inland, 0.0, 1.2), outline, outside) - 0.5;
  float dry = smoothstep(-1.0, 1.0, shore / (fwidth(shore) + 0.01));

  vec3 albedo = terrain(vGround.x, 1.0 - dot(normal, up), broad, middle, fine);
  albedo = mix(albedo, continent(world, broad) * mix(0.35 + albedo.g * 3.8, 1.0, smoothstep(3.0e4, 3.0e5, range)), outside);
  float beach = smoothstep(2.6, 1.4, vGround.x + (fine.r - 0.5) * 2.0) * smoothstep(0.98, 0.8, vGround.z) * (1.0 - outside);
  albedo = mix(albedo, vec3(0.5, 0.42, 0.26), beach);
  albedo *= (0.72 + fine.a * 0.56) * (0.7 + finest.r * 0.6) * (1.0 + grain * 0.9);
  albedo = mix(albedo, albedo * vec3(1.25, 1.0, 0.95), smoothstep(0.52, 0.7, finest.g * 0.5 + fine.b * 0.5));
  vec3 ink = linear(painted.rgb / max(painted.a, 0.004));
  albedo = mix(albedo, ink * (0.62 + finest.b * 0.16 + grain * 0.2), painted.a);
  vec2 bump = ((middle.rg - 0.5) * (0.15 + 2.5 * min(1.0 - dot(normal, up), 0.2)) + (fine.rg - 0.5) * 0.2) * (1.0 - painted.a);
  // Slopes are shaded as if steeper, or a high sun would flatten the hills.
  vec3 colour = albedo * lightOn(normalize(normal + (normal - up) * 0.9 + east * bump.x + north * bump.y), up);

  vec2 waves = texture2D(noise, mat2(11.0, 17.0, -5.0, 29.0) * vMetres.xy / 512.0 + fine.rb * 1.2 + seconds * 0.02).rg - 0.5;
  if (dry < 1.0) {
    vec2 swell = waves * smoothstep(2500.0, 0.0, range) * 0.55 + (fine.ba - 0.5) * 0.13 + (middle.ba - 0.5) * 0.05;
    vec3 ripple = normalize(up + (east * swell.x + north * swell.y) * 0.32);
    vec3 mirrored = reflect(ray, ripple);
    float shallow = smoothstep(0.02, 0.62, vGround.z + (middle.r - 0.5) * 0.2 * vGround.z) * (1.0 - outside) * smoothstep(4.0e5, 1.0e5, range);
    vec3 water = mix(vec3(0.005, 0.032, 0.085) * (0.8 + 0.4 * broad.a), vec3(0.02, 0.15, 0.17), shallow * shallow);
    water = mix(water, vec3(0.6), smoothstep(-0.3, 0.0, shore + swell.x * 0.3) * smoothstep(6000.0, 500.0, range) * 0.6 * (1.0 - outside));
    water = mix(water, ink * 0.7, painted.a) * lightOn(ripple, up);
    vec3 sky = mix(horizon(mirrored, rise), overhead(rise), smoothstep(0.0, 0.45, dot(mirrored, up)));
    float open = 1.0 - painted.a;
    water = mix(water, sky, (0.02 + 0.45 * pow(1.0 - max(dot(-ray, ripple), 0.0), 5.0)) * open);
    float sharp = smoothstep(8000.0, 200.0, range);
    water += sunlight(rise) * pow(max(dot(mirrored, sun), 0.0), mix(90.0, 420.0, sharp)) * mix(0.22, 1.2, sharp) * mix(1.0, 0.35, smoothstep(1.0e5, 1.0e6, range)) * open;
    colour = mix(water, colour, dry);
  }
  if (gridded.w > 0.0) {
    vec3 offset = vPosition - gridded.xyz;
    vec2 metres = vec2(dot(offset, east), dot(offset, north));
    vec3 slab = vec3(0.075, 0.085, 0.105) * (1.0 + 0.35 * grid(metres, 0.1) + 0.5 * grid(metres, 1.0));
    slab = mix(slab, ink * 0.8, painted.a) * lightOn(up, up);
    colour = mix(colour, slab, smoothstep(gridded.w, gridded.w * 0.8, length(offset)));
  }
  gl_FragColor = vec4(shown(mix(colour, vHaze.rgb, vHaze.a)), 1.0);
}`;
