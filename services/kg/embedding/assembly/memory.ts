const PAGE: u64 = 65536;
let end: u64 = u64(__heap_base);

/** Memory that lasts until `releaseAll`, and is not cleared. Traps when there is no more. */
export function allocate(bytes: usize): usize {
  const start = (end + 63) & ~63;
  end = start + u64(bytes);
  const missing = i32((end + PAGE - 1) / PAGE) - memory.size();
  if (missing > 0 && memory.grow(missing) < 0) unreachable();
  return usize(start);
}

export function allocateZeros(bytes: usize): usize {
  const start = allocate(bytes);
  memory.fill(start, 0, bytes);
  return start;
}

export function releaseAll(): void {
  end = u64(__heap_base);
}
