// A canvas writes no resolution into its PNG, so other programs would take it for 96 dots per inch.
const HEADER_END = 33; // the signature and the IHDR chunk, which must come first

function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

/** The same picture with a pHYs chunk. */
export function withResolution(png, pixelsPerMillimetre) {
  const chunk = new Uint8Array(21);
  const fields = new DataView(chunk.buffer);
  fields.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  for (const offset of [8, 12]) fields.setUint32(offset, Math.round(1000 * pixelsPerMillimetre));
  chunk[16] = 1; // The unit is the metre.
  fields.setUint32(17, crc32(chunk.subarray(4, 17)));
  return new Blob([png.slice(0, HEADER_END), chunk, png.slice(HEADER_END)], { type: png.type });
}
