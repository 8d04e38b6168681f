// DIS version 7 PDUs from application 7:42, written out here from IEEE 1278.1's layouts.

const EQUATORIAL_RADIUS = 6_378_137;

function header(type: number, family: number, length: number, exercise: number): Buffer {
  const pdu = Buffer.alloc(length);
  pdu.set([7, exercise, type, family]);
  pdu.writeUInt16BE(length, 8);
  for (const [index, number] of [7, 42, 1].entries()) pdu.writeUInt16BE(number, 12 + 2 * index);
  return pdu;
}

/** A friendly tank that stands on the equator at the prime meridian, and heads north. */
export function entityState(marking: string, exercise = 1): Buffer {
  const pdu = header(1, 1, 144, exercise);
  pdu.set([1, 0, 1, 1, 0, 225, 1, 1], 18);
  pdu.writeDoubleBE(EQUATORIAL_RADIUS, 48);
  pdu.writeFloatBE(-Math.PI / 2, 76);
  pdu.writeUInt8(1, 88);
  pdu.writeUInt8(1, 128);
  pdu.write(marking, 129, 11, "ascii");
  return pdu;
}

/** That tank's one beam, 60° wide, at so many degrees to the right of its nose. */
export function emission(azimuth: number, isActive = true): Buffer {
  const [system, beam] = [28, 48];
  const pdu = header(23, 6, 100, 1);
  pdu.writeUInt8(1, 25);
  pdu.set([18, 1, 0, 0, 0, 1, 2, 1], system);
  pdu.set([13, 1], beam);
  const radians = Math.PI / 180;
  // Frequency and its range, power, repetition and pulse; then the centre and half-angle each way.
  const fields = [9e9, 0, 60, 1000, 1, azimuth * radians, 30 * radians, 0, 5 * radians];
  for (const [index, value] of fields.entries()) pdu.writeFloatBE(value, beam + 4 + 4 * index);
  pdu.set([1, 0, 0, isActive ? 0 : 1], beam + 44);
  return pdu;
}

/** A unit beside the tank. Its marking holds 31 characters. */
export function aggregateState(marking: string): Buffer {
  const pdu = header(33, 7, 136, 1);
  pdu.writeUInt16BE(2, 16);
  pdu.set([1, 1, 1, 1, 0, 225, 3, 2], 18);
  pdu.writeUInt8(1, 32);
  pdu.write(marking, 33, 31, "ascii");
  pdu.writeDoubleBE(EQUATORIAL_RADIUS, 88);
  pdu.writeDoubleBE(100, 96);
  return pdu;
}

/** From the tank, to all. */
export function comment(text: string): Buffer {
  const pdu = header(22, 5, 40 + 8 * Math.ceil(text.length / 8), 1);
  pdu.fill(0xff, 18, 24);
  pdu.writeUInt32BE(1, 28);
  pdu.writeUInt32BE(8 * text.length, 36);
  pdu.write(text, 40, "ascii");
  return pdu;
}
