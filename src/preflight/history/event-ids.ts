/** Past this many, a duplicate of a later event counts twice. No verdict depends on that. */
const MAX_IDS = 1_000_000;

/** Twice the room that is needed, so that a free slot is always near. */
const SLOTS = 2 * MAX_IDS + 3;

/** A prime small enough that the hash stays exact in a double. */
const MODULUS = 2 ** 47 - 115;

/** The IDs of the events that were seen. It keeps their hashes in 16 MB, where a set of the IDs themselves takes five times as much. */
export class EventIds {
  private readonly slots = new Float64Array(SLOTS);
  private size = 0;

  /** Records an ID, and tells whether it was seen before. */
  public isRepeat(id: string): boolean {
    const hash = hashOf(id);
    let slot = hash % SLOTS;
    while (this.slots[slot] !== 0 && this.slots[slot] !== hash) {
      slot = (slot + 1) % SLOTS;
    }
    const isKnown = this.slots[slot] === hash;
    if (!isKnown && this.size < MAX_IDS) {
      this.slots[slot] = hash;
      this.size++;
    }
    return isKnown;
  }
}

/** Never 0, which marks a free slot. */
function hashOf(text: string): number {
  let hash = 1;
  for (let index = 0; index < text.length; index++) {
    const next = (hash + text.charCodeAt(index)) * 61;
    hash = next - Math.floor(next / MODULUS) * MODULUS;
  }
  return Math.abs(hash) + 1;
}
