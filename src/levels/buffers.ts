/** Every buffer in a piece of plain data, once each. */
export function listBuffers(data: unknown, buffers = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(data)) buffers.add(data.buffer as ArrayBuffer);
  else if (typeof data === 'object' && data !== null)
    for (const value of Object.values(data)) listBuffers(value, buffers);
  return buffers;
}
