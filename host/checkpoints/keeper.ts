/** A keeper knows which checkpoints are needed, and by whom. It is called while no store is locked. */
export interface Keeper {
  /** Whether the user lets us copy a project's files. */
  mayTake(): boolean
  /** The directory's store was damaged, and may lack some of what it held. This never rejects. */
  noteLosses(directory: string): Promise<void>
  /** Frees the `wanted` bytes, or else the `needed` ones, or else none. */
  makeRoom(bytes: { needed: number; wanted: number }): Promise<void>
}

export const NO_KEEPER: Keeper = { mayTake: () => true, noteLosses: async () => {}, makeRoom: async () => {} }
